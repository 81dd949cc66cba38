"""Inputs and messages that several tabs share."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from app import jobs, queries
from cnercoref_core.scoring.settings import LABELINGS
from cnercoref_core.workspace.adding import Added

_TAGGERS = {
    "builtin": "builtin (29 classes, no download)",
    "cner": "cner (the official model)",
    "ner": "ner (4 classes)",
    "gold": "gold (the file's own types)",
    "none": "none (standard scores only)",
}


def dataset_settings(key: str, tagger: str, singletons: str, labeling: str) -> dict[str, Any]:
    """The arguments are the present values. A tagger that was named on the command line stays on offer."""
    taggers = list(dict.fromkeys([*_TAGGERS, tagger]))
    policies = ["keep", "drop"]
    return {
        "tagger": st.selectbox(
            "Tagger", taggers, taggers.index(tagger), lambda name: _TAGGERS.get(name, name), f"tagger-{key}", width=280
        ),
        "singletons": st.selectbox(
            "Singletons",
            policies,
            policies.index(singletons),
            key=f"singletons-{key}",
            width=130,
            help="drop removes one-mention clusters on both sides, for corpora whose guidelines leave them out.",
        ),
        "labeling": st.selectbox(
            "Labeling",
            LABELINGS,
            LABELINGS.index(labeling),
            key=f"labeling-{key}",
            width=130,
            help="extended also labels mentions by their head word, and clusters of pronouns alone.",
        ),
    }


def trained_on(key: str, present: str | None = None, also: Sequence[str] = ()) -> str | None:
    known = [*also, *(one.name for one in queries.datasets()), *(run.trained_on for run in queries.runs()), present]
    names = ["", *dict.fromkeys(filter(None, known))]
    chosen = st.selectbox(
        "Trained on",
        names,
        names.index(present or ""),
        lambda name: name or "Not known",
        key=f"trained-on-{key}",
        accept_new_options=True,
        width=200,
        help="On the dataset of this name, the system counts as in-domain. You can type another name.",
    )
    return (chosen or "").strip() or None


def stored(dataset: str, added: Sequence[Added]) -> jobs.Outcome:
    lines = [f"{one}." for one in added]
    warnings = dict.fromkeys(warning for one in added for warning in one.scores.warnings)
    return jobs.Outcome(" ".join(lines) or f"Stored dataset {dataset}.", tuple(warnings))
