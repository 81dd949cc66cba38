"""The core of a phrase: its words less the punctuation at its edges, and its head."""

from cnercoref_core.documents import Document, Span, is_placed
from cnercoref_core.mentions import tree_head

_PREPOSITION_LIST = (
    "about above across after against along among around at before behind below beneath beside between beyond by "
    "during for from in inside into near of off on onto outside over through throughout to toward towards under "
    "upon with within without"
)
PREPOSITIONS = frozenset(_PREPOSITION_LIST.split())
RELATIVE_WORDS = frozenset({"who", "whom", "whose", "which", "that", "where", "when"})
_AFTER_THE_HEAD = PREPOSITIONS | RELATIVE_WORDS | {",", "(", "-lrb-", "--", "–", "—"}
_ESCAPED_BRACKETS = frozenset({"-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"})


def has_text(document: Document, span: Span) -> bool:
    return is_placed(span) and span[1] < len(document.words)


def is_punctuation(word: str) -> bool:
    return word in _ESCAPED_BRACKETS or not any(map(str.isalnum, word))


def without_punctuation(document: Document, span: Span) -> Span:
    first, last = span
    while first < last and is_punctuation(document.words[last]):
        last -= 1
    while first < last and is_punctuation(document.words[first]):
        first += 1
    return first, last


def head_word(document: Document, span: Span) -> int:
    """By the tree, or else the last word before a preposition, a relative word, a comma or a closing possessive."""
    first, last = without_punctuation(document, span)
    if document.syntax:
        return tree_head(document.syntax, (first, last))
    if last > first and document.words[last] in ("'s", "’s"):
        last -= 1
    ends = (word for word in range(first, last) if document.words[word + 1].lower() in _AFTER_THE_HEAD)
    return next(ends, last)
