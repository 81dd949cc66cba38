"""From a document's trees to its mentions, and to the document with its singletons added."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cnercoref_core.documents import Document, Span
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.resolvers.splice.singletons.brackets import TreeError, parse_tree, split_trees
from cnercoref_core.resolvers.splice.singletons.classifier import MentionClassifier, shipped_classifier
from cnercoref_core.resolvers.splice.singletons.constituents import constituent_phrases
from cnercoref_core.resolvers.splice.singletons.dependencies import dependency_phrases
from cnercoref_core.resolvers.splice.singletons.phrases import Phrase, Sentence


def tree_kind(document: Document) -> str:
    if not document.parses and not document.syntax:
        raise InputError(
            f"document {document.key!r} has no syntax trees, which singletons are recovered from. "
            "Give CoNLL-2012 with its parse column, CoNLL-U with dependencies, or .ptb files with --trees."
        )
    return "constituents" if document.parses else "dependencies"


def with_ptb_trees(document: Document, folder: Path) -> Document:
    """The document with the trees of the `.ptb` file that has its name."""
    path = folder / f"{Path(document.key).name}.ptb"
    if not path.is_file():
        raise InputError(f"{path}: no such file. --trees needs one .ptb file for each document, named as it is.")
    try:
        trees = split_trees(path.read_text(encoding="utf-8-sig", errors="replace"))
        words = sum(parse_tree(tree).last + 1 for tree in trees)
    except TreeError as error:
        raise InputError(f"{path}, {error}.") from None
    if words != len(document.words):
        raise InputError(
            f"{path}: its trees hold {words:,} words, and document {document.key!r} has {len(document.words):,}. "
            "They must be of the same text, tokenised alike."
        )
    return replace(document, parses=tuple(trees))


def candidates(document: Document, *, with_roles: bool = True) -> Sentence:
    """The phrases and the non-NP mentions of all sentences, as offsets in the document."""
    whole = Sentence([], [])
    for start, sentence in _sentences(document, with_roles):
        whole.phrases.extend(Phrase((start + a, start + b), features) for (a, b), features in sentence.phrases)
        whole.non_np.extend((start + a, start + b) for a, b in sentence.non_np)
    return whole


def _sentences(document: Document, with_roles: bool) -> Iterator[tuple[int, Sentence]]:
    if tree_kind(document) == "dependencies" and document.syntax:
        for start, end in document.sentence_ranges():
            yield start, dependency_phrases(document, document.syntax, start, end)
        return
    start = 0
    for number, text in enumerate(document.parses, 1):
        try:
            tree = parse_tree(text)
        except TreeError as error:
            raise InputError(f"document {document.key!r}, the tree of sentence {number}: {error}.") from None
        yield start, constituent_phrases(tree, with_roles=with_roles)
        start += tree.last + 1
    if start != len(document.words):
        raise InputError(
            f"document {document.key!r}: its trees hold {start:,} of its {len(document.words):,} words. "
            "Every sentence needs a tree."
        )


def find_mentions(document: Document, classifier: MentionClassifier | None = None) -> list[Span]:
    """The phrases that the classifier takes for mentions, and the non-NP cases. The annotation is not read."""
    phrases, non_np = candidates(document)
    verdicts = (classifier or shipped_classifier(tree_kind(document))).are_mentions([row for _, row in phrases])
    return sorted({*non_np, *(span for (span, _), verdict in zip(phrases, verdicts, strict=True) if verdict)})


def add_singletons(documents: Sequence[Document], progress: Progress = no_progress) -> list[Document]:
    """Each found mention that the annotation lacks becomes a cluster of one, unless it crosses an annotated one."""
    enriched = []
    for done, document in enumerate(documents, 1):
        annotated = set(document.mentions)
        ends_from: dict[int, list[int]] = {}
        starts_to: dict[int, list[int]] = {}
        for first, last in annotated:
            ends_from.setdefault(first, []).append(last)
            starts_to.setdefault(last, []).append(first)
        singletons = [
            ((first, last),)
            for first, last in find_mentions(document)
            if (first, last) not in annotated
            and not any(end > last for word in range(first + 1, last + 1) for end in ends_from.get(word, ()))
            and not any(start < first for word in range(first, last) for start in starts_to.get(word, ()))
        ]
        enriched.append(replace(document, clusters=(*document.clusters, *singletons)))
        progress("Recovering singletons", done, len(documents))
    return enriched
