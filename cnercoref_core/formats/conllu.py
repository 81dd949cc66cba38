"""CoNLL-U with CorefUD's `Entity=` brackets in the MISC column."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache

from cnercoref_core.documents import Document, Span, Syntax, Tag
from cnercoref_core.errors import InputError
from cnercoref_core.formats import limits
from cnercoref_core.formats.brackets import OpenMentions, brackets_by_word, split_brackets
from cnercoref_core.formats.collector import Collector, Draft
from cnercoref_core.formats.decoding import Text
from cnercoref_core.formats.keys import NAMED_BY
from cnercoref_core.formats.tally import Tally, quoted
from cnercoref_core.mentions import tree_head

_COLUMNS = 10
_DEFAULT_FIELDS = ("eid", "etype", "head", "other")
_ROW_ID = re.compile(r"[0-9]{1,9}(?:([-.])[0-9]{1,9})?")
_PART = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]")
_ENTITY = re.compile(r"\|Entity=([^|]*)")
_NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")


def read_conllu(text: Text, collector: Collector) -> Iterator[Draft]:
    builder = _Builder(text.name, 1, "", (), collector.tally)
    for number, line in enumerate(text.lines(), 1):
        if not (line := line.strip(" \t")):
            continue
        if line[0] != "#":
            builder.add_row(line, number)
            continue
        name, _, value = line[1:].partition("=")
        name, value = name.strip(), value.strip()
        if name in _NEW_DOCUMENT:
            if builder.words or builder.key:
                yield builder.finish()
            builder = _Builder(text.name, number, value, builder.fields, collector.tally)
        elif name == "global.Entity":
            builder.fields = tuple(value.split("-"))
        elif name == "speaker":
            builder.next_speaker = value
        elif name.startswith("meta::"):
            builder.metadata[name.removeprefix("meta::")] = value
    if builder.words or builder.key:
        yield builder.finish()


def looks_like_row(line: str) -> bool:
    cells = _cells(line.strip())
    return len(cells) == _COLUMNS and bool(_ROW_ID.fullmatch(cells[0])) and (cells[6].isdigit() or cells[6] == "_")


def _cells(line: str) -> list[str]:
    cells = line.split("\t")
    return cells if len(cells) == _COLUMNS else re.split(r"[ \t]+", line, maxsplit=_COLUMNS - 1)


@lru_cache(maxsize=1 << 14)
def _parse_entity(value: str, fields: tuple[str, ...]) -> list[tuple[bool, str, str, bool]]:
    """For each bracket: whether it opens, the cluster, the entity type, and whether it closes."""
    parsed = []
    for opens, body, closes in split_brackets(value) or ():
        values = body.split("-")
        name, label = values[0], ""
        if len(values) > 1:
            type_first = name.isalpha() and values[1].isdigit()  # Old GUM files, which have no header.
            named = dict(zip(fields or (("etype", "eid") if type_first else _DEFAULT_FIELDS), values, strict=False))
            name = named.get("eid") or named.get("GRP") or name
            label = sys.intern(named.get("etype") or named.get("entity") or "")
        parsed.append((opens, name, label, closes))
    return parsed


class _Builder:
    """One document, a row at a time."""

    def __init__(self, file: str, line: int, key: str, fields: tuple[str, ...], tally: Tally) -> None:
        self.file, self.place, self.key, self.fields, self.tally = file, f"{file}, line {line}", key, fields, tally
        self.metadata: dict[str, str] = {}
        self.next_speaker = ""
        self.words: list[str] = []
        self._starts: list[int] = []
        self._speakers: list[str] = []  # One a sentence.
        self._tree: list[tuple[str, str, str, str]] = []
        self._pending = OpenMentions(file)
        self._clusters: dict[str, list[Span]] = {}
        self._types: list[Tag] = []
        self._first_parts: dict[str, list[int]] = {}

    def add_row(self, line: str, number: int) -> None:
        cells = line.split("\t")
        words = self.words
        expected = str(len(words) - self._starts[-1] + 1) if words else "1"
        if len(cells) != _COLUMNS or cells[0] != expected or not words:
            cells = _cells(line)
            kind = self._check_row(cells, expected, line, number)
            if kind == "." and "Entity=" in cells[9]:  # An empty node lies between two words.
                self._add_entities(cells[9], len(words), len(words) - 1, number)
            if kind:
                return
        if "Entity=" in cells[9]:
            self._add_entities(cells[9], len(words), len(words), number)
        words.append(cells[1])
        self._tree.append((cells[6], cells[7], cells[3], cells[4]))

    def _check_row(self, cells: list[str], expected: str, line: str, number: int) -> str:
        """Return "-" for a multiword token, "." for an empty node and "" for a word."""
        place = f"{self.file}, line {number}"
        cells[0] = cells[0].strip()
        # Without tabs, a word with a space in it would shift the columns: the head's column shows that.
        is_row = len(cells) == _COLUMNS and (line.count("\t") == _COLUMNS - 1 or looks_like_row(line))
        if not is_row or not (match := _ROW_ID.fullmatch(cells[0])):
            raise InputError(
                f"{place}: {quoted(line)} is not a CoNLL-U row, which has ten columns between tabs and starts with "
                "the word's number. Mend the row, or start it with # if it is a comment."
            )
        if match[1]:
            return match[1]
        if len(self.words) > limits.MAX_DOCUMENT_WORDS:
            raise limits.too_long(place)
        if cells[0] == "1":
            self._starts.append(len(self.words))
            self._speakers.append(self.next_speaker)
            self.next_speaker = ""
        elif cells[0] != expected:
            raise InputError(
                f"{place}: word {cells[0]} stands where word {expected} or a new sentence is due. "
                "A row is missing or repeated: restore it, or number the sentence again."
            )
        return ""

    def _add_entities(self, misc: str, first: int, last: int, line: int) -> None:
        for value in _ENTITY.findall("|" + misc.strip()):
            if not (brackets := _parse_entity(value, self.fields)):
                raise InputError(
                    f"{self.file}, line {line}: Entity={quoted(value)} is not a run of brackets such as (e1-person-1 "
                    "or e1). Mend the brackets."
                )
            for opens, name, label, closes in brackets:
                if opens and name not in self._clusters:
                    self._clusters.setdefault(name.partition("[")[0], [])
                if not closes:
                    self._pending.open(name, first, line, label)
                    continue
                start, label = (first, label) if opens else self._pending.close(name, line)
                self._add_mention(name, start, last, label, line)

    def _add_mention(self, name: str, first: int, last: int, label: str, line: int) -> None:
        if "[" in name and (part := _PART.fullmatch(name)):
            name, index, count = part[1], int(part[2]), int(part[3])
            starts = self._first_parts.setdefault(name, [])
            if index == 1:
                starts.append(first)
            if index < count:
                return
            first = starts.pop() if starts else first
            self.tally.add("discontinuous mentions, each read from its first word to its last", self._at(line))
        if first > last:
            self.tally.add("zero mentions left out, as they have no word", self._at(line))
            return
        self._clusters.setdefault(name, []).append((first, last))
        if label not in ("", "_"):
            self._types.append((first, last, label))

    def _at(self, line: int) -> str:
        return f"line {line}" + (f", in {self.key}" if self.key else f" of {self.file}")

    def finish(self) -> Draft:
        self._pending.check_all_closed()
        for name, starts in self._first_parts.items():
            if starts:
                raise InputError(
                    f"{self.place}: a discontinuous mention of {quoted(name)} lacks its last part. "
                    "Add the part, or check whether the file was cut short."
                )
        ranges = list(zip(self._starts, [*self._starts[1:], len(self.words)], strict=False))
        speakers = [name for name, (start, end) in zip(self._speakers, ranges, strict=True) for _ in range(start, end)]
        genre = self.metadata.pop("genre", "")
        return self.place, Document(
            self.key,
            tuple(self.words),
            tuple(tuple(spans) for spans in self._clusters.values() if spans),
            tuple(self._starts),
            tuple(speakers) if any(self._speakers) else (),
            genre,
            self._syntax(ranges),
            entity_types=tuple(self._types),
            metadata=self.metadata,
        )

    def _syntax(self, ranges: list[tuple[int, int]]) -> Syntax | None:
        if not self._tree:
            return None
        heads, *labels = zip(*self._tree, strict=True)
        numbers = {head: int(head) if head.isdecimal() and len(head) < 10 else sys.maxsize for head in set(heads)}
        parents: list[int] = []
        for start, end in ranges:
            sentence = [numbers[head] for head in heads[start:end]]
            if max(sentence) > end - start:
                if set(heads) != {"_"}:
                    self.tally.add("documents whose dependency trees are incomplete, and not used", self.place)
                return None
            parents += [start + head - 1 if head else -1 for head in sentence]
        relations, upos, xpos = (tuple(map(sys.intern, column)) for column in labels)
        return Syntax(tuple(parents), relations, upos, xpos)


def format_conllu(document: Document, first_id: int = 1) -> str:
    """The words must hold no whitespace but inner spaces, and the mentions of a cluster must not cross."""
    brackets = brackets_by_word(document.clusters)
    types = {(first, last): re.sub(r"[-()|\s]", "_", label) for first, last, label in document.entity_types}
    syntax = document.syntax
    metadata = {**document.metadata, "genre": document.genre, NAMED_BY: ""}
    lines = [f"# newdoc id = {document.key}", f"# global.Entity = {'-'.join(_DEFAULT_FIELDS)}"]
    lines += [" ".join(f"# meta::{name} = {value}".split()) for name, value in metadata.items() if value]
    for sentence, (start, end) in enumerate(document.sentence_ranges(), 1):
        lines.append(f"# sent_id = {'_'.join(document.key.split())}-{sentence}")
        if document.speakers and document.speakers[start]:
            lines.append(f"# speaker = {' '.join(document.speakers[start].split())}")
        lines.append(f"# text = {' '.join(document.words[start:end])}")
        for word in range(start, end):
            entity = ""
            for opens, cluster, span, closes in brackets.get(word, ()):
                entity += f"{'(' * opens}e{first_id + cluster}"
                if opens:
                    entity += f"-{types.get(span, '')}-{tree_head(syntax, span) - span[0] + 1 if syntax else 1}"
                entity += ")" * closes
            upos = xpos = head = relation = ""
            if syntax:
                upos, xpos, relation = syntax.upos[word], syntax.xpos[word], syntax.relations[word]
                head = str(max(syntax.parents[word] - start + 1, 0))
            row = (str(word - start + 1), document.words[word], "", upos, xpos, "", head, relation, "")
            lines.append("\t".join(cell or "_" for cell in (*row, entity and f"Entity={entity}")))
        lines.append("")
    return "\n".join([*lines, ""])
