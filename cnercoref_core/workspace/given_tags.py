"""Spans that came from a file, stored with their dataset: no model could make them again."""

import json
from collections.abc import Sequence

from cnercoref_core.documents import Document, Tags
from cnercoref_core.tagging.base import GivenTags, Tagger
from cnercoref_core.workspace.records import Records

GIVEN_TAGS = "tags-file"
"""A dataset's `tagger` when it uses them."""


def record_tags(tagger: Tagger, documents: Sequence[Document]) -> Records:
    """The first line says what the tagger was, and the others are as `cnercoref tag` writes them."""
    lines = ({"doc_key": one.key, "spans": tags} for one, tags in zip(documents, tagger.tag(documents), strict=True))
    return Records.of_objects([{"name": tagger.name, "identity": tagger.identity, "classes": tagger.classes}, *lines])


class StoredTagger(GivenTags):
    def __init__(self, records: Records) -> None:
        header, *lines = map(json.loads, records.lines)
        self.name: str = header["name"]
        self.identity: str = header["identity"]
        self.classes: tuple[str, ...] = tuple(header["classes"])
        self._tags: dict[str, Tags] = {line["doc_key"]: tuple(map(tuple, line["spans"])) for line in lines}

    def tag(self, documents: Sequence[Document]) -> list[Tags]:
        return [self._tags[document.key] for document in documents]
