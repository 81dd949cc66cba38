"""The order of training: which passage each step takes, and at what share of the peak learning rate."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from cnercoref_core.documents import Document
from cnercoref_core.resolvers.splice.model import Example
from cnercoref_core.resolvers.splice.plan import Plan
from cnercoref_core.resolvers.splice.resolver import SpliceResolver

_WARMUP_SHARE = 0.05
_SHORT_EPOCHS = 2
_SHORT_WORDS = 380


class Step(NamedTuple):
    example: Example
    rate_share: float
    ends_epoch: bool


def schedule(resolver: SpliceResolver, documents: Sequence[Document], plan: Plan) -> list[Step]:
    """A new model starts on short passages: the same work then makes several times as many updates."""
    whole = list(_examples(resolver, documents, None))
    short_epochs = 0 if plan.init or plan.steps else min(_SHORT_EPOCHS, plan.epochs - 1)
    short = list(_examples(resolver, documents, _SHORT_WORDS)) if short_epochs else []
    epochs = plan.steps / len(whole) if plan.steps else plan.epochs
    steps: list[Step] = []
    for epoch in range(math.ceil(epochs)):
        examples = short if epoch < short_epochs else whole
        for place, example in enumerate(random.Random(f"{plan.seed}/{epoch}").sample(examples, len(examples))):
            done = (epoch + (place + 0.5) / len(examples)) / epochs
            share = min(done / _WARMUP_SHARE, (1 - done) / (1 - _WARMUP_SHARE))
            steps.append(Step(example, share, place + 1 == len(examples) or len(steps) + 1 == plan.steps))
    return steps[: plan.steps]


def _examples(resolver: SpliceResolver, documents: Sequence[Document], most_words: int | None) -> Iterator[Example]:
    for document in documents:
        mentions = [(*span, entity) for entity, cluster in enumerate(document.clusters, 1) for span in cluster]
        rows = torch.tensor(sorted(mentions), dtype=torch.long).reshape(-1, 3)
        for segment in resolver.segmenter.segments(document, most_words):
            inside = rows[(rows[:, 0] >= segment.start) & (rows[:, 1] < segment.end)].to(resolver.device)
            yield Example(segment.to(resolver.device), inside[:, :2] - segment.start, inside[:, 2])
