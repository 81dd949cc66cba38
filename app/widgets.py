"""What every page is made of. A user's text reaches the page through these, or through `plain`."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from cnercoref_core.resources import ASSETS
from cnercoref_core.scoring import Signature
from cnercoref_core.views import charts, exports, highlight

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds addresses, icons and arrows in text that Markdown has already unescaped.
_REWRITTEN = re.compile(r"(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=@)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)
_WORD_JOINER = "\u2060"

_TEXT_SCRIPT = (
    highlight.SCRIPT
    + """
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector("article");
  if (root.drawn !== data.html) {
    root.innerHTML = root.drawn = data.html;
    root.querySelector(".lit")?.scrollIntoView({ block: "center" });
  }
  lightClusters(root);
  for (const link of root.querySelectorAll("a")) {
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();  // Loading the address would start the whole page anew.
      setTriggerValue("link", link.getAttribute("href"));
    };
  }
}"""
)
_SAVE_SCRIPT = (
    (ASSETS / "theme" / "save_figure.js").read_text(encoding="utf-8")
    + """
export default function ({ data, parentElement }) {
  for (const button of parentElement.querySelectorAll("button")) {
    button.onclick = () => {
      const chart = document.querySelector(`.st-key-figure-${data.name} .js-plotly-plot`);
      saveFigure(chart, button.value, data.name);
    };
  }
}"""
)
_SAVE_BUTTONS = '<div><button value="svg">↓ SVG</button> <button value="png">↓ PNG</button></div>'
_SAVE_STYLE = """div { display: flex; justify-content: end; gap: 1rem; }
button { all: unset; cursor: pointer; font-size: 0.8rem; color: #6f8aa5; }
button:hover, button:focus-visible { text-decoration: underline; }"""


class NothingToShow(Exception):
    """Ends a page with an empty state, and takes the arguments of `empty_state`."""


def plain(text: object) -> str:
    """Text for wherever Streamlit reads Markdown: labels, captions, help, messages, tabs and radio options."""
    separated = _REWRITTEN.sub(_WORD_JOINER, " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", separated)


def heading(title: str, purpose: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(title, anchor=False, width="content")
        st.caption(purpose)


def section(title: str, note: str = "") -> None:
    """Both are shown as plain text."""
    with st.container(gap=None):
        st.subheader(plain(title), anchor=False)
        if note:
            st.caption(plain(note))


def empty_state(what: str, next_step: str) -> None:
    """Say why there is nothing to see and what to do next. Both are Markdown."""
    st.info(f"**{what}** {next_step}", icon=":material/info:")


def warnings(messages: Iterable[str]) -> None:
    lines = list(map(plain, dict.fromkeys(messages)))
    if lines:
        st.warning("  \n".join(lines), icon=":material/warning:")


def figure(chart: go.Figure, name: str, *, clickable: bool = False) -> Any:
    """A chart with SVG and PNG export. `name` is its file's, in lower case with hyphens, and unique on the page.

    A clickable chart returns the `customdata` of the point just clicked.
    """
    with st.container(key=f"figure-{name}", gap=None):
        event: Any = st.plotly_chart(
            chart,
            key=f"chart-{name}",
            height=chart.layout.height or "content",
            config={"displayModeBar": False},
            on_select="rerun" if clickable else "ignore",
            selection_mode="points",
        )
        save = st.components.v2.component("save_figure", html=_SAVE_BUTTONS, css=_SAVE_STYLE, js=_SAVE_SCRIPT)
        save(data={"name": name})
    clicked = event["selection"]["points"] if clickable else []
    return clicked[0].get("customdata") if clicked else None


def preload_charts() -> None:
    """Have the browser fetch Plotly's megabytes while a page without charts is being read."""
    with st.container(key="preload"):
        st.plotly_chart(charts.new_figure(100).add_bar().add_scatter(), config={"staticPlot": True})


def table(
    frame: pd.DataFrame,
    name: str,
    *,
    percent: Collection[str] = (),
    signature: object = "",
    column_config: Mapping[str, Any] | None = None,
) -> None:
    """A sortable table with CSV and LaTeX export. The columns in `percent` hold shares. The index is not shown."""
    shown = exports.in_percent(frame, percent)
    formats = {column: st.column_config.NumberColumn(format="%.2f") for column in shown.select_dtypes("float")}
    with st.container(gap="xsmall"):
        st.dataframe(
            shown,
            hide_index=True,
            placeholder="–",
            height="content" if len(shown) <= 36 else "auto",
            row_height=30,
            column_config=formats | dict(column_config or {}),
        )
        table_exports(shown, name, signature)


def table_exports(frame: pd.DataFrame, name: str, signature: object = "") -> None:
    with st.container(key=f"exports-{name}", horizontal=True, horizontal_alignment="right"):
        for label, suffix, write in exports.FORMATS:
            content, file_name = write(frame, str(signature)), f"{name}.{suffix}"
            st.download_button(f"↓ {label}", content, file_name, key=file_name, on_click="ignore", type="tertiary")


def highlighted(html: str, key: str | None = None) -> str | None:
    """Show HTML from `views`, and from nowhere else: it is set as it is. Returns the address of a link just clicked."""
    text = st.components.v2.component("highlighted", html="<article></article>", css=highlight.STYLE, js=_TEXT_SCRIPT)
    return text(data={"html": html}, key=key, on_link_change=lambda: None).get("link")


def signature_line(signatures: Signature | Mapping[str, Signature]) -> None:
    """Keep the tagger and the signature in sight, at the foot of the window. Several go by what each is of."""
    named = {"": signatures} if isinstance(signatures, Signature) else signatures
    distinct = list(dict.fromkeys(named.values()))
    with st.bottom, st.container(key="signature", horizontal=True, vertical_alignment="center"):
        if len(distinct) == 1:
            st.text(f"Signature  {distinct[0]}")
        elif distinct:
            fields = zip(*(str(signature).split("|") for signature in distinct), strict=False)
            shared = [" / ".join(dict.fromkeys(values)) for values in fields if _worth_listing(values)]
            st.text(f"Signatures  {'|'.join(shared)}", width="stretch")
            with st.popover(f"All {len(named)} in full", type="tertiary"):
                st.text("\n".join(f"{name}\n    {signature}" for name, signature in named.items()))


def _worth_listing(values: tuple[str, ...]) -> bool:
    return len(set(values)) == 1 or not values[0].startswith(("gold:", "docs:", "corrections:"))
