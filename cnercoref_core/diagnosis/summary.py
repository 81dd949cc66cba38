"""A system's errors on one dataset, by cause and by class, with the points at stake."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cnercoref_core.diagnosis.errors import CAUSES, DocumentErrors
from cnercoref_core.diagnosis.gains import Gain, Rescorer
from cnercoref_core.diagnosis.link_recall import LinkCell, count_links, recall_by
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.scoring.pipeline import Evaluation


@dataclass(frozen=True)
class Diagnosis:
    """Tables of gains run from the largest. Without a tagger, those that go by class are empty."""

    signature: str
    documents: int
    conll_f1: float
    conll_f1_all_fixed: float
    causes: dict[str, Gain]
    details: dict[str, Gain]  # Errors in mentions, by their kind.
    classes: dict[str, Gain]
    cells: dict[str, dict[str, Gain]]  # By class, then by cause.
    conflations: dict[str, dict[str, int]]  # By the class that was taken in, then by the class that took it in.
    link_recall: tuple[LinkCell, ...]

    def causes_in(self, label: str) -> dict[str, Gain]:
        return _with_every_cause(self.cells[label])

    def commonest_conflations(self) -> list[tuple[str, str, int]]:
        pairs = [(guest, host, count) for guest, hosts in self.conflations.items() for host, count in hosts.items()]
        return sorted(pairs, key=lambda pair: (-pair[2], pair))

    def to_dict(self) -> dict[str, Any]:
        """What `diagnose --json` prints."""
        return {
            "signature": self.signature,
            "conll_f1": self.conll_f1,
            "conll_f1_all_fixed": self.conll_f1_all_fixed,
            "causes": _gain_dicts(self.causes),
            "classes": _gain_dicts(self.classes),
            "class_causes": {label: _gain_dicts(causes) for label, causes in self.cells.items()},
            "mention_errors": _gain_dicts(self.details),
            "gain_intervals": {
                name: {key: {"low": gain.low, "high": gain.high} for key, gain in gains.items()}
                for name, gains in (("causes", self.causes), ("classes", self.classes))
            },
            "conflations": self.conflations,
            "link_recall": {
                name: {band: {"recall": found.recall, "gold": found.gold} for band, found in bands.items()}
                for name, bands in (
                    ("distance", recall_by(self.link_recall, "distance")),
                    ("form", recall_by(self.link_recall, "form")),
                )
            },
        }

    def dumps(self) -> str:
        return json.dumps(vars(self), separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> "Diagnosis":
        def gains(table: Mapping[str, list[Any]]) -> dict[str, Gain]:
            return {name: Gain(*gain) for name, gain in table.items()}

        fields = json.loads(text)
        fields |= {name: gains(fields[name]) for name in ("causes", "details", "classes")}
        fields["cells"] = {label: gains(causes) for label, causes in fields["cells"].items()}
        fields["link_recall"] = tuple(LinkCell(*cell) for cell in fields["link_recall"])
        return cls(**fields)


def diagnose_evaluation(evaluation: Evaluation, progress: Progress = no_progress) -> Diagnosis:
    scores = evaluation.scores
    documents = [DocumentErrors(scored) for scored in sorted(evaluation.documents, key=lambda one: one.document.key)]
    rescorer = Rescorer(documents, scores.signature.singletons)
    progress("Correcting and rescoring", 0, 3)
    causes = _with_every_cause(rescorer.gains(lambda error: error.cause))
    details = rescorer.gains(lambda error: error.detail)
    progress("Correcting and rescoring", 1, 3)
    classes: dict[str, Gain] = {}
    cells: dict[str, dict[str, Gain]] = {}
    conflations: dict[str, dict[str, int]] = {}
    if scores.has_classes:
        classes = rescorer.gains(lambda error: error.label)
        classes |= {
            name: Gain() for name, score in scores.mention.classes.items() if score.gold and name not in classes
        }
        progress("Correcting and rescoring", 2, 3)
        cells = {label: {} for label in classes}
        for (label, cause), gain in rescorer.gains(lambda error: (error.label, error.cause)).items():
            cells[label][cause] = gain
        taken_in = Counter((one.label, one.host_label) for found in documents for one in found.errors if one.host_label)
        for (guest, host), count in sorted(taken_in.items()):
            conflations.setdefault(guest, {})[host] = count
    progress("Correcting and rescoring", 3, 3)
    return Diagnosis(
        str(scores.signature),
        len(documents),
        scores.conll_f1,
        rescorer.all_fixed(),
        causes,
        details,
        classes,
        cells,
        conflations,
        count_links(evaluation.documents),
    )


def _with_every_cause(gains: dict[str, Gain]) -> dict[str, Gain]:
    return gains | {cause: Gain() for cause in CAUSES if cause not in gains}


def _gain_dicts(gains: Mapping[str, Gain]) -> dict[str, dict[str, float]]:
    return {name: gain.to_dict() for name, gain in gains.items()}
