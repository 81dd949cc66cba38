"""The demo: the bundled sample, the public corpora on request, and the shipped predictions on them."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cnercoref_core.documents import Corpus
from cnercoref_core.formats import align, read_corpus
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.resolvers.loading import load_resolver
from cnercoref_core.resources import ASSETS
from cnercoref_core.workspace.adding import DatasetDraft, RunDraft, add, draft_dataset, draft_run, holds, stored_dataset
from cnercoref_core.workspace.basis import Basis
from cnercoref_core.workspace.catalog import Dataset
from cnercoref_core.workspace.checkpoints import BASELINES, RUN_MODES, draft_predictions
from cnercoref_core.workspace.given_tags import GIVEN_TAGS
from cnercoref_core.workspace.public import PUBLIC_CORPORA, PublicCorpus, read_split
from cnercoref_core.workspace.results import Workspace
from cnercoref_core.workspace.training_support import shipped_support

SAMPLES = ("fiction", "news", "everyday")
MANIFESTS = ASSETS / "demo"
SAMPLE_ABOUT = "The bundled sample: model-written and model-labelled; a demonstration, not a benchmark."
_TAGGER = "builtin"


def load_demo(
    workspace: Workspace,
    *,
    public: bool = False,
    source: Path | None = None,
    tagger: str | None = None,
    progress: Progress = no_progress,
    tell: Callable[[str], None] = lambda line: None,
) -> int:
    """Add what is missing, a dataset at a time, and return how many runs that was. Nothing stored is replaced."""
    demo = _Demo(workspace, source, tagger, progress, tell)
    added = sum(demo.load_sample(name) for name in SAMPLES)
    return added + sum(demo.load_public(corpus, wanted=public) for corpus in PUBLIC_CORPORA)


@dataclass
class _Demo:
    workspace: Workspace
    source: Path | None
    tagger: str | None
    progress: Progress
    tell: Callable[[str], None]

    def load_sample(self, sample: str) -> int:
        name = f"sample-{sample}"
        draft = self._draft(name, SAMPLE_ABOUT, read_corpus(ASSETS / "sample" / f"{sample}.txt"))
        if not draft:
            return 0
        runs = [
            run
            for baseline in BASELINES
            if not self._has(baseline, name, *RUN_MODES)
            for run in draft_predictions(load_resolver(baseline), draft, baseline)
        ]
        return self._store(draft, runs)

    def load_public(self, corpus: PublicCorpus, wanted: bool) -> int:
        """A corpus that an earlier demo loaded gets any new runs, even where it was not asked for."""
        stored = self.workspace.storage.catalog().datasets.get(corpus.name)
        if wanted:
            self.tell(f"{corpus.name}: {corpus.about}")
        draft: DatasetDraft | None
        if stored and stored.about:
            draft = stored_dataset(self.workspace, corpus.name).with_settings(tagger=self.tagger if wanted else None)
        else:
            draft = self._draft(corpus.name, corpus.about, self._read(corpus, "test")) if wanted else None
        if not draft:
            return 0
        if wanted and self._needs_training_split(draft.dataset):
            draft = draft.with_training(self._read(corpus, "train").documents)
        added = self._store(draft, [])
        if wanted:
            self.workspace.training_support(corpus.name, self.progress)
        return added

    def _needs_training_split(self, dataset: Dataset) -> bool:
        if dataset.training or dataset.tagger in ("none", GIVEN_TAGS):
            return False
        return not shipped_support(dataset.name, Basis.of(dataset, self.workspace.tagger_of(dataset), {}))

    def _read(self, corpus: PublicCorpus, split: str) -> Corpus:
        downloads = self.workspace.downloads
        return read_split(corpus, split, source=self.source, downloads=downloads, progress=self.progress)

    def _draft(self, name: str, about: str, gold: Corpus) -> DatasetDraft | None:
        stored = self.workspace.storage.catalog().datasets.get(name)
        if stored and not holds(self.workspace, stored, gold):
            self.tell(f"warning: the workspace has another dataset named {name!r}, so the demo's is left out.")
            return None
        return draft_dataset(
            self.workspace, name, gold, about=about, tagger=self.tagger or (None if stored else _TAGGER)
        )

    def _has(self, system: str, dataset: str, *modes: str) -> bool:
        return all(self.workspace.runs(system=system, dataset=dataset, mode=mode) for mode in modes)

    def _store(self, draft: DatasetDraft, runs: list[RunDraft]) -> int:
        name = draft.dataset.name
        for note in draft.notes:
            self.tell(f"{name}: {note}")
        present = self.workspace.runs(dataset=name)
        renamed = {(run.prediction, run.mode) for run in present}
        new = [
            one
            for one in [*runs, *self._shipped_runs(draft)]
            if not self._has(*one.run.key) and (one.run.prediction, one.run.mode) not in renamed
        ]
        if not new and draft.dataset == draft.base:
            return 0
        return sum(added.is_new for added in add(self.workspace, draft, new, progress=self.progress))

    def _shipped_runs(self, draft: DatasetDraft) -> list[RunDraft]:
        name = draft.dataset.name
        return [
            draft_run(
                name,
                align(draft.gold, read_corpus(manifest.parent / entry["file"], role="predicted")),
                entry["system"],
                trained_on=entry["trained_on"],
                mode=entry["mode"],
            )
            for manifest in sorted(MANIFESTS.glob("*.json"), key=lambda path: (path.name.startswith("augment"), path))
            for entry in json.loads(manifest.read_bytes())
            if entry["dataset"] == name and not self._has(entry["system"], name, entry["mode"])
        ]
