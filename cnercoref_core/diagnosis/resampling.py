"""Resampling whole documents. Only counts are resampled, so a thousand draws are one matrix product."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.counts import Counts
from cnercoref_core.metrics.standard import CONLL_METRICS
from cnercoref_core.scoring.scores import DocumentCounts

Array = NDArray[np.float64]
Metric = Literal["mention", "link", "common_link"]

MIN_DOCUMENTS = 8
"""With fewer, there is no interval and no verdict."""

BOOTSTRAP_SAMPLES = 1_000
PERMUTATIONS = 10_000
SEED = 0
_GOLD = Counts._fields.index("gold")
_BATCH = 500  # Bounds the memory on a corpus of very many documents.


@dataclass(frozen=True)
class ConllMeasure:
    """One column: CoNLL F1, averaged over datasets."""

    def counts(self, documents: Sequence[DocumentCounts]) -> Array:
        return count_array([document.standard for document in documents], CONLL_METRICS)

    def values(self, totals: Sequence[Array]) -> Array:
        return np.mean([np.nan_to_num(f1(total)).mean(axis=-1, keepdims=True) for total in totals], axis=0)


@dataclass(frozen=True)
class TypedMeasure:
    """A column for each class's F1, then micro, all and macro. Each is the mean over the datasets that support it."""

    metric: Metric
    classes: tuple[str, ...]

    @classmethod
    def over(cls, metric: Metric, documents: Sequence[DocumentCounts]) -> "TypedMeasure":
        """Classes run by falling gold support, and end with UNASSIGNED."""
        support: dict[str, float] = {}
        for document in documents:
            for name, counts in getattr(document, metric).items():
                support[name] = support.get(name, 0) + counts.gold
        named = sorted(support.keys() - {UNASSIGNED}, key=lambda name: (-support[name], name))
        return cls(metric, (*named, UNASSIGNED))

    def counts(self, documents: Sequence[DocumentCounts]) -> Array:
        counts = count_array([getattr(document, self.metric) for document in documents], self.classes)
        pooled = counts[:, :-1].sum(axis=1, keepdims=True), counts.sum(axis=1, keepdims=True)
        return np.concatenate([counts, *pooled], axis=1)

    def values(self, totals: Sequence[Array]) -> Array:
        scores = mean_of_present(np.array([f1(total) for total in totals]), axis=0)
        macro = mean_of_present(scores[..., : len(self.classes) - 1], axis=-1)
        return np.concatenate([scores, macro[..., None]], axis=-1)

    def support(self, datasets: Sequence[Array]) -> tuple[Array, Array]:
        """For each column, its gold items and the documents that hold any. Macro rests on what micro does."""
        gold = np.concatenate(datasets)[..., _GOLD]
        gold = np.concatenate([gold, gold[:, -2:-1]], axis=1)
        return gold.sum(axis=0), (gold > 0).sum(axis=0)


Measure = ConllMeasure | TypedMeasure


def by_key(documents: Sequence[DocumentCounts]) -> list[DocumentCounts]:
    """Seeded draws must not depend on the order of a file."""
    return sorted(documents, key=lambda document: document.key)


def count_array(tables: Sequence[Mapping[str, Counts]], names: Sequence[str]) -> Array:
    """Documents by names by the four counts."""
    column_of = {name: column for column, name in enumerate(names)}
    array = np.zeros((len(tables), len(names), len(Counts._fields)))
    for row, table in enumerate(tables):
        for name, counts in table.items():
            if name in column_of:
                array[row, column_of[name]] = counts
    return array


def f1(counts: Array) -> Array:
    """F1 over the last axis, as `Counts.f1`; NaN without gold support."""
    recalled, gold, correct, predicted = np.moveaxis(counts, -1, 0)
    recall, precision = _ratio(recalled, gold), _ratio(correct, predicted)
    return np.where(gold > 0, _ratio(2 * precision * recall, precision + recall), np.nan)


def mean_of_present(values: Array, axis: int) -> Array:
    present = (~np.isnan(values)).sum(axis=axis)
    return np.where(present > 0, np.nansum(values, axis=axis) / np.maximum(present, 1), np.nan)


def observed(measure: Measure, datasets: Sequence[Array]) -> Array:
    return measure.values([counts.sum(axis=0) for counts in datasets])


def bootstrap(measure: Measure, datasets: Sequence[Array]) -> Array:
    """Draws by columns. Each dataset keeps its size. Equal sizes give equal draws, which pairs two systems."""
    weights = _times_drawn(tuple(map(len, datasets)))
    return measure.values([np.tensordot(drawn, counts, 1) for drawn, counts in zip(weights, datasets, strict=True)])


def central_range(draws: Array) -> Array:
    """The 2.5th and 97.5th percentile of each column, over the draws in which it has a value."""
    bounds = np.full((draws.shape[1], 2), np.nan)
    present = ~np.isnan(draws).all(axis=0)
    if present.any():
        bounds[present] = np.nanpercentile(draws[:, present], [2.5, 97.5], axis=0).T
    return bounds


def permuted_differences(measure: Measure, a: Sequence[Array], b: Sequence[Array]) -> Array:
    """B minus A when the systems swap their outputs on some documents. The first row swaps none."""
    edges = np.cumsum([len(counts) for counts in a])
    batches = []
    for swaps in _swaps(int(edges[-1])):
        totals_a, totals_b = [], []
        for chosen, first, second in zip(np.split(swaps, edges[:-1], axis=1), a, b, strict=True):
            moved = np.tensordot(chosen, second - first, 1)
            totals_a.append(first.sum(axis=0) + moved)
            totals_b.append(second.sum(axis=0) - moved)
        batches.append(measure.values(totals_b) - measure.values(totals_a))
    return np.concatenate(batches)


def max_t_p_values(differences: Array) -> Array:
    """Two-sided p-values for the first row, corrected over all columns (Westfall and Young, 1993).

    Each column is scaled by its own spread, or the smallest classes would set the bar for all.
    """
    sizes = np.abs(np.nan_to_num(differences))
    sizes[sizes < 1e-12] = 0  # Rounding is not a difference.
    scaled = _ratio(sizes, np.broadcast_to(np.sqrt((sizes**2).mean(axis=0)), sizes.shape))
    largest = scaled.max(axis=1, initial=0)
    return (largest[:, None] >= scaled[0] - 1e-9).mean(axis=0)


def _swaps(documents: int) -> Iterator[Array]:
    """Every choice of documents where there are few enough, and else seeded draws."""
    if documents < PERMUTATIONS.bit_length():
        yield (np.arange(2**documents)[:, None] >> np.arange(documents) & 1).astype(float)
        return
    yield np.zeros((1, documents))
    generator = np.random.default_rng(SEED)
    for _ in range(PERMUTATIONS // _BATCH):
        yield generator.integers(2, size=(_BATCH, documents)).astype(float)


@lru_cache(maxsize=1)  # A diagnosis asks for the same draws once for every gain.
def _times_drawn(sizes: tuple[int, ...]) -> list[Array]:
    generator = np.random.default_rng(SEED)
    return [generator.multinomial(size, np.full(size, 1 / size), BOOTSTRAP_SAMPLES).astype(float) for size in sizes]


def _ratio(top: Array, bottom: Array) -> Array:
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom > 0)
