"""From a gold corpus, an aligned prediction and a semantic layer to signed scores."""

from cnercoref_core.scoring.layer import Layer, build_layer
from cnercoref_core.scoring.pipeline import Evaluation, ScoredDocument, score_corpus
from cnercoref_core.scoring.scores import DocumentCounts, Scores
from cnercoref_core.scoring.settings import Settings, settle_singletons
from cnercoref_core.scoring.signature import Signature

__all__ = [
    "DocumentCounts",
    "Evaluation",
    "Layer",
    "ScoredDocument",
    "Scores",
    "Settings",
    "Signature",
    "build_layer",
    "score_corpus",
    "settle_singletons",
]
