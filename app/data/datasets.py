"""Datasets: list them, change their settings, and delete them."""

import pandas as pd
import streamlit as st

from app import access, jobs, queries, widgets
from app.data import fields
from cnercoref_core.hooks import Progress
from cnercoref_core.workspace import Dataset, Workspace, adding


def draw() -> None:
    datasets = {dataset.name: dataset for dataset in queries.datasets()}
    if not datasets:
        how = "Upload a gold file or load the sample, in the other tabs."
        widgets.empty_state("No dataset is stored yet.", "" if access.read_only() else how)
        return
    if not access.read_only():
        with st.container(border=True, horizontal=True, vertical_alignment="bottom"):
            _manage(datasets[st.selectbox("Dataset", datasets, key="managed-dataset", width=200)])
    rows = [
        {
            "Dataset": dataset.name,
            "Documents": dataset.documents,
            "Words": dataset.words,
            "Mentions": dataset.mentions,
            "Runs": len(queries.runs(dataset=dataset.name)),
            "Tagger": dataset.tagger,
            "Singletons": dataset.singletons,
            "Labeling": dataset.labeling,
            "Tau": dataset.tau,
            "Match": dataset.match,
        }
        for dataset in datasets.values()
    ]
    widgets.table(pd.DataFrame(rows), "datasets")
    for about in dict.fromkeys(dataset.about for dataset in datasets.values() if dataset.about):
        names = ", ".join(dataset.name for dataset in datasets.values() if dataset.about == about)
        st.caption(widgets.plain(f"{names}: {about}"))


def _manage(dataset: Dataset) -> None:
    name, key = dataset.name, str(hash(dataset))
    choices = fields.dataset_settings(key, dataset.tagger, dataset.singletons, dataset.labeling)
    changes = {setting: value for setting, value in choices.items() if value != getattr(dataset, setting)}

    def apply(workspace: Workspace, progress: Progress) -> jobs.Outcome:
        draft = adding.stored_dataset(workspace, name).with_settings(**changes)
        adding.add(workspace, draft, progress=progress)
        return jobs.Outcome(f"Changed dataset {name}: {draft.dataset.summary}.")

    if st.button("Apply", key="apply-settings", type="primary", disabled=not changes):
        jobs.start(f"Changing dataset {name}", apply)
        st.rerun()
    with st.popover("Delete dataset", key=f"delete-dataset-{key}"):
        runs, labels = len(queries.runs(dataset=name)), queries.workspace().count_labels(name)
        st.text(f"With {name} go its runs ({runs}) and its corrections and audit verdicts ({labels}).")
        if st.button("Delete for good", key=f"confirm-delete-dataset-{key}"):
            queries.workspace().remove_dataset(name)
            st.rerun()
