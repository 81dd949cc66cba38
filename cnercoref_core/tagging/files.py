"""Spans in a file, as `cnercoref tag` writes them and `--tags` reads them."""

import hashlib
import json
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from cnercoref_core.documents import Document, Tag, Tags
from cnercoref_core.errors import InputError
from cnercoref_core.formats.decoding import Text
from cnercoref_core.formats.json_files import json_records
from cnercoref_core.formats.keys import canonical_key
from cnercoref_core.formats.sources import Unpacker
from cnercoref_core.formats.tally import quoted
from cnercoref_core.tagging.base import GivenTags

_EXAMPLE = '{"doc_key": "d", "spans": [[0, 1, "PER"]]}'
_SUMMARY_ROWS = ("UNASSIGNED", "all", "macro", "micro")


def format_tags(key: str, tags: Tags) -> str:
    return json.dumps({"doc_key": key, "spans": tags})


class FileTagger(GivenTags):
    """Its identity is a hash of the spans, so the file's name, encoding and order do not change a signature."""

    name = "tags"

    def __init__(self, path: str | PathLike[str]) -> None:
        self._path = Path(path)
        self._tags = _read_tags(self._path)
        self._keys: dict[str, list[str]] = {}
        for key in self._tags:
            self._keys.setdefault(canonical_key(key), []).append(key)
        content = sorted((canonical_key(key), tags) for key, tags in self._tags.items())
        self.identity = f"tags@{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]}"
        self.classes = tuple(sorted({tag[2] for tags in self._tags.values() for tag in tags}))

    def tag(self, documents: Sequence[Document]) -> list[Tags]:
        return [self._tags_of(document) for document in documents]

    def _tags_of(self, document: Document) -> Tags:
        keys = [document.key] if document.key in self._tags else self._keys.get(canonical_key(document.key), [])
        if len(keys) != 1:
            raise InputError(
                f"{self._path}: no line for document {quoted(document.key)}; the first is for "
                f"{quoted(next(iter(self._tags)))}. Write the file with `cnercoref tag GOLD`, or add a line with "
                '"spans": [] for a document that has none.'
            )
        tags = self._tags[keys[0]]
        if document.words and (outside := next((tag for tag in tags if tag[1] >= len(document.words)), None)):
            raise InputError(
                f"{self._path}, document {quoted(keys[0])}: the span {list(outside[:2])} ends past the text's "
                f"{len(document.words):,} words. Offsets count the gold's words from 0, and both ends are inclusive."
            )
        return tags


def _read_tags(path: Path) -> dict[str, Tags]:
    found: dict[str, Tags] = {}
    for file in Unpacker().from_path(path):
        for place, record in json_records(Text(file.name, file.data)):
            key, spans = (record.get("doc_key"), record.get("spans")) if isinstance(record, dict) else (None, None)
            if not isinstance(key, str | int) or not isinstance(spans, list):
                raise InputError(f"{place}: expected a line as `cnercoref tag` writes it: {_EXAMPLE}")
            if str(key) in found:
                raise InputError(f"{place}: document {quoted(key)} has a line already. Keep one of the two.")
            found[str(key)] = tuple(sorted({_checked(span, place) for span in spans}))
    if not found:
        raise InputError(f"{path}: the file is empty. Write it with `cnercoref tag GOLD`.")
    return found


def _checked(span: Any, place: str) -> Tag:
    if type(span) is not list or [*map(type, span)] != [int, int, str] or not 0 <= span[0] <= span[1]:
        raise InputError(
            f'{place}: {quoted(span)} is not a span. Write [first, last, "CLASS"], with 0 <= first <= last.'
        )
    first, last, name = span
    if not name.strip() or not name.isprintable() or name in _SUMMARY_ROWS:
        raise InputError(f"{place}: a class cannot be named {quoted(name)}. Rename it, or leave the span out.")
    return first, last, name
