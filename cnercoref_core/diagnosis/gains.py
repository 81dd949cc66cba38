"""What errors cost: the change in CoNLL F1 when just those are corrected and the documents are scored again."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

from cnercoref_core.diagnosis.errors import DocumentErrors, Error
from cnercoref_core.diagnosis.resampling import MIN_DOCUMENTS, ConllMeasure, bootstrap, central_range, count_array
from cnercoref_core.documents import without_singletons
from cnercoref_core.metrics.counts import Counts, pool_by_name
from cnercoref_core.metrics.overlap import overlap_table
from cnercoref_core.metrics.standard import CONLL_METRICS, conll_counts, conll_f1

Group = TypeVar("Group", bound=Hashable)
Tables = Sequence[dict[str, Counts]]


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
        self._known: dict[tuple[int, tuple[int, ...]], dict[str, Counts]] = {}
        self._before = [self._counts(index, ()) for index in range(len(documents))]
        self._f1 = conll_f1(pool_by_name(self._before))

    def all_fixed(self) -> float:
        every = [self._counts(index, tuple(range(len(one.errors)))) for index, one in enumerate(self._documents)]
        return conll_f1(pool_by_name(every))

    def gains(self, group_of: Callable[[Error], Group | None], intervals: bool = False) -> dict[Group, Gain]:
        """A gain for each group of errors, largest first. Errors whose group is None are in none."""
        chosen: defaultdict[Group, defaultdict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for index, document in enumerate(self._documents):
            for position, error in enumerate(document.errors):
                if (group := group_of(error)) is not None:
                    chosen[group][index].append(position)
        gains = {}
        for group, positions in chosen.items():
            after = [self._counts(index, tuple(positions.get(index, ()))) for index in range(len(self._documents))]
            gain = Gain(sum(map(len, positions.values())), conll_f1(pool_by_name(after)) - self._f1, len(positions))
            if intervals and len(after) >= MIN_DOCUMENTS:
                low, high = _interval(self._before, after)
                gain = gain._replace(low=low, high=high)
            gains[group] = gain
        return dict(sorted(gains.items(), key=lambda item: (-item[1].gain, str(item[0]))))

    def _counts(self, index: int, positions: tuple[int, ...]) -> dict[str, Counts]:
        if (index, positions) not in self._known:
            document = self._documents[index]
            clusters = document.corrected(document.errors[position] for position in positions)
            gold = [cluster.mentions for cluster in document.scored.gold]
            table = overlap_table(gold, without_singletons(clusters) if self._drop else clusters)
            self._known[index, positions] = conll_counts(table)
        return self._known[index, positions]


def _interval(before: Tables, after: Tables) -> list[float]:
    first, second = (bootstrap(ConllMeasure(), [count_array(tables, CONLL_METRICS)]) for tables in (before, after))
    return central_range(second - first)[0].tolist()
