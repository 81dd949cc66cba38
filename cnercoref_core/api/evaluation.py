"""`evaluate`, and the report that it returns."""

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal

from cnercoref_core.api.frames import check_choice, frame
from cnercoref_core.api.inputs import Options, PathLike, Source, evaluate_all, log
from cnercoref_core.errors import InputError
from cnercoref_core.labeling.coverage import STAGES
from cnercoref_core.scoring import Scores, Settings
from cnercoref_core.scoring.settings import DEFAULT_TAU
from cnercoref_core.views.terminal import format_scores

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

_SHARES = dict.fromkeys(("precision", "recall", "f1"), "float64")
_SHARES_AND_COUNTS = _SHARES | {"gold": "int64", "predicted": "int64"}


class Report:
    """The scores of one prediction, between 0 and 1. Printing it gives the table that `cnercoref score` prints."""

    def __init__(self, scores: Scores) -> None:
        self._scores = scores

    @property
    def conll_f1(self) -> float:
        return self._scores.conll_f1

    @property
    def signature(self) -> str:
        return str(self._scores.signature)

    @property
    def warnings(self) -> list[str]:
        return list(self._scores.warnings)

    @property
    def standard(self) -> "pd.DataFrame":
        """Precision, recall and F1, one row a metric."""
        return frame(self._scores.standard, "metric", _SHARES)

    @property
    def mention(self) -> "pd.DataFrame":
        """Mention precision, recall, F1 and counts, one row a class. A class without gold support has no F1."""
        return frame(self._by_class().mention.classes, "class", _SHARES_AND_COUNTS)

    @property
    def link(self) -> "pd.DataFrame":
        """The same for links."""
        return frame(self._by_class().link.classes, "class", _SHARES_AND_COUNTS)

    @property
    def coverage(self) -> "pd.DataFrame":
        """The shares of direct, propagated and unassigned mentions, for the gold and the prediction."""
        sides = {side: SimpleNamespace(**self._by_class().coverage(side)) for side in ("gold", "predicted")}
        return frame(sides, "side", dict.fromkeys(STAGES, "float64"))

    def figure(self, metric: Literal["mention", "link"] = "mention") -> "go.Figure":
        """Per-class F1 bars, with support."""
        check_choice("metric", metric, ("mention", "link"))
        from cnercoref_core.views.figures import class_bars

        return class_bars(self._by_class(), metric)

    def to_dict(self) -> dict[str, Any]:
        """What `cnercoref score --json` prints."""
        return self._scores.to_dict()

    def __repr__(self) -> str:
        return format_scores(self._scores)

    def _by_class(self) -> Scores:
        if not self._scores.has_classes:
            raise InputError("This report has the standard scores alone. For classes, evaluate with a tagger.")
        return self._scores


def evaluate(
    gold: Source,
    predicted: Source,
    *,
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
) -> Report:
    """Score a prediction against its gold, by the standard metrics and by semantic class.

    Each side is a file, a folder, or a list of dictionaries such as `{"doc_key", "sentences", "clusters"}`.
    The options are those of `cnercoref score`. Bad input raises `InputError`. Warnings are kept in the report, and
    go to the `cnercoref` logger.
    """
    settings = Settings(labeling, tau, singletons, match, mode, common_docs)
    [evaluation] = evaluate_all(
        gold, [predicted], Options(settings, tagger, tags, split, format, workspace, corrections)
    )
    log(evaluation.scores.warnings)
    return Report(evaluation.scores)
