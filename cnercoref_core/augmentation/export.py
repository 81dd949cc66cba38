"""Training files for `cnercoref train` and for Maverick's trainer, unrestricted and restricted."""

import io
import json
import os
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from math import ceil
from pathlib import Path

from cnercoref_core.augmentation.annotation import PROVENANCE, restricted
from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError

MAVERICK_WORDS = 1500
"""Maverick's LitBank settings leave out, without a word, any training document that is longer."""


def training_files(documents: Sequence[Document]) -> dict[str, str]:
    """Each file's name and text. Maverick reads singletons only from a path that holds `litbank` or `preco`."""
    files = {}
    for name, version in (("unrestricted", documents), ("restricted", list(map(restricted, documents)))):
        files[f"{name}.jsonl"] = "".join(_line(one, one.key, 0, len(one.words)) for one in version)
        files[f"{name}.maverick-litbank.jsonl"] = "".join(line for one in version for line in _maverick_lines(one))
    return files


def write_files(files: Mapping[str, str], folder: Path) -> None:
    """Write all of the files to a new or empty folder, or none."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Choose another --output.")
    folder = folder.resolve()
    partial = folder.with_name(f".{folder.name}.{os.getpid()}.partial")
    try:
        partial.mkdir(parents=True)
        for name, text in files.items():
            (partial / name).write_text(text, encoding="utf-8")
        if folder.exists():
            folder.rmdir()
        partial.rename(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}). Choose another --output.") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def zipped(files: Mapping[str, str]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _maverick_lines(document: Document) -> Iterator[str]:
    edges = _part_edges(document)
    for part, (start, end) in enumerate(pairwise(edges)):
        if any(start <= first < end for first, _ in document.mentions):
            yield _line(document, f"{document.key}_{part}", start, end)


def _part_edges(document: Document) -> list[int]:
    """Cuts into the fewest parts of about equal length, at sentence starts that no mention spans."""
    total = len(document.words)
    inside = {word for first, last in document.mentions for word in range(first + 1, last + 1)}
    starts = [start for start, _ in document.sentence_ranges() if start not in inside]
    edges = [0]
    while (left := total - edges[-1]) > MAVERICK_WORDS:
        ideal = edges[-1] + left / ceil(left / MAVERICK_WORDS)
        allowed = [start for start in starts if 0 < start - edges[-1] <= MAVERICK_WORDS]
        if not allowed:
            raise InputError(
                f"document {document.key}: it runs for over {MAVERICK_WORDS:,} words without a sentence break, and "
                "Maverick would leave it out. Put each sentence on a line of its own."
            )
        edges.append(min((abs(start - ideal), start) for start in allowed)[1])
    return [*edges, total]


def _line(document: Document, key: str, start: int, end: int) -> str:
    """Speakers are always written: in a file where only some documents have them, Maverick drops the others."""
    ranges = [(first, last) for first, last in document.sentence_ranges() if start <= first < end]
    speakers = document.speakers or ("-",) * len(document.words)
    clusters = ([[a - start, b - start] for a, b in cluster if start <= a < end] for cluster in document.clusters)
    record = {
        "doc_key": key,
        **{name: document.metadata[name] for name in (*PROVENANCE, "classes") if name in document.metadata},
        "sentences": [document.words[first:last] for first, last in ranges],
        "speakers": [[name or "-" for name in speakers[first:last]] for first, last in ranges],
        "clusters": [cluster for cluster in clusters if cluster],
    }
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"
