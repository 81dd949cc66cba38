"""Choices made on the dev split: the epoch, the detection threshold and the mention score."""

from dataclasses import replace

import torch

from cnercoref_core.documents import Corpus
from cnercoref_core.resolvers.base import predict
from cnercoref_core.resolvers.splice.resolver import SpliceResolver
from cnercoref_core.scoring import Settings, score_corpus

_THRESHOLDS = (0.5, 0.4, 0.3, 0.6, 0.2, 0.1)
_MENTION_SCORE_SHIFTS = (0.0, 0.25, -0.25, 0.5, -0.5, 0.75, -0.75)


def dev_score(resolver: SpliceResolver, dev: Corpus) -> float:
    """End-to-end CoNLL F1. Singletons count only where the dev split annotates them."""
    predicted = Corpus(tuple(predict(resolver, document) for document in dev))
    return score_corpus(dev, predicted, Settings(singletons="auto", mode="end-to-end")).scores.conll_f1


@torch.no_grad()
def calibrate(resolver: SpliceResolver, dev: Corpus) -> float:
    """Set the best threshold and then the best mention score, and return the dev score that they reach."""
    mention_score = resolver.model.linker.mention_score
    learned = mention_score.clone()

    def score_with(threshold: float, shift: float) -> float:
        resolver.manifest = replace(resolver.manifest, threshold=threshold)
        mention_score.copy_((learned + shift).half())
        return dev_score(resolver, dev)

    threshold = max(_THRESHOLDS, key=lambda threshold: score_with(threshold, 0))
    shift = max(_MENTION_SCORE_SHIFTS, key=lambda shift: score_with(threshold, shift))
    return score_with(threshold, shift)
