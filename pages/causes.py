import streamlit as st

from app import pickers, queries, selection, widgets
from cnercoref_core.diagnosis.errors import CAUSES
from cnercoref_core.diagnosis.label_noise import DRAWS, MIN_CHECKED, LabelEffect, label_effect, measured_rates
from cnercoref_core.diagnosis.resampling import MIN_DOCUMENTS
from cnercoref_core.diagnosis.sensitivity import shipped_studies
from cnercoref_core.diagnosis.summary import Diagnosis
from cnercoref_core.diagnosis.weaknesses import rank_weaknesses, telling_metric
from cnercoref_core.metrics.typed import THIN_SUPPORT
from cnercoref_core.scoring import Scores
from cnercoref_core.views import cause_tables, causes
from cnercoref_core.views.charts import percent
from cnercoref_core.views.colors import INK, class_color
from cnercoref_core.views.figures import metric_title
from cnercoref_core.views.study import stored_diagnosis
from cnercoref_core.workspace import Run
from cnercoref_core.workspace.auditing import audit_confusion

VIEWS = {
    "stake": "Points at stake",
    "links": "Links",
    "labels": "Wrong labels",
    "sensitivity": "Sensitivity",
}


@queries.cached
def diagnosis_of(run: Run) -> Diagnosis:
    return stored_diagnosis(queries.workspace(), run)


@queries.cached
def effect_of(run: Run) -> LabelEffect | None:
    workspace = queries.workspace()
    rates = measured_rates(workspace.dataset(run.dataset).tagger, audit_confusion(workspace, run.dataset))
    return label_effect(workspace.evaluation(run), rates)


def show_stakes(scores: Scores, diagnosis: Diagnosis, label: str) -> None:
    if not any(gain.count for gain in diagnosis.causes.values()):
        raise widgets.NothingToShow("This run makes no error.", "Choose another system or dataset.")
    spread = "Lines are 95% intervals." if diagnosis.documents >= MIN_DOCUMENTS else "Too few documents for intervals."
    note = f"The rise from CoNLL F1 {percent(diagnosis.conll_f1)} when only these errors are corrected."
    left, right = st.columns(2, gap="large")
    with left:
        widgets.section(f"By cause, in {label}" if label else "By cause", f"{note} Click a bar to read them.")
        gains = diagnosis.causes_in(label) if label else diagnosis.causes
        bars = causes.gain_bars(gains, color=class_color(label) if label else INK)
        if cause := widgets.figure(bars, "gain-by-cause", clickable=True):
            selection.go("errors", {"cause": cause, "class": label})
    with right:
        widgets.section("By kind of mention error", f"Of all classes. Gains do not add up. {spread}")
        if not diagnosis.details:
            widgets.empty_state("Every mention is right.", "All of this run's errors are in its links.")
        elif detail := widgets.figure(causes.gain_bars(diagnosis.details), "gain-by-kind", clickable=True):
            selection.go("errors", {"cause": detail})
    if scores.has_classes:
        show_classes(scores, diagnosis)
    with st.expander("What each cause means, and all gains as a table"):
        st.markdown("\n".join(f"- **{cause}**: {meaning}" for cause, meaning in CAUSES.items()))
        table = cause_tables.gain_table(diagnosis)
        widgets.table(table, "gains", percent=cause_tables.SHARES, signature=scores.signature)


def show_classes(scores: Scores, diagnosis: Diagnosis) -> None:
    classes = {label: gain for label, gain in diagnosis.classes.items() if gain.count}
    left, right = st.columns(2, gap="large")
    with left:
        widgets.section("By class", "An error belongs to the class of the gold entity that it harms.")
        if label := widgets.figure(causes.gain_bars(classes, by_class=True), "gain-by-class", clickable=True):
            selection.go("errors", {"class": label})
    with right:
        widgets.section("By class and cause", "Each cell is corrected alone. A gain can be negative.")
        widgets.figure(causes.class_cause_grid(diagnosis, list(classes)), "gain-by-class-and-cause")
    widgets.section(
        "Weaknesses, ranked two ways",
        "Points at stake favour large classes. Shortfall is the F1 over all classes, less the class's own; "
        f"classes with under {THIN_SUPPORT} gold items rank last by it.",
    )
    title = metric_title(telling_metric(scores), scores.mode)
    table = cause_tables.weakness_table(rank_weaknesses(scores, diagnosis), title)
    widgets.table(table, "weaknesses", percent=[*cause_tables.SHARES, title], signature=scores.signature)


def show_links(scores: Scores, diagnosis: Diagnosis, label: str) -> None:
    cells = [cell for cell in diagnosis.link_recall if label in ("", cell.label)]
    left, right = st.columns(2, gap="large")
    with left:
        note = "A line for each form of the later mention. Hollow points rest on few links."
        widgets.section(f"Link recall of {label}" if label else "Link recall by distance", note)
        if cells:
            widgets.figure(causes.recall_curves(cells, scores.mode), "link-recall")
            with st.expander("As a table"):
                table = cause_tables.recall_table(cells)
                widgets.table(table, "link-recall", percent=["Recall"], signature=scores.signature)
        else:
            widgets.empty_state("The gold has no link here.", "Choose another class or dataset.")
    with right:
        widgets.section("What is conflated with what", "How often mentions were put in another entity's cluster.")
        if diagnosis.conflations:
            widgets.figure(causes.conflation_matrix(diagnosis), "conflations")
            with st.expander(widgets.plain(f"All pairs with {label}" if label else "All pairs of classes")):
                table = cause_tables.conflation_table(diagnosis, label)
                widgets.table(table, "conflations", signature=scores.signature)
        elif scores.has_classes:
            widgets.empty_state("This run conflates no entities.", "Its other errors are under Points at stake.")
        else:
            widgets.empty_state("This dataset has no tagger, and so no classes.", "Give it one on the Data page.")


def show_label_effect(run: Run, scores: Scores) -> None:
    pickers.need_classes(scores)
    effect = effect_of(run)
    if effect is None:
        raise widgets.NothingToShow(
            "How often this tagger's labels are wrong has not been measured.",
            f"Check a sample on the Labels page: a class needs {MIN_CHECKED} verdicts.",
        )
    widgets.section(
        "How far wrong labels could move each score",
        f"Dots are F1 as scored. Lines hold 95% of {DRAWS} relabellings of the clusters, at the rates of your audit or "
        "else at those of the tagger's disagreement with the official CNER model. Where there are no rates, a "
        "class keeps its own clusters, so its range is too narrow.",
    )
    metrics = ["mention", "link"] if run.mode == "end-to-end" else ["link"]
    for column, metric in zip(st.columns(2, gap="large"), metrics, strict=False):
        with column:
            figure = causes.label_ranges(getattr(effect, metric), metric_title(metric, run.mode))
            widgets.figure(figure, f"wrong-labels-{metric}")


def show_sensitivity() -> None:
    studies = {f"{study.resolver} on {study.dataset}": study for study in shipped_studies()}
    for place, (name, study) in enumerate(studies.items(), 1):
        widgets.section(
            f"What better mention detection is worth: {name}",
            "Spurious mentions are removed step by step, or missed ones added, and the linker runs again on each set.",
        )
        left, right = st.columns(2, gap="large")
        with left:
            widgets.figure(causes.sensitivity_curves(study), f"sensitivity-{place}")
        with right:
            table = cause_tables.sensitivity_table(study)
            widgets.table(table, f"sensitivity-{place}", percent=cause_tables.SHARES, signature=study.signature)
    st.caption(
        "This result ships with the tool, since the study must run the resolver itself. "
        "For your own: `cnercoref sensitivity GOLD --model NAME`."
    )
    widgets.signature_line({name: study.signature for name, study in studies.items()})


widgets.heading("Causes", "Why a class fails, and what fixing it is worth.")
bar = st.container(horizontal=True)
with bar:
    view = selection.pick("Show", "view", list(VIEWS), format_func=VIEWS.__getitem__, buttons=True)
if view == "sensitivity":
    show_sensitivity()
else:
    with bar:
        run = pickers.run()
    scores = queries.scores(run)
    widgets.signature_line(scores.signature)
    widgets.warnings(scores.warnings)
    if view == "labels":
        show_label_effect(run, scores)
    else:
        diagnosis = diagnosis_of(run)
        with bar:
            label = selection.pick("Class", "class", list(diagnosis.classes), any_label="All", width=160)
        (show_stakes if view == "stake" else show_links)(scores, diagnosis, label)
