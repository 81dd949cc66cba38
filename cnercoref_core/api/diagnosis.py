"""`diagnose`, and the report that it returns."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from cnercoref_core.api.frames import check_choice, frame
from cnercoref_core.api.inputs import Options, PathLike, Source, evaluate_all, log
from cnercoref_core.diagnosis.domains import RunScores
from cnercoref_core.diagnosis.findings import findings
from cnercoref_core.diagnosis.label_noise import Confusion, label_effect, measured_rates
from cnercoref_core.diagnosis.listing import list_mistakes
from cnercoref_core.diagnosis.summary import diagnose_evaluation
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.scoring import Evaluation, Settings
from cnercoref_core.scoring.settings import DEFAULT_TAU
from cnercoref_core.views.terminal_diagnosis import format_diagnosis

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go

_COLUMNS = {"count": "int64", "gain": "float64", "low": "float64", "high": "float64"}


class DiagnosisReport:
    """A prediction's errors and their cost. Printing it gives the tables that `cnercoref diagnose` prints.

    A gain is the rise in CoNLL F1, between -1 and 1, when only those errors are corrected.
    """

    def __init__(
        self, evaluation: Evaluation, audit: Confusion | None = None, progress: Progress = no_progress
    ) -> None:
        self._evaluation = evaluation
        self._diagnosis = diagnose_evaluation(evaluation, progress)
        self._findings = findings(RunScores("", "", None, evaluation.scores), self._diagnosis)
        layer = evaluation.layer
        self._label_effect = label_effect(evaluation, measured_rates(layer.name, audit)) if layer else None

    @property
    def conll_f1(self) -> float:
        return self._diagnosis.conll_f1

    @property
    def signature(self) -> str:
        return self._diagnosis.signature

    @property
    def warnings(self) -> list[str]:
        return list(self._evaluation.scores.warnings)

    @property
    def causes(self) -> "pd.DataFrame":
        """Count, gain and the gain's 95% interval, one row a cause."""
        return frame(self._diagnosis.causes, "cause", _COLUMNS)

    @property
    def classes(self) -> "pd.DataFrame":
        """The same, one row a class."""
        self._need_classes()
        return frame(self._diagnosis.classes, "class", _COLUMNS)

    @property
    def mistakes(self) -> "pd.DataFrame":
        """Every missed and spurious mention, and a row for each mention whose link to the one before it is wrong."""
        import pandas as pd

        rows = []
        for one in list_mistakes(self._evaluation.documents):
            text = self._evaluation.by_key[one.key].document.text
            place = one.span, text(one.span), one.other, one.other and text(one.other)
            rows.append((one.key, one.kind, one.label, one.cause, one.detail, *place))
        names = ["doc_key", "kind", "class", "cause", "detail", "span", "text", "other_span", "other_text"]
        return pd.DataFrame(rows, columns=names)

    def figure(self, by: Literal["causes", "classes"] = "causes") -> "go.Figure":
        """The points at stake, as bars with their intervals."""
        check_choice("by", by, ("causes", "classes"))
        if by == "classes":
            self._need_classes()
        from cnercoref_core.views.causes import gain_bars

        return gain_bars(getattr(self._diagnosis, by), by_class=by == "classes")

    def to_dict(self) -> dict[str, Any]:
        """What `cnercoref diagnose --json` prints."""
        return self._diagnosis.to_dict() | {
            "label_effect": self._label_effect and self._label_effect.to_dict(),
            "findings": [{"text": finding.text, "status": finding.status} for finding in self._findings],
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        return format_diagnosis(self._diagnosis, self._findings, self._label_effect)

    def _need_classes(self) -> None:
        if not self._evaluation.scores.has_classes:
            raise InputError("This diagnosis has the causes alone. For classes, diagnose with a tagger.")


def audited_confusion(dataset: str | None, workspace: PathLike | None, evaluation: Evaluation) -> Confusion | None:
    """The audit of a stored dataset. Its rates hold only for the tagger and the labeling that were checked."""
    if dataset is None:
        return None
    from cnercoref_core.workspace import Workspace
    from cnercoref_core.workspace.auditing import audit_confusion, gold_labels

    stored = Workspace(Path(workspace) if workspace else None)
    checked, used = gold_labels(stored, dataset).signature, evaluation.scores.signature
    if (checked.tagger, checked.labeling) != (used.tagger, used.labeling):
        raise InputError(
            f"The audit of {dataset!r} checks the labels of {checked.tagger} ({checked.labeling}), and this diagnosis "
            f"uses {used.tagger} ({used.labeling}). Give the same --tagger and --labeling."
        )
    if confusion := audit_confusion(stored, dataset):
        return confusion
    raise InputError(f"Dataset {dataset!r} has no verdict on its labels yet. Check a sample with `cnercoref audit`.")


def diagnose(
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
    audit: str | None = None,
) -> DiagnosisReport:
    """Give every error of a prediction a cause and a class, and measure what correcting them is worth.

    Inputs and options are those of `evaluate`. `audit` names a stored dataset whose audit gives the rates of wrong
    labels, in place of the tagger's.
    """
    settings = Settings(labeling, tau, singletons, match, mode, common_docs)
    [evaluation] = evaluate_all(
        gold, [predicted], Options(settings, tagger, tags, split, format, workspace, corrections)
    )
    log(evaluation.scores.warnings)
    return DiagnosisReport(evaluation, audited_confusion(audit, workspace, evaluation))
