"""Training files for `cnercoref train` and for Maverick's trainer, unrestricted and restricted."""

import io
import json
import os
import shutil
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from cnercoref_core.augmentation.annotation import PROVENANCE, restricted
from cnercoref_core.augmentation.passages import passages
from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError

MAVERICK_WORDS = 1500
"""Maverick's LitBank settings leave out, without a word, any training document that is longer."""


def training_files(documents: Sequence[Document]) -> dict[str, str]:
    """Each file's name and text. Maverick reads singletons only from a path that holds `litbank` or `preco`."""
    files = {}
    for name, version in (("unrestricted", documents), ("restricted", list(map(restricted, documents)))):
        parts = [part for document in version for part in passages(document, MAVERICK_WORDS) if part.clusters]
        files[f"{name}.jsonl"] = "".join(map(_line, version))
        files[f"{name}.maverick-litbank.jsonl"] = "".join(map(_line, parts))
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


def _line(document: Document) -> str:
    """Speakers are always written: in a file where only some documents have them, Maverick drops the others."""
    speakers = [name or "-" for name in document.speakers or ("",) * len(document.words)]
    record = {
        "doc_key": document.key,
        **{name: document.metadata[name] for name in (*PROVENANCE, "classes") if name in document.metadata},
        "sentences": document.sentences(),
        "speakers": [speakers[start:end] for start, end in document.sentence_ranges()],
        "clusters": document.clusters,
    }
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")) + "\n"
