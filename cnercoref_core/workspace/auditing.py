"""A stored dataset's gold clusters, with the user's verdicts and corrections."""

import shlex
from dataclasses import dataclass
from functools import cached_property

from cnercoref_core.documents import without_singletons
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.labeling.audit import AuditReport, GoldCluster, audit_report
from cnercoref_core.labeling.corrections import ClusterFinder
from cnercoref_core.scoring import Layer, Signature
from cnercoref_core.scoring.signature import sign
from cnercoref_core.tagging.base import GivenTags
from cnercoref_core.tagging.inventory import CNER_CLASSES
from cnercoref_core.workspace.memo import Memo
from cnercoref_core.workspace.results import Basis, Workspace


@dataclass(frozen=True)
class GoldLabels:
    """The clusters that are scored, as labelled before any correction."""

    signature: Signature
    layer: Layer
    clusters: tuple[GoldCluster, ...]
    classes: tuple[str, ...]  # What a verdict or a correction may name.

    @cached_property
    def largest_first(self) -> list[GoldCluster]:
        """The clusters whose class moves the scores most come first."""
        return sorted(self.clusters, key=lambda cluster: -len(cluster.labeled.mentions))

    @cached_property
    def finder(self) -> ClusterFinder:
        return ClusterFinder(self.clusters)


_gold_labels: Memo[GoldLabels] = Memo(8)


def gold_labels(workspace: Workspace, name: str, progress: Progress = no_progress) -> GoldLabels:
    own = workspace.basis(name)
    basis = Basis.of(own.dataset, own.tagger, corrections={})

    def compute() -> GoldLabels:
        dataset, gold = basis.dataset, workspace.gold(name)
        layer = workspace.build_layer(basis, gold, progress)
        if layer is None:
            raise InputError(
                f"dataset {name!r} has no tagger, and so no labels. Give it one on the Data page, or with "
                f"`cnercoref add {shlex.quote(name)} --tagger builtin`."
            )
        clusters: list[GoldCluster] = []
        for document in gold:
            scored = without_singletons(document.clusters) if dataset.singletons == "drop" else document.clusters
            clusters += [GoldCluster(document, one) for one in layer.label(document.key, dataset.tau, scored)[0]]
        # Spans from a file may happen to use only some of the 29 classes.
        is_part = isinstance(basis.tagger, GivenTags) and set(layer.classes) <= CNER_CLASSES.keys()
        signature = sign(gold.documents, basis.settings("gold-mentions"), layer)
        return GoldLabels(signature, layer, tuple(clusters), tuple(CNER_CLASSES) if is_part else layer.classes)

    return _gold_labels.get(basis.revision, compute)


def dataset_audit(workspace: Workspace, name: str, progress: Progress = no_progress) -> AuditReport:
    labels = gold_labels(workspace, name, progress)
    return audit_report(labels.clusters, workspace.verdicts(name), labels.classes)


def audit_confusion(workspace: Workspace, name: str) -> dict[str, dict[str, int]]:
    """Checked clusters by label, then by true class. Empty without verdicts, or if they are of another inventory."""
    if not any(workspace.verdicts(name).values()) or not workspace.basis(name).tagger:
        return {}
    report = dataset_audit(workspace, name)
    return {} if report.foreign_classes else report.confusion
