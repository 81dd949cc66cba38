"""Long documents cut into passages for training."""

from itertools import pairwise
from math import ceil

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError


def passages(document: Document, most_words: int) -> list[Document]:
    """Parts of about equal length, named KEY_0, KEY_1... No mention is lost; links between parts are."""
    return [
        _passage(document, f"{document.key}_{number}", start, end)
        for number, (start, end) in enumerate(pairwise(_edges(document, most_words)))
    ]


def _edges(document: Document, most_words: int) -> list[int]:
    total = len(document.words)
    inside = {word for first, last in document.mentions for word in range(first + 1, last + 1)}
    starts = [start for start, _ in document.sentence_ranges() if start not in inside]
    edges = [0]
    while (left := total - edges[-1]) > most_words:
        ideal = edges[-1] + left / ceil(left / most_words)
        allowed = [start for start in starts if 0 < start - edges[-1] <= most_words]
        if not allowed:
            raise InputError(
                f"document {document.key}: it runs for over {most_words:,} words without a sentence break, so it "
                "cannot be cut into parts for training. Put each sentence on a line of its own."
            )
        edges.append(min((abs(start - ideal), start) for start in allowed)[1])
    return [*edges, total]


def _passage(document: Document, key: str, start: int, end: int) -> Document:
    clusters = (tuple((a - start, b - start) for a, b in cluster if start <= a < end) for cluster in document.clusters)
    return Document(
        key,
        document.words[start:end],
        tuple(filter(None, clusters)),
        tuple(first - start for first in document.sentence_starts if start <= first < end),
        document.speakers[start:end],
        metadata=document.metadata,
    )
