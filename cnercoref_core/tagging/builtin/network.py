"""A small BERT encoder with three heads: classes, dependency parents, and what a pronoun stands for."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from cnercoref_core.tagging.bio import bio_labels
from cnercoref_core.tagging.builtin.pieces import SHAPES, Row
from cnercoref_core.tagging.inventory import CNER_CLASSES

LABELS = bio_labels(CNER_CLASSES)
MAX_PIECES = 128
"""The longest input, the start piece included."""

_ARC_WIDTH = 192
_MAX_DISTANCE = 24


class Size(NamedTuple):
    vocabulary: int
    width: int
    inner_width: int
    layers: int
    attention_heads: int


class Dense(nn.Linear):
    def forward(self, states: Tensor) -> Tensor:
        if states.is_cpu and not torch.is_grad_enabled() and torch.backends.mkldnn.is_available():
            # oneDNN multiplies matrices this narrow about a quarter faster than torch's default does.
            return functional.linear(states.to_mkldnn(), self.weight, self.bias).to_dense()
        return super().forward(states)


class Layer(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.attention_heads = size.attention_heads
        self.query_key_value = Dense(size.width, 3 * size.width)
        self.mix = Dense(size.width, size.width)
        self.mix_norm = nn.LayerNorm(size.width, eps=1e-12)
        self.up = Dense(size.width, size.inner_width)
        self.down = Dense(size.inner_width, size.width)
        self.down_norm = nn.LayerNorm(size.width, eps=1e-12)

    def forward(self, states: Tensor, blocks: Sequence[tuple[int, int]]) -> Tensor:
        attended = []
        parts = self.query_key_value(states).split([count * length for count, length in blocks])
        for part, (count, length) in zip(parts, blocks, strict=True):
            query, key, value = part.view(count, length, 3, self.attention_heads, -1).permute(2, 0, 3, 1, 4)
            heads = functional.scaled_dot_product_attention(query, key, value)
            attended.append(heads.transpose(1, 2).reshape(count * length, -1))
        states = self.mix_norm(states + self.mix(torch.cat(attended)))
        return self.down_norm(states + self.down(functional.gelu(self.up(states))))


class Encoder(nn.Module):
    """Reads a row of sentences, none of which sees another."""

    def __init__(self, size: Size) -> None:
        super().__init__()
        self.pieces = nn.Parameter(torch.zeros(size.vocabulary, size.width))
        self.positions = nn.Parameter(torch.zeros(MAX_PIECES, size.width))
        self.shapes = nn.Parameter(torch.zeros(len(SHAPES), size.width))
        self.norm = nn.LayerNorm(size.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(size) for _ in range(size.layers))

    def forward(self, row: Row) -> Tensor:
        """One state a word: that of its first piece."""
        pieces, shapes = torch.tensor([row.pieces, row.shapes], device=self.pieces.device)
        positions = torch.cat([self.positions[:length].repeat(count, 1) for count, length in row.blocks])
        states = functional.embedding(pieces, self.pieces) + functional.embedding(shapes, self.shapes) + positions
        states = self.norm(states)
        for layer in self.layers:
            states = layer(states, row.blocks)
        return states[row.first_pieces]


class Heads(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.labels = nn.Linear(width, len(LABELS))
        self.pronouns = nn.Linear(width, len(CNER_CLASSES))
        self.child = nn.Linear(width, _ARC_WIDTH)
        self.parent = nn.Linear(width, _ARC_WIDTH)
        self.arc = nn.Linear(_ARC_WIDTH, _ARC_WIDTH)
        self.distance = nn.Linear(_ARC_WIDTH, 2 * _MAX_DISTANCE + 1)

    def parents(self, words: Tensor) -> Tensor:
        """One sentence's scores by word and candidate parent. The root is its own parent."""
        child, parent = functional.gelu(self.child(words)), functional.gelu(self.parent(words))
        order = torch.arange(len(words), device=words.device)
        distances = (order[None] - order[:, None]).clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE
        nearness = self.distance(child).gather(1, distances)
        return self.arc(child) @ parent.T * 0.25 + nearness


class Network(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.size = size
        self.encoder = Encoder(size)
        self.heads = Heads(size.width)
