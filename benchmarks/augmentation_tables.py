"""The augmentation experiment's tables, in Markdown. Each figure is the mean of the seeds' own scores."""

from collections.abc import Mapping, Sequence

import numpy as np

from cnercoref_core.diagnosis import resampling
from cnercoref_core.diagnosis.comparison import ALPHA
from cnercoref_core.diagnosis.resampling import Array, ConllMeasure, Measure, TypedMeasure
from cnercoref_core.metrics.typed import THIN_SUPPORT
from cnercoref_core.scoring import Scores

Results = Mapping[tuple[str, str, str], Sequence[Scores]]
"""By arm, test set and mode: the scores of each seed."""

_TEST_SETS = {"GUM": "gum", "OntoGUM": "ontogum"}
_METRICS = {"CoNLL": "end-to-end", "Mention": "end-to-end", "Link": "gold-mentions"}
_CONTRASTS = (
    ("nothing", "restricted"),
    ("nothing", "unrestricted"),
    ("restricted", "unrestricted"),
    ("random", "selected"),
)
_SUMMARY = -1  # The column of CoNLL F1, or of macro F1.


class _Arms:
    """One metric on one test set. Documents are resampled alike for every seed, and the seeds then averaged."""

    def __init__(self, results: Results, dataset: str, metric: str) -> None:
        runs = {arm: seeds for (arm, *rest), seeds in results.items() if rest == [dataset, _METRICS[metric]]}
        self.measure: Measure = ConllMeasure()
        if metric != "CoNLL":
            documents = [one for seeds in runs.values() for scores in seeds for one in scores.documents]
            self.measure = TypedMeasure.over("mention" if metric == "Mention" else "link", documents)
        self.counts = {
            arm: [[self.measure.counts(resampling.by_key(scores.documents))] for scores in seeds]
            for arm, seeds in runs.items()
        }

    def scores(self, arm: str) -> Array:
        """Seeds by columns, in percent."""
        return 100 * np.array([resampling.observed(self.measure, counts) for counts in self.counts[arm]])

    def level(self, arm: str) -> str:
        seeds = self.scores(arm)[:, _SUMMARY]
        return f"{seeds.mean():.1f} ({seeds.min():.1f}–{seeds.max():.1f})"

    def differences(self, a: str, b: str, columns: Sequence[int] = (_SUMMARY,)) -> list[str]:
        """B minus A with its interval, in bold where the permutation test over these columns finds it."""
        measure, pairs = self.measure, list(zip(self.counts[a], self.counts[b], strict=True))
        draws = np.mean([resampling.bootstrap(measure, y) - resampling.bootstrap(measure, x) for x, y in pairs], axis=0)
        swapped = np.mean([resampling.permuted_differences(measure, *pair) for pair in pairs], axis=0)[:, columns]
        bounds, p_values = 100 * resampling.central_range(draws[:, columns]), resampling.max_t_p_values(swapped)
        return [
            (f"**{delta:+.1f}**" if p_value <= ALPHA else f"{delta:+.1f}") + f" [{low:+.1f}, {high:+.1f}]"
            for delta, (low, high), p_value in zip(100 * swapped[0], bounds, p_values, strict=True)
        ]


def print_tables(results: Results) -> None:
    cells = {(metric, name): _Arms(results, key, metric) for metric in _METRICS for name, key in _TEST_SETS.items()}
    levels = [[arm, *(one.level(arm) for one in cells.values())] for arm in cells["CoNLL", "GUM"].counts]
    _print_table(["Added", *map(", ".join, cells)], levels)
    differences = [
        [f"{b} − {a}", name, *(cells[metric, name].differences(a, b)[0] for metric in _METRICS)]
        for a, b in _CONTRASTS
        for name in _TEST_SETS
    ]
    _print_table(["Difference", "Test set", *_METRICS], differences)
    _print_classes(cells["Mention", "GUM"], results["nothing", "gum", "end-to-end"][0])
    for dataset in _TEST_SETS.values():
        print(f"{dataset}: {results['nothing', dataset, 'end-to-end'][0].signature}")


def _print_classes(arms: _Arms, sample: Scores) -> None:
    assert isinstance(arms.measure, TypedMeasure)
    support = {name: score.gold for name, score in sample.mention.classes.items()}
    names = [name for name in arms.measure.classes[:-1] if support.get(name, 0) >= THIN_SUPPORT]
    columns = [arms.measure.classes.index(name) for name in names]
    rows = zip(
        names,
        (f"{support[name]:,}" for name in names),
        (f"{f1:.1f}" for f1 in arms.scores("nothing").mean(axis=0)[columns]),
        arms.differences("nothing", "unrestricted", columns),
        arms.differences("random", "selected", columns),
        strict=True,
    )
    _print_table(["Class", "Gold mentions", "nothing", "unrestricted − nothing", "selected − random"], list(rows))


def _print_table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print("\n".join(f"| {' | '.join(row)} |" for row in [titles, ["---"] * len(titles), *rows]), end="\n\n")
