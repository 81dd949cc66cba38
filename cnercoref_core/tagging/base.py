"""What every tagger offers."""

from collections.abc import Sequence
from typing import Protocol

from cnercoref_core.documents import Document, Tags


class Tagger(Protocol):
    @property
    def name(self) -> str:
        """What `--tagger` takes to give this tagger again."""

    @property
    def identity(self) -> str:
        """The name, revision and precision: whatever the tags depend on but the text. It loads no model."""

    @property
    def classes(self) -> tuple[str, ...]:
        """The classes that it can give; empty where only the documents can tell."""

    def tag(self, documents: Sequence[Document]) -> list[Tags]:
        """Each document's spans, sorted."""


class GivenTags:
    """Marks a tagger that looks its spans up rather than reading them off the words.

    The same text may then have other tags, so they are never cached. They may nest, and need no words.
    """
