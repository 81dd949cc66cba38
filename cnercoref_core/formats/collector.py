"""What the readers of all layouts share: the caller's request, and the checks that each document passes."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal

from cnercoref_core.documents import Corpus, Document, Span, without_repeats
from cnercoref_core.errors import InputError
from cnercoref_core.formats import limits
from cnercoref_core.formats.keys import NAMED_BY, canonical_key, file_stem, genre_in_key
from cnercoref_core.formats.layouts import EXCLUSIVE_LAYOUTS, OFFSET_LAYOUTS, parse_format, restating_ends
from cnercoref_core.formats.tally import Tally, counted, quoted

Role = Literal["gold", "predicted"]
Draft = tuple[str, Document]
"""Where a document starts, and the document as the file has it: perhaps with repeats, perhaps with an empty key."""

REPEATS = "repeated spans, each kept in the first cluster that has it"
_ENOUGH_TO_EXPECT_ONE_WORD_MENTIONS = 100


class Collector:
    """Gathers the documents of one side, from any number of files."""

    def __init__(self, source: str, role: Role = "gold", layout: str | None = None) -> None:
        if role not in ("gold", "predicted"):
            raise ValueError(f"role must be 'gold' or 'predicted', not {role!r}")
        self.source = source
        self.role = role
        self.layout, self.ends = parse_format(layout)
        self.tally = Tally()
        self.documents: list[Document] = []
        self.keeps: Callable[[Document, str], bool] = lambda document, file: True
        self._layouts: dict[str, None] = {}
        self._notes: dict[str, None] = {}
        self._places: dict[str, str] = {}
        self._words = 0

    def found(self, layout: str) -> None:
        self._layouts[layout] = None

    def note(self, text: str) -> None:
        self._notes[text] = None

    def is_exclusive(self, layout: str) -> bool:
        return self.ends == "exclusive" if self.ends else layout in EXCLUSIVE_LAYOUTS

    def add_file(self, name: str, drafts: Iterable[Draft]) -> None:
        held: list[Draft] = []
        for place, document in drafts:
            self._check_size(place, document, len(held))
            held.append((place, replace(document, words=tuple(map(sys.intern, document.words)))))
        if not held:
            raise InputError(f"{name}: holds no document. Check that the program that wrote it ran to its end.")
        for position, (place, document) in enumerate(held, 1):
            if not document.key:
                document = self._with_stand_in_key(document, file_stem(name), position, alone=len(held) == 1)
            if self.keeps(document, name):
                self._add(place, document)

    def corpus(self) -> Corpus:
        ends = f":{self.ends}" if self.ends else ""
        layout = ", ".join(name + ends * (name in OFFSET_LAYOUTS) for name in self._layouts)
        words = sum(len(document.words) for document in self.documents)
        mentions = sum(len(cluster) for document in self.documents for cluster in document.clusters)
        summary = (
            f"read as {layout}; {counted(len(self.documents), 'document')}, "
            f"{counted(words, 'word') if words else 'offsets without words'}, {counted(mentions, 'mention')}"
        )
        notes = tuple(f"{self.source}: {note}" for note in (summary, *self._notes))
        warnings = (*self.tally.warnings(self.source), *self._doubts(layout, mentions))
        return Corpus(tuple(self.documents), self.source, layout, notes, warnings)

    def _doubts(self, layout: str, mentions: int) -> list[str]:
        if not mentions and self.role == "predicted":
            return [f"{self.source}: holds no mention at all, read as {layout}"]
        spans = (span for document in self.documents for cluster in document.clusters for span in cluster)
        if (
            layout in OFFSET_LAYOUTS
            and not self.is_exclusive(layout)
            and mentions >= _ENOUGH_TO_EXPECT_ONE_WORD_MENTIONS
            and all(first < last for first, last in spans)
        ):
            remedy = restating_ends(layout, "exclusive", self.role)
            return [f"{self.source}: none of its {mentions:,} mentions is a single word. {remedy}"]
        return []

    def _check_size(self, place: str, document: Document, pending: int) -> None:
        self._words += len(document.words)
        if len(document.words) > limits.MAX_DOCUMENT_WORDS:
            raise limits.too_long(place)
        if self._words > limits.MAX_WORDS:
            raise limits.exceeded(place, f"{limits.MAX_WORDS:,} words in all")
        if len(self.documents) + pending >= limits.MAX_DOCUMENTS:
            raise limits.exceeded(place, f"{limits.MAX_DOCUMENTS:,} documents")

    def _with_stand_in_key(self, document: Document, stem: str, position: int, alone: bool) -> Document:
        key, named_by = (stem, "file") if alone and stem else (f"{stem}#{position}", "position")
        return replace(document, key=key, metadata={**document.metadata, NAMED_BY: named_by})

    def _add(self, place: str, document: Document) -> None:
        key = canonical_key(document.key)
        if key in self._places:
            raise InputError(
                f"{place}: the document id {quoted(document.key)} is repeated (first at {self._places[key]}). "
                "Give each document its own id, and keep one version of a corpus or one run in a file or folder."
            )
        self._places[key] = place
        clusters, repeats = without_repeats(document.clusters)
        if repeats:
            self.tally.add(REPEATS, describe_span(document, repeats[0]), len(repeats))
        self.tally.add("empty clusters left out", document.key, document.clusters.count(()))
        types = {(first, last): label for first, last, label in reversed(document.entity_types)}
        self.documents.append(
            replace(
                document,
                clusters=clusters,
                entity_types=tuple(sorted((*span, label) for span, label in types.items())),
                genre=document.genre or genre_in_key(document.key),
            )
        )


def describe_span(document: Document, span: Span) -> str:
    text = document.text(span)
    return f"{list(span)}{' ' + quoted(text) if text else ''} in {document.key}"
