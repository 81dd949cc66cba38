"""What can be told of a mention from its words and tree: its head and its form."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from cnercoref_core.documents import Document, Span, Syntax, is_placed

Form = Literal["pronoun", "name", "nominal"]
FORMS: tuple[Form, ...] = ("pronoun", "name", "nominal")

_PERSONAL = (
    "i me my mine myself we us 's our ours ourselves ourself you your yours yourself yourselves ya y'all u ur "
    "thou thee thy thine thyself ye yer he him his himself she her hers herself it its itself 't "
    "they them 'em em their theirs themselves themself oneself"
)
_DEMONSTRATIVE = "this that these those"
PRONOUNS = frozenset(f"{_PERSONAL} {_DEMONSTRATIVE}".split())

_DETERMINERS = PRONOUNS | {"the", "a", "an"}
_POSSESSIVE_MARKS = frozenset({"'s", "’s", "'", "’"})
_PHRASE_ENDS = "of in on at for from with to by who whom whose which that where , ( -lrb- - – —"
_STARTS_MODIFIER = frozenset(_PHRASE_ENDS.split())


def is_pronoun(words: Sequence[str], span: Span) -> bool:
    return span[0] == span[1] and 0 <= span[0] < len(words) and is_pronoun_word(words[span[0]])


@lru_cache(maxsize=1 << 14)
def is_pronoun_word(word: str) -> bool:
    return word.lower().replace("’", "'") in PRONOUNS and word != "US"


def mention_form(document: Document, span: Span) -> Form:
    """Pronoun, name or nominal. A name has a proper noun for its head: by the tree, or else by its capital letter."""
    if not is_placed(span) or not document.words:
        return "nominal"
    if is_pronoun(document.words, span):
        return "pronoun"
    if document.syntax:
        return "name" if document.syntax.upos[tree_head(document.syntax, span)] == "PROPN" else "nominal"
    head = span[0]
    for position in range(span[0] + 1, span[1] + 1):
        word = document.words[position].lower()
        if word in _STARTS_MODIFIER:
            break
        if word not in _POSSESSIVE_MARKS:
            head = position
    word = document.words[head]
    return "name" if word[:1].isupper() and (word == "US" or word.lower() not in _DETERMINERS) else "nominal"


def tree_head(syntax: Syntax, span: Span) -> int:
    """The word of a placed span whose parent lies outside it.

    Of several such words, those that hang under another word of the span give way, and then punctuation.
    """
    first, last = span
    if first == last:
        return first
    parents = syntax.parents
    tops = [word for word in range(first, last + 1) if not first <= parents[word] <= last]
    if len(tops) > 1:
        tops = [word for word in tops if not _hangs_under(parents, word, span)] or tops
        tops = [word for word in tops if syntax.upos[word] != "PUNCT"] or tops
    return tops[0] if tops else first


def _hangs_under(parents: Sequence[int], word: int, span: Span) -> bool:
    visited = {word}
    while (word := parents[word]) >= 0 and word not in visited:
        if span[0] <= word <= span[1]:
            return True
        visited.add(word)
    return False
