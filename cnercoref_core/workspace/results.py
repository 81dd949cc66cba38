"""The results of stored runs: computed once, and cached under everything that they depend on."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from cnercoref_core.documents import Corpus
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.scoring import Evaluation, Layer, Scores, build_layer
from cnercoref_core.tagging.base import Tagger
from cnercoref_core.tagging.registry import resolve_tagger
from cnercoref_core.workspace.basis import Basis, support_of
from cnercoref_core.workspace.cache import open_cache
from cnercoref_core.workspace.catalog import Catalog, Dataset, Run
from cnercoref_core.workspace.given_tags import GIVEN_TAGS, StoredTagger
from cnercoref_core.workspace.memo import Memo
from cnercoref_core.workspace.revisions import DIAGNOSIS_CODE, code_revision, token
from cnercoref_core.workspace.storage import JustRemoved
from cnercoref_core.workspace.store import Store
from cnercoref_core.workspace.training_support import shipped_support

_scores: Memo[Scores] = Memo(256)
_evaluations: Memo[Evaluation] = Memo(8)
_layers: Memo[Layer] = Memo(8)
_stored_taggers: Memo[StoredTagger] = Memo(8)


class Listed(NamedTuple):
    run: Run
    dataset: Dataset
    conll_f1: float


class Workspace(Store):
    """Cheap to make: make one for each command or draw of a page, since it looks each tagger up only once.

    Where a method takes `tagger` or `labeling`, that stands in for the dataset's own.
    """

    def __init__(self, directory: Path | str | None = None) -> None:
        super().__init__(directory)
        self.cache = open_cache(self.directory)
        self.downloads = self.directory / "cache-downloads"
        self._taggers: dict[str, Tagger | InputError | None] = {}

    def revision(self, run: Run | None = None) -> str:
        """Changes whenever a result of the run could. Without a run, it changes with anything in the workspace."""
        catalog = self.storage.catalog()
        if run:
            return token(self._dataset_revision(catalog, run.dataset), run)
        datasets = [self._dataset_revision(catalog, name) for name in catalog.datasets]
        return token(datasets, list(catalog.runs.values()), catalog.label_rows())

    def scores(
        self, run: Run, *, tagger: str | None = None, labeling: str | None = None, progress: Progress = no_progress
    ) -> Scores:
        return self.all_scores([run], tagger=tagger, labeling=labeling, progress=progress)[0]

    def all_scores(
        self,
        runs: Sequence[Run],
        *,
        tagger: str | None = None,
        labeling: str | None = None,
        progress: Progress = no_progress,
    ) -> list[Scores]:
        """The scores of many runs for one visit to the cache."""
        bases = {name: self.basis(name, tagger, labeling) for name in {run.dataset for run in runs}}
        keys = [bases[run.dataset].run_revision(run) for run in runs]
        found = {key: scores for key in keys if (scores := _scores.find(key))}
        for key, text in self.cache.load("scores", [key for key in keys if key not in found]).items():
            found[key] = _scores.keep(key, Scores.loads(text))
        missing = {key: run for key, run in zip(keys, runs, strict=True) if key not in found}
        new: dict[str, str] = {}
        try:
            for key, run in missing.items():
                found[key] = _scores.keep(key, self._evaluate(bases[run.dataset], run, progress).scores)
                new[key] = found[key].dumps()
                progress("Scoring runs", len(new), len(missing))
        finally:
            self.cache.save("scores", new)
        return [found[key] for key in keys]

    def listing(self) -> list[Listed]:
        """Every run with its CoNLL F1. That needs no tagger, so it is quick even after the cache was cleared."""
        catalog = self.storage.catalog()
        bases = {name: Basis.of(dataset, None, {}) for name, dataset in catalog.datasets.items()}
        keys = {run: bases[run.dataset].standard_revision(run) for run in catalog.runs.values()}
        found, new = self.cache.load("scores", list(keys.values())), {}
        for run, key in keys.items():
            if key not in found:
                with suppress(JustRemoved):
                    new[key] = repr(self._evaluate(bases[run.dataset], run, no_progress).scores.conll_f1)
        self.cache.save("scores", new)
        found |= new
        return [Listed(run, bases[run.dataset].dataset, float(found[key])) for run, key in keys.items() if key in found]

    def change_runs(self, changes: Mapping[Run, Mapping[str, Any]]) -> None:
        """A mode that was told from the mentions is told again when other documents are scored."""
        retold = {
            run: {**fields, "mode": self.scores(replace(run, **fields), tagger="none").mode}
            for run, fields in changes.items()
            if "common_docs" in fields and not run.mode_declared
        }
        super().change_runs({**changes, **retold})

    def keep_scores(self, basis: Basis, scored: Mapping[Run, Scores]) -> None:
        entries = {basis.run_revision(run): scores.dumps() for run, scores in scored.items()}
        entries |= {basis.standard_revision(run): repr(scores.conll_f1) for run, scores in scored.items()}
        self.cache.save("scores", entries)

    def evaluation(
        self, run: Run, *, tagger: str | None = None, labeling: str | None = None, progress: Progress = no_progress
    ) -> Evaluation:
        """The scores with the text and the labelled clusters behind them."""
        return self._evaluate(self.basis(run.dataset, tagger, labeling), run, progress)

    def layer(
        self,
        dataset: str,
        *,
        tagger: str | None = None,
        labeling: str | None = None,
        corrected: bool = True,
        progress: Progress = no_progress,
    ) -> Layer | None:
        """The dataset's tags and corrections. None where its tagger is `none`."""
        basis = self.basis(dataset, tagger, labeling)
        layer = self._layer(basis, progress)
        return layer if corrected or not layer else replace(layer, corrections={})

    def gold_scores(
        self, dataset: str, *, tagger: str | None = None, labeling: str | None = None, progress: Progress = no_progress
    ) -> Scores:
        """The gold against itself, for its class support and its coverage."""
        basis = self.basis(dataset, tagger, labeling)

        def compute() -> Scores:
            return basis.score_gold(self.gold_of(basis.dataset), self._layer(basis, progress))

        return self._cached_scores(token("gold", basis.revision), compute)

    def support(self, dataset: str) -> dict[str, int]:
        """Gold mentions by class, the most first and UNASSIGNED last."""
        return support_of(self.gold_scores(dataset))

    def training_support(self, name: str | None, progress: Progress = no_progress) -> dict[str, int] | None:
        """As `support`, for the training split that a run's `trained_on` names. None where that is not known."""
        datasets = self.storage.catalog().datasets
        if name is None:
            return None
        if name not in datasets:
            samples = (self.basis(dataset.name) for dataset in datasets.values() if dataset.tagger == "builtin")
            return next(filter(None, (shipped_support(name, basis) for basis in samples)), None)
        dataset = datasets[name]
        basis = Basis.of(replace(dataset, match="exact"), self.tagger_of(dataset), {})
        if not dataset.training or dataset.tagger == GIVEN_TAGS:
            return shipped_support(name, basis)

        def compute() -> Scores:
            split = Corpus(self.storage.records(dataset.training).documents(), f"the training split of {name}")
            return basis.score_gold(split, self.build_layer(basis, split, progress))

        return shipped_support(name, basis) or support_of(
            self._cached_scores(token("training", basis.revision), compute)
        )

    def clear_cache(self) -> int:
        """Delete tags, counts and downloads, and return the bytes freed."""
        self.storage.catalog()  # A workspace from a newer version is left alone.
        freed = self.cache.clear()
        if self.downloads.is_dir():
            freed += sum(path.stat().st_size for path in self.downloads.rglob("*") if path.is_file())
            shutil.rmtree(self.downloads)
        return freed

    def derived(self, kind: str, runs: Sequence[Run], compute: Callable[[], str]) -> str:
        """Cache text computed from these runs, such as a diagnosis. `kind` names it, with any options."""

        def current_key() -> str:
            return token(code_revision(DIAGNOSIS_CODE), kind, [self.revision(run) for run in runs])

        key = current_key()
        text = self.cache.load("derived", [key]).get(key)
        if text is None:
            text = compute()
            if current_key() == key:  # Else a correction came in meanwhile, and the text may be of either state.
                self.cache.save("derived", {key: text})
        return text

    def basis(self, dataset: str, tagger: str | None = None, labeling: str | None = None) -> Basis:
        catalog = self.storage.catalog()
        own = catalog.dataset(dataset)
        chosen = replace(own, tagger=tagger or own.tagger, labeling=labeling or own.labeling)
        return Basis.of(chosen, self.tagger_of(chosen), catalog.labels.get(("corrections", dataset), {}))

    def tagger_of(self, dataset: Dataset) -> Tagger | None:
        if dataset.tagger == GIVEN_TAGS and dataset.tags:
            return _stored_taggers.get(dataset.tags, lambda: StoredTagger(self.storage.records(dataset.tags)))
        if dataset.tagger not in self._taggers:
            try:
                self._taggers[dataset.tagger] = resolve_tagger(dataset.tagger).tagger
            except InputError as error:
                self._taggers[dataset.tagger] = error
        tagger = self._taggers[dataset.tagger]
        if isinstance(tagger, InputError):
            raise InputError(
                f"the tagger {dataset.tagger!r} of dataset {dataset.name!r} cannot be loaded: {tagger} Give the "
                "dataset another on the Data page, or with `cnercoref add DATASET --tagger builtin`."
            )
        return tagger

    def build_layer(self, basis: Basis, corpus: Corpus, progress: Progress = no_progress) -> Layer | None:
        if basis.tagger is None:
            return None
        return build_layer(
            corpus.documents,
            basis.tagger,
            labeling=basis.dataset.labeling,
            corrections=basis.corrections,
            cache=self.cache,
            progress=progress,
        )

    def _dataset_revision(self, catalog: Catalog, name: str) -> str:
        dataset = catalog.dataset(name)
        try:
            return Basis.of(dataset, self.tagger_of(dataset), catalog.labels.get(("corrections", name), {})).revision
        except InputError:  # Asking for a result gives the message.
            return token("no tagger", dataset)

    def _layer(self, basis: Basis, progress: Progress) -> Layer | None:
        layer = _layers.find(basis.revision) or self.build_layer(basis, self.gold_of(basis.dataset), progress)
        return _layers.keep(basis.revision, layer) if layer else None

    def _evaluate(self, basis: Basis, run: Run, progress: Progress) -> Evaluation:
        return _evaluations.get(
            basis.run_revision(run),
            lambda: basis.evaluate(
                run, self.gold_of(basis.dataset), self.prediction(run), self._layer(basis, progress)
            ),
        )

    def _cached_scores(self, key: str, compute: Callable[[], Scores]) -> Scores:
        if scores := _scores.find(key):
            return scores
        if text := self.cache.load("scores", [key]).get(key):
            return _scores.keep(key, Scores.loads(text))
        scores = compute()
        self.cache.save("scores", {key: scores.dumps()})
        return _scores.keep(key, scores)
