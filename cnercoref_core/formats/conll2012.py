"""CoNLL-2012: a word a line, with coreference brackets in the last column. LitBank's and GUM's forms too."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, islice

from cnercoref_core.documents import Document, Span, Tag
from cnercoref_core.errors import InputError
from cnercoref_core.formats import limits
from cnercoref_core.formats.brackets import OpenMentions, brackets_by_word, split_brackets
from cnercoref_core.formats.collector import Collector, Draft
from cnercoref_core.formats.decoding import Text
from cnercoref_core.formats.keys import split_conll_name
from cnercoref_core.formats.tally import quoted

BOUNDARY = re.compile(r"\n[ \t]*#[ \t]*(begin|end)[ \t]+document\b([^\n]*)", re.IGNORECASE)
_BLANKS = frozenset({"-", "_"})
_TYPED_ID = re.compile(r"([A-Za-z_]+)-(\d+)(?:-.*)?")  # GUM: type, cluster, and perhaps a Wikipedia title.
_SPACES = re.compile(r"[ \t]+")
_POS, _PARSE, _SPEAKER = 4, 5, 9
_SAMPLE_ROWS = 20


def read_conll2012(text: Text, collector: Collector) -> Iterator[Draft]:
    drafts = []
    for header, start, lines in _sections(text, collector):
        name, part = split_conll_name(header)
        document = _read_rows(text.name, start, lines)
        drafts.append((name, part, f"{text.name}, line {max(start - 1, 1)}", document))
    in_parts = {name for name, part, _, _ in drafts if part}
    for name, part, place, document in drafts:
        yield place, replace(document, key=f"{name}_{part}" if name and name in in_parts else name)


def _sections(text: Text, collector: Collector) -> Iterator[tuple[str, int, list[str]]]:
    """Each document's header, the number of the line after it, and its lines."""
    header: str | None = None
    lines: list[str] = []
    start, has_boundaries = 1, False
    for block in text.blocks():
        pieces = BOUNDARY.split("\n" + block)
        lines += pieces[0].split("\n")[1:]
        for mark, rest, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            has_boundaries = True
            if header is None:
                _refuse_stray_rows(text.name, start, lines)
            else:
                yield header, start, lines
            header = rest if mark.lower() == "begin" else None
            start, lines = start + len(lines) + 1, body.split("\n")[1:]
        if len(lines) > 2 * limits.MAX_DOCUMENT_WORDS:
            raise limits.too_long(f"{text.name}, line {start}")
    if header is not None:
        collector.tally.add("files that stop before '#end document' and may be cut short", text.name)
        yield header, start, lines
    elif has_boundaries:
        _refuse_stray_rows(text.name, start, lines)
    else:
        yield from _headless_sections(lines)


def _headless_sections(lines: list[str]) -> Iterator[tuple[str, int, list[str]]]:
    """Without '#begin document', the first two columns name the document, if the file has those columns."""
    rows = [(number, cells) for number, line in enumerate(lines) if (cells := _cells(line)) and cells[0][0] != "#"]
    if not all(_has_standard_start(cells) for _, cells in rows):
        yield "", 1, lines
        return
    for (name, part), group in groupby(rows, key=lambda row: row[1][:2]):
        numbers = [number for number, _ in group]
        yield f"({name}); part {part}", numbers[0] + 1, lines[numbers[0] : numbers[-1] + 1]


def _refuse_stray_rows(file: str, start: int, lines: list[str]) -> None:
    for number, line in enumerate(lines, start):
        if line.strip() and not line.lstrip().startswith("#"):
            raise InputError(
                f"{file}, line {number}: {quoted(line)} stands outside any document. "
                "Put it between '#begin document' and '#end document', or start it with # if it is a comment."
            )


def _read_rows(file: str, start: int, lines: list[str]) -> Document:
    sample = list(islice((row for row in map(_cells, lines) if row and row[0][0] != "#"), _SAMPLE_ROWS))
    column = _word_column(sample, f"{file}, line {start}")
    has_trees = column == 3 and any(
        len(row) > _PARSE + 1 and "(" in row[_PARSE] and "*" in row[_PARSE] for row in sample
    )
    words: list[str] = []
    speakers: list[str] = []
    leaves: list[str] = []
    marked: list[tuple[int, str, int]] = []
    breaks: dict[int, str] = {}  # A word after a blank line, and the number that its row gives it.
    after_blank = True
    # This loop is most of the time that scoring a CoNLL corpus takes.
    for number, line in enumerate(lines, start):
        cells = line.split() if line.isascii() and (" " not in line or "\t" not in line) else _cells(line, column)
        if not cells:
            after_blank = True
            continue
        if cells[0][0] == "#" and not (column == 0 and len(cells) == 2 and _is_coreference(cells[1])):
            continue
        width = len(cells)
        if width <= column:
            raise InputError(
                f"{file}, line {number}: {quoted(line)} has no column {column + 1}, where the other rows have their "
                "word. Mend the row, or start it with # if it is a comment."
            )
        if after_blank:
            breaks[len(words)] = cells[column - 1] if column > 0 else ""
            after_blank = False
        if cells[-1] not in _BLANKS and width > column + 1:
            marked.append((len(words), cells[-1], number))
        words.append(cells[column])
        if width > _SPEAKER + 1:
            speakers.append(cells[_SPEAKER])
        if has_trees and width > _PARSE + 1:
            leaves.append(cells[_PARSE].replace("(", " (").replace("*", f" {_leaf(cells[_POS], cells[3])}", 1))
    clusters, types = _read_brackets(file, marked)
    if column < 0:
        return Document("", clusters=clusters, entity_types=types)
    # Where rows are numbered within their sentence, a blank line in mid-sentence is no break.
    restarts = [word for word, index in breaks.items() if index == "0"]
    starts = restarts if len(restarts) > 1 else list(breaks)
    document = Document("", tuple(words), clusters, tuple(starts), _speakers(speakers, len(words)), entity_types=types)
    if len(leaves) == len(words):
        parses = tuple("".join(leaves[first:end]).strip() for first, end in document.sentence_ranges())
        return replace(document, parses=parses)
    return document


def _cells(line: str, word_column: int = 1) -> list[str]:
    """Between tabs a word may hold spaces, and anywhere it may hold a no-break space."""
    cells = [cell for piece in line.split("\t") if (cell := piece.strip(" "))]
    if len(cells) > max(word_column, 1) + 1 and " " not in cells[0] and " " not in cells[-1]:
        return cells
    return _SPACES.split(line.strip(" \t")) if line.strip() else []


def _word_column(sample: Sequence[list[str]], place: str) -> int:
    """Which column holds the word, or -1 if none does."""
    width = max(map(len, sample), default=0)
    if width <= 1:
        return -1
    if all(map(_has_standard_start, sample)):
        return -1 if width == 4 and all(_is_coreference(row[3]) for row in sample) else 3
    if width == 2:
        firsts = {row[0] for row in sample}
        if not all(first.isdigit() for first in firsts):
            return 0 if len(firsts) > 1 else -1
        return -1 if all(_is_coreference(row[-1]) for row in sample) else 1
    if width == 3:
        return 1
    if width == 4 and all(len(row) > 1 and row[1].isdigit() for row in sample):
        return 2
    if sum(map(_has_standard_start, sample)) > len(sample) / 2:
        return 3
    raise InputError(
        f"{place}: these rows are not CoNLL-2012, whose columns are document, part, word number, word and, last, "
        "coreference. Check the columns, or name another layout with --format."
    )


def _has_standard_start(row: list[str]) -> bool:
    return len(row) > 3 and row[2].isdigit() and (row[1].isdigit() or row[1] in _BLANKS)


def _is_coreference(cell: str) -> bool:
    return cell in _BLANKS or _brackets(cell) is not None


def looks_like_rows(lines: Iterable[str]) -> bool:
    """Whether lines without any '#begin document' are CoNLL-2012 rows all the same."""
    rows = [_cells(line) for line in lines]
    numbered = all(_has_standard_start(row) or (len(row) in (2, 3) and row[0].isdigit()) for row in rows)
    return numbered and any(_is_coreference(row[-1]) for row in rows)


@lru_cache(maxsize=1 << 14)
def _brackets(cell: str) -> tuple[tuple[bool, str, str, bool], ...] | None:
    """For each bracket: whether it opens, the cluster, the entity type, and whether it closes."""
    parsed = []
    for opens, name, closes in split_brackets(cell) or ():
        if typed := _TYPED_ID.fullmatch(name):
            parsed.append((opens, typed[2], typed[1], closes))
        elif "*" in name or not any(map(str.isdigit, name)):
            return None  # A parse bit or a named entity: the coreference column is missing.
        else:
            parsed.append((opens, name, "", closes))
    return tuple(parsed) or None


def _read_brackets(
    file: str, marked: list[tuple[int, str, int]]
) -> tuple[tuple[tuple[Span, ...], ...], tuple[Tag, ...]]:
    clusters: dict[str, list[Span]] = {}
    types: list[Tag] = []
    pending = OpenMentions(file)
    for word, cell, line in marked:
        if (brackets := _brackets(cell)) is None:
            raise InputError(
                f"{file}, line {line}: the last column holds {quoted(cell)}, where coreference such as (1, 1), "
                "(1)|(2 or - belongs. Check that the row is whole and that coreference is its last column."
            )
        for opens, name, label, closes in brackets:
            if name not in clusters:
                clusters[name] = []
            if not closes:
                pending.open(name, word, line)
                continue
            first = word if opens else pending.close(name, line)[0]
            clusters[name].append((first, word))
            if label:
                types.append((first, word, label))
    pending.check_all_closed()
    return tuple(map(tuple, clusters.values())), tuple(types)


def _speakers(cells: list[str], words: int) -> tuple[str, ...]:
    names = {cell: "" if cell in _BLANKS else cell for cell in set(cells)}
    return tuple(map(names.__getitem__, cells)) if len(cells) == words and any(names.values()) else ()


def _leaf(pos: str, word: str) -> str:
    return "({} {})".format(*(text.replace("(", "-LRB-").replace(")", "-RRB-") for text in (pos, word)))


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
    pieces = re.findall(r"((?:\([^\s()]*\s*)*)\(([^\s()]+)\s+[^\s()]+\)([\s)]*)", tree)
    return [(pos, "".join(f"{opened}*{closed}".split())) for opened, pos, closed in pieces]
