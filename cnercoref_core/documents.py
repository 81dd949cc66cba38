"""Documents and corpora: small, immutable, and free of I/O."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

Span = tuple[int, int]
"""The first and the last word, as offsets in the document, both inclusive.

A predicted mention that could not be placed on the gold's words is `(-n, -n)`, with an `n` of its own: it stays in
its cluster, matches no gold mention and has no text.
"""

Cluster = tuple[Span, ...]
Tag = tuple[int, int, str]
"""A span with its semantic class."""

Tags = tuple[Tag, ...]


@dataclass(frozen=True)
class Syntax:
    """Dependency trees, one entry a word. A parent is an offset in the document, or -1 for a root."""

    parents: tuple[int, ...]
    relations: tuple[str, ...]
    upos: tuple[str, ...]
    xpos: tuple[str, ...]


@dataclass(frozen=True)
class Document:
    """A text and its clusters. Whatever the file did not hold is empty, even the words."""

    key: str
    words: tuple[str, ...] = ()
    clusters: tuple[Cluster, ...] = ()
    sentence_starts: tuple[int, ...] = ()
    speakers: tuple[str, ...] = ()  # One a word.
    genre: str = ""
    syntax: Syntax | None = None
    parses: tuple[str, ...] = ()  # One bracketed constituent tree a sentence, with its words.
    entity_types: Tags = ()  # The types that the annotation itself gives its mentions.
    metadata: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def mentions(self) -> list[Span]:
        return [span for cluster in self.clusters for span in cluster]

    def sentence_ranges(self) -> list[tuple[int, int]]:
        """Each sentence's start and exclusive end. Without sentence breaks, the text is one sentence."""
        edges = sorted({0, *self.sentence_starts, len(self.words)})
        return [(edges[i], edges[i + 1]) for i in range(len(edges) - 1)]

    def sentences(self) -> list[tuple[str, ...]]:
        return [self.words[start:end] for start, end in self.sentence_ranges()]

    def text(self, span: Span) -> str:
        return " ".join(self.words[span[0] : span[1] + 1]) if is_placed(span) else ""

    @cached_property
    def text_hash(self) -> str:
        """Identifies the words and sentence breaks, which is all that a tagger reads."""
        text = "\0".join(self.words) + f"\0{len(self.words)}{list(self.sentence_starts)}"
        return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:32]


@dataclass(frozen=True)
class Corpus:
    """Documents with distinct keys, and what reading them showed."""

    documents: tuple[Document, ...]
    source: str = ""  # The file or folder, for messages.
    layout: str = ""
    notes: tuple[str, ...] = ()  # What was understood, such as how documents were matched.
    warnings: tuple[str, ...] = ()  # What was repaired or left out: one a kind, with a count and an example.

    def __iter__(self) -> Iterator[Document]:
        return iter(self.documents)

    def __len__(self) -> int:
        return len(self.documents)

    @cached_property
    def by_key(self) -> dict[str, Document]:
        return {document.key: document for document in self.documents}


def is_placed(span: Span) -> bool:
    return span[0] >= 0


def without_repeats(clusters: Iterable[Iterable[Span]]) -> tuple[tuple[Cluster, ...], list[Span]]:
    """Return sorted, non-empty clusters in which a span stands once, and the repeats. The first cluster keeps it."""
    seen: set[Span] = set()
    kept: list[Cluster] = []
    repeats: list[Span] = []
    for cluster in clusters:
        spans = []
        for span in cluster:
            if span in seen:
                repeats.append(span)
            else:
                seen.add(span)
                spans.append(span)
        if spans:
            spans.sort()
            kept.append(tuple(spans))
    return tuple(kept), repeats


def is_wordless(document: Document) -> bool:
    """Whether it has mentions, but not the text that they point into."""
    return bool(document.clusters) and not document.words


def without_singletons(clusters: Sequence[Cluster]) -> tuple[Cluster, ...]:
    return tuple(cluster for cluster in clusters if len(cluster) > 1)
