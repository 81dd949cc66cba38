"""The order of scoring: remove repeats, apply the singleton policy, match, label, count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cnercoref_core.documents import Cluster, Corpus, Document, Span, without_singletons
from cnercoref_core.errors import InputError
from cnercoref_core.labeling.clusters import LabeledCluster, apply_corrections, unlabeled
from cnercoref_core.labeling.coverage import count_pronoun_sources, count_sources
from cnercoref_core.mentions import Form, mention_form
from cnercoref_core.metrics.head_match import match_by_head
from cnercoref_core.metrics.overlap import overlap_table
from cnercoref_core.metrics.standard import standard_counts
from cnercoref_core.metrics.typed import counts_of_chosen, link_counts, mention_counts
from cnercoref_core.scoring import cautions
from cnercoref_core.scoring.layer import Layer
from cnercoref_core.scoring.scores import DocumentCounts, Scores
from cnercoref_core.scoring.settings import Settings, settle_singletons
from cnercoref_core.scoring.signature import sign


@dataclass(frozen=True)
class ScoredDocument:
    """The gold document, and both sides' clusters as they were scored.

    Under head matching, a matched predicted mention has its gold mention's span, so equal spans always mean a match.
    """

    document: Document
    gold: Sequence[LabeledCluster]
    predicted: Sequence[LabeledCluster]


@dataclass(frozen=True)
class Evaluation:
    """Scores with the text behind them. `documents` and `scores.documents` run in step."""

    scores: Scores
    documents: tuple[ScoredDocument, ...]
    layer: Layer | None

    @cached_property
    def by_key(self) -> dict[str, ScoredDocument]:
        return {scored.document.key: scored for scored in self.documents}

    def scores_of_form(self, form: Form) -> Scores:
        """Scores whose Mention and Link counts are of pronouns, names or nominals alone. The rest is unchanged."""

        def recount(scored: ScoredDocument, counts: DocumentCounts) -> DocumentCounts:
            def chosen(span: Span) -> bool:
                return mention_form(scored.document, span) == form

            mention, link = counts_of_chosen(scored.gold, scored.predicted, chosen)
            gold, predicted = _over_common_mentions(scored)
            _, common_link = counts_of_chosen(gold, predicted, chosen)
            return replace(counts, mention=mention, link=link, common_link=common_link)

        return replace(self.scores, documents=tuple(map(recount, self.documents, self.scores.documents)))


def documents_to_score(gold: Corpus, predicted: Corpus, settings: Settings) -> list[Document]:
    """The gold documents that need tags. Faults that would stop the scoring are raised here, before any model runs."""
    documents = [document for document in gold if not settings.common_docs or document.key in predicted.by_key]
    if not documents:
        raise InputError(f"{gold.source} and {predicted.source} have no document in common. Are they a pair?")
    if not any(document.clusters for document in documents):
        raise InputError(
            f"{gold.source}: no mention is annotated, so there is nothing to score against. Is it the gold?"
        )
    if settings.match == "head":
        for document in documents:
            if not document.syntax:
                raise InputError(
                    f"{gold.source}, document {document.key}: --match head needs dependency trees in the gold. "
                    "Give the gold as CoNLL-U, or use --match exact."
                )
    return documents


def score_corpus(gold: Corpus, predicted: Corpus, settings: Settings, layer: Layer | None = None) -> Evaluation:
    """Score a prediction that `formats.align` has put on the gold's keys and words. No layer, no classes."""
    documents = documents_to_score(gold, predicted, settings)
    guesses = [predicted.by_key[doc.key].clusters if doc.key in predicted.by_key else () for doc in documents]
    policy = settle_singletons(settings.singletons, gold)
    wanted = [document.clusters for document in documents]
    missed, spurious, found = _compare_mentions(wanted, guesses)
    differ = bool(missed or spurious)
    if missed and not spurious and policy == "drop":  # A system given the gold mentions may not write its singletons.
        differ = any(_compare_mentions(map(without_singletons, wanted), map(without_singletons, guesses))[:2])
    mode = settings.mode or ("end-to-end" if differ else "gold-mentions")
    settled = replace(settings, singletons=policy, mode=mode)

    scored = tuple(_prepare(*pair, settled, layer) for pair in zip(documents, guesses, strict=True))
    scores = Scores(sign(documents, settled, layer), tuple(count_document(one, layer is not None) for one in scored))
    missing = [document for document in gold if document.key not in predicted.by_key]
    warnings = (
        *gold.warnings,
        *predicted.warnings,
        *cautions.missing_documents(missing, gold, settings.common_docs),
        *cautions.unannotated_singletons(gold, predicted, policy),
        *cautions.doubtful_mode(settings, mode, missed, spurious, found),
        *cautions.uneven_labels(scores),
    )
    notes = tuple(dict.fromkeys((*gold.notes, *predicted.notes)))
    return Evaluation(replace(scores, warnings=tuple(dict.fromkeys(warnings)), notes=notes), scored, layer)


def count_document(scored: ScoredDocument, with_classes: bool = True) -> DocumentCounts:
    document, gold, predicted = scored.document, scored.gold, scored.predicted
    table = overlap_table([cluster.mentions for cluster in gold], [cluster.mentions for cluster in predicted])
    if not with_classes:
        return DocumentCounts(document.key, document.genre, standard_counts(table))
    labels = [cluster.label for cluster in gold], [cluster.label for cluster in predicted]
    return DocumentCounts(
        document.key,
        document.genre,
        standard_counts(table),
        mention=mention_counts(table, *labels),
        link=link_counts(table, *labels),
        common_link=link_counts(table.over_common_mentions(), *labels),
        sources={
            "gold": count_sources(gold),
            "predicted": count_sources(predicted),
            "gold_pronouns": count_pronoun_sources(gold, document.words),
            "predicted_pronouns": count_pronoun_sources(predicted, document.words),
        },
    )


def _compare_mentions(golds: Iterable[Sequence[Cluster]], guesses: Iterable[Sequence[Cluster]]) -> tuple[int, int, int]:
    """How many mentions only the gold has, only the prediction, and both."""
    gold = predicted = found = 0
    for sides in zip(golds, guesses, strict=True):
        wanted, offered = (set[Span]().union(*clusters) for clusters in sides)
        gold, predicted, found = gold + len(wanted), predicted + len(offered), found + len(wanted & offered)
    return gold - found, predicted - found, found


def _prepare(document: Document, guess: Sequence[Cluster], settings: Settings, layer: Layer | None) -> ScoredDocument:
    sides = [document.clusters, guess]
    if settings.singletons == "drop":
        sides = [without_singletons(side) for side in sides]
    if layer:
        gold, predicted = layer.label(document.key, settings.tau, *sides)
    else:
        gold, predicted = (list(map(unlabeled, side)) for side in sides)
    if settings.match == "head" and document.syntax:
        matches = match_by_head(document.syntax, *(set[Span]().union(*side) for side in sides))
        predicted = [_moved(cluster, matches) for cluster in predicted]
    if layer and (corrections := layer.corrections.get(document.key)):
        gold, predicted = apply_corrections(gold, predicted, corrections)
    return ScoredDocument(document, gold, predicted)


def _moved(cluster: LabeledCluster, matches: dict[Span, Span]) -> LabeledCluster:
    spans = [matches.get(span, span) for span in cluster.mentions]
    mentions, sources, own_labels = zip(
        *sorted(zip(spans, cluster.sources, cluster.own_labels, strict=True)), strict=True
    )
    return LabeledCluster(cluster.label, mentions, sources, own_labels)


def _over_common_mentions(scored: ScoredDocument) -> list[list[LabeledCluster]]:
    sides = scored.gold, scored.predicted
    common = set.intersection(*({span for cluster in side for span in cluster.mentions} for side in sides))
    return [
        [unlabeled(tuple(filter(common.__contains__, one.mentions)))._replace(label=one.label) for one in side]
        for side in sides
    ]
