"""What a resolver is, and the three modes in which one is run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

from cnercoref_core.documents import Cluster, Document, Span, without_repeats
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.scoring.settings import MODES


class Resolver(Protocol):
    """Reads a document's words, sentence breaks and speakers, and never its clusters."""

    @property
    def name(self) -> str: ...

    def detect(self, document: Document) -> list[Span]:
        """The mentions, sorted."""

    def link(self, document: Document, mentions: Sequence[Span]) -> tuple[Cluster, ...]:
        """Put each of the mentions in exactly one cluster."""


@runtime_checkable
class JointResolver(Protocol):
    """A resolver whose own end-to-end output is not that of linking what it detects."""

    def resolve(self, document: Document) -> tuple[Cluster, ...]: ...


def predict(resolver: Resolver, document: Document, mode: str = "end-to-end") -> Document:
    """The document with the resolver's clusters in place of its own."""
    if mode not in MODES:
        raise InputError(f"unknown mode {mode!r}: choose {', '.join(MODES)}")
    text = replace(document, clusters=(), entity_types=())
    if not document.words:
        if document.clusters:
            raise InputError(f"document {document.key!r} has offsets but no words: a resolver needs the text")
        return text
    if mode == "end-to-end" and isinstance(resolver, JointResolver):
        clusters = resolver.resolve(text)
    else:
        mentions = set() if mode == "gold-mentions" else set(resolver.detect(text))
        if mode != "end-to-end":
            mentions.update(document.mentions)
        clusters = resolver.link(text, sorted(mentions)) if mentions else ()
    return replace(text, clusters=tuple(sorted(without_repeats(clusters)[0])))


def predict_documents(
    resolver: Resolver, documents: Sequence[Document], modes: Sequence[str], progress: Progress = no_progress
) -> dict[str, list[Document]]:
    """Predictions by mode. A document's modes run together, so that a resolver can reuse its reading of the text."""
    predictions: dict[str, list[Document]] = {mode: [] for mode in modes}
    for done, document in enumerate(documents, 1):
        for mode, predicted in predictions.items():
            predicted.append(predict(resolver, document, mode))
        progress("Predicting", done, len(documents))
    return predictions
