"""The public demo's own before and after: one checkpoint, continued without and with three added documents."""

import streamlit as st

from app import queries, selection

PAIR = {"dataset": "gum", "against": "augment-0-before", "system": "augment-2-unrestricted", "mode": "end-to-end"}
_OPENING = {"dataset": ("", "litbank"), "system": ("", "splice-litbank"), "against": ("",)}


def is_stored() -> bool:
    return all(queries.runs(system=PAIR[side], dataset=PAIR["dataset"]) for side in ("against", "system"))


def open_on_it() -> None:
    """Select the pair, unless the address asks for something else or the visitor has left the demo's first run."""
    if not st.query_params and all(selection.get(name) in values for name, values in _OPENING.items()) and is_stored():
        for name, value in PAIR.items():
            selection.put(name, value)
