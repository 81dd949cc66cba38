"""How far each class's score moves when clusters are relabelled at measured confusion rates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cnercoref_core.diagnosis.resampling import SEED, Array, central_range, f1, mean_of_present
from cnercoref_core.metrics.overlap import overlap_table, pairs
from cnercoref_core.scoring.pipeline import Evaluation

DRAWS = 200
MIN_CHECKED = 5
"""A class with fewer labels checked has no measured rate."""

Confusion = Mapping[str, Mapping[str, int]]
"""By the class given, then by the true class: a count."""


class Rates(NamedTuple):
    """`sources` says of each class whether its counts are the `audit`'s or the `tagger`'s."""

    confusion: Confusion
    sources: Mapping[str, str]


class Shift(NamedTuple):
    """A class's F1 as scored, and its mean and central 95% range over the relabellings."""

    f1: float
    mean: float
    low: float
    high: float
    rates: str | None  # None: its own clusters keep their label, though others may join it.


@dataclass(frozen=True)
class LabelEffect:
    mention: dict[str, Shift]
    link: dict[str, Shift]

    def to_dict(self) -> dict[str, Any]:
        return {metric: {name: one._asdict() for name, one in shifts.items()} for metric, shifts in vars(self).items()}


class _Unit(NamedTuple):
    """Clusters that are relabelled together, with their Mention and then their Link counts."""

    label: str
    counts: list[int]
    settled: bool


def measured_rates(tagger: str, audit: Confusion | None = None) -> Rates:
    """For each class the audit's counts where it checked enough, and else the tagger's, if any were measured."""
    measured: dict[str, Confusion] = {"audit": audit or {}}
    if tagger == "builtin":
        from cnercoref_core.tagging.builtin import reliability

        measured["tagger"] = reliability()["confusion"]
    confusion, sources = {}, {}
    for source, table in measured.items():
        for label, row in table.items():
            if label not in confusion and sum(row.values()) >= MIN_CHECKED:
                confusion[label], sources[label] = row, source
    return Rates(confusion, sources)


def label_effect(evaluation: Evaluation, rates: Rates) -> LabelEffect | None:
    """None where no rate is known for any of these clusters."""
    units = _units(evaluation)
    if not any(unit.label in rates.confusion for unit in units):
        return None
    names = sorted({unit.label for unit in units}.union(*rates.confusion.values()))
    totals = _relabelled_totals(units, names, rates.confusion)

    def shifts(metric: str, draws: Array) -> dict[str, Shift]:
        spread = np.column_stack([mean_of_present(draws, axis=0), central_range(draws)])
        rows = {name: row.tolist() for name, row in zip(names, spread, strict=True) if not np.isnan(row[0])}
        return {
            name: Shift(score.f1, rows[name][0], rows[name][1], rows[name][2], rates.sources.get(name))
            for name, score in getattr(evaluation.scores, metric).classes.items()
            if score.gold and name in rows
        }

    return LabelEffect(shifts("mention", f1(totals[..., :4])), shifts("link", f1(totals[..., 4:])))


def _relabelled_totals(units: Sequence[_Unit], names: Sequence[str], confusion: Confusion) -> Array:
    """Draws by classes by counts. The rates are drawn too, so a rate measured on few labels gives a wider range."""
    generator = np.random.default_rng(SEED)
    totals = np.zeros((DRAWS, len(names), 8))
    for label, settled in sorted({(unit.label, unit.settled) for unit in units}):
        counts = np.array([unit.counts for unit in units if (unit.label, unit.settled) == (label, settled)], float)
        row = {name: count for name, count in sorted(confusion.get(label, {}).items()) if count}
        if settled or not row:
            totals[:, names.index(label)] += counts.sum(axis=0)
            continue
        targets = [names.index(name) for name in row]
        for draw, shares in enumerate(generator.dirichlet(list(row.values()), size=DRAWS)):
            totals[draw, targets] += generator.multinomial(1, shares, size=len(counts)).T @ counts
    return totals


def _units(evaluation: Evaluation) -> list[_Unit]:
    """Both sides are labelled from the same tags, and so err together: a predicted cluster goes with the gold cluster
    that it overlaps most, where the two have one class. A label that the user corrected is settled.
    """
    units = []
    for scored in sorted(evaluation.documents, key=lambda one: one.document.key):
        table = overlap_table([one.mentions for one in scored.gold], [one.mentions for one in scored.predicted])
        gold, predicted = (
            [_Unit(one.label, [0] * 8, one.sources[0] == "correction") for one in side]
            for side in (scored.gold, scored.predicted)
        )
        units += gold
        closest = {column: row for (row, column), _ in reversed(Counter(table.shared).most_common())}
        for column, unit in enumerate(predicted):
            if column in closest and gold[closest[column]].label == unit.label:
                predicted[column] = gold[closest[column]]
            else:
                units.append(unit)
        amounts = [
            *((unit, 1, size) for unit, size in zip(gold, table.gold_sizes, strict=True)),
            *((unit, 3, size) for unit, size in zip(predicted, table.predicted_sizes, strict=True)),
            *((gold[row], 0, size) for (row, _), size in table.shared.items()),
            *((predicted[column], 2, size) for (_, column), size in table.shared.items()),
        ]
        for unit, field, size in amounts:
            unit.counts[field] += size
            unit.counts[4 + field] += pairs(size)
    return units
