"""Check the labels on a random sample of gold clusters, and correct any cluster's class."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from app import access, pickers, queries, selection, widgets
from cnercoref_core.errors import InputError
from cnercoref_core.labeling.audit import DEFAULT_SIZE, AuditReport, GoldCluster, draw_sample
from cnercoref_core.labeling.clusters import UNASSIGNED, Corrections
from cnercoref_core.labeling.corrections import corrections_for, read_sheet
from cnercoref_core.tagging.inventory import meaning
from cnercoref_core.views import charts, exports
from cnercoref_core.views import labels as views
from cnercoref_core.workspace.auditing import GoldLabels, dataset_audit, gold_labels
from cnercoref_core.workspace.store import LabelChanges

VIEWS = {"audit": "Audit", "corrections": "Corrections"}
SIZES = ("25", "50", "100", "200", "400", "1000")
CLUSTERS_A_PAGE = 5

Store = Callable[[str, LabelChanges], None]


def save(store: Store, dataset: str, changes: LabelChanges) -> None:
    """For callbacks, which run before the page and outside its handling of errors."""
    try:
        store(dataset, changes)
    except InputError as error:
        st.error(widgets.plain(error))


def change(cluster: GoldCluster, name: str | None) -> LabelChanges:
    return {cluster.document.key: {cluster.first: name}}


def describe(name: str) -> str:
    about = "no class fits" if name == UNASSIGNED else meaning(name)
    return f"{name} · {about}" if about else name


def class_picker(
    label: str, key: str, classes: Sequence[str], current: str | None, save_as: Callable[[str | None], None]
) -> None:
    """The key holds the stored class, so that the list follows a change made elsewhere."""
    key, options = f"{key}-{current}", pickers.distinct([*classes, UNASSIGNED, *filter(None, [current])])
    st.session_state[key] = current
    st.selectbox(
        label,
        options,
        index=None,
        format_func=describe,
        key=key,
        placeholder=label,
        label_visibility="collapsed",
        on_change=lambda: save_as(st.session_state[key]),
        width=420,
    )


def sheet_exchange(dataset: str, labels: GoldLabels, column: str, content: str, store: Store) -> None:
    with st.container(horizontal=True):
        data = content.encode("utf-8-sig", "replace")
        st.download_button("Download as CSV", data, f"{column}s.csv", on_click="ignore", icon=":material/download:")
        if access.read_only():
            return
        with st.popover("Upload a CSV", icon=":material/upload:"):
            file = st.file_uploader(f"A sheet with its {column} column filled in", key=f"{column}-sheet")
            if st.button(f"Store its {column}s", disabled=file is None) and file:
                try:
                    store(dataset, read_sheet(file.name, file.getvalue(), column, labels.finder, labels.classes))
                except InputError as error:
                    st.error(widgets.plain(error))
                else:
                    st.rerun()


def judge(dataset: str, labels: GoldLabels, sample: Sequence[GoldCluster]) -> None:
    """Show the first cluster that has no verdict. There is no skipping, which would bias the sample."""
    workspace = queries.workspace()
    verdicts = workspace.verdicts(dataset)
    waiting = [position for position, cluster in enumerate(sample) if not cluster.class_in(verdicts)]
    position = waiting[0] if waiting else len(sample)
    st.progress(1 - len(waiting) / len(sample), f"{len(sample) - len(waiting):,} of {len(sample):,} checked")
    cluster = sample[position] if waiting else None
    if access.read_only():
        st.caption("This dashboard is read-only, so it takes no verdicts.")
    else:
        # Above the text, so that the buttons stay under the pointer from one cluster to the next.
        verdict_buttons(dataset, labels, cluster, sample[position - 1] if position else None)
    if cluster:
        widgets.highlighted(views.cluster_card(cluster, cluster.label))
        st.caption(widgets.plain(describe(cluster.label)) if meaning(cluster.label) else "")
    else:
        st.success("This sample is done. A larger one goes on from here, and narrows the intervals.")


def verdict_buttons(dataset: str, labels: GoldLabels, cluster: GoldCluster | None, last: GoldCluster | None) -> None:
    def record(judged: GoldCluster, name: str | None) -> None:
        save(queries.workspace().set_verdicts, dataset, change(judged, name))

    with st.container(horizontal=True):
        if cluster:
            key, has_label = f"{dataset}-{cluster.document.key}-{cluster.first}", cluster.label != UNASSIGNED
            st.button(
                f"{widgets.plain(cluster.label)} is right" if has_label else "No class fits",
                key=f"agree-{key}",
                type="primary" if has_label else "secondary",
                on_click=record,
                args=(cluster, cluster.label),
                width=180,
            )
            class_picker("It should be…", f"verdict-{key}", labels.classes, None, partial(record, cluster))
        if last:
            st.button("Take back the last", on_click=record, args=(last, None), type="tertiary")


def show_quality(report: AuditReport, labels: GoldLabels) -> None:
    widgets.section(
        "Quality of the labels",
        f"From {report.checked:,} of {len(labels.clusters):,} gold clusters, before corrections, with 95% intervals.",
    )
    for column, (name, estimate) in zip(st.columns(3), report.overall.estimates.items(), strict=True):
        value, low, high = map(charts.percent, estimate or (None,) * 3)
        column.metric(name.title(), value, f"{low} to {high}", delta_color="off", delta_arrow="off", border=True)
    widgets.table(
        views.quality_table(report), "label-quality", percent=views.QUALITY_SHARES, signature=labels.signature
    )
    if len(wrong := views.confusion_table(report)):
        widgets.section("Wrong labels", "The commonest first.")
        with st.container(width=520):
            widgets.table(wrong, "wrong-labels", signature=labels.signature)


def audit(dataset: str, labels: GoldLabels, bar: DeltaGenerator) -> None:
    workspace = queries.workspace()
    with bar:
        size = selection.pick("Sample size", "size", SIZES, default=str(DEFAULT_SIZE), width=130)
        seed = selection.search("Seed", "seed", placeholder="0", width=100) or "0"
    if not seed.isdecimal() or len(seed) > 18:
        raise InputError("The seed is a whole number, such as 0.")
    sample = draw_sample(labels.clusters, int(size), int(seed))
    widgets.section("Is this cluster's class right?", "Clusters are drawn at random, whatever their label.")
    judge(dataset, labels, sample)
    verdicts, report = workspace.verdicts(dataset), dataset_audit(workspace, dataset)
    widgets.warnings(report.warnings)
    if report.checked:
        show_quality(report, labels)
    needed = corrections_for(labels.clusters, verdicts, workspace.corrections(dataset))
    if needed and not access.read_only() and not report.foreign_classes:
        label = f"Correct the clusters found wrong ({sum(map(len, needed.values())):,})"
        st.button(label, key="correct-wrong", on_click=save, args=(workspace.set_corrections, dataset, needed))
    widgets.section("In a spreadsheet", "Under verdict, write ok, the right class, or none.")
    sheet = exports.to_csv(views.sample_sheet(sample, verdicts))
    sheet_exchange(dataset, labels, "verdict", sheet, workspace.set_verdicts)


def show_correctable(dataset: str, labels: GoldLabels, cluster: GoldCluster, corrections: Corrections) -> None:
    def correct(name: str | None) -> None:
        save(queries.workspace().set_corrections, dataset, change(cluster, name))

    corrected = cluster.class_in(corrections)
    text, controls = st.columns([3, 1])
    with text:
        widgets.highlighted(views.cluster_card(cluster, corrected or cluster.label))
    with controls:
        key = f"{dataset}-{cluster.document.key}-{cluster.first}"
        if not access.read_only():
            class_picker("Correct to…", f"correction-{key}", labels.classes, corrected, correct)
        if corrected:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(f"Corrected; was {widgets.plain(cluster.label)}")
                if not access.read_only():
                    st.button("Undo", key=f"undo-{key}", on_click=correct, args=(None,))


def corrections(dataset: str, labels: GoldLabels, bar: DeltaGenerator) -> None:
    workspace = queries.workspace()
    stored = workspace.corrections(dataset)
    with bar:
        names = sorted({cluster.label for cluster in labels.clusters})
        label = selection.pick("Labelled as", "class", names, any_label="Any class", width=170)
        only = selection.pick("Show", "only", ["corrected"], any_label="All", format_func=str.title, buttons=True)
        words = selection.search("Words in a mention", "words", width=200)
        found = [
            cluster
            for cluster in labels.largest_first
            if label in ("", cluster.label) and (not only or cluster.class_in(stored)) and cluster.holds(words)
        ]
        page = selection.page_number("Page", "clusters", max(1, -(-len(found) // CLUSTERS_A_PAGE)))
    widgets.section(
        f"Gold clusters, the largest first ({len(found):,})",
        "A predicted cluster follows a correction if over half of its mentions lie in the corrected cluster.",
    )
    if not found:
        widgets.empty_state("No cluster matches.", "Clear a filter above.")
    for cluster in found[(page - 1) * CLUSTERS_A_PAGE : page * CLUSTERS_A_PAGE]:
        show_correctable(dataset, labels, cluster, stored)
    sheet = views.corrections_sheet(labels.clusters, stored)
    widgets.section(
        f"Corrections ({len(sheet):,})", "They count in every score of this dataset, and show in its signature."
    )
    if len(sheet):
        widgets.table(sheet, "corrections")
    sheet_exchange(dataset, labels, "correction", exports.to_csv(sheet), workspace.set_corrections)


widgets.heading("Labels", "Every per-class number rests on the labels: check them, and correct them.")
bar = st.container(horizontal=True, vertical_alignment="bottom")
with bar:
    view = selection.pick("View", "view", list(VIEWS), format_func=VIEWS.__getitem__, buttons=True)
    name = pickers.dataset().name
with st.spinner("Labelling the gold clusters…"):
    gold_scores = queries.workspace().gold_scores(name)
    pickers.need_classes(gold_scores)
    gold = gold_labels(queries.workspace(), name)
widgets.signature_line(gold_scores.signature)
if not gold.clusters:
    raise widgets.NothingToShow("This dataset has no cluster to check.", "Keep its singletons, on the Data page.")
(corrections if view == "corrections" else audit)(name, gold, bar)
