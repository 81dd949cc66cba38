"""Reading mistakes and passages, as the Errors and Compare pages both do."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from math import ceil

import streamlit as st

from app import selection, widgets
from cnercoref_core.diagnosis.listing import Mistake
from cnercoref_core.documents import Document
from cnercoref_core.scoring import Evaluation
from cnercoref_core.views import exports, highlight, mistakes

_CARDS_ON_A_PAGE = 10


def turn_pages(found: Sequence[Mistake], summary: str, evaluation: Evaluation, name: str) -> Sequence[Mistake]:
    """Draw a summary in Markdown, the export of all the mistakes and the pager. Return the mistakes on its page."""

    def as_csv() -> str:
        return exports.to_csv(mistakes.mistake_table(found, evaluation), str(evaluation.scores.signature))

    pages = max(1, ceil(len(found) / _CARDS_ON_A_PAGE))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(summary, width="stretch")
        st.download_button(f"↓ All {len(found):,} as CSV", as_csv, f"{name}.csv", on_click="ignore", type="tertiary")
        st.markdown("Page", width="content")
        number = selection.page_number("Page", "page", pages, label_visibility="collapsed")
        st.markdown(f"of {pages:,}", width="content")
    return found[(number - 1) * _CARDS_ON_A_PAGE : number * _CARDS_ON_A_PAGE]


def cards(
    shown: Sequence[Mistake], systems: Mapping[str, Evaluation], culprit: str, page: str, keep: Mapping[str, str]
) -> None:
    """Each card links to its place in the document, on this page and with `keep` still selected."""

    def address(mistake: Mistake) -> str:
        return selection.address(page, {**keep, "view": "document", "doc": mistake.key, "at": str(mistake.span[0])})

    if not shown:
        raise widgets.NothingToShow("Nothing matches these filters.", "Set one of them back to All.")
    selection.follow(widgets.highlighted(mistakes.mistake_cards(shown, systems, culprit, address), key="cards"))


def choose_passage(documents: Sequence[Document]) -> tuple[str, highlight.Window]:
    """A document's key and a part of it: the one that holds the word `at` in the URL, until another is chosen."""
    by_key = {document.key: document for document in documents if document.words}
    if not by_key:
        raise widgets.NothingToShow("These files hold no words.", "Store a gold file with its text to read it here.")
    key = selection.pick("Document", "doc", list(by_key), width=300)
    parts = highlight.split_windows(by_key[key], mistakes.PART_WORDS)
    holding = bisect_right([start for start, _ in parts], selection.get_number("at") or 0)
    return key, parts[selection.page_number("Part", "part", len(parts), holding) - 1]


def passage(systems: Mapping[str, Evaluation], key: str, part: highlight.Window, label: str) -> None:
    scored = {title: evaluation.by_key[key] for title, evaluation in systems.items()}
    st.caption(
        f"Words {part[0]:,} to {part[1] - 1:,}. Select a mention to light its cluster on every side. "
        "Numbers name clusters, and a predicted one takes that of its best match. A dotted edge: the mention goes on."
    )
    widgets.highlighted(mistakes.side_by_side(scored, part, label, selection.get_number("at")), key="passage")
