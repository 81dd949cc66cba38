"""The mention detector: each span of a sentence is judged on its own, so mentions may nest."""

import math

import torch
from torch import nn
from torch.nn import functional

from cnercoref_core.resolvers.splice.manifest import Architecture

_BLOCK_WORDS = 256
IMPOSSIBLE = -1e4


class Detector(nn.Module):
    def __init__(self, word_size: int, architecture: Architecture) -> None:
        super().__init__()
        size = architecture.detector_size
        self.max_width = architecture.max_width
        self.roles = nn.Sequential(
            nn.Linear(word_size, 2 * size), nn.GELU(), nn.Dropout(0.2), nn.Linear(2 * size, 4 * size)
        )
        self.width = nn.Parameter(torch.zeros(self.max_width, size))
        self.score = nn.Linear(size, 1)
        nn.init.constant_(self.score.bias, -4.0)  # Few spans are mentions.

    def forward(self, vectors: torch.Tensor, sentence: torch.Tensor) -> torch.Tensor:
        """Logits by first word and by width less one."""
        opens, closes, opens_with, closes_with = self.roles(vectors).chunk(4, dim=-1)
        closes, closes_with = self._following(closes), self._following(closes_with)
        block = _BLOCK_WORDS if vectors.device.type == "cpu" else len(vectors)
        width = self.width.to(opens.dtype)
        logits = [
            self.score(functional.gelu(first[:, None] + last + first_with[:, None] * last_with + width)).squeeze(-1)
            for first, last, first_with, last_with in zip(
                *(part.split(block) for part in (opens, closes, opens_with, closes_with)), strict=True
            )
        ]
        last_sentence = functional.pad(sentence, (0, self.max_width - 1), value=-1).unfold(0, self.max_width, 1)
        return torch.cat(logits).float().masked_fill(last_sentence != sentence[:, None], IMPOSSIBLE)

    def _following(self, vectors: torch.Tensor) -> torch.Tensor:
        """For each word, a view of itself and of the words after it."""
        return functional.pad(vectors, (0, 0, 0, self.max_width - 1)).unfold(0, self.max_width, 1).transpose(1, 2)


def spans_of(chosen: torch.Tensor) -> torch.Tensor:
    """The sorted (first, last) rows of a mask that is laid out as the detector's logits."""
    return chosen.nonzero().cumsum(dim=1)


def choose_spans(logits: torch.Tensor, threshold: float) -> torch.Tensor:
    """The spans that reach the threshold, about one a word at most. Of two that cross, the likelier stays."""
    floor = logits.flatten().topk(min(len(logits) + 8, logits.numel())).values[-1]
    chosen = logits >= floor.clamp(min=math.log(threshold / (1 - threshold)))
    spans, scores = spans_of(chosen), logits[chosen]
    first, last = spans.unbind(1)
    crosses = (first[:, None] < first) & (first <= last[:, None]) & (last[:, None] < last)
    return spans[~((crosses | crosses.T) & (scores[:, None] < scores)).any(dim=1)]
