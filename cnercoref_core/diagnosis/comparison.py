"""Two systems on the same documents: B minus A, with a bootstrap interval and a permutation test's verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import isnan
from typing import Any, NamedTuple

import numpy as np

from cnercoref_core.diagnosis.resampling import (
    MIN_DOCUMENTS,
    Array,
    ConllMeasure,
    Measure,
    Metric,
    TypedMeasure,
    bootstrap,
    by_key,
    central_range,
    max_t_p_values,
    observed,
    permuted_differences,
)
from cnercoref_core.errors import InputError
from cnercoref_core.metrics.typed import THIN_SUPPORT
from cnercoref_core.scoring.scores import Scores

ALPHA = 0.05
_JSON_KEYS = ("a", "b", "delta", "low", "high", "significant")

Pairs = Sequence[tuple[Scores, Scores]]


class Difference(NamedTuple):
    """`support` counts gold items. A class's `p_value` is already corrected for the number of classes."""

    a: float | None
    b: float | None
    delta: float | None
    low: float | None = None
    high: float | None = None
    significant: bool | None = None
    p_value: float | None = None
    support: int = 0

    @property
    def verdict(self) -> str:
        if self.significant is None:
            return "too little support" if self.support < THIN_SUPPORT else "too few documents"
        if not self.significant or not self.delta:
            return "could be noise"
        return "better" if self.delta > 0 else "worse"

    def to_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in _JSON_KEYS}


@dataclass(frozen=True)
class TypedDifferences:
    """The classes are tested as one family, and each of the three summaries alone."""

    classes: dict[str, Difference]
    micro: Difference
    all: Difference
    macro: Difference

    def to_dict(self) -> dict[str, Any]:
        return {
            "classes": {name: difference.to_dict() for name, difference in self.classes.items()},
            "p_values": {name: difference.p_value for name, difference in self.classes.items()},
            "all": self.all.to_dict(),
            "macro_f1": self.macro.to_dict(),
            "micro_f1": self.micro.to_dict(),
        }


@dataclass(frozen=True)
class Comparison:
    """`signatures` and `modes` are A's and B's, on the first dataset. Without a tagger there are no classes."""

    conll_f1: Difference
    mention: TypedDifferences | None
    link: TypedDifferences | None
    documents: int
    signatures: tuple[str, str]
    modes: tuple[str, str]
    warnings: tuple[str, ...]

    @property
    def regressions(self) -> list[str]:
        """What got significantly worse, such as `PER Link F1`."""
        named = [("CoNLL F1", self.conll_f1)]
        for title, typed in (("Mention F1", self.mention), ("Link F1", self.link)):
            named += [(f"{name} {title}", difference) for name, difference in typed.classes.items()] if typed else []
        return [name for name, difference in named if difference.verdict == "worse"]

    def to_dict(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        result: dict[str, Any] = {
            "signatures": dict(zip("ab", self.signatures, strict=True)),
            "documents": self.documents,
            "conll_f1": self.conll_f1.to_dict(),
            "conll_f1_p_value": self.conll_f1.p_value,
        }
        if self.mention and self.link:
            result["mention"] = self.mention.to_dict()
            result["link"] = self.link.to_dict() | {"modes": dict(zip("ab", self.modes, strict=True))}
        return result | {"regressions": self.regressions, "warnings": list(self.warnings)}


def compare_scores(a: Scores, b: Scores) -> Comparison:
    return compare_across([(a, b)])


def compare_across(pairs: Pairs) -> Comparison:
    """One pair a dataset. Each figure is the mean over the datasets that have support for it."""
    shared = [on_shared_documents(pair) for pair in pairs]
    paired = [(a, b) for a, b in shared]
    documents = sum(len(a.documents) for a, _ in paired)
    warnings = [warning for a, b in pairs for warning in mismatches(a, b)]
    if documents < MIN_DOCUMENTS:
        warnings.append(
            f"Too few documents for an interval or a verdict: there are {documents}, and {MIN_DOCUMENTS} are needed."
        )
    mention = link = None
    if all(scores.has_classes for pair in paired for scores in pair):
        metrics: tuple[Metric, Metric] = ("mention", "link")
        # The two families share the error rate, unless one of them is the same for both systems.
        families = max(1, sum(_differ(paired, metric) for metric in metrics))
        mention, link = (_typed_differences(paired, metric, families) for metric in metrics)
    a, b = paired[0]
    signatures = str(a.signature), str(b.signature)
    unique = tuple(dict.fromkeys(warnings))
    return Comparison(_conll_difference(paired), mention, link, documents, signatures, (a.mode, b.mode), unique)


def on_shared_documents(systems: Sequence[Scores]) -> list[Scores]:
    keys = set.intersection(*({document.key for document in scores.documents} for scores in systems))
    if not keys:
        raise InputError("The predictions have no document in common, so they cannot be compared.")
    return [scores.where(lambda document: document.key in keys) for scores in systems]


def mismatches(a: Scores, b: Scores) -> Iterator[str]:
    """What must be said before two results are compared."""
    ours, theirs = ({document.key for document in scores.documents} for scores in (a, b))
    theirs_signed = replace(b.signature, mode=a.mode)
    if ours != theirs:
        yield f"The predictions cover different documents; only the {len(ours & theirs)} in both are compared."
        theirs_signed = replace(theirs_signed, gold=a.signature.gold, docs=a.signature.docs)
    if a.mode != b.mode:
        yield f"The modes differ ({a.mode} against {b.mode}): the systems were not given the same mentions."
    if differences := a.signature.differences(theirs_signed):
        yield f"The two results were scored differently: {', '.join(differences)}."


def _differ(pairs: Pairs, metric: Metric) -> bool:
    return any(
        getattr(first, metric) != getattr(second, metric)
        for a, b in pairs
        for first, second in zip(by_key(a.documents), by_key(b.documents), strict=True)
    )


def _counts(measure: Measure, pairs: Pairs) -> tuple[list[Array], list[Array]]:
    a, b = ([measure.counts(by_key(pair[side].documents)) for pair in pairs] for side in (0, 1))
    return a, b


def _estimates(measure: Measure, a: list[Array], b: list[Array], support: Sequence[float]) -> list[Difference]:
    first, second = observed(measure, a), observed(measure, b)
    columns = [first, second, second - first]
    if sum(map(len, a)) >= MIN_DOCUMENTS:
        columns.extend(central_range(bootstrap(measure, b) - bootstrap(measure, a)).T)
    rows: list[list[Any]] = [[None if isnan(one) else one for one in row] for row in np.transpose(columns).tolist()]
    return [Difference(*row)._replace(support=int(items)) for row, items in zip(rows, support, strict=True)]


def _judged(difference: Difference, p_value: float) -> Difference:
    return difference._replace(significant=bool(p_value <= ALPHA), p_value=min(1.0, float(p_value)))


def _conll_difference(pairs: Pairs) -> Difference:
    measure = ConllMeasure()
    a, b = _counts(measure, pairs)
    (difference,) = _estimates(measure, a, b, [sum(first.standard_counts["bcub"].gold for first, _ in pairs)])
    if difference.low is None:
        return difference
    return _judged(difference, max_t_p_values(permuted_differences(measure, a, b))[0])


def _typed_differences(pairs: Pairs, metric: Metric, families: int) -> TypedDifferences:
    measure = TypedMeasure.over(metric, [one for pair in pairs for scores in pair for one in scores.documents])
    a, b = _counts(measure, pairs)
    support, holders = np.minimum(measure.support(a), measure.support(b))
    rows = [
        row if held > 1 else row._replace(low=None, high=None)
        for row, held in zip(_estimates(measure, a, b, support), holders, strict=True)
    ]
    testable = [column for column, row in enumerate(rows) if row.low is not None and row.support >= THIN_SUPPORT]
    if testable:
        differences = permuted_differences(measure, a, b)
        family = [column for column in testable if column < len(measure.classes)]
        for column, p_value in zip(family, max_t_p_values(differences[:, family]), strict=True):
            rows[column] = _judged(rows[column], families * p_value)
        for column in testable[len(family) :]:
            rows[column] = _judged(rows[column], max_t_p_values(differences[:, [column]])[0])
    *classes, micro, overall, macro = rows
    return TypedDifferences(dict(zip(measure.classes, classes, strict=True)), micro, overall, macro)
