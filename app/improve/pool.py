"""Documents for the weak classes, chosen from an uploaded pool."""

import pandas as pd
import streamlit as st

from app import access, widgets
from cnercoref_core.api.augmentation import Needs, select_from
from cnercoref_core.augmentation import DEFAULT_BUDGET
from cnercoref_core.documents import Corpus
from cnercoref_core.errors import InputError
from cnercoref_core.formats import read_files
from cnercoref_core.formats.tally import Tally
from cnercoref_core.formats.writing import format_corpus


def show(needs: Needs) -> None:
    if access.read_only():
        widgets.empty_state("This dashboard is read-only.", "Run `cnercoref augment select` on your own machine.")
        return
    with st.form("pool", border=False):
        files = st.file_uploader("Annotated documents to choose from", accept_multiple_files=True, key="improve-pool")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            budget = st.number_input(
                "Budget in words", 1, value=DEFAULT_BUDGET, step=500, width=180, key="improve-budget"
            )
            asked = st.form_submit_button("Select", key="improve-select")
    if asked:
        st.session_state.pop("improve selection", None)
        bar = st.empty()

        def progress(task: str, done: int, total: int) -> None:
            bar.progress(done / max(total, 1), widgets.plain(task))

        try:
            if not files:
                raise InputError("Upload the pool first: one file, one file a document, or a zip.")
            pool = read_files([(file.name, file.getvalue()) for file in files], role="gold")
            st.session_state["improve selection"] = needs.weak, select_from(pool, needs, budget, progress)
        except InputError as error:
            st.error(widgets.plain(error))
        bar.empty()
    chosen_for, chosen = st.session_state.get("improve selection", (None, None))
    if chosen and chosen_for == needs.weak:
        widgets.warnings(chosen.warnings)
        titles, *rows = chosen.table(needs.weak)
        widgets.table(pd.DataFrame(rows, columns=titles), "selected-documents")
        lines = "".join(format_corpus(Corpus(tuple(chosen.documents)), "jsonlines", Tally()))
        st.download_button("↓ Selected documents", lines, "selected.jsonl", type="primary", on_click="ignore")
