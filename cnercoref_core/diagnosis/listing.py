"""Mistakes one by one, to be read in context.

A cluster's pairs are never listed. Each mention gives at most one link: to the mention before it in its cluster.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from cnercoref_core.diagnosis import errors
from cnercoref_core.diagnosis.errors import DocumentErrors, Error
from cnercoref_core.documents import Span, is_placed
from cnercoref_core.scoring.pipeline import ScoredDocument

MISSED_MENTION = "missed mention"
SPURIOUS_MENTION = "spurious mention"
MISSING_LINK = "missing link"
WRONG_LINK = "wrong link"
KINDS = (MISSED_MENTION, SPURIOUS_MENTION, MISSING_LINK, WRONG_LINK)


class Mistake(NamedTuple):
    """`label` is the class whose recall or precision this lowers, and `harms` the class that its error is charged to.

    `other` is a link's earlier mention, or the other side's span in a span error. A spurious span may be unplaced.
    """

    kind: str
    key: str
    span: Span
    other: Span | None
    label: str
    harms: str
    cause: str
    detail: str | None


class Changes(NamedTuple):
    """A's mistakes that B does not make, and B's that A does not make."""

    fixed: list[Mistake]
    broke: list[Mistake]


def list_mistakes(documents: Iterable[ScoredDocument]) -> list[Mistake]:
    """By document, and within one in the order of the text."""
    return [mistake for scored in documents for mistake in _mistakes(DocumentErrors(scored))]


def changes(a: Iterable[ScoredDocument], b: Iterable[ScoredDocument]) -> Changes:
    """Over the documents that both have. Unplaced mentions cannot be told apart, and are left out."""
    theirs = {scored.document.key: scored for scored in b}
    result = Changes([], [])
    for scored in a:
        if scored.document.key in theirs:
            first, second = DocumentErrors(scored), DocumentErrors(theirs[scored.document.key])
            result.fixed.extend(mistake for mistake in _mistakes(first) if _avoids(second, mistake))
            result.broke.extend(mistake for mistake in _mistakes(second) if _avoids(first, mistake))
    return result


def _avoids(system: DocumentErrors, mistake: Mistake) -> bool:
    if not is_placed(mistake.span) or (mistake.other and not is_placed(mistake.other)):
        return False
    home = system.predicted_of.get(mistake.span)
    holds = home is not None
    if mistake.other and mistake.kind in (MISSING_LINK, WRONG_LINK):
        holds = holds and home == system.predicted_of.get(mistake.other)
    return holds == (mistake.kind in (MISSED_MENTION, MISSING_LINK))


def _mistakes(found: DocumentErrors) -> list[Mistake]:
    return sorted([*_one_side(found, True), *_one_side(found, False)], key=lambda one: (one.span, one.kind))


def _one_side(found: DocumentErrors, is_gold: bool) -> Iterator[Mistake]:
    """The mentions and links of one side that the other lacks."""
    scored = found.scored
    clusters, other_side = (scored.gold, found.predicted_of) if is_gold else (scored.predicted, found.gold_of)
    mention_kind, link_kind = (MISSED_MENTION, MISSING_LINK) if is_gold else (SPURIOUS_MENTION, WRONG_LINK)
    counterpart = {wanted: span for span, wanted in found.mended.items()} if is_gold else found.mended
    linking = errors.DIVIDED if is_gold else errors.CONFLATED
    of_mention: dict[Span, Error] = {}
    of_linking: dict[Span, Error] = {}
    for error in found.errors:
        if error.cause == linking:
            of_linking.update(dict.fromkeys(error.spans, error))
        elif error.detail:
            of_mention.update(dict.fromkeys(error.spans, error))
    of_mention.update({wanted: of_mention[span] for span, wanted in found.mended.items()})

    def mistake(kind: str, span: Span, other: Span | None, label: str, error: Error) -> Mistake:
        return Mistake(kind, scored.document.key, span, other, label, error.label, error.cause, error.detail)

    for cluster in clusters:
        for span in cluster.mentions:
            if span not in other_side:
                yield mistake(mention_kind, span, counterpart.get(span), cluster.label, of_mention[span])
        for earlier, span in pairwise(cluster.mentions):
            if span not in other_side or other_side[span] != other_side.get(earlier):
                error = of_mention.get(span) or of_mention.get(earlier) or of_linking.get(span) or of_linking[earlier]
                yield mistake(link_kind, span, earlier, cluster.label, error)
