"""The overlap table of one document."""

from collections.abc import Sequence
from typing import NamedTuple

from cnercoref_core.documents import Cluster


class Overlap(NamedTuple):
    """Cluster sizes, and for each pair (gold index, predicted index) that has any, the mentions that they share."""

    gold_sizes: Sequence[int]
    predicted_sizes: Sequence[int]
    shared: dict[tuple[int, int], int]

    def over_common_mentions(self) -> "Overlap":
        """The same clusters, less every mention that the other side lacks."""
        gold, predicted = [0] * len(self.gold_sizes), [0] * len(self.predicted_sizes)
        for (row, column), count in self.shared.items():
            gold[row] += count
            predicted[column] += count
        return Overlap(gold, predicted, self.shared)


def overlap_table(gold: Sequence[Cluster], predicted: Sequence[Cluster]) -> Overlap:
    """Neither side may repeat a span or hold an empty cluster."""
    row_of = {span: row for row, cluster in enumerate(gold) for span in cluster}
    shared: dict[tuple[int, int], int] = {}
    for column, cluster in enumerate(predicted):
        for row in map(row_of.get, cluster):
            if row is not None:
                cell = row, column
                shared[cell] = shared.get(cell, 0) + 1
    return Overlap(list(map(len, gold)), list(map(len, predicted)), shared)


def pairs(size: int) -> int:
    return size * (size - 1) // 2
