"""Link recall by the distance between two mentions, and by the form of the later one."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import add
from typing import Literal, NamedTuple

from cnercoref_core.mentions import FORMS, mention_form
from cnercoref_core.scoring.pipeline import ScoredDocument

_LIMITS = (10, 25, 50, 100, 250, 1000)  # In words, from one mention's first word to the other's.
DISTANCES = (*(f"{low + 1}-{high}" for low, high in pairwise((-1, *_LIMITS))), f"over {_LIMITS[-1]}")


class LinkCell(NamedTuple):
    label: str
    form: str
    distance: str
    recalled: int
    gold: int


class Recall(NamedTuple):
    recalled: int
    gold: int

    @property
    def recall(self) -> float:
        return self.recalled / self.gold


def count_links(documents: Iterable[ScoredDocument]) -> tuple[LinkCell, ...]:
    """The pairs of Link recall, counted by bisection and never listed."""
    totals: defaultdict[tuple[str, str], list[int]] = defaultdict(lambda: [0] * 2 * len(DISTANCES))
    for scored in documents:
        home_of = {span: home for home, cluster in enumerate(scored.predicted) for span in cluster.mentions}
        for cluster in scored.gold:
            starts: list[int] = []
            starts_in: defaultdict[int | None, list[int]] = defaultdict(list)
            for span in cluster.mentions:
                together = starts_in[home_of.get(span)]
                if starts:
                    row = totals[cluster.label, mention_form(scored.document, span)]
                    row[:] = map(add, row, _within(together, span[0]) + _within(starts, span[0]))
                starts.append(span[0])
                if span in home_of:
                    together.append(span[0])
    cells = []
    for (label, form), row in sorted(totals.items()):
        recalled, gold = (_by_band(half) for half in (row[: len(DISTANCES)], row[len(DISTANCES) :]))
        cells += [LinkCell(label, form, *band) for band in zip(DISTANCES, recalled, gold, strict=True) if band[2]]
    return tuple(cells)


def recall_by(cells: Iterable[LinkCell], axis: Literal["distance", "form"]) -> dict[str, Recall]:
    totals = {name: Recall(0, 0) for name in (DISTANCES if axis == "distance" else FORMS)}
    for cell in cells:
        recalled, gold = totals[getattr(cell, axis)]
        totals[getattr(cell, axis)] = Recall(recalled + cell.recalled, gold + cell.gold)
    return {name: total for name, total in totals.items() if total.gold}


def recall_bands(cells: Sequence[LinkCell]) -> dict[str, Recall]:
    """By distance and then by form, under names that can stand in one table."""
    bands = {f"{name} words apart": found for name, found in recall_by(cells, "distance").items()}
    return bands | {f"from a {name}": found for name, found in recall_by(cells, "form").items()}


def _within(starts: Sequence[int], start: int) -> list[int]:
    """How many earlier mentions lie within each limit, and how many there are in all."""
    count = len(starts)
    return [count - bisect_left(starts, start - limit) for limit in _LIMITS] + [count]


def _by_band(running: Sequence[int]) -> list[int]:
    return [high - low for low, high in pairwise((0, *running))]
