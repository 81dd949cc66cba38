"""The steps of augmentation that need files, taggers or the workspace. The command and the page share them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cnercoref_core.api.inputs import Options, Say, evaluate_all, layer_for, log
from cnercoref_core.augmentation.annotation import classes_of, validate, with_classes
from cnercoref_core.augmentation.prompt import style_excerpt
from cnercoref_core.augmentation.selection import select_documents
from cnercoref_core.augmentation.weak import WeakClass, mentions_by_class, weak_classes
from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.scoring import Scores, Settings
from cnercoref_core.workspace import Run, Workspace
from cnercoref_core.workspace.given_tags import GIVEN_TAGS


@dataclass(frozen=True)
class Needs:
    """What a system lacks. `options` label other documents as its scores were labelled."""

    scores: Scores
    weak: list[WeakClass]
    options: Options
    scored_texts: frozenset[str]
    excerpt: str = ""
    note: str = ""


@dataclass(frozen=True)
class Selection:
    """`counts` are the chosen documents' mentions by class, by document key."""

    documents: list[Document]
    counts: dict[str, Counter[str]]
    warnings: list[str]

    def table(self, weak: Sequence[WeakClass]) -> list[tuple[str | int, ...]]:
        """Titles, each document's words and mentions of the weak classes, and their sums."""
        names = [one.name for one in weak]
        rows: list[tuple[str | int, ...]] = [
            (one.key, len(one.words), *(self.counts[one.key][name] for name in names)) for one in self.documents
        ]
        totals = sum(self.counts.values(), Counter[str]())
        words = sum(len(one.words) for one in self.documents)
        return [("Document", "Words", *names), *rows, ("all", words, *(totals[name] for name in names))]


def needs_of_files(
    gold: Path, predicted: Path, options: Options, top: int, progress: Progress = no_progress, say: Say = log
) -> Needs:
    [evaluation] = evaluate_all(gold, [predicted], options, progress, say)
    texts = frozenset(scored.document.text_hash for scored in evaluation.documents)
    return Needs(evaluation.scores, weak_classes(evaluation.scores, top=top), options, texts)


def needs_of_run(workspace: Workspace, run: Run, top: int, progress: Progress = no_progress) -> Needs:
    """Weighs the classes by their support in the run's training data, and takes the style from there."""
    scores, dataset = workspace.scores(run, progress=progress), workspace.dataset(run.dataset)
    support = workspace.training_support(run.trained_on, progress)
    if support and not (support.keys() & scores.mention.classes.keys()) - {UNASSIGNED}:
        support = None  # It was counted with another inventory.
    home = next((one for one in workspace.datasets() if one.name == run.trained_on), None)
    excerpt, notes = "", [] if support else ["The class support of its training data is not known, so F1 alone ranks."]
    if home and home.training:
        excerpt = style_excerpt(workspace.storage.records(home.training).documents())
    elif home and not run.in_domain:  # Never from the documents that the run is scored on.
        excerpt = style_excerpt(workspace.gold(home.name).documents)
        notes.append(f"No training split of {home.name} is stored, so the excerpt is from its stored documents.")
    options = Options(Settings(dataset.labeling, dataset.tau), dataset.tagger, workspace=workspace.directory)
    texts = frozenset(document.text_hash for document in workspace.gold(run.dataset))
    return Needs(scores, weak_classes(scores, support, top), options, texts, excerpt, " ".join(notes))


def select_from(pool: Corpus, needs: Needs, budget: int, progress: Progress = no_progress) -> Selection:
    """A document that the system was scored on is never chosen."""
    if needs.options.tagger == GIVEN_TAGS:
        raise InputError("The dataset's tags came from a file, so the pool cannot be tagged alike. Give it a tagger.")
    candidates = [document for document in pool if document.text_hash not in needs.scored_texts]
    if not candidates:
        raise InputError(f"{pool.source}: the system was scored on these very documents. Give a separate pool.")
    warnings = list(pool.warnings)
    if scored := len(pool) - len(candidates):
        warnings.append(f"{scored} of the pool's documents are in the gold too, and were passed over.")
    fitting = [document for document in candidates if document.clusters and 0 < len(document.words) <= budget]
    layer = layer_for(fitting, needs.options, progress, say=lambda lines: None) if fitting else None
    counts = {one.key: mentions_by_class(one, layer, needs.options.settings.tau) for one in fitting} if layer else {}
    chosen = select_documents(candidates, counts, {one.name: one.weight for one in needs.weak}, budget)
    return Selection(chosen, {document.key: counts[document.key] for document in chosen}, warnings)


def prepare(
    corpora: Sequence[Corpus], options: Options, progress: Progress = no_progress, say: Say = log
) -> tuple[list[Document], list[str]]:
    """Checked documents, with the tagger's class on clusters that name none, and warnings."""
    documents: dict[str, Document] = {}
    warnings: list[str] = []
    for corpus in corpora:
        checked, slips = validate(corpus.documents, corpus.source)
        warnings += [*corpus.warnings, *slips]
        for document in checked:
            if documents.setdefault(document.key, document) is not document:
                raise InputError(f"{corpus.source}: a second document is named {document.key!r}. Change its `# doc:`.")
    classed = add_classes(list(documents.values()), options, progress, say)
    unclassed = [
        one.text(cluster[0])
        for one in classed
        for cluster, name in zip(one.clusters, classes_of(one), strict=True)
        if name == UNASSIGNED
    ]
    if unclassed:
        warnings.append(
            f"Clusters without a class: {len(unclassed):,}, such as that of {unclassed[0]!r}. Of those, the restricted "
            "version keeps only the ones with a pronoun for a person."
        )
    return classed, warnings


def add_classes(
    documents: Sequence[Document], options: Options, progress: Progress = no_progress, say: Say = log
) -> list[Document]:
    """No tagger is loaded where every cluster has its class."""
    lacking = [document for document in documents if UNASSIGNED in classes_of(document)]
    layer = layer_for(lacking, options, progress, say) if lacking else None
    return [with_classes(one, layer) if layer and one.key in layer.tags else one for one in documents]
