"""JSON Lines, a JSON array or indented JSON, as a stream of records; and the records as documents."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from operator import index
from typing import Any

from cnercoref_core.documents import Document, is_placed
from cnercoref_core.errors import InputError
from cnercoref_core.formats import limits
from cnercoref_core.formats.collector import Collector, Draft
from cnercoref_core.formats.decoding import Text
from cnercoref_core.formats.json_fields import KEY_FIELDS, PREDICTED_FIELDS, Record
from cnercoref_core.formats.json_layouts import READERS, detect_record
from cnercoref_core.formats.tally import quoted

_COMMENT_LINE = re.compile(r"^[ \t]*(?:#|//|```).*", re.MULTILINE)
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_EXAMPLE = '{"doc_key": "d", "sentences": [["Ann", "sang"]], "clusters": [[[0, 0]]]}'

Placed = tuple[str, Any]
"""Where a value stands, and the value."""


def read_json(text: Text, collector: Collector) -> Iterator[Draft]:
    return read_values(json_records(text), collector)


def read_values(values: Iterable[Placed], collector: Collector) -> Iterator[Draft]:
    values = iter(values)
    first = list(islice(values, 1))
    if first and (collector.layout == "s2e" or (not collector.layout and _is_table_by_document(first[0][1]))):
        yield from _read_s2e(first + list(islice(values, 2)), collector)
        return
    has_prediction: dict[bool, str] = {}
    for place, value in chain(first, values):
        if isinstance(value, Document):
            collector.found("documents")
            yield place, _checked(value, place)
            continue
        layout = (collector.layout or detect_record(value)) if isinstance(value, Mapping) else ""
        if layout not in READERS:
            found = f"a record with {quoted(list(value), 100)}" if isinstance(value, Mapping) else quoted(value)
            raise InputError(f"{place}: {found} is in no known layout. A document looks like {_EXAMPLE}.")
        has_prediction.setdefault(any(name in value for name in PREDICTED_FIELDS), place)
        if len(has_prediction) == 2 and collector.role == "predicted":
            raise InputError(
                f'{has_prediction[False]}: "predicted_clusters" is missing, though other records have it, so '
                '"clusters" here would be the gold. Predict this document too, or remove it.'
            )
        collector.found(layout)
        for document in READERS[layout](Record(value, place, layout, collector)):
            yield place, document


def json_records(text: Text) -> Iterator[Placed]:
    for line, value in _json_values(text):
        if isinstance(value, dict) and not detect_record(value):
            wrapped = [value[name] for name in ("documents", "data", "predictions") if name in value]
            value = wrapped[0] if len(wrapped) == 1 and isinstance(wrapped[0], list) else value
        if isinstance(value, list):
            yield from ((f"{text.name}, record {number}", record) for number, record in enumerate(value, 1))
        else:
            yield f"{text.name}, line {line}", value


def _json_values(text: Text) -> Iterator[tuple[int, Any]]:
    """A line at a time while each line is whole, which keeps memory low; else the rest as one string."""
    for number, line in enumerate(text.lines(), 1):
        if not line.strip() or line.lstrip().startswith(("#", "//", "```")):
            continue
        try:
            values = list(_decode(line, text.name, number))
        except json.JSONDecodeError as error:
            if error.pos < len(line.rstrip()) or not _spans_lines(line):
                raise _broken(text.name, number, error) from None
            break
        yield from values
    else:
        return
    rest = _COMMENT_LINE.sub("", text.whole().split("\n", number - 1)[-1])
    try:
        yield from _decode(rest, text.name, number)
    except json.JSONDecodeError as error:
        raise _broken(text.name, number + error.lineno - 1, error, number) from None


def _spans_lines(line: str) -> bool:
    return line.rstrip().endswith(("{", "[", ",", ":")) or line.lstrip().startswith("[")


def _decode(source: str, file: str, line: int) -> Iterator[tuple[int, Any]]:
    position = 0
    while (gap := _BETWEEN_VALUES.match(source, position)) and gap.end() < len(source):
        line += gap[0].count("\n")
        try:
            value, position = _DECODER.raw_decode(source, gap.end())
        except RecursionError:
            raise limits.too_deep(f"{file}, line {line}") from None
        except json.JSONDecodeError:
            raise
        except ValueError as error:  # A repeated name, or a number of thousands of digits.
            raise InputError(f"{file}, line {line}: broken JSON: {str(error)[:80]}. Write the file again.") from None
        yield line, value
        line += source.count("\n", gap.end(), position)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The standard decoder silently keeps the last of two values with one name."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        names = [name for name, _ in pairs]
        repeated = next(name for name, kept in zip(names, [*fields, None], strict=False) if name != kept)
        raise ValueError(f"the name {quoted(repeated, 40)} is repeated")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def _broken(file: str, line: int, error: json.JSONDecodeError, start: int = 0) -> InputError:
    remedy = "Check whether the file was cut short, or edited by hand."
    if error.doc[error.pos : error.pos + 1] in ("'", "("):
        remedy = "This looks like printed Python: write it with json.dumps."
    within = f" in the value that starts on line {start}" if 0 < start < line else ""
    return InputError(f"{file}, line {line}: broken JSON at column {error.colno}{within} ({error.msg}). {remedy}")


def _is_table_by_document(value: Any) -> bool:
    if not isinstance(value, dict) or not value or detect_record(value) or any(name in value for name in KEY_FIELDS):
        return False
    return all(isinstance(entry, list) for entry in value.values())


def _read_s2e(values: list[Placed], collector: Collector) -> Iterator[Draft]:
    place = values[0][0]
    if len(values) != 2 or not all(isinstance(value, dict) for _, value in values):
        raise InputError(
            f"{place}: s2e's layout is exactly two lines, the clusters by document and then the subtoken maps. "
            f"If the offsets count words, write a line like {_EXAMPLE} for each document."
        )
    collector.found("s2e")
    (_, clusters), (_, maps) = values
    for key, value in clusters.items():
        record = Record({"doc_key": key, "clusters": value, "subtoken_map": maps.get(key)}, place, "s2e", collector)
        yield from ((place, document) for document in READERS["s2e"](record))


def _checked(document: Document, place: str) -> Document:
    clusters = tuple(tuple((index(first), index(last)) for first, last in cluster) for cluster in document.clusters)
    document = replace(document, words=tuple(map(str, document.words)), clusters=clusters)
    for span in document.mentions:
        is_unplaced = not is_placed(span) and span[0] == span[1]
        if not is_unplaced and not 0 <= span[0] <= span[1] < (len(document.words) or limits.MAX_DOCUMENT_WORDS):
            raise InputError(
                f"{place}, document {quoted(document.key)}: the mention {list(span)} is reversed or outside the text. "
                "A span is its first and last word, both counted from 0."
            )
    return document
