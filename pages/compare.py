"""Two checkpoints by class, what changed between them in the text, and many checkpoints as curves."""

import streamlit as st

from app import pickers, queries, reading, selection, widgets
from app.improve import demo
from cnercoref_core.diagnosis import listing
from cnercoref_core.diagnosis.comparison import Comparison, Difference, compare_across, mismatches
from cnercoref_core.diagnosis.curves import class_curves
from cnercoref_core.diagnosis.resampling import Metric
from cnercoref_core.scoring import Evaluation
from cnercoref_core.views import charts, comparison, figures, study
from cnercoref_core.views.curves import curve_grid
from cnercoref_core.views.mistakes import KIND_GROUPS, Filter
from cnercoref_core.workspace import Run

VIEWS = {"scores": "Scores", "changes": "Fixed and broken", "document": "Same passage", "curves": "Curves"}
SCOPES = {"dataset": "This dataset", "away": "Out of domain"}
CURVES_AT_FIRST = 10


@queries.cached
def compared(pairs: tuple[tuple[Run, Run], ...]) -> Comparison:
    return compare_across([(queries.scores(first), queries.scores(second)) for first, second in pairs])


@queries.cached
def changed(first: Run, second: Run) -> listing.Changes:
    return listing.changes(queries.evaluation(first).documents, queries.evaluation(second).documents)


def sign(runs: list[Run]) -> None:
    widgets.signature_line({str(run): queries.scores(run).signature for run in runs})


def both_systems() -> dict[str, Evaluation]:
    sign([a, b])
    widgets.warnings(mismatches(queries.scores(a), queries.scores(b)))
    return {f"A: {a.system}": queries.evaluation(a), f"B: {b.system}": queries.evaluation(b)}


def headline(title: str, difference: Difference) -> None:
    with st.container(border=True, gap=None):
        st.metric(title, f"{charts.percent(difference.a)} → {charts.percent(difference.b)}")
        st.markdown(f"**{charts.percent(difference.delta, signed=True)}** {comparison.verdict_line(difference)}")


def show_scores() -> None:
    with bar:
        about = "Out of domain: the mean over the datasets that neither system was trained on."
        scope = selection.pick("Over", "scope", list(SCOPES), format_func=SCOPES.__getitem__, buttons=True, help=about)
        metric = pickers.metric(b.mode)
        by_change = selection.pick("Sort by", "order", ("support", "change"), buttons=True) == "change"
    peers = study.beside(queries.runs(mode=b.mode), b.dataset)
    pairs = study.out_of_domain_pairs(peers, a.system, b.system) if scope == "away" else [(a, b)]
    if not pairs:
        raise widgets.NothingToShow(
            "No dataset is out of domain for both systems.",
            "On the Data page, mark what each was trained on, and add their runs on another dataset.",
        )
    sign([run for pair in pairs for run in pair])
    result = compared(tuple(pairs))
    widgets.warnings(result.warnings)
    typed, title = getattr(result, metric), figures.metric_title(metric, b.mode)
    summaries = {"CoNLL F1": result.conll_f1}
    summaries |= {f"Macro {title}": typed.macro, f"Micro {title}": typed.micro} if typed else {}
    with st.container(horizontal=True):
        for name, difference in summaries.items():
            headline(name, difference)
    if not typed:
        raise widgets.NothingToShow("Without a tagger there are no classes.", "Give each dataset one on the Data page.")
    rows = comparison.difference_rows(typed, by_change)
    show_bars(rows, metric, f"{result.documents:,} documents of {', '.join(run.dataset for run, _ in pairs)}", scope)
    with st.expander("As a table"):
        signatures = study.signatures(queries.scores(run) for pair in pairs for run in pair)
        table = comparison.difference_table(rows | summaries)
        widgets.table(table, f"compare-{metric}", percent=comparison.DIFFERENCE_SHARES, signature=signatures)


def show_bars(rows: dict[str, Difference], metric: Metric, basis: str, scope: str) -> None:
    title = figures.metric_title(metric, b.mode)
    left, right = st.columns(2, gap="medium")
    with left:
        widgets.section(title, f"Grey: A, {a.system}. Colour: B, {b.system}.")
        clicked = widgets.figure(comparison.paired_bars(rows, title), "compare-bars", clickable=scope == "dataset")
    with right:
        widgets.section("B minus A", f"On {basis}.")
        clicked = widgets.figure(comparison.delta_bars(rows, title), "deltas", clickable=scope == "dataset") or clicked
    if clicked:
        label = "" if clicked == figures.ALL else clicked
        selection.go("compare", {"against": a.system, "view": "changes", "class": label, "kind": f"{metric}s"})
    st.caption(comparison.VERDICT_GUIDE)


def show_changes() -> None:
    systems = both_systems()
    with bar:
        direction = selection.pick("What B", "change", ("fixed", "broke"), buttons=True)
        label = pickers.label(queries.scores(b))
        kind = selection.pick("Kind", "kind", list(KIND_GROUPS), any_label="All", width=170)
    culprit = list(systems)[direction == "broke"]
    fixed, broke = (Filter(label, kind).apply(mistakes, systems[culprit]) for mistakes in changed(a, b))
    summary = f"B fixed **{len(fixed):,}** of A's mistakes, and made **{len(broke):,}** new ones."
    shown = reading.turn_pages(fixed if direction == "fixed" else broke, summary, systems[culprit], direction)
    reading.cards(shown, systems, culprit, "compare", {"against": a.system, "class": label})


def show_passage() -> None:
    systems = both_systems()
    first, second = systems.values()
    with bar:
        shared = [scored.document for scored in first.documents if scored.document.key in second.by_key]
        key, part = reading.choose_passage(shared)
        label = pickers.label(second.scores)
    reading.passage(systems, key, part, label)


def show_curves() -> None:
    by_name = {run.system: run for run in rivals}
    with bar:
        metric = pickers.metric(b.mode)
    names = selection.pick_several(
        "Checkpoints, in order", "checkpoints", list(by_name), study.checkpoints_of(rivals, b)
    )
    if not names:
        raise widgets.NothingToShow("No checkpoint is chosen.", "Choose three or more.")
    scores = {name: queries.scores(by_name[name]) for name in names}
    sign([by_name[name] for name in names])
    pickers.need_classes(scores[names[0]])
    if len(by_name) < study.FEWEST_CHECKPOINTS:
        raise widgets.NothingToShow("Curves need three checkpoints.", "Add more runs on this dataset, in this mode.")
    widgets.warnings(warning for name in names[1:] for warning in mismatches(scores[names[0]], scores[name]))
    curves = class_curves(scores, metric)
    if not curves:
        raise widgets.NothingToShow("The gold has nothing to score by this metric.", "Choose the other one.")
    classes = selection.pick_several("Classes", "classes", list(curves), list(curves)[:CURVES_AT_FIRST]) or list(curves)
    title = figures.metric_title(metric, b.mode)
    widgets.section(f"{title} over checkpoints", "Bands: 95% bootstrap intervals, where there are enough documents.")
    support = getattr(scores[names[0]], metric)
    widgets.figure(curve_grid({name: curves[name] for name in classes}, title, support), "curves")
    with st.expander("As a table"):
        signatures = study.signatures(scores.values())
        widgets.table(comparison.curve_table(curves), "curves", percent=("F1", "Low", "High"), signature=signatures)


widgets.heading("Compare", "Whether B is really better than A, for which classes, and where.")
demo.open_on_it()
with st.container(horizontal=True):
    on_dataset = pickers.on_dataset(pickers.stored_runs())
    place_of_a = st.container(width=220)
    b = pickers.in_mode(pickers.of_system(on_dataset, "System B"))[0]
    rivals = [run for run in on_dataset if run.mode == b.mode]
    others = {run.system: run for run in rivals if run != b}
    if not others:
        sign([b])
        raise widgets.NothingToShow(
            "There is no second system on this dataset in this mode.", "Add another checkpoint's run on the Data page."
        )
    with place_of_a:
        sibling = next((name for name, run in others.items() if run.trained_on == b.trained_on), None)
        a = others[selection.pick("System A", "against", list(others), default=sibling)]
bar = st.container(horizontal=True)
with bar:
    view = selection.pick("View", "view", list(VIEWS), format_func=VIEWS.__getitem__, buttons=True)
{"scores": show_scores, "changes": show_changes, "document": show_passage, "curves": show_curves}[view]()
