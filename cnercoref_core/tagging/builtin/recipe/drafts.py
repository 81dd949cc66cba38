"""A sentence whose labels are only partly known, and the labels that each of its words may therefore have."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cnercoref_core.tagging.bio import OUTSIDE
from cnercoref_core.tagging.inventory import CNER_CLASSES

ANY_CLASS = tuple(CNER_CLASSES)


@dataclass
class Phrase:
    first: int
    last: int
    classes: tuple[str, ...]  # One of these is right; the first is the likeliest.
    kind: Literal["noun", "name", "quantity"]
    optional: bool = False  # It may be no phrase at all.
    loose: bool = False  # It may be several phrases, with untagged lower-case words between them.
    may_continue: bool = False  # It may be the end of a phrase that began earlier.


class Example(NamedTuple):
    """What the model learns from."""

    words: list[str]
    labels: list[frozenset[str]]  # One of these is right.
    parents: list[int] | None  # A root is its own parent.
    pronouns: dict[int, tuple[str, ...]]  # A pronoun stands for one of these classes.


@dataclass
class Draft:
    """Phrases never overlap. `nouns` says of each word whether it is a noun, with None for not known."""

    words: list[str]
    nouns: list[bool | None]
    phrases: list[Phrase] = field(default_factory=list)
    parents: list[int] | None = None
    pronouns: dict[int, tuple[str, ...]] = field(default_factory=dict)

    def text(self, first: int, last: int) -> str:
        return " ".join(self.words[first : last + 1])

    def phrase_at(self, word: int) -> Phrase | None:
        return next((phrase for phrase in self.phrases if phrase.first <= word <= phrase.last), None)

    def is_free(self, first: int, last: int) -> bool:
        return all(phrase.last < first or last < phrase.first for phrase in self.phrases)

    def example(self) -> Example:
        labels = [frozenset({OUTSIDE})] * len(self.words)
        for phrase in self.phrases:
            for word in range(phrase.first, phrase.last + 1):
                if word == phrase.first:
                    positions = "BI" if phrase.may_continue else "B"
                else:
                    positions = "BI" if phrase.loose else "I"
                allowed = {f"{position}-{name}" for position in positions for name in phrase.classes}
                if phrase.optional or (phrase.loose and not self.words[word][:1].isupper()):
                    allowed.add(OUTSIDE)
                labels[word] = frozenset(allowed)
        return Example(self.words, labels, self.parents, self.pronouns)
