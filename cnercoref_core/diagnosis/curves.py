"""Each class's F1 over the checkpoints of one system."""

from collections.abc import Mapping
from typing import NamedTuple

from cnercoref_core.diagnosis.comparison import on_shared_documents
from cnercoref_core.diagnosis.intervals import conll_interval, score_intervals
from cnercoref_core.diagnosis.resampling import Metric
from cnercoref_core.scoring.scores import Scores


class CurvePoint(NamedTuple):
    checkpoint: str
    f1: float
    low: float | None = None
    high: float | None = None


def class_curves(checkpoints: Mapping[str, Scores], metric: Metric) -> dict[str, list[CurvePoint]]:
    """A curve for each class with gold support, over the documents that every checkpoint has."""
    curves: dict[str, list[CurvePoint]] = {}
    for name, scores in zip(checkpoints, on_shared_documents(list(checkpoints.values())), strict=True):
        intervals = score_intervals(scores, metric=metric).classes
        for label, score in getattr(scores, metric).classes.items():
            if score.f1 is not None:
                low, high = intervals.get(label, (None, None))
                curves.setdefault(label, []).append(CurvePoint(name, score.f1, low, high))
    return curves


def conll_curve(checkpoints: Mapping[str, Scores]) -> list[CurvePoint]:
    return [
        CurvePoint(name, scores.conll_f1, *(conll_interval(scores) or (None, None)))
        for name, scores in zip(checkpoints, on_shared_documents(list(checkpoints.values())), strict=True)
    ]
