"""Examples as tensors on the training device, so that a batch costs one look-up."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from cnercoref_core.tagging.builtin.network import LABELS
from cnercoref_core.tagging.builtin.recipe.drafts import Example
from cnercoref_core.tagging.inventory import CNER_CLASSES

UNKNOWN_PARENT = -100

Encode = Callable[[str], tuple[Sequence[int], Sequence[int]]]
"""A word's pieces and their shapes."""


class Batch(NamedTuple):
    """Padded rows. The first three go by piece, and the others by word."""

    pieces: Tensor
    shapes: Tensor
    is_piece: Tensor
    first_pieces: Tensor
    words: Tensor  # Offsets into all examples' words, laid end to end.
    is_word: Tensor


class Targets:
    """By word, with the examples laid end to end: the labels and pronoun classes allowed, and the gold parent."""

    def __init__(self, examples: Sequence[Example], device: str) -> None:
        self.labels = _masks([allowed for example in examples for allowed in example.labels], LABELS, device)
        pronouns = [example.pronouns.get(word, ()) for example in examples for word in range(len(example.words))]
        self.has_pronoun_class = torch.from_numpy(np.array(list(map(bool, pronouns)))).to(device)
        anything = tuple(CNER_CLASSES)
        self.pronouns = _masks([classes or anything for classes in pronouns], anything, device)
        parents = [word for example in examples for word in example.parents or [UNKNOWN_PARENT] * len(example.words)]
        self.parents = torch.from_numpy(np.array(parents)).to(device)


class Inputs:
    def __init__(self, examples: Sequence[Example], encode: Encode, start: int, device: str) -> None:
        pieces: list[int] = []
        shapes: list[int] = []
        first_pieces, self._lengths = [], []
        for example in examples:
            begun = len(pieces)
            pieces.append(start)
            shapes.append(0)
            for word_pieces, word_shapes in map(encode, example.words):
                first_pieces.append(len(pieces) - begun)
                pieces += word_pieces
                shapes += word_shapes
            self._lengths.append(len(pieces) - begun)
        self._word_counts = [len(example.words) for example in examples]
        edges = ([0, *accumulate(counts)] for counts in (self._lengths, self._word_counts))
        self._pieces, self._shapes, self._first_pieces, self._piece_edges, self._word_edges = (
            torch.from_numpy(np.array(values)).to(device) for values in (pieces, shapes, first_pieces, *edges)
        )

    def plan(self, batch_pieces: int, rng: random.Random) -> list[list[int]]:
        """One epoch's batches. Lengths are only roughly alike, since a batch of one length is a batch of one source."""
        batches: list[list[int]] = [[]]
        longest = 0
        for index in sorted(range(len(self._lengths)), key=lambda index: self._lengths[index] * rng.uniform(1, 1.4)):
            longest = max(longest, self._lengths[index])
            if batches[-1] and longest * (len(batches[-1]) + 1) > batch_pieces:
                batches.append([])
                longest = self._lengths[index]
            batches[-1].append(index)
        rng.shuffle(batches)
        return batches

    def batches(self, plan: Sequence[list[int]]) -> Iterator[Batch]:
        order = torch.from_numpy(np.concatenate(plan)).to(self._pieces.device)
        for indices, rows in zip(plan, order.split(list(map(len, plan))), strict=True):
            pieces, is_piece = _rows(self._piece_edges, rows, max(self._lengths[index] for index in indices))
            words, is_word = _rows(self._word_edges, rows, max(self._word_counts[index] for index in indices))
            yield Batch(self._pieces[pieces], self._shapes[pieces], is_piece, self._first_pieces[words], words, is_word)


def _rows(edges: Tensor, rows: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """Each row's offsets, padded with its last, and which of them are real."""
    offsets = edges[rows, None] + torch.arange(width, device=edges.device)
    stops = edges[rows + 1, None]
    return torch.minimum(offsets, stops - 1), offsets < stops


def _masks(sets: Sequence[frozenset[str] | tuple[str, ...]], names: Sequence[str], device: str) -> Tensor:
    numbers = {allowed: number for number, allowed in enumerate(dict.fromkeys(sets))}
    table = torch.tensor([[name in allowed for name in names] for allowed in numbers], device=device)
    return table[torch.from_numpy(np.array([numbers[allowed] for allowed in sets])).to(device)]
