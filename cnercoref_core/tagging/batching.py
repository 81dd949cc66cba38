"""Cut a text into what an encoder can read at once, and group the cuts so that little is padded."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from cnercoref_core.documents import Document

_SENTENCE_ENDS = frozenset({".", "!", "?", "/.", "/?"})
_CLOSERS = _SENTENCE_ENDS | {"”", "’", "''", ")", "-RRB-"}
_TREEBANK_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "/.": ".", "/?": "?", "/-": "-"},
}


class Window(NamedTuple):
    """The model reads words `start:end` of a document and labels `keep_start:keep_end`; the rest is context."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def plain_word(word: str) -> str:
    """A word as a model met it in training: no treebank escape, and no half of a surrogate pair."""
    return _TREEBANK_ESCAPES.get(word) or (word if word.isascii() else word.encode("utf-8", "replace").decode())


def sentence_ranges(document: Document) -> list[tuple[int, int]]:
    """The document's sentences. Where its file marked none, they are cut after full stops, as taggers expect."""
    if any(document.sentence_starts):
        return document.sentence_ranges()
    words = document.words
    edges = [0]
    ended = False
    for position, word in enumerate(words):
        if ended and word not in _CLOSERS:
            edges.append(position)
            ended = False
        ended = ended or word in _SENTENCE_ENDS
    return list(pairwise([*edges, len(words)])) if words else []


def windows(piece_counts: Sequence[int], sentences: Sequence[tuple[int, int]], limit: int) -> list[Window]:
    """Windows of at most `limit` pieces whose kept parts hold every word of the sentences once, in order.

    A sentence that fits is one window. A longer one overlaps its neighbours by an eighth of the limit on each side.
    `piece_counts` has one entry a word of the document; the caller cuts a longer word's pieces to the limit.
    """
    before = [0, *accumulate(min(count, limit) for count in piece_counts)]
    margin = limit // 8
    found = []
    for first, stop in sentences:
        keep_start = first
        while keep_start < stop:
            earliest = max(before[keep_start] - margin, before[keep_start + 1] - limit)
            start = bisect_left(before, earliest, first, keep_start)
            end = bisect_right(before, before[start] + limit, keep_start, stop + 1) - 1
            keep_end = end
            if end < stop:
                keep_end = max(keep_start + 1, bisect_right(before, before[end] - margin, keep_start, end + 1) - 1)
            found.append(Window(start, end, keep_start, keep_end))
            keep_start = keep_end
    return found


def length_batches(lengths: Sequence[int], max_pieces: int, max_padding: float = 1.0) -> Iterator[list[int]]:
    """Indices grouped by length, longest first, so that a padded batch holds at most `max_pieces` (or one item).

    A batch also ends before its padding would pass `max_padding` times its real pieces.
    """
    batch: list[int] = []
    real = 0
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        if batch:
            padded = lengths[batch[0]] * (len(batch) + 1)
            if padded > max_pieces or padded > (1 + max_padding) * (real + lengths[index]):
                yield batch
                batch, real = [], 0
        batch.append(index)
        real += lengths[index]
    if batch:
        yield batch
