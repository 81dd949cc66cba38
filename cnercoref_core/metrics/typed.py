"""Mention and Link scores by semantic class.

Recall follows the gold's labels and precision the prediction's. A match need not carry one class on both sides.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import fsum
from typing import NamedTuple

from cnercoref_core.documents import Span
from cnercoref_core.labeling.clusters import UNASSIGNED, LabeledCluster
from cnercoref_core.metrics.counts import Counts, pool
from cnercoref_core.metrics.overlap import Overlap, pairs

THIN_SUPPORT = 20
"""A class with fewer gold items than this is marked, and gets no verdict."""


def mention_counts(table: Overlap, gold_labels: Sequence[str], predicted_labels: Sequence[str]) -> dict[str, Counts]:
    return _by_class(table, gold_labels, predicted_labels, int)


def link_counts(table: Overlap, gold_labels: Sequence[str], predicted_labels: Sequence[str]) -> dict[str, Counts]:
    """Pairs are counted from cluster sizes, never listed: one real cluster holds 22 million."""
    return _by_class(table, gold_labels, predicted_labels, pairs)


def _by_class(
    table: Overlap, gold_labels: Sequence[str], predicted_labels: Sequence[str], items: Callable[[int], int]
) -> dict[str, Counts]:
    rows: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for label, count in zip(gold_labels, map(items, table.gold_sizes), strict=True):
        rows[label][1] += count
    for label, count in zip(predicted_labels, map(items, table.predicted_sizes), strict=True):
        rows[label][3] += count
    for (row, column), count in zip(table.shared, map(items, table.shared.values()), strict=True):
        rows[gold_labels[row]][0] += count
        rows[predicted_labels[column]][2] += count
    return {label: Counts(*row) for label, row in rows.items() if any(row)}


def counts_of_chosen(
    gold: Sequence[LabeledCluster], predicted: Sequence[LabeledCluster], chosen: Callable[[Span], bool]
) -> tuple[dict[str, Counts], dict[str, Counts]]:
    """Mention and Link counts over the chosen mentions, such as pronouns. A link goes with its later mention."""
    mentions: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    links: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for side, other, found, total in ((gold, predicted, 0, 1), (predicted, gold, 2, 3)):
        home_of = {span: home for home, cluster in enumerate(other) for span in cluster.mentions}
        for cluster in side:
            earlier_in: defaultdict[int | None, int] = defaultdict(int)
            for earlier, span in enumerate(cluster.mentions):
                home = home_of.get(span)
                if chosen(span):
                    mentions[cluster.label][total] += 1
                    links[cluster.label][total] += earlier
                    if home is not None:
                        mentions[cluster.label][found] += 1
                        links[cluster.label][found] += earlier_in[home]
                earlier_in[home] += 1
    return (
        {label: Counts(*row) for label, row in mentions.items()},
        {label: Counts(*row) for label, row in links.items() if any(row)},
    )


class ClassScore(NamedTuple):
    """Without gold support there is no recall and no F1."""

    precision: float
    recall: float | None
    f1: float | None
    gold: int
    predicted: int

    @classmethod
    def of(cls, counts: Counts) -> "ClassScore":
        recall, f1 = (counts.recall, counts.f1) if counts.gold else (None, None)
        return cls(counts.precision, recall, f1, int(counts.gold), int(counts.predicted))


@dataclass(frozen=True)
class TypedScores:
    """`classes` runs by falling gold support and ends with UNASSIGNED, which is in `all` but in neither average."""

    classes: dict[str, ClassScore]
    macro_f1: float | None
    micro: ClassScore
    all: ClassScore

    @property
    def micro_f1(self) -> float | None:
        return self.micro.f1

    @classmethod
    def of(cls, counts: Mapping[str, Counts]) -> "TypedScores":
        names = sorted(counts.keys() - {UNASSIGNED}, key=lambda name: (-counts[name].gold, name))
        supported = [counts[name].f1 for name in names if counts[name].gold]
        return cls(
            classes={name: ClassScore.of(counts.get(name, Counts())) for name in [*names, UNASSIGNED]},
            macro_f1=fsum(supported) / len(supported) if supported else None,
            micro=ClassScore.of(pool(counts[name] for name in names)),
            all=ClassScore.of(pool(counts.values())),
        )
