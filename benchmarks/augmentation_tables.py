"""The augmentation experiment's tables, in Markdown."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from cnercoref_core.diagnosis.comparison import Comparison, Difference, compare_scores
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.counts import Counts, pool_by_name
from cnercoref_core.scoring import Scores

Results = Mapping[tuple[str, str, str], Sequence[Scores]]
"""By arm, test set and mode: the scores of each seed."""

_TEST_SETS = {"GUM": "gum", "OntoGUM": "ontogum"}
_CONTRASTS = (
    ("nothing", "restricted"),
    ("nothing", "unrestricted"),
    ("restricted", "unrestricted"),
    ("random", "selected"),
)


def mean_over_seeds(seeds: Sequence[Scores]) -> Scores:
    """Each document's counts, averaged, so that resampling still draws documents and support stays what it is."""

    def mean(tables: Sequence[Mapping[str, Counts]]) -> dict[str, Counts]:
        return {name: Counts(*(n / len(seeds) for n in counts)) for name, counts in pool_by_name(tables).items()}

    documents = tuple(
        replace(
            same[0],
            standard=mean([one.standard for one in same]),
            mention=mean([one.mention for one in same]),
            link=mean([one.link for one in same]),
        )
        for same in zip(*(scores.documents for scores in seeds), strict=True)
    )
    return replace(seeds[0], documents=documents)


def print_tables(results: Results) -> None:
    _print_levels(results)
    _print_differences(results)
    _print_classes(results)
    for dataset in ("gum", "ontogum"):
        print(f"{dataset}: {results['nothing', dataset, 'end-to-end'][0].signature}")


def _print_levels(results: Results) -> None:
    rows = []
    for arm in dict.fromkeys(arm for arm, _, _ in results):
        detected = [results[arm, dataset, "end-to-end"] for dataset in _TEST_SETS.values()]
        given = [results[arm, dataset, "gold-mentions"] for dataset in _TEST_SETS.values()]
        figures = [[one.conll_f1 for one in seeds] for seeds in detected]
        figures += [[one.mention.macro_f1 or 0 for one in seeds] for seeds in detected]
        figures += [[one.link.macro_f1 or 0 for one in seeds] for seeds in given]
        rows.append([arm, *(f"{100 * fmean(f):.1f} ({100 * min(f):.1f}–{100 * max(f):.1f})" for f in figures)])
    titles = [f"{metric}, {name}" for metric in ("CoNLL", "Mention", "Link") for name in _TEST_SETS]
    _print_table(["Added", *titles], rows)


def _compare(results: Results, a: str, b: str, dataset: str, mode: str) -> Comparison:
    return compare_scores(mean_over_seeds(results[a, dataset, mode]), mean_over_seeds(results[b, dataset, mode]))


def _print_differences(results: Results) -> None:
    rows = []
    for a, b in _CONTRASTS:
        for name, dataset in _TEST_SETS.items():
            detected, given = (_compare(results, a, b, dataset, mode) for mode in ("end-to-end", "gold-mentions"))
            assert detected.mention and given.link
            differences = detected.conll_f1, detected.mention.macro, given.link.macro
            rows.append([f"{b} − {a}", name, *map(_with_interval, differences)])
    _print_table(["Difference", "Test set", "CoNLL F1", "Macro Mention F1", "Macro Link F1"], rows)


def _print_classes(results: Results) -> None:
    written = _compare(results, "nothing", "unrestricted", "gum", "end-to-end").mention
    chosen = _compare(results, "random", "selected", "gum", "end-to-end").mention
    assert written and chosen
    rows = [
        [name, f"{one.support:,}", f"{100 * one.a:.1f}", _with_interval(one), _with_interval(chosen.classes[name])]
        for name, one in sorted(written.classes.items(), key=lambda item: -item[1].support)
        if name != UNASSIGNED and one.a is not None and one.significant is not None
    ]
    _print_table(["Class", "Gold mentions", "Mention F1, nothing", "unrestricted − nothing", "selected − random"], rows)


def _with_interval(difference: Difference) -> str:
    delta, low, high = (f"{100 * x:+.1f}" if x is not None else "–" for x in difference[2:5])
    return f"{f'**{delta}**' if difference.significant else delta} [{low}, {high}]"


def _print_table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print("\n".join(f"| {' | '.join(row)} |" for row in [titles, ["---"] * len(titles), *rows]), end="\n\n")
