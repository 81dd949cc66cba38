"""From paths or documents in memory to evaluations that share one gold corpus and one semantic layer."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError
from cnercoref_core.formats import align, read_corpus, read_records
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.labeling.clusters import Corrections
from cnercoref_core.scoring import Evaluation, Layer, Settings, build_layer, score_corpus
from cnercoref_core.scoring.pipeline import documents_to_score

if TYPE_CHECKING:
    from cnercoref_core.tagging.base import Tagger

PathLike = str | os.PathLike[str]
Source = PathLike | Iterable[Mapping[str, Any]] | Mapping[str, Any]
"""A file, a folder, or records in memory in any of the JSON layouts."""

Say = Callable[[Iterable[str]], None]


def log(lines: Iterable[str]) -> None:
    for line in lines:
        logging.getLogger("cnercoref").warning(line)


@dataclass(frozen=True)
class Options:
    settings: Settings = field(default_factory=Settings)
    tagger: PathLike | None = "auto"
    tags: PathLike | None = None
    split: PathLike | None = None
    layout: str | None = None  # The prediction's.
    workspace: PathLike | None = None  # Where tags are cached.
    corrections: str | None = None  # The stored dataset whose corrections apply.


def read_source(
    source: Source, role: Literal["gold", "predicted"], layout: str | None = None, split: PathLike | None = None
) -> Corpus:
    if isinstance(source, str | os.PathLike):
        return read_corpus(Path(source), role=role, layout=layout, split=Path(split) if split else None)
    if split and role == "gold":
        raise InputError("split applies to files and folders. For documents in memory, pass only the ones to score.")
    if not isinstance(source, Iterable):
        raise InputError(f"the {role} side must be a path or a list of dictionaries, not {type(source).__name__}.")
    if hasattr(source, "iterrows") and hasattr(source, "to_dict"):  # A DataFrame iterates over its columns' names.
        return read_records(source.to_dict("records"), role=role, layout=layout)
    return read_records([source] if isinstance(source, Mapping) else source, role=role, layout=layout)


def read_pair(gold: Source, predictions: Sequence[Source], options: Options) -> tuple[Corpus, list[Corpus]]:
    """The gold, and each prediction on the gold's keys and words."""
    corpus = read_source(gold, "gold", split=options.split)
    return corpus, [align(corpus, read_source(one, "predicted", options.layout, options.split)) for one in predictions]


def choose_tagger(documents: Sequence[Document], options: Options, say: Say = log) -> "Tagger | None":
    if options.tags is not None:
        if options.tagger != "auto":
            raise InputError("--tags stands in place of a tagger: give --tags or --tagger, not both.")
        from cnercoref_core.tagging.files import FileTagger

        return FileTagger(Path(options.tags))
    if options.tagger is None or options.tagger == "none":
        return None
    from cnercoref_core.tagging.registry import resolve_tagger

    choice = resolve_tagger(os.fspath(options.tagger), documents)
    say([choice.reason] if choice.reason else [])
    return choice.tagger


def layer_for(
    documents: Sequence[Document], options: Options, progress: Progress = no_progress, say: Say = log
) -> Layer | None:
    tagger = choose_tagger(documents, options, say)
    if tagger is None:
        return None
    from cnercoref_core.workspace import open_cache

    cache = open_cache(Path(options.workspace) if options.workspace else None)
    corrections = _stored_corrections(documents, options.corrections, options.workspace) if options.corrections else {}
    labeling = options.settings.labeling
    return build_layer(documents, tagger, labeling=labeling, corrections=corrections, cache=cache, progress=progress)


def _stored_corrections(documents: Sequence[Document], dataset: str, directory: PathLike | None) -> Corrections:
    """A correction follows its document's words and clusters, whatever the document is called in this file."""
    from cnercoref_core.workspace import Workspace

    workspace = Workspace(Path(directory) if directory else None)
    stored_keys = {(one.words, frozenset(one.clusters)): one.key for one in workspace.gold(dataset)}
    keys = {one.key: stored_keys.get((one.words, frozenset(one.clusters))) for one in documents}
    if not any(keys.values()):
        raise InputError(f"--corrections {dataset}: that dataset has none of these documents with these clusters.")
    given = workspace.corrections(dataset)
    return {key: given[stored] for key, stored in keys.items() if stored is not None and stored in given}


def evaluate_all(
    gold: Source, predictions: Sequence[Source], options: Options, progress: Progress = no_progress, say: Say = log
) -> list[Evaluation]:
    """Every file is read and checked before any model runs. `say` is told which tagger was chosen, and why."""
    corpus, aligned = read_pair(gold, predictions, options)
    needed = {doc.key: doc for one in aligned for doc in documents_to_score(corpus, one, options.settings)}
    layer = layer_for(list(needed.values()), options, progress, say)
    return [score_corpus(corpus, one, options.settings, layer) for one in aligned]
