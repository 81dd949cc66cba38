"""Data: what the workspace holds, and every way to add to it."""

import streamlit as st

from app import access, jobs, widgets
from app.data import datasets, runs, sources, upload
from cnercoref_core.errors import InputError

widgets.heading("Data", "What this workspace holds, and the ways to add to it.")
jobs.show(outcomes=True)

parts = {
    "Upload": upload.draw,
    "Runs": runs.draw,
    "Datasets": datasets.draw,
    "Run a checkpoint": sources.draw_checkpoint,
    "Sample and public corpora": sources.draw_corpora,
}
if access.read_only():
    widgets.empty_state("This dashboard is read-only.", "`cnercoref serve --writable` allows uploads and changes.")
    parts = {title: parts[title] for title in ("Runs", "Datasets")}

for tab, draw in zip(st.tabs(list(parts), key="data-tabs"), parts.values(), strict=True):
    with tab:
        try:
            draw()
        except InputError as error:
            st.error(widgets.plain(error), icon=":material/error:")
