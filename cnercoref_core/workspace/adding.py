"""Putting datasets and runs into a workspace: draft them, tag and score them, and only then store them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.scoring import Scores, settle_singletons
from cnercoref_core.scoring.pipeline import documents_to_score
from cnercoref_core.tagging.base import Tagger
from cnercoref_core.tagging.registry import resolve_tagger
from cnercoref_core.workspace.basis import Basis
from cnercoref_core.workspace.catalog import MAX_NAME_LENGTH, Catalog, Dataset, Run
from cnercoref_core.workspace.given_tags import GIVEN_TAGS, StoredTagger, record_tags
from cnercoref_core.workspace.records import Records
from cnercoref_core.workspace.results import Workspace
from cnercoref_core.workspace.storage import JustRemoved

_EXTENSIONS = re.compile(r"(\.(gz|zip|jsonl(ines)?|json|\w*conll\w*|txt|spacy|entities|tokens))+$", re.IGNORECASE)


@dataclass(frozen=True)
class DatasetDraft:
    """A dataset as it will be stored. `base` is the stored one that it changes, if any."""

    dataset: Dataset
    gold: Corpus
    base: Dataset | None = None
    records: tuple[Records, ...] = ()
    notes: tuple[str, ...] = ()  # Why `auto` chose as it did.

    def with_settings(self, *, tags: Tagger | None = None, **choices: Any) -> "DatasetDraft":
        """Set `tagger`, `singletons`, `labeling`, `tau` or `match`, settling `auto` now. None changes nothing."""
        choices = {name: value for name, value in choices.items() if value is not None}
        records, notes = list(self.records), list(self.notes)
        if tags:
            records.append(record_tags(tags, self.gold.documents))
            choices |= {"tagger": GIVEN_TAGS, "tags": records[-1].digest}
        elif choices.get("tagger") == GIVEN_TAGS and self.dataset.tags:
            pass
        elif "tagger" in choices:
            _, choices["tagger"], reason = resolve_tagger(choices["tagger"], self.gold)
            notes += [reason] if reason else []
        if choices.get("singletons") == "auto":
            choices["singletons"] = settle_singletons("auto", self.gold)
            notes.append(explain_singletons(self.gold))
        return replace(self, dataset=replace(self.dataset, **choices), records=tuple(records), notes=tuple(notes))

    def with_training(self, documents: Sequence[Document]) -> "DatasetDraft":
        records = Records.of_documents(documents)
        return replace(self, dataset=replace(self.dataset, training=records.digest), records=(*self.records, records))


class RunDraft(NamedTuple):
    run: Run
    prediction: Corpus
    records: Records


class Added(NamedTuple):
    run: Run
    scores: Scores
    change: Literal["Stored", "Updated", "Already stored"]

    @property
    def is_new(self) -> bool:
        return self.change == "Stored"

    def __str__(self) -> str:
        return f"{self.change}: {self.run}, CoNLL F1 {100 * self.scores.conll_f1:.2f}"


def name_from_file(source: str | PurePath) -> str:
    name = PurePath(source).name
    return (_EXTENSIONS.sub("", name) or name)[:MAX_NAME_LENGTH]


def explain_singletons(gold: Corpus) -> str:
    sizes = [len(cluster) for document in gold for cluster in document.clusters]
    fate = "kept" if settle_singletons("auto", gold) == "keep" else "dropped on both sides"
    return f"Singletons are {fate}: the gold has {sizes.count(1):,} among {len(sizes):,} clusters."


def stored_dataset(workspace: Workspace, name: str) -> DatasetDraft:
    dataset = workspace.dataset(name)
    return DatasetDraft(dataset, workspace.gold(name), base=dataset)


def dataset_with_gold(workspace: Workspace, gold: Corpus) -> Dataset | None:
    """The first stored dataset that holds these documents and annotations."""
    for dataset in workspace.datasets():
        with suppress(JustRemoved):
            if holds(workspace, dataset, gold):
                return dataset
    return None


def draft_dataset(workspace: Workspace, name: str, gold: Corpus, *, about: str = "", **choices: Any) -> DatasetDraft:
    """`choices` are those of `with_settings`. The same gold under the same name is the stored dataset again."""
    stored = workspace.storage.catalog().datasets.get(name)
    if stored and not holds(workspace, stored, gold):
        raise InputError(
            f"{gold.source}: the workspace already has a dataset {name!r}, with another gold. "
            "Give this one another name, or remove that one first."
        )
    if stored:
        return replace(stored_dataset(workspace, name), gold=gold).with_settings(**choices)
    records = Records.of_documents(gold)
    words, mentions = _size(gold)
    dataset = Dataset(name, records.digest, len(gold), words, mentions, "none", "keep", about=about)
    automatic: dict[str, Any] = {setting: choices.get(setting) or "auto" for setting in ("tagger", "singletons")}
    draft = DatasetDraft(replace(dataset, warnings=gold.warnings), gold, records=(records,))
    return draft.with_settings(**choices | automatic)


def draft_run(
    dataset: str,
    aligned: Corpus,
    system: str,
    *,
    trained_on: str | None = None,
    mode: str | None = None,
    common_docs: bool = False,
) -> RunDraft:
    """`aligned` is on the gold's keys and words, as `formats.align` and resolvers give it."""
    records = Records.of_documents(Document(document.key, clusters=document.clusters) for document in aligned)
    run = Run(
        system,
        dataset,
        mode or "end-to-end",  # An undeclared mode is settled by scoring.
        records.digest,
        len(aligned),
        trained_on=trained_on,
        mode_declared=mode is not None,
        common_docs=common_docs,
        notes=aligned.notes,
        warnings=aligned.warnings,
    )
    return RunDraft(run, aligned, records)


def add(
    workspace: Workspace,
    draft: DatasetDraft,
    runs: Sequence[RunDraft] = (),
    *,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> list[Added]:
    """Store the dataset and all of the runs, or nothing. Adding the same again changes nothing."""
    basis = _basis(workspace, draft)
    documents_to_score(draft.gold, draft.gold, basis.settings(None))
    for one in runs:
        documents_to_score(draft.gold, one.prediction, basis.settings(None, one.run.common_docs))
    workspace.storage.check_writable()

    layer = workspace.build_layer(basis, draft.gold, progress)
    gold = Corpus(draft.gold.documents, draft.gold.source, warnings=draft.dataset.warnings)
    scored: list[tuple[Run, Scores]] = []
    for one in runs:
        scores = basis.evaluate(one.run, gold, one.prediction, layer).scores
        scored.append((replace(one.run, mode=scores.mode), scores))
        progress("Scoring runs", len(scored), len(runs))
    _refuse_twins([run for run, _ in scored])

    with workspace.storage.editing([*draft.records, *(one.records for one in runs)]) as catalog:
        _put_dataset(catalog, draft)
        added = [_put_run(catalog, run, scores, overwrite) for run, scores in scored]
    workspace.keep_scores(basis, dict(scored))
    return added


def _basis(workspace: Workspace, draft: DatasetDraft) -> Basis:
    dataset = draft.dataset
    given = [records for records in draft.records if dataset.tagger == GIVEN_TAGS and records.digest == dataset.tags]
    tagger = StoredTagger(given[0]) if given else workspace.tagger_of(dataset)
    return Basis.of(dataset, tagger, workspace.corrections(dataset.name) if draft.base else {})


def _size(gold: Corpus) -> tuple[int, int]:
    return sum(len(document.words) for document in gold), sum(len(document.mentions) for document in gold)


def holds(workspace: Workspace, dataset: Dataset, gold: Corpus) -> bool:
    """Compared by what scoring reads, since another release may record the same file differently."""

    def essence(corpus: Corpus) -> dict[str, object]:
        return {one.key: (one.text_hash, sorted(one.clusters), one.entity_types, one.syntax) for one in corpus}

    same_size = (dataset.documents, dataset.words, dataset.mentions) == (len(gold), *_size(gold))
    return same_size and essence(workspace.gold_of(dataset)) == essence(gold)


def _refuse_twins(runs: Sequence[Run]) -> None:
    seen: dict[tuple[str, str, str], str] = {}
    for run in runs:
        if seen.setdefault(run.key, run.prediction) != run.prediction:
            raise InputError(f"two of the predictions would both be {run}. Give each a name of its own.")


def _put_dataset(catalog: Catalog, draft: DatasetDraft) -> None:
    name = draft.dataset.name
    present = catalog.datasets.get(name)
    if present and draft.dataset == draft.base and present.gold == draft.dataset.gold:
        return  # Only runs are being added, so whatever settings it has by now stay.
    if present not in (draft.base, draft.dataset):
        raise InputError(f"dataset {name!r} was changed or removed meanwhile, so nothing was stored. Try again.")
    catalog.datasets[name] = draft.dataset


def _put_run(catalog: Catalog, run: Run, scores: Scores, overwrite: bool) -> Added:
    present = catalog.runs.get(run.key)
    is_same = present is not None and present.prediction == run.prediction
    if present and not is_same and not overwrite:
        raise InputError(
            f"the workspace already has a run of {run}, with other clusters. "
            "Give this one another name, or replace that one (--replace)."
        )
    if present:
        run = replace(run, trained_on=run.trained_on or present.trained_on)
        if is_same and (run.trained_on, run.common_docs) == (present.trained_on, present.common_docs):
            return Added(present, scores, "Already stored")
    catalog.runs[run.key] = run
    return Added(run, scores, "Updated" if is_same else "Stored")
