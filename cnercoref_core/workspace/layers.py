"""A stored dataset under its own semantic layer and under another."""

from typing import NamedTuple

from cnercoref_core.diagnosis.layers import LayerComparison, compare_layers
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.scoring import Evaluation, Layer, score_corpus
from cnercoref_core.tagging.registry import resolve_tagger
from cnercoref_core.workspace.catalog import Run
from cnercoref_core.workspace.results import Workspace


class OtherLayer(NamedTuple):
    """What stands in for the dataset's own tagger, or for its labeling."""

    tagger: str | None = None
    labeling: str | None = None

    def build(self, workspace: Workspace, dataset: str, progress: Progress = no_progress) -> Layer | None:
        """Without the corrections, which were made in one inventory and would hide how two layers differ."""
        return workspace.layer(dataset, tagger=self.tagger, labeling=self.labeling, corrected=False, progress=progress)

    def download_notice(self) -> str:
        return resolve_tagger(self.tagger).reason if self.tagger else ""

    def is_ready(self, workspace: Workspace, dataset: str) -> bool:
        """Whether it can be had without running a model. Work that is cached reports no progress."""

        def refuse(task: str, done: int, total: int) -> None:
            if done < total:
                raise _NeedsModel

        try:
            self.build(workspace, dataset, refuse)
        except _NeedsModel:
            return False
        return True


class _NeedsModel(Exception):
    pass


def gold_evaluation(workspace: Workspace, dataset: str, layer: Layer | None) -> Evaluation:
    """The gold against itself, for its labelled clusters."""
    gold = workspace.gold(dataset)
    return score_corpus(gold, gold, workspace.basis(dataset).settings("gold-mentions"), layer)


def compare_stored(workspace: Workspace, dataset: str, other: OtherLayer, run: Run | None = None) -> LayerComparison:
    basis, gold = workspace.basis(dataset), workspace.gold(dataset)
    layers = [each.build(workspace, dataset) for each in (OtherLayer(), other)]
    if run:
        a, b = (basis.evaluate(run, gold, workspace.prediction(run), layer) for layer in layers)
    else:
        a, b = (gold_evaluation(workspace, dataset, layer) for layer in layers)
    own = basis.dataset
    names = (own.tagger, other.tagger) if other.tagger else (f"{own.labeling} labeling", f"{other.labeling} labeling")
    return compare_layers(names, a, b, has_prediction=run is not None)
