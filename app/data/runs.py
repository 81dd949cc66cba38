"""Runs: list, name, mark the training dataset of, export and delete them."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from app import access, pickers, queries, widgets
from app.data import fields
from cnercoref_core.workspace import Run
from cnercoref_core.workspace.run_files import export_name, export_runs

_EXPORT_HELP = (
    "jsonlines on the gold's words. Mentions that could not be placed on them are left out, which raises precision; "
    "`cnercoref workspace export` keeps everything."
)


def draw() -> None:
    runs = queries.runs()
    if not runs:
        how = "Upload a prediction, run a checkpoint or load the sample, in the other tabs."
        widgets.empty_state("No run is stored yet.", "" if access.read_only() else how)
        return
    with st.container(border=True):
        chosen = _choose(runs)
        _manage(chosen)
    widgets.table(_listing(), "runs", percent=["CoNLL F1"])
    with st.expander(widgets.plain(f"Signatures of {chosen[0].system}")):
        st.text("\n".join(f"{run}\n    {one.signature}" for run, one in queries.all_scores(tuple(chosen)).items()))


@queries.cached
def _listing() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "System": run.system,
            "Dataset": run.dataset,
            "Trained on": run.trained_on,
            "Mode": run.mode,
            "Documents": run.extent(dataset),
            "Singletons": dataset.singletons,
            "Match": dataset.match,
            "CoNLL F1": conll_f1,
        }
        for run, dataset, conll_f1 in queries.workspace().listing()
    )


def _choose(runs: Sequence[Run]) -> list[Run]:
    if renamed := st.session_state.pop("renamed system", None):
        st.session_state["managed-system"] = renamed
    with st.container(horizontal=True):
        system = st.selectbox("System", pickers.distinct(run.system for run in runs), key="managed-system", width=240)
        own = {f"{run.dataset} ({run.mode})": run for run in runs if run.system == system}
        picked = st.multiselect("Its runs", own, key=f"managed-runs-{system}", placeholder=f"All {len(own)}")
    return [own[name] for name in picked or own]


def _manage(runs: Sequence[Run]) -> None:
    workspace = queries.workspace()
    count = "1 run" if len(runs) == 1 else f"{len(runs)} runs"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        changes = {} if access.read_only() else _edit(runs)
        save = not access.read_only() and st.button("Save", key="save-runs", type="primary", disabled=not changes)
        st.download_button(
            f"Export {count}",
            lambda: export_runs(workspace, runs),
            export_name(runs),
            on_click="ignore",
            help=_EXPORT_HELP,
        )
        if not access.read_only():
            # The key names the runs, so that a second click cannot reach those that are listed next.
            doomed = hash(tuple(runs))
            with st.popover(f"Delete {count}", key=f"delete-runs-{doomed}"):
                st.text("\n".join(map(str, runs)))
                if st.button("Delete for good", key=f"confirm-delete-runs-{doomed}"):
                    workspace.remove_runs(runs)
                    st.rerun()
    if save:
        workspace.change_runs(dict.fromkeys(runs, changes))
        st.session_state["renamed system"] = changes.get("system")
        st.rerun()


def _edit(runs: Sequence[Run]) -> dict[str, Any]:
    """Only the fields that the user changed, since the runs may differ in the others."""
    key, first = str(hash(tuple(runs))), runs[0]
    shown: dict[str, Any] = {
        "system": first.system,
        "trained_on": first.trained_on if len({run.trained_on for run in runs}) == 1 else None,
        "common_docs": all(run.common_docs for run in runs),
    }
    values = shown | {
        "system": st.text_input("Name", first.system, key=f"name-{key}", width=240).strip(),
        "trained_on": fields.trained_on(key, shown["trained_on"]),
    }
    if any(run.documents < queries.workspace().dataset(run.dataset).documents for run in runs):
        hint = "Otherwise gold documents with no prediction are scored as empty."
        values["common_docs"] = st.checkbox("Common documents only", shown["common_docs"], f"common-{key}", hint)
    return {name: value for name, value in values.items() if value != shown[name]}
