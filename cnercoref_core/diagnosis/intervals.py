"""95% bootstrap intervals over documents. Given the scores of several datasets, they are those of the mean."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cnercoref_core.diagnosis.resampling import (
    MIN_DOCUMENTS,
    ConllMeasure,
    Metric,
    TypedMeasure,
    bootstrap,
    by_key,
    central_range,
)
from cnercoref_core.scoring.scores import Scores


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class TypedIntervals:
    """Intervals of F1. Whatever rests on too few documents is absent."""

    classes: dict[str, Interval] = field(default_factory=dict)
    micro: Interval | None = None
    all: Interval | None = None
    macro: Interval | None = None


def score_intervals(*scores: Scores, metric: Metric) -> TypedIntervals:
    documents = [document for dataset in scores for document in dataset.documents]
    if len(documents) < MIN_DOCUMENTS:
        return TypedIntervals()
    measure = TypedMeasure.over(metric, documents)
    counts = [measure.counts(by_key(dataset.documents)) for dataset in scores]
    _, holders = measure.support(counts)
    # A class that lies in one document has nothing to vary over: its interval would look exact.
    *classes, micro, overall, macro = (
        Interval(*bounds) if held > 1 else None
        for bounds, held in zip(central_range(bootstrap(measure, counts)).tolist(), holders, strict=True)
    )
    found = {name: interval for name, interval in zip(measure.classes, classes, strict=True) if interval}
    return TypedIntervals(found, micro, overall, macro)


def conll_interval(*scores: Scores) -> Interval | None:
    if sum(len(dataset.documents) for dataset in scores) < MIN_DOCUMENTS:
        return None
    measure = ConllMeasure()
    draws = bootstrap(measure, [measure.counts(by_key(dataset.documents)) for dataset in scores])
    return Interval(*central_range(draws)[0].tolist())
