"""What all figures share. They set no text or background colour of their own, so they suit either theme."""

import html
import textwrap
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from cnercoref_core.views.colors import GRID, INK

METRIC_NAMES = {"mention": "Mention F1", "link": "Link F1", "common_link": "Link F1 on shared mentions"}

ZERO_LINE = {"type": "line", "x0": 0, "x1": 0, "yref": "paper", "y0": 0, "y1": 1, "line": {"color": INK, "width": 1}}

_SHORT_LABEL = 12
_AXIS = {"gridcolor": GRID, "zerolinecolor": INK, "zerolinewidth": 1, "automargin": True}
_TEMPLATE = {
    "layout": {
        "font": {"family": "Source Sans, Helvetica, Arial, sans-serif", "size": 13},
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}


def new_figure(height: int, **layout: Any) -> go.Figure:
    """An empty figure in the house style, with its legend above the plot."""
    defaults = {
        "template": _TEMPLATE,
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 28, "b": 44},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "dragmode": False,
        "barcornerradius": 2,
    }
    figure = go.Figure(layout=defaults | layout)
    rows = figure.layout.yaxis.categoryarray or figure.layout.yaxis.ticktext
    is_plain = "margin" not in layout and figure.layout.xaxis.side != "top" and figure.layout.xaxis.type != "category"
    if rows and is_plain and (longest := max(map(len, rows))) <= _SHORT_LABEL:
        # Left to find its margins, Plotly draws the whole figure several times over.
        figure.update_layout(margin={"l": 24 + 8 * longest, "b": 56})
        figure.update_xaxes(automargin=False).update_yaxes(automargin=False)
    return figure


def rows_height(rows: int, row_height: int = 24) -> int:
    return 90 + row_height * max(rows, 2)


def category_axis(names: list[str]) -> dict[str, Any]:
    """A vertical axis that lists all of these (escaped) names from the top, whether or not they have a bar."""
    return {
        "type": "category",
        "categoryorder": "array",
        "categoryarray": names,
        "range": [len(names) - 0.5, -0.5],
        "dtick": 1,
        "showgrid": False,
        "ticklabelstandoff": 6,
    }


def numbered_axis(names: Sequence[str]) -> dict[str, Any]:
    """As `category_axis`, for rows at 0, 1, 2..., between which several bars can be placed. It escapes the names."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(escape, names)), "ticklabelstandoff": 6}
    return {"range": [len(names) - 0.5, -0.5], "showgrid": False, "zeroline": False, **ticks}


def axis_name(letter: str, number: int) -> str:
    return letter if number == 1 else f"{letter}{number}"


def panels(titles: Sequence[str], axis: dict[str, Any], lift: int = 0) -> dict[str, Any]:
    """The layout of titled panels in a row, which share the vertical axis. `lift` raises the titles."""
    gap = 0.03
    width = (1 + gap) / len(titles)
    layout: dict[str, Any] = {"annotations": []}
    for number, title in enumerate(titles, 1):
        domain = [(number - 1) * width, min(1.0, number * width - gap)]
        layout[f"xaxis{number}"] = axis | {"domain": domain, "anchor": "y"}
        layout["annotations"].append(panel_title(title, axis_name("x", number)) | {"yshift": lift})
    return layout


def panel_title(title: str, axis: str) -> dict[str, Any]:
    place = {"xref": f"{axis} domain", "x": 0, "xanchor": "left", "yref": "paper", "y": 1, "yanchor": "bottom"}
    return place | {"text": f"<b>{escape(title)}</b>", "showarrow": False}


def escape(text: str) -> str:
    """Plotly reads tags and links in every label; this keeps a user's text as text."""
    return html.escape(text, quote=False)


def hover(*lines: str) -> str:
    """A `hovertext`: the first line in bold, long lines wrapped, empty ones left out, and all escaped."""
    first, *rest = (escape(part) for line in lines for part in textwrap.wrap(line, 64))
    return "<br>".join([f"<b>{first}</b>", *rest])


def points(share: float | None) -> float | None:
    return None if share is None else 100 * share


def percent(share: float | None, signed: bool = False) -> str:
    if share is None:
        return "–"
    return f"{100 * share:+.1f}".replace("-", "−") if signed else f"{100 * share:.1f}"
