"""The kinds of mention error in SPLICE's Table 6 (Zhu et al., 2024), where a rule can tell.

The rules read the gold's trees where it has them, and else English function words.
"""

from collections.abc import Iterable

from cnercoref_core.diagnosis.phrases import PREPOSITIONS, RELATIVE_WORDS, has_text, is_punctuation, without_punctuation
from cnercoref_core.documents import Document, Span
from cnercoref_core.mentions import is_pronoun, tree_head

NESTED = "nested mention"
PREPOSITIONAL = "prepositional attachment"
VERBAL = "verbal mention"
PUNCTUATION = "stray punctuation"
RELATIVE = "relative clause"
GENERIC = "generic phrase"
OTHER = "other"
DETAILS = (NESTED, PREPOSITIONAL, VERBAL, PUNCTUATION, RELATIVE, GENERIC, OTHER)

_QUANTIFIER_LIST = (
    "no none any every each neither either nobody nothing anybody anyone anything everybody everyone everything"
)
_QUANTIFIERS = frozenset(_QUANTIFIER_LIST.split())


def nested_mentions(mentions: Iterable[Span]) -> set[Span]:
    """The mentions that lie inside another."""
    nested, reach = set(), -1
    for span in sorted(mentions, key=lambda span: (span[0], -span[1])):
        if span[1] <= reach:
            nested.add(span)
        reach = max(reach, span[1])
    return nested


def detail_of_missed(document: Document, span: Span, is_nested: bool) -> str:
    if _is_verbal(document, span):
        return VERBAL
    return NESTED if is_nested else OTHER


def detail_of_spurious(document: Document, span: Span) -> str:
    if not has_text(document, span):
        return OTHER
    first, last = without_punctuation(document, span)
    if is_punctuation(document.words[first]):
        return PUNCTUATION
    if _is_verbal(document, (first, last)):
        return VERBAL
    return GENERIC if document.words[first].lower() in _QUANTIFIERS else OTHER


def detail_of_span_error(document: Document, gold: Span, predicted: Span) -> str:
    """Judged by the words that one span has and the other lacks."""
    shorter, longer = sorted((without_punctuation(document, span) for span in (gold, predicted)), key=lambda s: s[1])
    if shorter == longer:
        return PUNCTUATION
    if _is_verbal(document, gold):
        return VERBAL
    if shorter[1] == longer[1]:
        return OTHER
    return _kind_of_modifier(document, without_punctuation(document, (shorter[1] + 1, longer[1])))


def _kind_of_modifier(document: Document, span: Span) -> str:
    opening = [word.lower() for word in document.words[span[0] : span[1] + 1][:2]]
    if document.syntax and document.syntax.relations[tree_head(document.syntax, span)] == "acl:relcl":
        return RELATIVE
    if opening[0] in RELATIVE_WORDS and not (document.syntax and opening[0] == "that"):
        return RELATIVE
    if opening[0] in PREPOSITIONS and opening[-1] in {"which", "whom"}:
        return RELATIVE
    if document.syntax:
        return PREPOSITIONAL if document.syntax.upos[span[0]] == "ADP" else OTHER
    return PREPOSITIONAL if opening[0] in PREPOSITIONS else OTHER


def _is_verbal(document: Document, span: Span) -> bool:
    """Only a tree can tell."""
    if not document.syntax or not has_text(document, span) or is_pronoun(document.words, span):
        return False
    return document.syntax.upos[tree_head(document.syntax, span)] in {"VERB", "AUX"}
