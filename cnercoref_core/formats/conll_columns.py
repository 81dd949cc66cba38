"""The rows of a CoNLL-2012 document as columns, however many it has and whatever separates them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from cnercoref_core.errors import InputError
from cnercoref_core.formats.brackets import split_brackets
from cnercoref_core.formats.tally import quoted

BLANKS = frozenset({"-", "_", "*", ""})
NO_WORDS = -1

_WORD, _POS, _PARSE, _SPEAKER = 3, 4, 5, 9
_TYPED_ID = re.compile(r"([A-Za-z_]+)-(\d+)(?:-.*)?")  # GUM: type, cluster, and perhaps a Wikipedia title.
_SPACES = re.compile(r"[ \t]+")
_LINE = re.compile(r".+")
_SAMPLE_ROWS = 10


class Sentence(NamedTuple):
    """The rows between two blank lines. A column that the file lacks is empty."""

    lines: Sequence[int]
    first_index: str  # The number that the first row gives its word.
    words: Sequence[str]
    coreference: Sequence[str]
    speakers: Sequence[str]
    tags: Sequence[str]
    parse_bits: Sequence[str]


def sentences(body: str, column: int, file: str, line: int) -> Iterator[Sentence]:
    """`body` starts on line number `line`, and has its words in `column`."""
    for chunk in body.split("\n\n"):
        count = chunk.count("\n") + 1
        if column == _WORD and (sentence := _as_table(chunk, count, line)):
            yield sentence
        else:
            yield from _row_by_row(chunk, column, file, line)
        line += count + 1


def _as_table(chunk: str, count: int, line: int) -> Sentence | None:
    """The fast way, for rows that are all alike: one split, then every nth cell."""
    if " " not in chunk:
        cells = chunk.replace("\n", "\t").split("\t")
    elif "\t" not in chunk and chunk.isascii():
        cells = chunk.split()
    else:
        return None
    width, rest = divmod(len(cells), count)
    if rest or width <= _WORD + 1 or cells[0][:1] in "#" or cells[::width].count(cells[0]) != count:
        return None
    words, coreference = cells[_WORD::width], cells[width - 1 :: width]
    # An empty last cell is LitBank's way to say "no mention", but it can also be a stray tab after the real one.
    if "" in words or ("" in coreference and not BLANKS.issuperset(cells[width - 2 :: width])):
        return None
    if not "".join(cells[2::width]).isdigit():
        return None
    has_trees = width > _PARSE + 1 and "*" in cells[_PARSE]
    return Sentence(
        range(line, line + count),
        cells[2],
        words,
        coreference,
        cells[_SPEAKER::width] if width > _SPEAKER + 1 else (),
        cells[_POS::width] if has_trees else (),
        cells[_PARSE::width] if has_trees else (),
    )


def _row_by_row(chunk: str, column: int, file: str, start: int) -> Iterator[Sentence]:
    rows: dict[int, list[str]] = {}
    for number, line in enumerate([*chunk.split("\n"), ""], start):
        if not (cells := split_row(line, column)):
            if rows:
                yield _from_rows(rows, column)
            rows = {}
        elif cells[0][0] != "#" or (column == 0 and len(cells) == 2 and is_coreference(cells[1])):
            if len(cells) <= column or (column == _WORD and not cells[2].isdigit()):
                raise InputError(
                    f"{file}, line {number}: {quoted(line)} is unlike the other rows, which have their word in column "
                    f"{column + 1}. Mend the row, or start it with # if it is a comment."
                )
            rows[number] = cells


def _from_rows(rows: dict[int, list[str]], column: int) -> Sentence:
    table = list(rows.values())

    def middle_column(index: int) -> list[str]:
        return [row[index] for row in table] if column == _WORD and min(map(len, table)) > index + 1 else []

    bits = middle_column(_PARSE)
    has_trees = bits and "*" in bits[0]
    return Sentence(
        list(rows),
        table[0][column - 1] if column > 0 else "",
        [row[column] for row in table],
        [row[-1] if len(row) > column + 1 else "" for row in table],
        middle_column(_SPEAKER),
        middle_column(_POS) if has_trees else (),
        bits if has_trees else (),
    )


def split_row(line: str, column: int = 1) -> list[str]:
    """Between tabs a word may hold spaces, and anywhere it may hold a no-break space."""
    if line.isascii() and (" " not in line or "\t" not in line):
        return line.split()
    cells = [cell for piece in line.split("\t") if (cell := piece.strip(" "))]
    if len(cells) > max(column, 1) + 1 and " " not in cells[-1] and (" " not in cells[0] or has_standard_start(cells)):
        return cells
    return _SPACES.split(line.strip(" \t")) if line.strip() else []


def word_column(body: str, place: str) -> int:
    rows = (split_row(match[0]) for match in _LINE.finditer(body))
    sample = list(islice((row for row in rows if row and row[0][0] != "#"), _SAMPLE_ROWS))
    width = max(map(len, sample), default=0)
    if width <= 1:
        return NO_WORDS
    if sum(map(has_standard_start, sample)) > len(sample) / 2:
        return NO_WORDS if width == 4 and all(is_coreference(row[-1]) for row in sample) else _WORD
    numbered = sum(row[0].isdigit() for row in sample) > len(sample) / 2
    if width == 2 and numbered:
        return NO_WORDS if all(is_coreference(row[-1]) for row in sample) else 1
    if width == 2:  # The first column is the word, or else the document's name over and over.
        return 0 if len({row[0] for row in sample}) > 1 else NO_WORDS
    has_index = all(len(row) > 1 and row[1].isdigit() for row in sample)
    if width == 3:
        return NO_WORDS if has_index and not numbered else 1
    if width == 4 and has_index:
        return 2
    raise InputError(
        f"{place}: these rows are not CoNLL-2012, whose columns are document, part, word number, word and, last, "
        "coreference. Check the columns, or name another layout with --format."
    )


def has_standard_start(row: Sequence[str]) -> bool:
    return len(row) > _WORD and row[2].isdigit() and (row[1].isdigit() or row[1] in BLANKS)


def looks_like_rows(lines: Iterable[str]) -> bool:
    """Whether lines without any '#begin document' are CoNLL-2012 rows all the same."""
    rows = [split_row(line) for line in lines]
    numbered = all(has_standard_start(row) or (len(row) in (2, 3) and row[0].isdigit()) for row in rows)
    return numbered and any(is_coreference(row[-1]) for row in rows)


def is_coreference(cell: str) -> bool:
    return cell in BLANKS or parse_cell(cell) is not None


@lru_cache(maxsize=1 << 14)
def parse_cell(cell: str) -> tuple[tuple[bool, str, str, bool], ...] | None:
    """For each bracket: whether it opens, the cluster, the entity type, and whether it closes."""
    parsed = []
    for opens, name, closes in split_brackets(cell) or ():
        if name.isdigit():
            parsed.append((opens, name, "", closes))
        elif typed := _TYPED_ID.fullmatch(name):
            parsed.append((opens, typed[2], typed[1], closes))
        elif "*" in name or not any(map(str.isdigit, name)):
            return None  # A parse bit or a named entity: the coreference column is missing.
        else:
            parsed.append((opens, name, "", closes))
    return tuple(parsed) or None
