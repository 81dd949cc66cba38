"""The results of stored runs: computed once, and cached under everything that they depend on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cnercoref_core.documents import Corpus
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.scoring import Evaluation, Layer, Scores, Settings, build_layer, score_corpus
from cnercoref_core.scoring.layer import labeling_identity
from cnercoref_core.tagging.base import Tagger
from cnercoref_core.tagging.registry import resolve_tagger
from cnercoref_core.workspace.cache import open_cache
from cnercoref_core.workspace.catalog import Dataset, Labels, Run
from cnercoref_core.workspace.given_tags import GIVEN_TAGS, StoredTagger
from cnercoref_core.workspace.memo import Memo
from cnercoref_core.workspace.revisions import DIAGNOSIS_CODE, SCORING_CODE, code_revision, token
from cnercoref_core.workspace.store import Store

_scores: Memo[Scores] = Memo(256)
_evaluations: Memo[Evaluation] = Memo(8)
_layers: Memo[Layer] = Memo(8)
_stored_taggers: Memo[StoredTagger] = Memo(8)


class Basis(NamedTuple):
    """What all results on a dataset rest on, read at one moment, so that a result and its cache key agree."""

    dataset: Dataset
    tagger: Tagger | None
    corrections: Labels
    revision: str

    @classmethod
    def of(cls, dataset: Dataset, tagger: Tagger | None, corrections: Labels) -> "Basis":
        labels = (tagger.name, tagger.identity, labeling_identity(dataset.labeling)) if tagger else None
        corrected = sorted((key, sorted(spans.items())) for key, spans in corrections.items()) if tagger else None
        return cls(dataset, tagger, corrections, token(code_revision(SCORING_CODE), dataset, labels, corrected))

    def settings(self, mode: str | None, common_docs: bool = False) -> Settings:
        dataset = self.dataset
        return Settings(dataset.labeling, dataset.tau, dataset.singletons, dataset.match, mode, common_docs)

    def evaluate(self, run: Run, gold: Corpus, prediction: Corpus, layer: Layer | None) -> Evaluation:
        settings = self.settings(run.mode if run.mode_declared else None, run.common_docs)
        return score_corpus(gold, prediction, settings, layer)

    def run_revision(self, run: Run) -> str:
        return token(
            self.revision, run.prediction, run.mode, run.mode_declared, run.common_docs, run.notes, run.warnings
        )


class Workspace(Store):
    """Cheap to make: make one for each command or draw of a page, since it looks each tagger up only once.

    Where a method takes `tagger` or `labeling`, that stands in for the dataset's own.
    """

    def __init__(self, directory: Path | str | None = None) -> None:
        super().__init__(directory)
        self.cache = open_cache(self.directory)
        self._taggers: dict[str, Tagger | InputError | None] = {}

    def revision(self, run: Run | None = None) -> str:
        """Changes whenever a result of the run could. Without a run, it changes with anything in the workspace."""
        if run:
            return token(self.dataset_revision(run.dataset), run)
        catalog = self.storage.catalog()
        datasets = [self.dataset_revision(name) for name in catalog.datasets]
        return token(datasets, list(catalog.runs.values()), catalog.label_rows())

    def dataset_revision(self, dataset: str) -> str:
        try:
            return self.basis(dataset).revision
        except InputError:  # Asking for a result gives the message.
            return token("no tagger", self.dataset(dataset))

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
        with self._saving("scores") as new:
            for done, (key, run) in enumerate(missing.items(), 1):
                found[key] = _scores.keep(key, self._evaluate(bases[run.dataset], run, progress).scores)
                new[key] = found[key].dumps()
                progress("Scoring runs", done, len(missing))
        return [found[key] for key in keys]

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
            gold = self._gold(basis.dataset)
            return score_corpus(gold, gold, basis.settings("gold-mentions"), self._layer(basis, progress)).scores

        return self._cached_scores(token("gold", basis.revision), compute)

    def training_scores(self, name: str | None, progress: Progress = no_progress) -> Scores | None:
        """As `gold_scores`, for the training split of the dataset that a run's `trained_on` names, if it is stored."""
        dataset = self.storage.catalog().datasets.get(name or "")
        if not dataset or not dataset.training or dataset.tagger == GIVEN_TAGS:
            return None
        basis = Basis.of(replace(dataset, match="exact"), self.tagger_of(dataset), {})

        def compute() -> Scores:
            split = Corpus(self.storage.records(dataset.training).documents(), f"the training split of {name}")
            layer = self.build_layer(basis, split, progress)
            return score_corpus(split, split, basis.settings("gold-mentions"), layer).scores

        return self._cached_scores(token("training", basis.revision), compute)

    def support(self, dataset: str) -> dict[str, int]:
        """Gold mentions by class, the most first and UNASSIGNED last."""
        return _support(self.gold_scores(dataset))

    def training_support(self, name: str | None) -> dict[str, int] | None:
        scores = self.training_scores(name)
        return _support(scores) if scores else None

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
                "dataset another on the Data page, or with `cnercoref add --dataset NAME --tagger builtin`."
            )
        return tagger

    def build_layer(self, basis: Basis, corpus: Corpus, progress: Progress) -> Layer | None:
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

    def _layer(self, basis: Basis, progress: Progress) -> Layer | None:
        layer = _layers.find(basis.revision) or self.build_layer(basis, self._gold(basis.dataset), progress)
        return _layers.keep(basis.revision, layer) if layer else None

    def _evaluate(self, basis: Basis, run: Run, progress: Progress) -> Evaluation:
        return _evaluations.get(
            basis.run_revision(run),
            lambda: basis.evaluate(run, self._gold(basis.dataset), self.prediction(run), self._layer(basis, progress)),
        )

    def _cached_scores(self, key: str, compute: Callable[[], Scores]) -> Scores:
        if scores := _scores.find(key):
            return scores
        if text := self.cache.load("scores", [key]).get(key):
            return _scores.keep(key, Scores.loads(text))
        scores = compute()
        self.cache.save("scores", {key: scores.dumps()})
        return _scores.keep(key, scores)

    @contextmanager
    def _saving(self, producer: str) -> Iterator[dict[str, str]]:
        """Save entries together, even if the work is cancelled."""
        entries: dict[str, str] = {}
        try:
            yield entries
        finally:
            self.cache.save(producer, entries)


def _support(scores: Scores) -> dict[str, int]:
    return {name: score.gold for name, score in scores.mention.classes.items()}
