"""What a stored run's result depends on."""

from typing import NamedTuple

from cnercoref_core.documents import Corpus
from cnercoref_core.scoring import Evaluation, Layer, Scores, Settings, score_corpus
from cnercoref_core.scoring.layer import labeling_identity
from cnercoref_core.tagging.base import Tagger
from cnercoref_core.workspace.catalog import Dataset, Labels, Run
from cnercoref_core.workspace.revisions import SCORING_CODE, code_revision, token


class Basis(NamedTuple):
    """What all results on a dataset rest on, read at one moment, so that a result and its cache key agree."""

    dataset: Dataset
    tagger: Tagger | None
    corrections: Labels
    revision: str

    @classmethod
    def of(cls, dataset: Dataset, tagger: Tagger | None, corrections: Labels) -> "Basis":
        labels = (tagger.name, tagger.identity, labeling_identity(dataset.labeling)) if tagger else None
        corrected = (
            sorted((key, *label) for key, spans in corrections.items() for label in spans.items()) if tagger else None
        )
        return cls(dataset, tagger, corrections, token(code_revision(SCORING_CODE), dataset, labels, corrected))

    def settings(self, mode: str | None, common_docs: bool = False) -> Settings:
        dataset = self.dataset
        return Settings(dataset.labeling, dataset.tau, dataset.singletons, dataset.match, mode, common_docs)

    def evaluate(self, run: Run, gold: Corpus, prediction: Corpus, layer: Layer | None) -> Evaluation:
        settings = self.settings(run.mode if run.mode_declared else None, run.common_docs)
        return score_corpus(gold, prediction, settings, layer)

    def score_gold(self, gold: Corpus, layer: Layer | None) -> Scores:
        """The gold against itself, for its class support and its coverage."""
        return score_corpus(gold, gold, self.settings("gold-mentions"), layer).scores

    def run_revision(self, run: Run) -> str:
        return token(
            self.revision, run.prediction, run.mode, run.mode_declared, run.common_docs, run.notes, run.warnings
        )

    def standard_revision(self, run: Run) -> str:
        """As `run_revision`, for the standard scores, which no label affects."""
        settings = self.dataset.singletons, self.dataset.match, run.common_docs
        return token(code_revision(SCORING_CODE), self.dataset.gold, run.prediction, settings)


def support_of(scores: Scores) -> dict[str, int]:
    return {name: score.gold for name, score in scores.mention.classes.items()}
