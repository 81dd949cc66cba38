"""One run's Mention and Link F1 by class. A bar leads to its errors."""

from typing import cast

import streamlit as st

from app import pickers, queries, selection, widgets
from cnercoref_core.diagnosis.intervals import score_intervals
from cnercoref_core.diagnosis.resampling import Metric
from cnercoref_core.mentions import Form
from cnercoref_core.scoring import Scores
from cnercoref_core.views import figures, tables
from cnercoref_core.views.reliability import reliability_notes
from cnercoref_core.workspace import Run

LINKS = {"link": "all mentions", "common_link": "shared mentions"}


@queries.cached
def scores_of_form(run: Run, form: str) -> Scores:
    return queries.evaluation(run).scores_of_form(cast(Form, form))


@queries.cached
def label_reliability(dataset: str, classes: tuple[str, ...]) -> dict[str, str]:
    return reliability_notes(queries.workspace(), dataset, classes)


def show_standard_scores() -> None:
    with st.expander("Standard scores", expanded=not scores.has_classes):
        standard = tables.standard_table(scores)
        widgets.table(standard, "standard-scores", percent=tables.CLASS_SHARES, signature=scores.signature)


widgets.heading("Classes", "Which kinds of entity a system finds and links. Select a bar to read its errors.")
with st.container(horizontal=True):
    run = pickers.run()
    whole = queries.scores(run)
    genre, key = pickers.documents(whole)
    form = pickers.form()
scores = scores_of_form(run, form) if form else whole
scores = scores.where(lambda document: genre in ("", document.genre) and key in ("", document.key))
widgets.signature_line(scores.signature)
widgets.warnings(scores.warnings)

end_to_end = run.mode == "end-to-end"
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    st.metric("CoNLL F1" + " (all forms)" * bool(form), f"{100 * scores.conll_f1:.2f}", width="content")
    st.metric("Documents", f"{len(scores.documents):,}", width="stretch")
    sort = selection.pick("Sort by", "sort", figures.ORDERS, buttons=True)
    about = "Links among the mentions that both sides have judge the linking apart from the finding of mentions."
    links = selection.pick("Links among", "links", list(LINKS), format_func=LINKS.__getitem__, buttons=True, help=about)
if not scores.has_classes:
    show_standard_scores()
pickers.need_classes(scores)

metrics = cast(list[Metric], ["mention", links] if end_to_end else [links])
intervals = {metric: tables.class_intervals(score_intervals(scores, metric=metric)) for metric in metrics}
reliability = label_reliability(run.dataset, tuple(whole.mention.classes))
for column, metric in zip(st.columns(len(metrics), gap="medium"), metrics, strict=True):
    typed = getattr(scores, metric)
    # Both charts keep the same rows while these are sorted by support, so that a class can be read across.
    order = figures.class_order(scores.mention if sort in ("support", "name") else typed, sort)
    with column:
        widgets.section(figures.metric_title(metric, run.mode), figures.averages_line(typed))
        bars = figures.class_bars(scores, metric, intervals[metric], order, reliability)
        if clicked := widgets.figure(bars, f"{metric}-f1", clickable=True):
            filters = {"genre": genre, "doc": key, "form": form, "kind": "mentions" if metric == "mention" else "links"}
            selection.go("errors", filters | {"class": "" if clicked == figures.ALL else clicked})

st.caption(figures.READING_GUIDE + " Mention F1 is not drawn: the system was given gold mentions." * (not end_to_end))
for metric in metrics:
    with st.expander(f"{figures.metric_title(metric, run.mode)} as a table"):
        table = tables.class_table(scores, metric, intervals[metric]).reset_index()
        signature = f"{scores.signature}|form:{form}" if form else scores.signature
        widgets.table(table, f"{metric}-scores", percent=tables.CLASS_SHARES, signature=signature)
show_standard_scores()
