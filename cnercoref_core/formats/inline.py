"""The notation that people read and edit: `[[her]ann dog]rex:ANIMAL barked .`, one sentence a line."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from cnercoref_core.documents import Document, Span, is_placed
from cnercoref_core.errors import InputError
from cnercoref_core.formats import limits
from cnercoref_core.formats.brackets import without_crossing
from cnercoref_core.formats.collector import Collector, Draft
from cnercoref_core.formats.decoding import Text
from cnercoref_core.formats.keys import NAMED_BY

_PIECE = re.compile(r"(\[)|\]([\w-]*)(?::([\w-]+))?|((?:\\[\[\]\\]|[^\s\[\]])+)")
_HEADER = re.compile(r"#\s*([\w.-]+)\s*:(.*)")
_ESCAPED = re.compile(r"\\([\[\]\\#])")
_SPECIAL = re.compile(r"[\[\]\\]|^#")


def parse_inline(text: str, source: str = "inline text") -> list[Document]:
    collector = Collector(source)
    collector.add_file(source, read_inline(Text(source, text.encode(errors="replace")), collector))
    return collector.documents


def read_inline(text: Text, collector: Collector) -> Iterator[Draft]:
    builder = _Builder(text.name, 1)
    for number, line in enumerate(text.lines(), 1):
        if not (line := line.strip()).startswith("#"):
            builder.add_sentence(line, number)
        elif header := _HEADER.fullmatch(line):
            if header[1].lower() != "doc":
                builder.metadata[header[1]] = header[2].strip()
                continue
            if builder.words or builder.key:
                yield builder.finish()
            builder = _Builder(text.name, number, header[2].strip())
    if builder.words or builder.key:
        yield builder.finish()


@dataclass
class _Builder:
    file: str
    line: int
    key: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    pending: list[tuple[int, int, int]] = field(default_factory=list)  # Rank among openings, first word, line.
    mentions: list[tuple[int, Span, str, str]] = field(default_factory=list)  # Rank, span, id, class.

    def add_sentence(self, line: str, number: int) -> None:
        start, place = len(self.words), f"{self.file}, line {number}"
        for piece in _PIECE.finditer(line):
            opening, name, label, word = piece.groups("")
            if word:
                self.words.append(_ESCAPED.sub(r"\1", word) if "\\" in word else word)
                if len(self.words) > limits.MAX_DOCUMENT_WORDS:
                    raise limits.too_long(place)
            elif opening:
                self.pending.append((len(self.mentions) + len(self.pending), len(self.words), number))
                if len(self.pending) > limits.MAX_NESTING:
                    raise limits.too_deep(place)
            elif not self.pending:
                raise InputError(f"{place}: a ] closes no mention. Add its [, or write \\] if it is a word.")
            else:
                rank, first, _ = self.pending.pop()
                if first == len(self.words):
                    raise InputError(f"{place}: a mention holds no word. Remove it, or write \\[ \\] for the words.")
                self.mentions.append((rank, (first, len(self.words) - 1), name, label))
        if len(self.words) > start:
            self.starts.append(start)

    def finish(self) -> Draft:
        if self.pending:
            raise InputError(
                f"{self.file}, line {self.pending[0][2]}: unclosed bracket: a [ opens a mention that never closes. "
                "Add its ], or write \\[ if it is a word."
            )
        groups: dict[str | int, list[tuple[Span, str]]] = defaultdict(list)
        for rank, span, name, label in sorted(self.mentions):
            groups[name or rank].append((span, label))
        types = []
        for group in groups.values():
            if shared := next((label for _, label in group if label), ""):
                types += [(*span, label or shared) for span, label in group]
        genre = self.metadata.pop("genre", "")
        return f"{self.file}, line {self.line}", Document(
            self.key,
            tuple(self.words),
            tuple(tuple(span for span, _ in group) for group in groups.values()),
            tuple(self.starts),
            genre=genre,
            entity_types=tuple(types),
            metadata=self.metadata,
        )


def format_inline(document: Document) -> str:
    """A mention that crosses another cannot be written, and is left out. Whitespace in a word becomes `_`."""
    nested, _ = without_crossing(filter(is_placed, document.mentions))
    endings = dict(_endings(document))
    opened = Counter(first for first, _ in nested)
    closed: dict[int, str] = defaultdict(str)
    for span in reversed(nested):
        closed[span[1]] += endings[span]
    headers = {"doc": document.key, "genre": document.genre}
    headers |= {name: value for name, value in document.metadata.items() if name not in (*headers, NAMED_BY)}
    lines = [f"# {name}: {' '.join(value.split())}" for name, value in headers.items() if value]
    for start, end in document.sentence_ranges():
        words = (_SPECIAL.sub(r"\\\g<0>", "_".join(word.split()) or "_") for word in document.words[start:end])
        lines.append(" ".join("[" * opened[n] + word + closed.get(n, "") for n, word in enumerate(words, start)))
    return "\n".join(lines) + "\n"


def _endings(document: Document) -> Iterable[tuple[Span, str]]:
    """Each mention's closing bracket. A cluster's class is written once, and again only where a mention differs."""
    types = {(first, last): re.sub(r"[^\w-]", "_", label) for first, last, label in document.entity_types}
    for number, cluster in enumerate(document.clusters, 1):
        shared = ""
        for span in sorted(cluster, key=lambda span: (span[0], -span[1])):
            label = types.get(span, "")
            yield span, f"]{number if len(cluster) > 1 else ''}{':' + label if label and label != shared else ''}"
            shared = shared or label
