"""Documents as they are stored: one line of JSON each, under the digest of all the lines."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from cnercoref_core.documents import Document


class Records(NamedTuple):
    digest: str
    lines: tuple[str, ...]

    @classmethod
    def of_lines(cls, lines: Iterable[str]) -> "Records":
        kept, digest = tuple(lines), hashlib.sha256()
        for line in kept:
            digest.update(f"{line}\n".encode())
        return cls(digest.hexdigest()[:24], kept)

    @classmethod
    def of_objects(cls, objects: Iterable[Mapping[str, Any]]) -> "Records":
        return cls.of_lines(json.dumps(one, separators=(",", ":")) for one in objects)

    @classmethod
    def of_documents(cls, documents: Iterable[Document]) -> "Records":
        from cnercoref_core.formats.records import to_record

        return cls.of_objects(map(to_record, documents))

    def documents(self) -> tuple[Document, ...]:
        from cnercoref_core.formats.records import from_record

        return tuple(from_record(json.loads(line)) for line in self.lines)
