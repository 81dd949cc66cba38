"""A workspace as plain files: `workspace.json` lists everything, and names one JSON Lines file a corpus or run."""

import json
import tempfile
from pathlib import Path
from typing import Any, TypeVar

from cnercoref_core.errors import InputError
from cnercoref_core.workspace.catalog import FORMAT_VERSION, LABEL_KINDS, Catalog, Dataset, Run, check_format
from cnercoref_core.workspace.given_tags import StoredTagger
from cnercoref_core.workspace.records import Records
from cnercoref_core.workspace.run_files import file_name
from cnercoref_core.workspace.store import Store

MANIFEST = "workspace.json"
_LABEL_FIELDS = {"kind": str, "dataset": str, "doc_key": str, "first": int, "last": int, "label": str}

Key = TypeVar("Key")
Value = TypeVar("Value")


def export_workspace(store: Store, folder: Path) -> Catalog:
    """The folder appears whole or not at all."""
    catalog = store.storage.catalog()
    if not catalog.datasets:
        raise InputError(f"{store.directory}: the workspace is empty, so there is nothing to export.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: already exists and is not an empty folder. Export to a new one.")
    files = _file_names(catalog)
    manifest = {
        "format": FORMAT_VERSION,
        "datasets": [vars(dataset) for dataset in catalog.datasets.values()],
        "runs": [vars(run) for run in catalog.runs.values()],
        "labels": [dict(zip(_LABEL_FIELDS, row, strict=True)) for row in catalog.label_rows()],
        "files": files,
    }
    target = folder.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".export-") as scratch:
        draft = Path(scratch, "export")
        draft.mkdir()
        for digest, name in files.items():
            with (draft / name).open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{line}\n" for line in store.storage.records(digest).lines)
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
        if target.exists():  # It may be someone's working directory, so it stays. The manifest arrives last.
            for name in [*files.values(), MANIFEST]:
                (draft / name).rename(target / name)
        else:
            draft.rename(target)
    return catalog


def import_workspace(store: Store, folder: Path) -> Catalog:
    """Add all of an export, or nothing. What the workspace already has must agree with it."""
    manifest = folder if folder.name == MANIFEST else folder / MANIFEST
    if not manifest.is_file():
        raise InputError(f"{folder}: no {MANIFEST} here. Give a folder that `cnercoref workspace export` wrote.")
    try:
        listed = json.loads(manifest.read_bytes())
        check_format(listed["format"], manifest)
        incoming = _catalog(listed)
        records = [_read_records(manifest.parent, listed["files"][digest], digest) for digest in incoming.digests()]
        tags = {dataset.tags for dataset in incoming.datasets.values()}
        for one in records:  # What is stored is trusted from then on.
            parse = StoredTagger if one.digest in tags else Records.documents
            parse(one)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise InputError(f"{manifest}: not a valid export ({type(error).__name__}: {error}).") from error

    with store.storage.editing(records) as catalog:
        for name, dataset in incoming.datasets.items():
            _merge(catalog.datasets, name, dataset, f"dataset {name!r}")
        for key, run in incoming.runs.items():
            _merge(catalog.runs, key, run, f"run of {run}")
        for kind, name, document, first, last, label in incoming.label_rows():
            spans = catalog.labels.setdefault((kind, name), {}).setdefault(document, {})
            _merge(spans, (first, last), label, f"class for [{first}, {last}] in {document!r} of {name!r} ({kind})")
    return incoming


def _file_names(catalog: Catalog) -> dict[str, str]:
    titles: dict[str, str] = {}
    for dataset in catalog.datasets.values():
        for part in ("gold", "training", "tags"):
            titles.setdefault(getattr(dataset, part), file_name(dataset.name, part))
    for run in catalog.runs.values():
        titles.setdefault(run.prediction, file_name(*run.key))
    titles.pop("", None)
    return {digest: f"{number:03}.{title}.jsonl" for number, (digest, title) in enumerate(titles.items(), 1)}


def _catalog(listed: dict[str, Any]) -> Catalog:
    catalog = Catalog(
        {dataset.name: dataset for dataset in map(Dataset.of, listed["datasets"])},
        {run.key: run for run in map(Run.of, listed["runs"])},
    )
    for label in listed["labels"]:
        if label["kind"] not in LABEL_KINDS or {name: type(value) for name, value in label.items()} != _LABEL_FIELDS:
            raise ValueError(f"the label {label}")
        catalog.put_label(*(label[name] for name in _LABEL_FIELDS))
    for name in {*(run.dataset for run in catalog.runs.values()), *(name for _, name in catalog.labels)}:
        if name not in catalog.datasets:
            raise ValueError(f"dataset {name!r} is used but not listed")
    return catalog


def _read_records(folder: Path, name: str, digest: str) -> Records:
    path = folder / name
    if Path(name).name != name or not path.is_file():
        raise InputError(f"{folder}: the export lacks its file {name!r}. Nothing was imported.")
    records = Records.of_lines(path.read_text(encoding="utf-8-sig").splitlines())
    if records.digest != digest:
        raise InputError(
            f"{path}: changed or cut short since it was exported. Nothing was imported. "
            "To store an edited file, use `cnercoref add`."
        )
    return records


def _merge(present: dict[Key, Value], key: Key, value: Value, what: str) -> None:
    if present.setdefault(key, value) != value:
        raise InputError(
            f"the workspace already has a different {what}. Nothing was imported. "
            "Remove it first, or import into another --workspace."
        )
