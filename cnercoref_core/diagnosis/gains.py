"""What errors cost: the change in CoNLL F1 when just those are corrected and the documents are scored again."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from operator import sub
from typing import NamedTuple, TypeVar

from cnercoref_core.diagnosis.errors import DocumentErrors, Error
from cnercoref_core.diagnosis.resampling import (
    MIN_DOCUMENTS,
    Array,
    ConllMeasure,
    bootstrap,
    central_range,
    count_array,
)
from cnercoref_core.diagnosis.tangles import tangles
from cnercoref_core.documents import Cluster, without_singletons
from cnercoref_core.metrics.counts import Counts, pool_by_name
from cnercoref_core.metrics.overlap import overlap_table
from cnercoref_core.metrics.standard import CONLL_METRICS, conll_counts, conll_f1

Group = TypeVar("Group", bound=Hashable)


class Gain(NamedTuple):
    """`count` errors lie in `documents` documents. `low` and `high` are the gain's 95% bootstrap interval."""

    count: int = 0  # type: ignore[assignment]
    gain: float = 0.0
    documents: int = 0
    low: float | None = None
    high: float | None = None

    def to_dict(self) -> dict[str, float]:
        return {"count": self.count, "gain": self.gain}


class Rescorer:
    """Corrects and scores again, under the singleton policy of the first scoring."""

    def __init__(self, documents: Sequence[DocumentErrors], singletons: str) -> None:
        self._documents = documents
        self._drop = singletons == "drop"
        self._tangles = [(index, tangle) for index, found in enumerate(documents) for tangle in tangles(found)]
        self._known: dict[tuple[int, tuple[int, ...]], dict[str, Counts]] = {}
        self._before = [self._score_whole(found, []) for found in documents]
        self._f1 = conll_f1(pool_by_name(self._before))
        self._resampled_before = _resampled(self._before)

    def all_fixed(self) -> float:
        return conll_f1(pool_by_name(self._score_whole(found, found.errors) for found in self._documents))

    def gains(self, group_of: Callable[[Error], Group | None]) -> dict[Group, Gain]:
        """A gain for each group of errors, largest first. Errors whose group is None are in none."""
        chosen: defaultdict[Group, defaultdict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, (_, tangle) in enumerate(self._tangles):
            for position, error in enumerate(tangle.errors):
                if (group := group_of(error)) is not None:
                    chosen[group][number].append(position)
        gains = {group: self._gain(positions) for group, positions in chosen.items()}
        return dict(sorted(gains.items(), key=lambda item: (-item[1].gain, str(item[0]))))

    def _gain(self, chosen: Mapping[int, Sequence[int]]) -> Gain:
        changes: defaultdict[int, list[dict[str, Counts]]] = defaultdict(list)
        for number, positions in chosen.items():
            changes[self._tangles[number][0]].append(self._change(number, tuple(positions)))
        after = [
            pool_by_name([before, *changes[index]]) if index in changes else before
            for index, before in enumerate(self._before)
        ]
        gain = Gain(sum(map(len, chosen.values())), conll_f1(pool_by_name(after)) - self._f1, len(changes))
        if len(after) < MIN_DOCUMENTS:
            return gain
        low, high = central_range(_resampled(after) - self._resampled_before)[0].tolist()
        return gain._replace(low=low, high=high)

    def _change(self, number: int, positions: tuple[int, ...]) -> dict[str, Counts]:
        """What correcting some errors of one tangle adds to its counts or, given none, those counts themselves."""
        if (number, positions) not in self._known:
            index, tangle = self._tangles[number]
            errors = [tangle.errors[position] for position in positions]
            counts = self._score(tangle.gold, self._documents[index].corrected(errors, tangle.parts))
            if positions:
                before = self._change(number, ())
                counts = {name: Counts(*map(sub, counts[name], before[name])) for name in counts}
            self._known[number, positions] = counts
        return self._known[number, positions]

    def _score_whole(self, found: DocumentErrors, errors: Sequence[Error]) -> dict[str, Counts]:
        return self._score([cluster.mentions for cluster in found.scored.gold], found.corrected(errors))

    def _score(self, gold: Sequence[Cluster], predicted: Sequence[Cluster]) -> dict[str, Counts]:
        return conll_counts(overlap_table(gold, without_singletons(predicted) if self._drop else predicted))


def _resampled(tables: Sequence[dict[str, Counts]]) -> Array:
    return bootstrap(ConllMeasure(), [count_array(tables, CONLL_METRICS)])
