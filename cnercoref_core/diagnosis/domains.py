"""A system on the dataset it was trained on, against the same system on the others."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from cnercoref_core.diagnosis.intervals import Interval, score_intervals
from cnercoref_core.diagnosis.resampling import Metric
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.typed import ClassScore
from cnercoref_core.scoring.scores import Scores


class RunScores(NamedTuple):
    system: str
    dataset: str
    trained_on: str | None
    scores: Scores


class DomainScore(NamedTuple):
    """One class's F1. `out_of_domain` is the mean over `datasets`: the others that have support for it."""

    in_domain: float | None
    out_of_domain: float | None
    in_support: int
    out_support: int
    datasets: tuple[str, ...]
    in_interval: Interval | None
    out_interval: Interval | None

    @property
    def delta(self) -> float | None:
        return None if self.in_domain is None or self.out_of_domain is None else self.out_of_domain - self.in_domain


@dataclass(frozen=True)
class DomainScores:
    """`classes` runs by falling in-domain support and ends with UNASSIGNED, which is in neither mean."""

    classes: dict[str, DomainScore]
    in_domain_mean: float | None
    out_of_domain_mean: float | None
    warnings: tuple[str, ...]


def split_domains(runs: Sequence[RunScores]) -> tuple[RunScores | None, list[RunScores]]:
    """Of one system's runs in one mode, the in-domain one and the rest. With no training set named, neither."""
    if len({(run.system, run.scores.mode) for run in runs}) > 1:
        raise ValueError("domains are told apart within one system and one mode")
    home = next((run for run in runs if run.dataset == run.trained_on), None)
    return home, [run for run in runs if run.trained_on and run.dataset != run.trained_on]


def domain_scores(runs: Sequence[RunScores], metric: Metric) -> DomainScores:
    home, others = split_domains([run for run in runs if run.scores.has_classes])
    inside = _supported(home, metric) if home else {}
    outside = {run.dataset: _supported(run, metric) for run in others}
    inside_intervals = score_intervals(home.scores, metric=metric).classes if home else {}
    outside_intervals = score_intervals(*(run.scores for run in others), metric=metric).classes

    def score(label: str) -> DomainScore:
        found = {dataset: classes[label] for dataset, classes in outside.items() if label in classes}
        return DomainScore(
            inside[label].f1 if label in inside else None,
            _mean(one.f1 for one in found.values()),
            inside[label].gold if label in inside else 0,
            sum(one.gold for one in found.values()),
            tuple(found),
            inside_intervals.get(label),
            outside_intervals.get(label),
        )

    rows = {label: score(label) for label in set(inside).union(*outside.values())}
    order = sorted(rows, key=lambda name: (name == UNASSIGNED, -rows[name].in_support, -rows[name].out_support, name))
    named = [rows[label] for label in order if label != UNASSIGNED]
    return DomainScores(
        {label: rows[label] for label in order},
        _mean(row.in_domain for row in named),
        _mean(row.out_of_domain for row in named),
        _unlike_settings([home, *others] if home else others),
    )


def _supported(run: RunScores, metric: Metric) -> dict[str, ClassScore]:
    return {label: score for label, score in getattr(run.scores, metric).classes.items() if score.gold}


def _mean(values: Iterable[float | None]) -> float | None:
    present = [value for value in values if value is not None]
    return fmean(present) if present else None


def _unlike_settings(runs: Sequence[RunScores]) -> tuple[str, ...]:
    warnings = []
    for setting in ("tagger", "labeling", "tau", "match", "singletons"):
        values = {run.dataset: getattr(run.scores.signature, setting) for run in runs}
        if len(set(values.values())) > 1:
            listed = ", ".join(f"{dataset}: {value}" for dataset, value in values.items())
            warnings.append(f"The datasets differ in {setting} ({listed}).")
    return tuple(warnings)
