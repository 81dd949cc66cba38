"""One semantic layer against another: what each covers, and how the classes of one split into those of the other."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.scoring import Evaluation, Scores


@dataclass(frozen=True)
class LayerComparison:
    """`splits` counts gold mentions by their class under B, then under A, the most first and UNASSIGNED last.

    Without a prediction, `a` and `b` are of the gold against itself, and only their coverage and support mean anything.
    """

    names: tuple[str, str]
    a: Scores
    b: Scores
    splits: dict[str, dict[str, int]]
    has_prediction: bool

    @property
    def sides(self) -> list[tuple[str, Scores]]:
        return [(self.names[0], self.a), (self.names[1], self.b)]

    @property
    def metrics(self) -> tuple[str, ...]:
        """The F1 scores worth showing. A system that was given its mentions has no Mention F1 to speak of."""
        if not self.has_prediction:
            return ()
        return ("link",) if self.a.mode == "gold-mentions" else ("mention", "link")

    def class_rows(self, scores: Scores) -> list[tuple[str, int | None, list[float | None]]]:
        """One side's classes, each with its gold mentions and its F1 by each of `metrics`; then averages, and all."""
        support, typed = scores.mention, [getattr(scores, metric) for metric in self.metrics]
        rows: list[tuple[str, int | None, list[float | None]]] = [
            (name, score.gold, [one.classes[name].f1 if name in one.classes else None for one in typed])
            for name, score in support.classes.items()
        ]
        if typed:
            rows.append(("macro", None, [one.macro_f1 for one in typed]))
            rows.append(("micro", support.micro.gold, [one.micro_f1 for one in typed]))
        return [*rows, ("all", support.all.gold, [one.all.f1 for one in typed])]

    def to_dict(self) -> dict[str, Any]:
        a, b = ({"tagger": name, **self._layer_dict(scores)} for name, scores in self.sides)
        return {"a": a, "b": b, "splits": self.splits}

    def _layer_dict(self, scores: Scores) -> dict[str, Any]:
        full = scores.to_dict()
        return {
            "signature": full["signature"],
            "coverage": scores.coverage("gold"),
            "pronoun_coverage": scores.coverage("gold_pronouns"),
            "support": {name: score.gold for name, score in scores.mention.classes.items()},
            **({key: full[key] for key in ("mention", "link", "warnings")} if self.has_prediction else {}),
        }


def compare_layers(names: tuple[str, str], a: Evaluation, b: Evaluation, *, has_prediction: bool) -> LayerComparison:
    """The two evaluations differ in their layer alone."""
    rows: dict[str, Counter[str]] = {}
    for under_a, under_b in zip(a.documents, b.documents, strict=True):
        for one, other in zip(under_a.gold, under_b.gold, strict=True):
            rows.setdefault(other.label, Counter())[one.label] += len(one.mentions)
    totals = {name: row.total() for name, row in rows.items()}
    splits = {name: _by_size(rows[name]) for name in _by_size(totals)}
    return LayerComparison(names, a.scores, b.scores, splits, has_prediction)


def _by_size(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (item[0] == UNASSIGNED, -item[1], item[0])))
