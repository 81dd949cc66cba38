"""BookNLP's pair of tables: `.entities` for the mentions and `.tokens` for the words."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from cnercoref_core.documents import Span
from cnercoref_core.errors import InputError
from cnercoref_core.formats.collector import Collector, Draft
from cnercoref_core.formats.decoding import Text
from cnercoref_core.formats.json_fields import Record, offsets
from cnercoref_core.formats.tally import quoted

ENTITY_COLUMNS = ("COREF", "start_token", "end_token")
TOKEN_COLUMNS = ("sentence_ID", "token_ID_within_document", "word")
OTHER_OUTPUTS = (".quotes", ".supersense", ".book", ".book.html")
_UNRESOLVED = "-1"  # Without its coref step, BookNLP gives this id to every mention that it has not linked.


def table_kind(first_line: str) -> str:
    """Which table the header belongs to, if any: entities or tokens."""
    names = set(first_line.split())
    return "entities" if names >= set(ENTITY_COLUMNS) else "tokens" if names >= set(TOKEN_COLUMNS) else ""


def read_booknlp(entities: Text, tokens: Text, collector: Collector) -> Iterator[Draft]:
    words: list[tuple[str, str]] = []
    for place, row in _rows(tokens, TOKEN_COLUMNS):
        if row["token_ID_within_document"] != str(len(words)):
            raise InputError(f"{place}: token {len(words)} is due here. Use the file as BookNLP wrote it.")
        words.append((row["sentence_ID"], row["word"]))
    sentences = [[word for _, word in group] for _, group in groupby(words, key=lambda pair: pair[0])]
    size = offsets(sentences)[-1]
    record = Record({}, entities.name, "booknlp", collector)
    clusters: dict[str, list[Span]] = defaultdict(list)
    types = []
    for record.place, row in _rows(entities, ENTITY_COLUMNS):
        cells = row["start_token"], row["end_token"]
        if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
            raise record.fault(f"start_token and end_token must be numbers, not {quoted(cells)}")
        first, end = map(int, cells)
        span = record.span(first, end, size, [first, end])
        clusters[record.place if row["COREF"] == _UNRESOLVED else row["COREF"]].append(span)
        if row.get("cat"):
            types.append((*span, row["cat"]))
    document = record.document(sentences, tuple(map(tuple, clusters.values())))
    yield entities.name, replace(document, entity_types=tuple(types))


def _rows(text: Text, needed: tuple[str, ...]) -> Iterator[tuple[str, dict[str, str]]]:
    header: list[str] = []
    for number, line in enumerate(text.lines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        if not header:
            header = line.split()
            continue
        row = dict(zip(header, line.split("\t") if "\t" in line else line.split(), strict=False))
        if not all(name in row for name in needed):
            raise InputError(f"{text.name}, line {number}: the row lacks one of {', '.join(needed)}. Mend the row.")
        yield f"{text.name}, line {number}", row
