"""The detector and the linker over one encoder, and what they are trained to minimise."""

from dataclasses import dataclass

import torch
from torch import nn
from torch.nn import functional

from cnercoref_core.resolvers.splice.detector import IMPOSSIBLE, Detector, spans_of
from cnercoref_core.resolvers.splice.encoder import WordEncoder
from cnercoref_core.resolvers.splice.linker import Linker
from cnercoref_core.resolvers.splice.manifest import Architecture
from cnercoref_core.resolvers.splice.segments import Segment

_WRONG_SPAN_SHARE = 0.15


@dataclass(frozen=True)
class Example:
    segment: Segment
    spans: torch.Tensor  # The gold mentions, as offsets in the segment.
    entities: torch.Tensor  # Their clusters, numbered from 1.


class SpliceModel(nn.Module):
    def __init__(self, encoder: WordEncoder, architecture: Architecture) -> None:
        super().__init__()
        self.encoder = encoder
        self.detector = Detector(encoder.size, architecture)
        self.linker = Linker(encoder.size, architecture)

    def loss(self, example: Example) -> torch.Tensor:
        vectors = self.encoder(example.segment)
        logits = self.detector(vectors, example.segment.words.sentence)
        first, last = example.spans.unbind(1)
        # Mentions that are too wide to detect land in a spare column.
        gold = logits.new_zeros(len(logits), logits.shape[1] + 1)
        gold[first, (last - first).clamp(max=logits.shape[1])] = 1
        gold = gold[:, :-1] * (logits > IMPOSSIBLE)
        loss = functional.binary_cross_entropy_with_logits(logits, gold, reduction="sum")
        if len(example.spans):
            loss = loss + self._link_loss(vectors, example, logits.detach().masked_fill(gold > 0, IMPOSSIBLE))
        return loss / max(len(example.spans), 20)

    def _link_loss(self, vectors: torch.Tensor, example: Example, wrong_logits: torch.Tensor) -> torch.Tensor:
        """The linker sees the gold mentions and the detector's likeliest mistakes, which it must leave alone."""
        count = min(1 + int(_WRONG_SPAN_SHARE * len(example.spans)), wrong_logits.numel())
        wrong = spans_of((wrong_logits >= wrong_logits.flatten().topk(count).values[-1]) & (wrong_logits > IMPOSSIBLE))
        spans = torch.cat([example.spans, wrong[:count]])
        entities = functional.pad(example.entities, (0, len(spans) - len(example.spans)))
        order = (spans[:, 0] * len(vectors) + spans[:, 1]).argsort()
        spans, entities = spans[order], entities[order]
        mentions = self.linker.mentions(vectors, example.segment, spans)
        links = self.linker(mentions, mentions)
        corefer = ((entities[:, None] == entities) & (entities > 0)).tril(-1)
        best_corefer = corefer.gather(1, links.antecedents)
        each_pair = functional.binary_cross_entropy_with_logits(links.scores, best_corefer.float(), reduction="sum")
        return (
            _antecedent_loss(links.scores, best_corefer)
            + 0.3 * _antecedent_loss(links.coarse, corefer)
            + 2 * each_pair / self.linker.antecedents
        )


def _antecedent_loss(scores: torch.Tensor, corefer: torch.Tensor) -> torch.Tensor:
    """Minus the log probability of choosing any true antecedent, or none where there is none."""
    scores = functional.pad(scores, (1, 0))
    right = torch.cat([~corefer.any(dim=1, keepdim=True), corefer], dim=1)
    return (scores.logsumexp(dim=1) - scores.masked_fill(~right, IMPOSSIBLE).logsumexp(dim=1)).sum()
