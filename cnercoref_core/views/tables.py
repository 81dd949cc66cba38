"""Scores as pandas tables. Scores are shares between 0 and 1, and a missing one is NaN."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from cnercoref_core.metrics.standard import METRIC_NAMES
from cnercoref_core.metrics.typed import TypedScores
from cnercoref_core.scoring import Scores

if TYPE_CHECKING:
    from cnercoref_core.diagnosis.intervals import TypedIntervals

Intervals = Mapping[str, tuple[float, float]]
CLASS_SHARES = ("Precision", "Recall", "F1", "F1 low", "F1 high")


def class_table(scores: Scores, metric: str, intervals: Intervals | None = None) -> pd.DataFrame:
    """A row for each class by falling support, then UNASSIGNED, micro, macro and all. The index is the class."""
    typed: TypedScores = getattr(scores, metric)
    rows = [*typed.classes.items(), ("micro", typed.micro)]
    table = pd.DataFrame(
        [
            *((name, *score) for name, score in rows),
            ("macro", None, None, typed.macro_f1, None, None),
            ("all", *typed.all),
        ],
        columns=["Class", "Precision", "Recall", "F1", "Gold", "Predicted"],
    ).astype({"Precision": float, "Recall": float, "F1": float, "Gold": "Int64", "Predicted": "Int64"})
    if intervals:
        for end, column in enumerate(("F1 low", "F1 high")):
            ends = {name: interval[end] for name, interval in intervals.items()}
            table.insert(4 + end, column, table["Class"].map(ends).astype(float))
    return table.set_index("Class")


def class_intervals(intervals: "TypedIntervals") -> Intervals:
    """By the names of the rows of `class_table`."""
    summaries = {"micro": intervals.micro, "macro": intervals.macro, "all": intervals.all}
    return intervals.classes | {name: interval for name, interval in summaries.items() if interval}


def standard_table(scores: Scores) -> pd.DataFrame:
    rows = [(METRIC_NAMES[name], *score) for name, score in scores.standard.items()]
    return pd.DataFrame(
        [*rows, ("CoNLL", None, None, scores.conll_f1)], columns=["Metric", "Precision", "Recall", "F1"]
    )
