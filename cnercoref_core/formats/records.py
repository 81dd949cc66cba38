"""A document as plain JSON values and back, with nothing lost. For storage: `from_record` trusts its input."""

import sys
from collections.abc import Mapping
from typing import Any

from cnercoref_core.documents import Document, Syntax

_SYNTAX_LABELS = ("relations", "upos", "xpos")


def to_record(document: Document) -> dict[str, Any]:
    """Fields that are empty are left out."""
    syntax = document.syntax
    fields = {
        "words": list(document.words),
        "clusters": [[list(span) for span in cluster] for cluster in document.clusters],
        "sentence_starts": list(document.sentence_starts),
        "speakers": list(document.speakers),
        "genre": document.genre,
        "syntax": syntax and {name: list(getattr(syntax, name)) for name in ("parents", *_SYNTAX_LABELS)},
        "parses": list(document.parses),
        "entity_types": [list(tag) for tag in document.entity_types],
        "metadata": dict(document.metadata),
    }
    return {"key": document.key} | {name: value for name, value in fields.items() if value}


def from_record(record: Mapping[str, Any]) -> Document:
    syntax = record.get("syntax")
    return Document(
        key=record["key"],
        words=tuple(map(sys.intern, record.get("words", ()))),
        clusters=tuple(tuple(map(tuple, cluster)) for cluster in record.get("clusters", ())),
        sentence_starts=tuple(record.get("sentence_starts", ())),
        speakers=tuple(map(sys.intern, record.get("speakers", ()))),
        genre=record.get("genre", ""),
        syntax=Syntax(tuple(syntax["parents"]), *(tuple(map(sys.intern, syntax[name])) for name in _SYNTAX_LABELS))
        if syntax
        else None,
        parses=tuple(record.get("parses", ())),
        entity_types=tuple(map(tuple, record.get("entity_types", ()))),
        metadata=dict(record.get("metadata", {})),
    )
