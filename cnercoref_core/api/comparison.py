"""`compare`, and the report that it returns."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from cnercoref_core.api.frames import check_choice, frame
from cnercoref_core.api.inputs import Options, PathLike, Source, evaluate_all, log
from cnercoref_core.diagnosis.comparison import TypedDifferences, compare_scores, mismatches, on_shared_documents
from cnercoref_core.diagnosis.curves import class_curves, conll_curve
from cnercoref_core.diagnosis.resampling import Metric
from cnercoref_core.errors import InputError
from cnercoref_core.scoring import Scores, Settings
from cnercoref_core.scoring.settings import DEFAULT_TAU
from cnercoref_core.views.terminal_diagnosis import Curves, format_comparison

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

_METRICS: tuple[Metric, ...] = ("mention", "link")
_COLUMNS = dict.fromkeys(("a", "b", "delta", "low", "high", "p_value"), "float64") | {
    "significant": "boolean",
    "support": "int64",
    "verdict": "object",
}


class ComparisonReport:
    """B minus A, between -1 and 1. Printing it gives the tables that `cnercoref compare` prints.

    Of three or more checkpoints, A and B are the last two, and the report also holds each class's curve over all.
    """

    def __init__(self, sources: Sequence[Source], scores: Sequence[Scores]) -> None:
        self._checkpoints = dict(zip(_names(sources), scores, strict=True))
        self._comparison = compare_scores(scores[-2], scores[-1])

    @property
    def conll_f1(self) -> dict[str, Any]:
        """`a`, `b`, `delta`, `low`, `high` and `significant`. With too few documents the last three are None."""
        return self._comparison.conll_f1.to_dict()

    @property
    def mention(self) -> "pd.DataFrame":
        """Differences in Mention F1, one row a class."""
        return frame(self._by_class("mention").classes, "class", _COLUMNS)

    @property
    def link(self) -> "pd.DataFrame":
        """The same for Link F1."""
        return frame(self._by_class("link").classes, "class", _COLUMNS)

    @property
    def regressions(self) -> list[str]:
        """What got significantly worse, such as `PER Link F1`."""
        return self._comparison.regressions

    @property
    def warnings(self) -> list[str]:
        *earlier, _, last = self._checkpoints.values()
        raised: dict[str, list[str]] = {}
        for name, scores in self._checkpoints.items():
            for warning in scores.warnings:
                raised.setdefault(warning, []).append(name)
        own = [
            warning
            if len(names) == len(self._checkpoints) or warning.startswith(f"{names[0]}: ")
            else f"{', '.join(names)}: {warning}"
            for warning, names in raised.items()
        ]
        unlike = [warning for scores in earlier for warning in mismatches(scores, last)]
        return list(dict.fromkeys([*own, *self._comparison.warnings, *unlike]))

    def figure(self, metric: Literal["mention", "link"] = "mention") -> "go.Figure":
        """Per-class differences with their intervals or, of three or more checkpoints, per-class curves."""
        typed = self._by_class(metric)
        from cnercoref_core.views.comparison import delta_bars, difference_rows
        from cnercoref_core.views.curves import curve_grid
        from cnercoref_core.views.figures import metric_title

        title = metric_title(metric, " against ".join(dict.fromkeys(self._comparison.modes)))
        if not self._curves:
            return delta_bars(difference_rows(typed), title)
        first, *_ = on_shared_documents(list(self._checkpoints.values()))
        return curve_grid(self._curves[metric], title, getattr(first, metric))

    def to_dict(self) -> dict[str, Any]:
        """What `cnercoref compare --json` prints."""
        result = self._comparison.to_dict() | {"warnings": self.warnings}
        if len(self._checkpoints) > 2:
            result["curves"] = {
                metric: {label: [point._asdict() for point in points] for label, points in curves.items()}
                for metric, curves in self._curves.items()
            }
        return result

    def __repr__(self) -> str:
        return format_comparison(self._comparison, list(self._checkpoints), self._curves)

    @cached_property
    def _curves(self) -> Curves:
        if len(self._checkpoints) < 3:
            return {}
        curves = {"conll_f1": {"all": conll_curve(self._checkpoints)}}
        return curves | {
            metric: class_curves(self._checkpoints, metric) for metric in _METRICS if self._comparison.link
        }

    def _by_class(self, metric: str) -> TypedDifferences:
        check_choice("metric", metric, _METRICS)
        if typed := getattr(self._comparison, metric):
            return typed
        raise InputError("This comparison has CoNLL F1 alone. For classes, compare with a tagger.")


def _names(sources: Sequence[Source]) -> list[str]:
    """Paths as they were given. Documents in memory, and a path given twice, go by their place."""
    paths = [os.fspath(source) if isinstance(source, str | os.PathLike) else "" for source in sources]
    return [
        path if path and paths.count(path) == 1 else f"{path or 'prediction'} ({place})"
        for place, path in enumerate(paths, 1)
    ]


def compare(
    gold: Source,
    a: Source,
    b: Source,
    *later: Source,
    tagger: PathLike | None = "auto",
    tags: PathLike | None = None,
    corrections: str | None = None,
    labeling: str = "paper",
    tau: float = DEFAULT_TAU,
    singletons: str = "keep",
    match: str = "exact",
    mode: str | None = None,
    common_docs: bool = False,
    split: PathLike | None = None,
    format: str | None = None,
    workspace: PathLike | None = None,
) -> ComparisonReport:
    """Tell by class how prediction B differs from A, and whether that could be noise.

    Inputs and options are those of `evaluate`. Give further checkpoints, in order, for per-class curves.
    """
    options = Options(
        Settings(labeling, tau, singletons, match, mode, common_docs),
        tagger,
        tags,
        split,
        format,
        workspace,
        corrections,
    )
    sources = [a, b, *later]
    report = ComparisonReport(sources, [evaluation.scores for evaluation in evaluate_all(gold, sources, options)])
    log(report.warnings)
    return report
