"""What `--labeling extended` adds: the head word of a mention, and a class for a cluster of pronouns alone."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from cnercoref_core.documents import Cluster, Document, Span, is_wordless
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Cache, Progress, no_progress
from cnercoref_core.labeling.clusters import Extension
from cnercoref_core.mentions import tree_head
from cnercoref_core.tagging.builtin import load_model, revision
from cnercoref_core.tagging.builtin.analysis import Analysis

PRONOUN_CONFIDENCE = 50
"""The least mean chance, in percent, at which pronouns get a class. Chosen on the dev splits of LitBank and GUM."""

_METHOD = 1  # Raise it when the same weights would give other heads or classes.


@dataclass(frozen=True)
class ModelExtension:
    document: Document
    analysis: Analysis
    classes: Collection[str]

    def head(self, span: Span) -> int:
        """By the file's own tree where it has one, and otherwise by the model's."""
        if self.document.syntax:
            return tree_head(self.document.syntax, span)
        return predicted_head(self.document.words, self.analysis, span)

    def classify_pronouns(self, cluster: Cluster) -> str | None:
        """The class that the pronouns favour on average. None if there are other mentions, or it is unsure."""
        totals: Counter[str] = Counter()
        for first, last in cluster:
            if first != last or first not in self.analysis.pronouns:
                return None
            totals.update(self.analysis.pronouns[first])
        label = max(sorted(totals), key=totals.__getitem__, default="")
        return label if label in self.classes and totals[label] >= PRONOUN_CONFIDENCE * len(cluster) else None


def predicted_head(words: Sequence[str], analysis: Analysis, span: Span) -> int:
    """The word most likely to have its parent outside the span. Punctuation gives way, and the first wins a tie."""
    first, last = span

    def rank(word: int) -> tuple[bool, float]:
        parent, confidence = analysis.parents[word], analysis.confidences[word]
        leaves = parent == word or not first <= parent <= last
        return any(map(str.isalnum, words[word])) or words[word] in "$£€%", 100 if leaves else 100 - confidence

    return max(range(first, last + 1), key=rank)


def identity() -> str:
    return f"{_METHOD}@{revision()}"


def extensions_for(
    documents: Sequence[Document],
    classes: Collection[str],
    cache: Cache | None = None,
    progress: Progress = no_progress,
) -> list[Extension]:
    """One for each document. The model is loaded only if some text is not in the cache."""
    if wordless := next(filter(is_wordless, documents), None):
        raise InputError(
            f"document {wordless.key!r} has no words, and --labeling extended reads them. "
            "Use a gold that holds the text, or --labeling paper."
        )
    producer = f"analysis/{identity()}"
    texts = {document.text_hash: document for document in documents if document.words}
    stored = cache.load(producer, list(texts)) if cache is not None else {}
    analyses = {key: Analysis.from_json(entry) for key, entry in stored.items()}
    missing = {key: document for key, document in texts.items() if key not in analyses}
    task, done, total = "Finding heads and pronouns", 0, sum(len(document.words) for document in missing.values())
    try:
        for key, document in missing.items():
            progress(task, done, total)
            analyses[key] = load_model().analyze(document)
            done += len(document.words)
    finally:
        entries = {key: analyses[key].to_json() for key in missing if key in analyses}
        if cache is not None and entries:
            cache.save(producer, entries)
    if missing:
        progress(task, done, total)
    nothing = Analysis([], [], {})
    return [ModelExtension(document, analyses.get(document.text_hash, nothing), classes) for document in documents]
