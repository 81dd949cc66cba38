"""A diagnosis as pandas tables."""

from collections.abc import Sequence

import pandas as pd

from cnercoref_core.diagnosis.link_recall import LinkCell, recall_bands
from cnercoref_core.diagnosis.sensitivity import AXES, Sensitivity
from cnercoref_core.diagnosis.summary import Diagnosis
from cnercoref_core.diagnosis.weaknesses import Weakness

SHARES = ("Gain", "Gain low", "Gain high", "Shortfall", "Corrected", "Precision", "Recall", "CoNLL F1")
"""The columns that hold shares."""


def gain_table(diagnosis: Diagnosis) -> pd.DataFrame:
    gains = [("all", name, gain) for name, gain in diagnosis.causes.items()]
    gains += [("all", f"mention errors: {name}", gain) for name, gain in diagnosis.details.items()]
    for label, total in diagnosis.classes.items():
        gains += [(label, name, gain) for name, gain in ({"all": total} | diagnosis.cells[label]).items()]
    rows = [(label, cause, gain.count, gain.gain, gain.low, gain.high) for label, cause, gain in gains]
    return pd.DataFrame(rows, columns=["Class", "Cause", "Errors", "Gain", "Gain low", "Gain high"])


def weakness_table(weaknesses: Sequence[Weakness], title: str) -> pd.DataFrame:
    """`title` names the F1."""
    fields = {
        "label": "Class",
        "support": "Gold",
        "stake_rank": "Rank by gain",
        "gain": "Gain",
        "stake_status": "The gain is",
        "f1": title,
        "shortfall_rank": "Rank by shortfall",
        "shortfall": "Shortfall",
        "shortfall_status": "The shortfall is",
    }
    table = pd.DataFrame([[getattr(one, name) for name in fields] for one in weaknesses], columns=list(fields.values()))
    for amount in ("Gain", "Shortfall"):
        table.loc[table[amount] <= 0, f"The {amount.lower()} is"] = "none"
    return table


def recall_table(cells: Sequence[LinkCell]) -> pd.DataFrame:
    return pd.DataFrame(
        [(name, found.gold, found.recall) for name, found in recall_bands(cells).items()],
        columns=["Links", "Gold", "Recall"],
    )


def conflation_table(diagnosis: Diagnosis, label: str = "") -> pd.DataFrame:
    """All pairs of classes, or those that `label` is in."""
    rows = [row for row in diagnosis.commonest_conflations() if not label or label in row[:2]]
    return pd.DataFrame(rows, columns=["Mentions of", "Put in a cluster of", "Errors"])


def sensitivity_table(study: Sensitivity) -> pd.DataFrame:
    rows = [(axis, *point) for axis in AXES for point in getattr(study, axis)]
    return pd.DataFrame(rows, columns=["Raising", "Corrected", "Mentions", "Precision", "Recall", "CoNLL F1"])
