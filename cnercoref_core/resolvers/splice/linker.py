"""The linker: scores the earlier mentions as antecedents of each mention, coarsely for all and closely for the best."""

from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

from cnercoref_core.resolvers.splice.detector import IMPOSSIBLE
from cnercoref_core.resolvers.splice.manifest import Architecture
from cnercoref_core.resolvers.splice.segments import BAG_SIZE, KINDS, Segment

_BUCKETS = 16
_VOICES = 9
# Distance in mentions and in sentences; text and head matches; kinds by voice; kinds by distance; nesting.
_FEATURE_SIZES = (_BUCKETS, _BUCKETS, 16 * KINDS, KINDS * KINDS * _VOICES, KINDS * _BUCKETS, 6)
_COARSE_FEATURES = 7


class Mentions(NamedTuple):
    """One row a mention, in the order of the text."""

    vector: torch.Tensor
    bag: torch.Tensor
    number: torch.Tensor
    first: torch.Tensor
    last: torch.Tensor
    text: torch.Tensor
    head: torch.Tensor
    kind: torch.Tensor
    sentence: torch.Tensor
    speaker: torch.Tensor
    turn: torch.Tensor
    quotation: torch.Tensor

    def take(self, rows: torch.Tensor) -> "Mentions":
        return Mentions(*(column[rows] for column in self))

    def then(self, later: "Mentions") -> "Mentions":
        return Mentions(*map(torch.cat, zip(self, later, strict=True)))


class Links(NamedTuple):
    coarse: torch.Tensor  # By mention and by every candidate.
    antecedents: torch.Tensor  # The rows of each mention's best candidates.
    scores: torch.Tensor  # Of those. Having no antecedent scores 0.


def _bucket(distance: torch.Tensor) -> torch.Tensor:
    """Exact when small, then logarithmic."""
    distance = distance.clamp(min=0)
    return torch.minimum(distance, (1.5 * torch.log2(distance + 1.0)).long() + 1).clamp(max=_BUCKETS - 1)


class Linker(nn.Module):
    def __init__(self, word_size: int, architecture: Architecture) -> None:
        super().__init__()
        size = architecture.mention_size
        hidden, feature_size = 3 * size // 4, size // 4
        self.antecedents = architecture.antecedents
        self.attention = nn.Linear(word_size, 1)
        self.describe = nn.Linear(3 * word_size, size)
        self.width = nn.Embedding(_BUCKETS, size)
        self.kind = nn.Embedding(KINDS, size)
        self.norm = nn.LayerNorm(size)
        self.dropout = nn.Dropout(0.2)
        self.bilinear = nn.Linear(size, size, bias=False)
        self.coarse_weights = nn.Parameter(torch.tensor([-0.5, 2.0, 1.0, 1.0, 1.0, 0.0, -2.0]))
        self.features = nn.Embedding(sum(_FEATURE_SIZES), feature_size)
        self.register_buffer("feature_offsets", torch.tensor([0, *_FEATURE_SIZES[:-1]]).cumsum(0), persistent=False)
        self.as_mention = nn.Linear(size, hidden)
        self.as_antecedent = nn.Linear(size, hidden)
        self.as_pair = nn.Linear(size + feature_size + _COARSE_FEATURES, hidden)
        self.fine = nn.Sequential(nn.GELU(), nn.Dropout(0.2), nn.Linear(hidden, 1))
        # The paper's w_m: one score for every mention, so that the detector's confidence cannot sway a link.
        self.mention_score = nn.Parameter(torch.zeros(()))
        for table in (self.width, self.kind, self.features):
            nn.init.normal_(table.weight, std=0.2)

    def mentions(self, vectors: torch.Tensor, segment: Segment, spans: torch.Tensor, first_number: int = 0) -> Mentions:
        """Describe spans, which are given as offsets in the segment."""
        words, (first, last) = segment.words, spans.unbind(1)
        place = torch.arange(len(vectors), device=vectors.device)
        inside = (place >= first[:, None]) & (place <= last[:, None])
        attention = torch.where(inside, self.attention(vectors).float().T, IMPOSSIBLE).softmax(dim=1)
        head = torch.minimum(last, words.phrase_end[first])
        head = torch.where((words.code[head] == 0) & (head > first), head - 1, head)
        kind = torch.where((first == last) | (words.kind[head] < 2), words.kind[head], 0)
        described = self.describe(torch.cat([vectors[first], vectors[last], attention @ vectors], dim=1))
        bag = torch.zeros(len(spans), BAG_SIZE, device=vectors.device)
        bag.scatter_(1, words.bag_slot * inside, 1.0)
        bag[:, 0] = 0
        codes = words.code.cumsum(0)
        return Mentions(
            self.norm(described + self.width(_bucket(last - first)) + self.kind(kind)),
            bag,
            torch.arange(first_number, first_number + len(spans), device=vectors.device),
            first + segment.start,
            last + segment.start,
            codes[last] - codes[first] + words.code[first],
            words.code[head],
            kind,
            *(column[first] for column in (words.sentence, words.speaker, words.turn, words.quotation)),
        )

    def forward(self, mentions: Mentions, candidates: Mentions) -> Links:
        own, other = self.dropout(mentions.vector), self.dropout(candidates.vector)
        distance = mentions.number[:, None] - candidates.number
        surface = _surface_features(mentions, candidates, distance)
        similarity = (self.bilinear(own) @ other.T).float() / own.shape[1] ** 0.5
        coarse = similarity + (surface * self.coarse_weights).sum(-1) + 2 * self.mention_score
        coarse = coarse.masked_fill(distance <= 0, IMPOSSIBLE)
        best, rows = coarse.topk(min(self.antecedents, len(other)), dim=1)
        surface = surface.gather(1, rows[..., None].expand(-1, -1, _COARSE_FEATURES))
        features = self.features(_pair_features(mentions, candidates, rows, surface) + self.feature_offsets).sum(-2)
        pair = torch.cat([own[:, None] * functional.embedding(rows, other), features, surface], dim=-1)
        hidden = self.as_mention(own)[:, None] + functional.embedding(rows, self.as_antecedent(other))
        return Links(coarse, rows, best + self.fine(hidden + self.as_pair(pair)).squeeze(-1).float())


def _surface_features(mentions: Mentions, candidates: Mentions, distance: torch.Tensor) -> torch.Tensor:
    shared = (mentions.bag @ candidates.bag.T).float()
    features = (
        torch.log(distance.clamp(1, 1024).float()),
        (mentions.text[:, None] == candidates.text) & (mentions.kind < 2)[:, None],
        (mentions.head[:, None] == candidates.head) & (mentions.kind < 2)[:, None],
        shared / mentions.bag.sum(1).clamp(min=1)[:, None],
        shared / candidates.bag.sum(1).clamp(min=1),
        (mentions.kind[:, None] == candidates.kind) & (mentions.kind >= 2)[:, None],
        mentions.first[:, None] <= candidates.last,
    )
    return torch.stack([feature.float() for feature in features], dim=-1)


def _pair_features(mentions: Mentions, candidates: Mentions, rows: torch.Tensor, surface: torch.Tensor) -> torch.Tensor:
    kind, other_kind = mentions.kind[:, None], candidates.kind[rows]
    sentences = _bucket(mentions.sentence[:, None] - candidates.sentence[rows])
    matches = sum((surface[..., 1 + bit] > 0.99).long() << bit for bit in range(4))
    first, last = mentions.first[:, None], mentions.last[:, None]
    other_first, other_last = candidates.first[rows], candidates.last[rows]
    gap = first - other_last
    nesting = torch.where(gap > 0, gap.clamp(max=3) - 1, 3 + (first == other_first) + 2 * (last == other_last))
    features = (
        _bucket(mentions.number[:, None] - candidates.number[rows]),
        sentences,
        matches * KINDS + kind,
        (kind * KINDS + other_kind) * _VOICES + _voice(mentions, candidates, rows),
        kind * _BUCKETS + sentences,
        nesting.clamp(max=5),
    )
    return torch.stack(features, dim=-1)


def _voice(mentions: Mentions, candidates: Mentions, rows: torch.Tensor) -> torch.Tensor:
    """How the speakers of two mentions relate, which decides what "I" and "you" mean.

    0: one voice. 1, 2: different speakers, in adjacent turns or not. 3, 4: only the one or the other is quoted.
    5 to 8: the same quotation, or quotations one, two and more apart.
    """
    quotation, other_quotation = mentions.quotation[:, None], candidates.quotation[rows]
    quoted, other_quoted = quotation > 0, other_quotation > 0
    by_quotation = torch.where(
        quoted & other_quoted, 5 + (quotation - other_quotation).clamp(0, 3), 3 * quoted + 4 * other_quoted
    )
    by_turn = 1 + (mentions.turn[:, None] - candidates.turn[rows] > 1)
    return torch.where(mentions.speaker[:, None] == candidates.speaker[rows], by_quotation, by_turn)
