"""spaCy's DocBin, with a span group `coref_clusters_N` for each cluster. It holds data only, never code."""

import re
import zlib
from collections.abc import Iterator
from typing import Any

from cnercoref_core.errors import InputError
from cnercoref_core.formats.collector import Collector, Draft
from cnercoref_core.formats.json_fields import KEY_FIELDS, Record
from cnercoref_core.formats.sources import File, check_zlib_size

_GROUP = re.compile(r"coref_clusters_\d+")


def looks_like_docbin(data: bytes) -> bool:
    try:
        return data[:1] == b"x" and b"version" in zlib.decompressobj().decompress(data[:4096], 64)
    except zlib.error:
        return False


def read_docbin(file: File, collector: Collector) -> Iterator[Draft]:
    for number, fields in enumerate(_unpack(file), 1):
        record = Record(fields, f"{file.name}, document {number}", "docbin", collector)
        record.exclusive = True
        sentences = record.sentences(fields["sentences"])
        clusters = record.clusters("clusters", record.pairs(sum(map(len, sentences))))
        yield record.place, record.document(sentences, clusters)


def _unpack(file: File) -> list[dict[str, Any]]:
    try:
        check_zlib_size(file)
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab

        return [_fields(doc) for doc in DocBin(store_user_data=True).from_bytes(file.data).get_docs(Vocab())]
    except InputError:
        raise
    except Exception as error:  # spaCy, msgpack and numpy each have their own errors for a damaged file.
        cause = str(error).partition("\n")[0][:100]
        raise InputError(f"{file.name}: not a readable spaCy DocBin ({cause}). Save it with DocBin.to_disk.") from None


def _fields(doc: Any) -> dict[str, Any]:
    sentences: list[list[str]] = []
    for token in doc:
        if token.is_sent_start or not sentences:
            sentences.append([])
        sentences[-1].append(token.text)
    groups = [group for name, group in doc.spans.items() if _GROUP.fullmatch(name)]
    return {
        **{name: doc.user_data[name] for name in KEY_FIELDS if name in doc.user_data},
        "sentences": sentences,
        "clusters": [[[span.start, span.end] for span in group] for group in groups],
    }
