"""Runs that need no upload: a checkpoint's, and the demo's. Both are chosen from lists, never by a path."""

from functools import partial

import streamlit as st

from app import access, jobs, queries, widgets
from app.data import fields
from cnercoref_core.hooks import Progress
from cnercoref_core.resolvers.loading import load_resolver
from cnercoref_core.workspace import Workspace, adding
from cnercoref_core.workspace.catalog import check_name
from cnercoref_core.workspace.checkpoints import CHECKPOINT_FOLDER, RUN_MODES, draft_predictions, offered_resolvers
from cnercoref_core.workspace.demo import SAMPLE_ABOUT, load_demo
from cnercoref_core.workspace.public import PUBLIC_CORPORA


def draw_checkpoint() -> None:
    names = [dataset.name for dataset in queries.datasets()]
    if not names:
        widgets.empty_state("A checkpoint runs on a stored dataset.", "Upload a gold file or load the sample first.")
        return
    directory = queries.workspace().directory
    offered = offered_resolvers(directory)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        checkpoint = st.selectbox("Checkpoint", offered, key="checkpoint", width=260)
        dataset = st.selectbox("On dataset", names, key="checkpoint-dataset", width=200)
        system = st.text_input("Store as system", checkpoint, key=f"checkpoint-system-{checkpoint}", width=240).strip()
        known = next((run.trained_on for run in queries.runs(system=system)), None)
        trained_on = fields.trained_on(f"checkpoint-{system}", known)
    folder = f"{directory / CHECKPOINT_FOLDER}" if access.local() else f"the workspace's {CHECKPOINT_FOLDER} folder"
    st.caption(
        widgets.plain(
            "It runs twice: end to end, and with the gold mentions given. To list a checkpoint of your own, put its "
            f"folder or its Maverick .ckpt file (or a link to it) in {folder}."
        )
    )
    check_name("system", system)
    taken = any(run.mode in RUN_MODES for run in queries.runs(system=system, dataset=dataset))
    label = widgets.plain(f"Replace the stored runs of {system} on {dataset}")
    overwrite = taken and st.checkbox(label, key=f"checkpoint-overwrite-{system}-{dataset}")

    def run(workspace: Workspace, progress: Progress) -> jobs.Outcome:
        draft = adding.stored_dataset(workspace, dataset)
        progress("Loading the checkpoint", 0, 0)
        resolver = load_resolver(offered[checkpoint])
        runs = draft_predictions(resolver, draft, system, trained_on=trained_on, progress=progress)
        return fields.stored(dataset, adding.add(workspace, draft, runs, overwrite=overwrite, progress=progress))

    if st.button("Run", key="run-checkpoint", type="primary", disabled=taken and not overwrite):
        jobs.start(f"Running {system} on {dataset}", run)
        st.rerun()


def draw_corpora() -> None:
    left, right = st.columns(2, gap="medium", border=True)
    with left:
        widgets.section("Public corpora", "Downloaded from GitHub at pinned commits, with trained systems' outputs.")
        for corpus in PUBLIC_CORPORA:
            st.markdown(f"**{corpus.name}** · {widgets.plain(corpus.about)}")
        public = st.button("Download and load", key="load-public", type="primary")
    with right:
        widgets.section("The sample", "Fiction, news and everyday prose, with the outputs of several systems.")
        st.markdown(widgets.plain(SAMPLE_ABOUT))
        sample = st.button("Load the sample", key="load-sample")
    if public or sample:
        jobs.start("Loading the public corpora" if public else "Loading the sample", partial(_load, public=public))
        st.rerun()


def _load(workspace: Workspace, progress: Progress, public: bool) -> jobs.Outcome:
    said: list[str] = []
    added = load_demo(workspace, public=public, progress=progress, tell=said.append)
    warnings = tuple(line.removeprefix("warning: ") for line in said if line.startswith("warning: "))
    return jobs.Outcome(f"Loaded {added} new runs." if added else "Its runs were all there already.", warnings)
