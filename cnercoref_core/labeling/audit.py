"""Check labels on a random sample of gold clusters.

A verdict is a cluster's true class, not "right" or "wrong", so it still holds when the tagger changes.
"""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any, NamedTuple

from cnercoref_core.documents import Document, Span
from cnercoref_core.labeling.clusters import UNASSIGNED, LabeledCluster

Verdicts = Mapping[str, Mapping[Span, str]]
"""By document key: the first mention of a gold cluster, and its true class, or UNASSIGNED where none fits."""

DEFAULT_SIZE = 100
_Z_95 = 1.959963984540054


class GoldCluster(NamedTuple):
    """A gold cluster with the label that it has before any correction."""

    document: Document
    labeled: LabeledCluster

    @property
    def first(self) -> Span:
        return self.labeled.mentions[0]

    @property
    def label(self) -> str:
        return self.labeled.label

    def class_in(self, classes: Verdicts) -> str | None:
        """Its verdict, or its correction, if it has one."""
        return classes.get(self.document.key, {}).get(self.first)

    def holds(self, words: str) -> bool:
        """Whether any of its mentions holds this text, in whatever case."""
        return any(words.casefold() in self.document.text(span).casefold() for span in self.labeled.mentions)

    def wordings(self, limit: int = 5) -> list[str]:
        """The first few different ways in which it is mentioned."""
        return list(dict.fromkeys(map(self.document.text, self.labeled.mentions)))[:limit]


class Estimate(NamedTuple):
    """A share, with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def wilson(cls, hits: int, trials: int) -> "Estimate | None":
        if not trials:
            return None
        centre = hits + _Z_95**2 / 2
        spread = _Z_95 * sqrt(hits * (trials - hits) / trials + _Z_95**2 / 4)
        low, high = ((centre + sign * spread) / (trials + _Z_95**2) for sign in (-1, 1))
        return cls(hits / trials, low if hits else 0.0, high if hits < trials else 1.0)


class LabelQuality(NamedTuple):
    """Of the clusters checked: how many have a label, how many should have one, and how many have the right one."""

    labeled: int
    expected: int
    right: int

    @property
    def precision(self) -> Estimate | None:
        return Estimate.wilson(self.right, self.labeled)

    @property
    def recall(self) -> Estimate | None:
        return Estimate.wilson(self.right, self.expected)

    @property
    def f1(self) -> Estimate | None:
        """Its bounds are the F1 of the two lower and of the two upper bounds: the two shares move together."""
        if not self.expected:
            return None
        pairs = zip(self.precision or (0.0, 0.0, 1.0), self.recall or (), strict=True)
        return Estimate(*(2 * first * second / (first + second) if first + second else 0.0 for first, second in pairs))

    @property
    def estimates(self) -> dict[str, Estimate | None]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1}

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {name: value and value._asdict() for name, value in self.estimates.items()}


@dataclass(frozen=True)
class AuditReport:
    """`confusion` counts checked clusters by their label, then by their true class."""

    confusion: dict[str, dict[str, int]]
    foreign_classes: tuple[str, ...] = ()  # Named by verdicts, but not in the tagger's inventory.
    left_out: int = 0

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if self.foreign_classes:
            warnings.append(
                f"Verdicts name classes that this tagger does not have ({', '.join(self.foreign_classes[:5])}), so its "
                "labels cannot be right there. If they were given for another inventory, check the sample again."
            )
        if self.left_out:
            warnings.append(f"Verdicts left out, because their clusters are no longer scored: {self.left_out:,}.")
        return warnings

    @property
    def checked(self) -> int:
        return sum(sum(row.values()) for row in self.confusion.values())

    @property
    def overall(self) -> LabelQuality:
        return LabelQuality(*map(sum, zip((0, 0, 0), *self.classes.values(), strict=True)))

    @property
    def classes(self) -> dict[str, LabelQuality]:
        """By falling support."""
        labeled = Counter({label: sum(row.values()) for label, row in self.confusion.items()})
        expected = sum(map(Counter, self.confusion.values()), Counter[str]())
        names = sorted((labeled + expected).keys() - {UNASSIGNED}, key=lambda name: (-expected[name], name))
        return {
            name: LabelQuality(labeled[name], expected[name], self.confusion.get(name, {}).get(name, 0))
            for name in names
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "checked": self.checked,
            **self.overall.to_dict(),
            "classes": {name: quality.to_dict() for name, quality in self.classes.items()},
            "confusion": self.confusion,
            "warnings": self.warnings,
        }


def draw_sample(clusters: Iterable[GoldCluster], size: int = DEFAULT_SIZE, seed: int = 0) -> list[GoldCluster]:
    """A uniform sample that does not depend on the labels. A larger one with the same seed begins with the smaller."""

    def lot(cluster: GoldCluster) -> bytes:
        return hashlib.sha256(ascii((seed, cluster.document.key, cluster.first)).encode()).digest()

    return sorted(clusters, key=lot)[:size]


def audit_report(clusters: Sequence[GoldCluster], verdicts: Verdicts, classes: Collection[str]) -> AuditReport:
    """Measure the labels as they are before corrections: mending the clusters checked says nothing of the rest."""
    confusion: dict[str, dict[str, int]] = {}
    for cluster in clusters:
        if truth := cluster.class_in(verdicts):
            row = confusion.setdefault(cluster.label, {})
            row[truth] = row.get(truth, 0) + 1
    truths = sum(map(Counter, confusion.values()), Counter[str]())
    foreign = tuple(sorted(truths.keys() - {*classes, UNASSIGNED}))
    return AuditReport(confusion, foreign, sum(map(len, verdicts.values())) - truths.total())
