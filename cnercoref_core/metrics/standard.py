"""The standard scores. LEA equals coval's; the others equal the CoNLL reference scorer 8.01."""

from collections.abc import Mapping
from math import fsum
from typing import NamedTuple

from cnercoref_core.metrics.counts import Counts
from cnercoref_core.metrics.matching import best_matching
from cnercoref_core.metrics.overlap import Overlap, pairs

METRIC_NAMES = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
}
CONLL_METRICS = ("muc", "bcub", "ceafe")


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


def mention_detection(table: Overlap) -> Counts:
    common = sum(table.shared.values())
    return Counts(common, sum(table.gold_sizes), common, sum(table.predicted_sizes))


def muc(table: Overlap) -> Counts:
    """Of the n - 1 links that hold a cluster together, those that the other side keeps (Vilain et al., 1995)."""
    gold, predicted, shared = table
    kept = sum(shared.values()) - len(shared)
    return Counts(kept, sum(gold) - len(gold), kept, sum(predicted) - len(predicted))


def b_cubed(table: Overlap) -> Counts:
    """For each mention, the share of its cluster that is with it on the other side too (Bagga and Baldwin, 1998)."""
    gold, predicted, shared = table
    recalled = fsum([count * count / gold[row] for (row, _), count in shared.items()])
    correct = fsum([count * count / predicted[column] for (_, column), count in shared.items()])
    return Counts(recalled, sum(gold), correct, sum(predicted))


def ceaf_m(table: Overlap) -> Counts:
    """The mentions shared under the best one-to-one pairing of clusters (Luo, 2005)."""
    total = _best_total(table.shared)
    return Counts(total, sum(table.gold_sizes), total, sum(table.predicted_sizes))


def ceaf_e(table: Overlap) -> Counts:
    """The Dice similarity of clusters under the best one-to-one pairing (Luo, 2005)."""
    gold, predicted, shared = table
    total = _best_total({cell: 2 * count / (gold[cell[0]] + predicted[cell[1]]) for cell, count in shared.items()})
    return Counts(total, len(gold), total, len(predicted))


def _best_total(similarity: Mapping[tuple[int, int], float]) -> float:
    weights: dict[int, dict[int, float]] = {}
    for (row, column), value in similarity.items():
        weights.setdefault(row, {})[column] = value
    return fsum([similarity[cell] for cell in best_matching(weights).items()])


def blanc_halves(table: Overlap) -> tuple[Counts, Counts]:
    """Pairs of mentions that corefer, and pairs that do not (Luo et al., 2014)."""
    gold, predicted, shared = table
    common = table.over_common_mentions()
    linked = sum(map(pairs, shared.values()))
    gold_links, predicted_links = sum(map(pairs, gold)), sum(map(pairs, predicted))
    linked_on_either_side = sum(map(pairs, common.gold_sizes)) + sum(map(pairs, common.predicted_sizes)) - linked
    apart = pairs(sum(shared.values())) - linked_on_either_side
    return (
        Counts(linked, gold_links, linked, predicted_links),
        Counts(apart, pairs(sum(gold)) - gold_links, apart, pairs(sum(predicted)) - predicted_links),
    )


def lea(table: Overlap) -> Counts:
    """Each cluster's share of resolved links, weighed by its size (Moosavi and Strube, 2016).

    A singleton has one link, to itself, which only a singleton on the other side resolves.
    """
    gold, predicted, shared = table
    recalled: list[float] = []
    correct: list[float] = []
    for (row, column), count in shared.items():
        if count > 1:
            recalled.append(count * (count - 1) / (gold[row] - 1))
            correct.append(count * (count - 1) / (predicted[column] - 1))
        elif gold[row] == predicted[column] == 1:
            recalled.append(1)
            correct.append(1)
    return Counts(fsum(recalled), sum(gold), fsum(correct), sum(predicted))


def conll_counts(table: Overlap) -> dict[str, Counts]:
    return {"muc": muc(table), "bcub": b_cubed(table), "ceafe": ceaf_e(table)}


def standard_counts(table: Overlap) -> dict[str, Counts]:
    links, non_links = blanc_halves(table)
    return conll_counts(table) | {
        "mentions": mention_detection(table),
        "ceafm": ceaf_m(table),
        "blanc_coref": links,
        "blanc_noncoref": non_links,
        "lea": lea(table),
    }


def conll_f1(counts: Mapping[str, Counts]) -> float:
    return sum(counts[name].f1 for name in CONLL_METRICS) / len(CONLL_METRICS)


def standard_scores(counts: Mapping[str, Counts]) -> dict[str, Score]:
    """Scores from pooled counts. BLANC is the mean of those of its two halves that the gold has pairs for."""
    scores = {}
    for name in METRIC_NAMES:
        if name == "blanc":
            parts = [half for half in (counts["blanc_coref"], counts["blanc_noncoref"]) if half.gold] or [Counts()]
        else:
            parts = [counts[name]]
        values = [(part.precision, part.recall, part.f1) for part in parts]
        scores[name] = Score(*(sum(column) / len(parts) for column in zip(*values, strict=True)))
    return scores
