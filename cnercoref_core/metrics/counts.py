"""Counts, not ratios, are what is kept: filters, averages and resampling are then sums."""

from collections.abc import Iterable, Mapping
from math import fsum
from typing import NamedTuple


class Counts(NamedTuple):
    """Recall is `recalled / gold` and precision `correct / predicted`. With nothing to divide by, each is 0."""

    recalled: float = 0
    gold: float = 0
    correct: float = 0
    predicted: float = 0

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.recalled / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def pool(counts: Iterable[Counts]) -> Counts:
    """Exact sums, so that the order of documents cannot move a last digit."""
    return Counts(*map(fsum, zip(*counts, strict=True)))


def pool_by_name(tables: Iterable[Mapping[str, Counts]]) -> dict[str, Counts]:
    gathered: dict[str, list[Counts]] = {}
    for table in tables:
        for name, counts in table.items():
            gathered.setdefault(name, []).append(counts)
    return {name: pool(counts) for name, counts in gathered.items()}
