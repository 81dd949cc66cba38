"""Stored runs as files that `cnercoref score` and other tools read."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace

from cnercoref_core.documents import Corpus
from cnercoref_core.formats.tally import Tally
from cnercoref_core.formats.writing import format_corpus
from cnercoref_core.workspace.catalog import Run
from cnercoref_core.workspace.store import Store


def file_name(*parts: str) -> str:
    """Safe on every file system, whatever the user named things."""
    return ".".join(re.sub(r"[^A-Za-z0-9_-]+", "_", part)[:50] for part in parts)


def export_name(runs: Sequence[Run]) -> str:
    return f"{file_name(*runs[0].key)}.jsonl" if len(runs) == 1 else f"{file_name(runs[0].system)}.zip"


def export_runs(store: Store, runs: Sequence[Run]) -> bytes:
    """One run as jsonlines with the gold's words; several as a zip of such files."""
    if len(runs) == 1:
        gold = store.gold(runs[0].dataset).by_key
        documents = tuple(replace(gold[one.key], clusters=one.clusters) for one in store.prediction(runs[0]))
        return "".join(format_corpus(Corpus(documents), "jsonlines", Tally())).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, run in enumerate(runs, 1):
            archive.writestr(f"{number}.{export_name([run])}", export_runs(store, [run]))
    return packed.getvalue()
