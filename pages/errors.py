"""A run's mistakes in context, and its documents beside the gold."""

from collections import Counter

import streamlit as st

from app import pickers, queries, reading, selection, widgets
from cnercoref_core.diagnosis import listing
from cnercoref_core.diagnosis.details import DETAILS
from cnercoref_core.diagnosis.errors import CAUSES
from cnercoref_core.views.mistakes import KIND_GROUPS, Filter
from cnercoref_core.workspace import Run

PREDICTION = "Prediction"
VIEWS = {"list": "One by one", "document": "Whole document"}


@queries.cached
def all_mistakes(run: Run) -> list[listing.Mistake]:
    return listing.list_mistakes(queries.evaluation(run).documents)


def show_list() -> None:
    with st.container(horizontal=True):
        label = pickers.label(evaluation.scores)
        kind = selection.pick("Kind", "kind", list(KIND_GROUPS), any_label="All", width=170)
        cause = selection.pick("Cause", "cause", [*CAUSES, *DETAILS], any_label="All", width=180)
        genre, key = pickers.documents(evaluation.scores)
        form = pickers.form()
        words = selection.search("Search", "search", placeholder="Words of a mention")
    found = Filter(label, kind, cause, genre, key, form, words).apply(all_mistakes(run), evaluation)
    counts = Counter(mistake.kind for mistake in found)
    kinds = KIND_GROUPS.get(kind, listing.KINDS)
    summary = " · ".join(f"**{counts[name]:,}** {name}{'s' * (counts[name] != 1)}" for name in kinds)
    shown = reading.turn_pages(found, summary, evaluation, "errors")
    reading.cards(shown, {PREDICTION: evaluation}, PREDICTION, "errors", {"class": label})
    st.caption(
        "A link is listed once: from a mention to the one before it in its cluster. Link F1 counts every pair."
        + " With a cause chosen, the class is that of the gold entity harmed, as on the Causes page."
        * bool(cause and label)
    )


def show_document() -> None:
    with st.container(horizontal=True):
        key, part = reading.choose_passage([scored.document for scored in evaluation.documents])
        label = pickers.label(evaluation.scores)
    reading.passage({PREDICTION: evaluation}, key, part, label)


widgets.heading("Errors", "What the system got wrong, in the words where it happened.")
with st.container(horizontal=True):
    run = pickers.run()
    view = selection.pick("View", "view", list(VIEWS), format_func=VIEWS.__getitem__, buttons=True)
evaluation = queries.evaluation(run)
widgets.signature_line(evaluation.scores.signature)
if view == "list":
    show_list()
else:
    show_document()
