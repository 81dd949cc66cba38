"""How many mentions have a class, how another layer would label them, and each step on a passage."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from app import access, jobs, pickers, queries, selection, widgets
from cnercoref_core.diagnosis.layers import LayerComparison
from cnercoref_core.hooks import Progress
from cnercoref_core.scoring import Evaluation, Scores
from cnercoref_core.scoring.settings import LABELINGS
from cnercoref_core.tagging.registry import HUB_NAMES
from cnercoref_core.views import coverage, highlight
from cnercoref_core.workspace import Dataset, Run, Workspace
from cnercoref_core.workspace.layers import OtherLayer, compare_stored, gold_evaluation

VIEWS = {"datasets": "By dataset", "layers": "Two layers", "steps": "Step by step"}
PASSAGE_WORDS = 50
_TYPED = "another"


@queries.cached
def gold_scores() -> dict[str, Scores]:
    names = [dataset.name for dataset in queries.datasets() if dataset.tagger != "none"]
    return {name: queries.workspace().gold_scores(name) for name in names}


@queries.cached
def comparison(dataset: str, other: OtherLayer, revision: str, run: Run | None) -> LayerComparison:
    """`revision` is the other layer's, which the workspace's own does not cover."""
    return compare_stored(queries.workspace(), dataset, other, run)


@queries.cached
def gold_alone(dataset: str) -> Evaluation:
    return gold_evaluation(queries.workspace(), dataset, queries.workspace().layer(dataset))


def show_coverage(rows: dict[str, Scores], heading: str, name: str, side: str = "gold") -> None:
    for column, group, title in zip(
        st.columns(2), (side, f"{side}_pronouns"), ("All mentions", "Pronouns"), strict=True
    ):
        with column:
            bars = coverage.coverage_bars({row: scores.sources(group) for row, scores in rows.items()}, f"{title} (%)")
            widgets.figure(bars, f"{name}-{title.lower().replace(' ', '-')}")
    with st.expander("As a table"):
        signatures = "\n".join(dict.fromkeys(str(scores.signature) for scores in rows.values()))
        table = coverage.coverage_table(rows, heading, side)
        widgets.table(table, name, percent=coverage.COVERAGE_SHARES, signature=signatures)


def by_dataset(dataset: Dataset) -> None:
    widgets.section(
        "Gold mentions",
        "Direct: the mention overlaps a tag. Propagated: it has its cluster's class. "
        "Unassigned mentions are in neither the macro nor the micro average.",
    )
    shown = gold_scores()
    show_coverage(shown, "Dataset", "coverage")
    if runs := queries.runs(dataset=dataset.name, mode="end-to-end"):
        widgets.section(
            f"Predicted mentions on {dataset.name}", "End-to-end runs, labelled by the same steps as the gold."
        )
        predicted = {run.system: scores for run, scores in queries.all_scores(tuple(runs)).items()}
        show_coverage(predicted, "System", "predicted-coverage", "predicted")
    widgets.signature_line({name: scores.signature for name, scores in shown.items()})


def pick_run(dataset: Dataset) -> Run | None:
    runs = queries.runs(dataset=dataset.name)
    systems = pickers.distinct(run.system for run in runs)
    system = selection.pick("System", "system", systems, any_label="None: the gold alone", width=240)
    return pickers.in_mode([run for run in runs if run.system == system])[0] if system else None


def pick_other_layer(dataset: Dataset) -> OtherLayer:
    has_types = any(document.entity_types for document in queries.workspace().gold(dataset.name))
    choices = {
        **({"gold": "The file's own types"} if has_types else {}),
        **{labeling: f"{labeling} labeling".capitalize() for labeling in LABELINGS if labeling != dataset.labeling},
        "builtin": "The built-in tagger",
        **(
            {name: f"{name} (a download)" for name in HUB_NAMES} | {_TYPED: "Another tagger…"} if access.local() else {}
        ),
    }
    choices.pop(dataset.tagger, None)
    chosen = selection.pick("Against", "against", list(choices), format_func=choices.__getitem__, width=220)
    if chosen == _TYPED:
        chosen = st.text_input("Hub id, folder or spaCy pipeline", key="other-tagger", width=280).strip()
        if chosen in ("", "auto", "none"):
            raise widgets.NothingToShow("Name the other tagger.", "For example `dslim/bert-base-NER`.")
    return OtherLayer(labeling=chosen) if chosen in LABELINGS else OtherLayer(tagger=chosen)


def offer_to_label(dataset: str, other: OtherLayer) -> None:
    def work(workspace: Workspace, progress: Progress) -> jobs.Outcome:
        other.build(workspace, dataset, progress)
        return jobs.Outcome(f"Labelled {dataset} for the comparison.")

    if access.read_only():
        raise widgets.NothingToShow("This layer has not been made yet.", "Whoever runs this server can make it here.")
    notice = other.download_notice()
    widgets.empty_state(
        "This layer has not been made yet.", f"A model must read the dataset, once. {widgets.plain(notice)}"
    )
    if st.button("Make it", type="primary"):
        jobs.start(f"Labelling {dataset}", work, key=(dataset, other))
        st.rerun()


def two_layers(dataset: Dataset, bar: DeltaGenerator) -> None:
    with bar:
        run, other = pick_run(dataset), pick_other_layer(dataset)
    workspace = queries.workspace()
    if not other.is_ready(workspace, dataset.name):
        widgets.signature_line(gold_scores()[dataset.name].signature)
        return offer_to_label(dataset.name, other)
    compared = comparison(dataset.name, other, workspace.basis(dataset.name, *other).revision, run)
    (a, b), signatures = compared.names, f"{compared.a.signature}\n{compared.b.signature}"
    widgets.section("Coverage of the gold mentions", "Corrections are left out of both layers.")
    show_coverage(dict(compared.sides), "Layer", "layer-coverage")
    widgets.section(f"How each class under {b} splits under {a}", "In brackets, the class's gold mentions.")
    widgets.figure(coverage.split_bars(compared.splits, a), "class-splits")
    widgets.table_exports(coverage.split_table(compared.splits, (b, a)), "class-splits", signatures)
    scored = f"Support is gold mentions. F1 is that of {run.system}, {run.mode}." if run else ""
    widgets.section("Classes under each layer", scored or "Support is gold mentions. Choose a system for its F1.")
    for column, (name, scores), letter in zip(st.columns(2), compared.sides, "ab", strict=True):
        with column:
            st.text(name)
            table = coverage.layer_table(compared, scores)
            widgets.table(table, f"layer-{letter}", percent=coverage.CLASS_SHARES, signature=scores.signature)
    widgets.signature_line({name: scores.signature for name, scores in compared.sides})


def step_by_step(dataset: Dataset, bar: DeltaGenerator) -> None:
    with bar:
        run = pick_run(dataset)
        side = selection.pick("Clusters", "side", ["gold", "predicted"], buttons=True) if run else "gold"
        evaluation = queries.evaluation(run) if run else gold_alone(dataset.name)
        scored = evaluation.by_key[selection.pick("Document", "doc", list(evaluation.by_key), width=260)]
        windows = highlight.split_windows(scored.document, PASSAGE_WORDS)
        widgets.signature_line(evaluation.scores.signature)
        if not windows or not evaluation.layer:
            raise widgets.NothingToShow("This document has no words to show.", "Store a gold file that holds the text.")
        window = windows[selection.page_number("Passage", "passage", len(windows)) - 1]
    widgets.highlighted(coverage.step_cards(scored, side, evaluation.layer, window))


widgets.heading("Coverage", "How many mentions get a class, and how they get it.")
bar = st.container(horizontal=True, vertical_alignment="bottom")
with bar:
    view = selection.pick("View", "view", list(VIEWS), format_func=VIEWS.__getitem__, buttons=True)
    dataset = pickers.dataset()
pickers.need_classes(queries.workspace().gold_scores(dataset.name))
if view == "layers":
    two_layers(dataset, bar)
elif view == "steps":
    step_by_step(dataset, bar)
else:
    by_dataset(dataset)
