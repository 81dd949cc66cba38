"""CoNLL-2012: a word a line, with coreference brackets in the last column. LitBank's and GUM's forms too."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, groupby

from cnercoref_core.documents import Cluster, Document, Span, Tag, Tags
from cnercoref_core.errors import InputError
from cnercoref_core.formats import limits
from cnercoref_core.formats.brackets import OpenMentions, brackets_by_word
from cnercoref_core.formats.collector import Collector, Draft
from cnercoref_core.formats.conll_columns import (
    BLANKS,
    NO_WORDS,
    has_standard_start,
    parse_cell,
    sentences,
    split_row,
    word_column,
)
from cnercoref_core.formats.decoding import Text
from cnercoref_core.formats.keys import split_conll_name
from cnercoref_core.formats.tally import quoted

BOUNDARY = re.compile(r"\n[ \t]*#[ \t]*(?i:(begin|end)[ \t]+document)\b(.*)")
_TREE_PIECE = re.compile(r"\(([^\s()]+)\s+[^\s()]+\)|(\([^\s()]*)|\)")

Section = tuple[str, int, str]
"""A document's header, the number of the line that its text starts on, and its text."""


def read_conll2012(text: Text, collector: Collector) -> Iterator[Draft]:
    named = ((*split_conll_name(header), line, body) for header, line, body in _sections(text, collector))
    for name, group in groupby(named, key=lambda section: section[0]):
        parts = list(group)
        for _, part, line, body in parts:
            key = f"{name}_{part}" if name and (part or len(parts) > 1) else name
            yield f"{text.name}, line {max(line - 1, 1)}", replace(_read_document(body, text.name, line), key=key)


def _sections(text: Text, collector: Collector) -> Iterator[Section]:
    header: str | None = None
    held: list[str] = []  # Each piece starts with a newline.
    start, rows, has_boundaries = 1, 0, False
    for block in text.blocks():
        first, *pieces = BOUNDARY.split("\n" + block)
        held.append(first)
        rows += first.count("\n")
        for mark, rest, following in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            has_boundaries = True
            if header is None:
                _refuse_stray_rows(text.name, start, "".join(held)[1:])
            else:
                yield header, start, "".join(held)[1:]
            header = rest if mark.lower() == "begin" else None
            start, held, rows = start + rows + 1, [following], following.count("\n")
        if rows > 2 * limits.MAX_DOCUMENT_WORDS:  # Up to half of the lines can be sentence breaks.
            raise limits.too_long(f"{text.name}, line {start}")
    body = "".join(held)[1:]
    if header is not None:
        collector.tally.add("files that stop before '#end document' and may be cut short", text.name)
        yield header, start, body
    elif has_boundaries:
        _refuse_stray_rows(text.name, start, body)
    else:
        yield from _headless_sections(body)


def _headless_sections(body: str) -> Iterator[Section]:
    """Without '#begin document', the first two columns name the document, if the file has those columns."""
    lines = body.split("\n")
    rows = ((number, cells) for number, line in enumerate(lines) if (cells := split_row(line)) and cells[0][0] != "#")
    sections = []
    for name, group in groupby(rows, key=lambda row: has_standard_start(row[1]) and row[1][:2]):
        if not name:
            yield "", 1, body
            return
        numbers = [number for number, _ in group]
        sections.append((f"({name[0]}); part {name[1]}", numbers[0], numbers[-1]))
    yield from ((header, first + 1, "\n".join(lines[first : last + 1])) for header, first, last in sections)


def _refuse_stray_rows(file: str, start: int, body: str) -> None:
    for number, line in enumerate(body.split("\n"), start):
        if line.strip() and not line.lstrip().startswith("#"):
            raise InputError(
                f"{file}, line {number}: {quoted(line)} stands outside any document. "
                "Put it between '#begin document' and '#end document', or start it with # if it is a comment."
            )


def _read_document(body: str, file: str, line: int) -> Document:
    column = word_column(body, f"{file}, line {line}")
    words: list[str] = []
    lines: list[int] = []
    cells: list[str] = []
    speakers: list[str] = []
    leaves: list[str] = []
    breaks: dict[int, str] = {}
    for sentence in sentences(body, column, file, line):
        breaks[len(words)] = sentence.first_index
        words += sentence.words
        lines += sentence.lines
        cells += sentence.coreference
        speakers += sentence.speakers
        if sentence.parse_bits:
            leaves += map(_leaf, sentence.parse_bits, sentence.tags, sentence.words)
    clusters, types = _read_brackets(file, cells, lines)
    if column == NO_WORDS:
        return Document("", clusters=clusters, entity_types=types)
    # Where rows are numbered within their sentence, a blank line in mid-sentence is no break.
    restarts = [word for word, index in breaks.items() if index == "0"]
    starts = restarts if len(restarts) > 1 else list(breaks)
    document = Document("", tuple(words), clusters, tuple(starts), _speakers(speakers, len(words)), entity_types=types)
    if len(leaves) == len(words):
        parses = tuple("".join(leaves[first:end]).strip() for first, end in document.sentence_ranges())
        has_phrases = any(leaf.count("(") > 1 for leaf in leaves)  # Some files have a bare * in every row.
        if has_phrases and all(tree.count("(") == tree.count(")") for tree in parses):
            return replace(document, parses=parses)
    return document


def _read_brackets(file: str, cells: list[str], lines: list[int]) -> tuple[tuple[Cluster, ...], Tags]:
    parsed = {cell: () if cell in BLANKS else parse_cell(cell) for cell in set(cells)}
    if None in parsed.values():
        word = next(word for word, cell in enumerate(cells) if parsed[cell] is None)
        raise InputError(
            f"{file}, line {lines[word]}: the last column holds {quoted(cells[word])}, where coreference "
            "such as (1, 1), (1)|(2 or - belongs. Check that the row is whole and that coreference is its last column."
        )
    clusters: dict[str, list[Span]] = {}
    types: list[Tag] = []
    pending = OpenMentions(file)
    for word in compress(range(len(cells)), map(parsed.__getitem__, cells)):
        for opens, name, label, closes in parsed[cells[word]] or ():
            if name not in clusters:
                clusters[name] = []
            if not closes:
                pending.open(name, word, lines[word])
                continue
            first = word if opens else pending.close(name, lines[word])[0]
            clusters[name].append((first, word))
            if label:
                types.append((first, word, label))
    pending.check_all_closed()
    return tuple(map(tuple, clusters.values())), tuple(types)


def _speakers(cells: list[str], words: int) -> tuple[str, ...]:
    names = {cell: "" if cell in BLANKS else cell for cell in set(cells)}
    return tuple(map(names.__getitem__, cells)) if len(cells) == words and any(names.values()) else ()


def _leaf(bit: str, pos: str, word: str) -> str:
    pos, word = (text.replace("(", "-LRB-").replace(")", "-RRB-").replace(" ", "_") for text in (pos, word))
    return bit.replace("(", " (").replace("*", f" ({pos} {word})", 1)


def format_conll2012(document: Document, name: str, part: int) -> str:
    """The words must hold no whitespace, and the mentions of a cluster must not cross."""
    brackets = brackets_by_word(document.clusters)
    first_column = "_".join(name.split()).lstrip("#") or "-"
    lines = [f"#begin document ({name}); part {part:03d}"]
    ranges = document.sentence_ranges()
    for sentence, (start, end) in enumerate(ranges):
        tree = _tree_columns(document.parses[sentence]) if len(document.parses) == len(ranges) else []
        if len(tree) != end - start:
            tags = document.syntax.xpos[start:end] if document.syntax else ["-"] * (end - start)
            tree = [(tag, "-") for tag in tags]
        for word, (pos, bit) in enumerate(tree, start):
            speaker = "_".join(document.speakers[word].split()) if document.speakers else ""
            cell = "|".join(f"{'(' * opens}{n}{')' * closes}" for opens, n, _, closes in brackets.get(word, ()))
            row = (first_column, part, word - start, document.words[word], pos, bit, "-", "-", "-", speaker, "*", cell)
            lines.append("\t".join(str(value) or "-" for value in row))
        lines.append("")
    return "\n".join([*lines, "#end document", ""])


def _tree_columns(tree: str) -> list[tuple[str, str]]:
    """Each word's part of speech and parse bit."""
    tags: list[str] = []
    bits: list[str] = []
    opened = ""
    for tag, phrase in _TREE_PIECE.findall(tree):
        if tag:
            tags.append(tag)
            bits.append(opened + "*")
            opened = ""
        elif phrase:
            opened += phrase
        elif bits:
            bits[-1] += ")"
    return list(zip(tags, bits, strict=True))
