"""Listing, reading, changing and removing what the user stored. `adding` puts it there."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from cnercoref_core.documents import Corpus, Document, Span
from cnercoref_core.errors import InputError
from cnercoref_core.workspace.catalog import LABEL_KINDS, Dataset, Labels, Run
from cnercoref_core.workspace.database import workspace_directory
from cnercoref_core.workspace.memo import Memo
from cnercoref_core.workspace.storage import Storage

LabelChanges = Mapping[str, Mapping[Span, str | None]]
"""Labels to set; None takes one away."""

_texts: Memo[tuple[Document, ...]] = Memo(8)


class Store:
    """Holds no connection, and always answers from the present state. A dataset is given by its name."""

    def __init__(self, directory: Path | str | None = None) -> None:
        self.directory = workspace_directory(directory)
        self.storage = Storage(self.directory)

    def datasets(self) -> list[Dataset]:
        return list(self.storage.catalog().datasets.values())

    def dataset(self, name: str) -> Dataset:
        return self.storage.catalog().dataset(name)

    def runs(self, *, system: str | None = None, dataset: str | None = None, mode: str | None = None) -> list[Run]:
        return [
            run
            for run in self.storage.catalog().runs.values()
            if all(wanted in (None, own) for wanted, own in zip((system, dataset, mode), run.key, strict=True))
        ]

    def run(self, system: str, dataset: str, mode: str = "end-to-end") -> Run:
        return self.storage.catalog().run((system, dataset, mode))

    def gold(self, dataset: str) -> Corpus:
        return self.gold_of(self.dataset(dataset))

    def prediction(self, run: Run) -> Corpus:
        """Clusters alone, on the gold's keys and word offsets."""
        documents = self.storage.records(run.prediction).documents()
        return Corpus(documents, f"run {run}", notes=run.notes, warnings=run.warnings)

    def corrections(self, dataset: str) -> Labels:
        return self._labels("corrections", dataset)

    def verdicts(self, dataset: str) -> Labels:
        """The true class of each audited cluster."""
        return self._labels("verdicts", dataset)

    def count_labels(self, dataset: str) -> int:
        """Corrections and verdicts together."""
        return sum(len(spans) for kind in LABEL_KINDS for spans in self._labels(kind, dataset).values())

    def set_corrections(self, dataset: str, changes: LabelChanges) -> None:
        self._set_labels("corrections", dataset, changes)

    def set_verdicts(self, dataset: str, changes: LabelChanges) -> None:
        self._set_labels("verdicts", dataset, changes)

    def change_runs(self, changes: Mapping[Run, Mapping[str, Any]]) -> None:
        """Set fields such as `system`, `trained_on` and `common_docs`, of all the runs or of none."""
        with self.storage.editing() as catalog:
            changed = {run.key: replace(catalog.run(run.key), **fields) for run, fields in changes.items()}
            runs = [changed.get(key, run) for key, run in catalog.runs.items()]
            catalog.runs = {}
            for run in runs:
                if run.key in catalog.runs:
                    raise InputError(f"there is already a run of {run}. Choose another name.")
                catalog.runs[run.key] = run

    def remove_runs(self, runs: Iterable[Run]) -> None:
        with self.storage.editing() as catalog:
            for run in runs:
                catalog.runs.pop(run.key, None)

    def remove_dataset(self, name: str) -> None:
        """Its runs, corrections and verdicts go with it."""
        with self.storage.editing() as catalog:
            del catalog.datasets[catalog.dataset(name).name]
            catalog.runs = {key: run for key, run in catalog.runs.items() if run.dataset != name}
            for kind in LABEL_KINDS:
                catalog.labels.pop((kind, name), None)

    def gold_of(self, dataset: Dataset) -> Corpus:
        documents = _texts.get(dataset.gold, lambda: self.storage.records(dataset.gold).documents())
        return Corpus(documents, f"dataset {dataset.name}", warnings=dataset.warnings)

    def _labels(self, kind: str, dataset: str) -> Labels:
        catalog = self.storage.catalog()
        labels = catalog.labels.get((kind, catalog.dataset(dataset).name), {})
        return {key: dict(spans) for key, spans in labels.items() if spans}

    def _set_labels(self, kind: str, dataset: str, changes: LabelChanges) -> None:
        with self.storage.editing() as catalog:
            labels = catalog.labels.setdefault((kind, catalog.dataset(dataset).name), {})
            for key, spans in changes.items():
                merged = {**labels.get(key, {}), **spans}
                labels[key] = {span: label for span, label in merged.items() if label is not None}
