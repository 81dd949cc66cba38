"""GUM and LitBank: a mention's gold entity type narrows the class of its head, and gives its pronouns theirs."""

from bisect import bisect_right
from collections.abc import Collection, Mapping

from cnercoref_core.documents import Cluster, Document, Span
from cnercoref_core.mentions import is_pronoun, tree_head
from cnercoref_core.tagging.builtin.recipe.conventions import CONNECTORS, POSSESSIVES, Conventions
from cnercoref_core.tagging.builtin.recipe.drafts import ANY_CLASS, Draft, Phrase

_TYPES = {
    "person": "PER GROUP SUPER",
    "place": "LOC STRUCT CELESTIAL",
    "organization": "ORG GROUP",
    "time": "DATETIME MEASURE EVENT",
    "event": "EVENT DISCIPLINE DISEASE",
    "animal": "ANIMAL BIOLOGY",
    "plant": "PLANT FOOD BIOLOGY",
    "substance": "SUBSTANCE FOOD BIOLOGY",
    "object": "ARTIFACT PART FOOD MEDIA STRUCT BIOLOGY CELESTIAL MONEY",
    "abstract": "PSYCH EVENT PROPERTY MEDIA MEASURE RELATION FEELING DISCIPLINE CULTURE LANGUAGE LAW ASSET MONEY "
    "DISEASE GROUP PART ARTIFACT",
    "PER": "PER GROUP SUPER",
    "FAC": "STRUCT LOC",
    "LOC": "LOC CELESTIAL",
    "GPE": "LOC",
    "VEH": "ARTIFACT",
    "ORG": "ORG GROUP",
}
TYPE_CLASSES = {kind: tuple(classes.split()) for kind, classes in _TYPES.items()}
"""The classes that a gold type allows. The first is taken when nothing else is known."""

_PERSON = ("person", "PER")
_OPEN_TYPES = {
    "abstract": ("MEDIA", "ARTIFACT", "LAW", "CULTURE", "DISCIPLINE", "DISEASE", "ORG", "EVENT", "PER"),
    "object": ("ARTIFACT", "MEDIA", "FOOD", "STRUCT", "CELESTIAL"),
}
"""Types too wide for a default class, and the classes that their names may have."""

_PLURAL = frozenset({"we", "us", "'s", "our", "ours", "ourselves", "they", "them", "their", "theirs", "themselves"})
_NEUTER = frozenset({"it", "its", "itself", "this", "that", "these", "those"})
_MODIFIER_STARTS = "of in on at for from with to by who whom whose which that where and or , ( -- — near about like"
_STARTS_MODIFIER = frozenset(_MODIFIER_STARTS.split())


def blank_drafts(document: Document) -> list[Draft]:
    drafts = []
    for start, end in document.sentence_ranges():
        draft = Draft(list(document.words[start:end]), [None] * (end - start))
        if syntax := document.syntax:
            draft.nouns = [tag in ("NOUN", "PROPN") for tag in syntax.upos[start:end]]
            draft.parents = [
                (syntax.parents[at] if syntax.parents[at] >= 0 else at) - start for at in range(start, end)
            ]
        drafts.append(draft)
    return drafts


class TypedDocument:
    def __init__(self, document: Document, conventions: Conventions) -> None:
        self._document, self._conventions = document, conventions
        self._starts = [start for start, _ in document.sentence_ranges()]
        self._drafts = blank_drafts(document)
        self._types: Mapping[Span, str] = {
            (first, last): kind
            for first, last, kind in document.entity_types
            if kind in TYPE_CLASSES and self._locate(first)[0] is self._locate(last)[0]
        }

    def drafts(self) -> list[Draft]:
        words = self._document.words
        spans = sorted((span for span in self._types if not is_pronoun(words, span)), key=lambda s: s[0] - s[1])
        for span in spans:
            self._add_name(span)
        for draft in self._drafts:
            self._conventions.add_phrases(draft)
        classes = {span: self._narrow_head(span) for span in spans}
        for cluster in self._document.clusters:
            self._add_pronouns(cluster, classes)
        if not self._document.syntax:
            self._add_unmarked_pronouns()
        return self._drafts

    def _locate(self, word: int) -> tuple[Draft, int]:
        """A word's sentence, and where that starts."""
        sentence = bisect_right(self._starts, word) - 1
        return self._drafts[sentence], self._starts[sentence]

    def _head(self, span: Span) -> int:
        if self._document.syntax:
            return tree_head(self._document.syntax, span)
        words, head = self._document.words, span[0]
        for at in range(span[0] + 1, span[1] + 1):
            if words[at] in _STARTS_MODIFIER:
                break
            if words[at][:1].isalnum():
                head = at
        return head

    def _add_name(self, span: Span) -> None:
        draft, start = self._locate(span[0])
        head, kind = self._head(span), self._types[span]
        word, syntax = self._document.words[head], self._document.syntax
        is_proper = syntax.upos[head] == "PROPN" if syntax else word.istitle() and head > start
        if not is_proper or kind == "time" or not word[:1].isupper() or not draft.is_free(head - start, head - start):
            return
        if kind in _PERSON and self._conventions.is_people(word):
            return
        first, last = (self._name_end(span, head, step) - start for step in (-1, 1))
        allowed = TYPE_CLASSES[kind]
        if kind in _PERSON:
            classes = self._conventions.wordnet.classes(draft.text(first, last), proper=True)
            is_plural = draft.words[last].endswith("s") and draft.text(first - 1, first - 1).lower() == "the"
            classes = ("SUPER",) if classes == ("SUPER",) else ("GROUP", "PER") if is_plural else ("PER",)
        elif kind in _OPEN_TYPES:
            listed = self._conventions.wordnet.classes(draft.text(first, last), proper=True)
            classes = _among(listed, allowed) or _OPEN_TYPES[kind]
        else:
            classes = self._conventions.name_classes(draft.words[first : last + 1], allowed)
            classes = classes[:1] if classes == allowed else classes
        draft.phrases.append(Phrase(first, last, classes, "name"))

    def _name_end(self, span: Span, head: int, step: int) -> int:
        """How far the capitalised words around a mention's head reach, to the left or to the right."""
        words, kind = self._document.words, self._types[span]
        draft, start = self._locate(head)
        end = at = head
        while span[0] <= (at := at + step) <= span[1] and draft.is_free(at - start, at - start):
            word = words[at]
            if word[:1].isupper() or (word.isdigit() and kind not in _PERSON):
                is_determiner = word.lower() in ("the", "a", "an", "this", "my", "his", "her", "our", "that")
                if at == span[0] and is_determiner and (at == start or kind not in _OPEN_TYPES):
                    break
                if kind in _PERSON and step < 0 and self._describes_person(at, head):
                    break
                end = at
            elif not _connects(word, kind, step):
                break
        return end

    def _describes_person(self, word: int, head: int) -> bool:
        """`Canadian` and `US` stay outside `President Smith`."""
        inner = (self._types.get((first, word), "person") for first in range(word - 3, word + 1))
        return (word < head - 1 and self._conventions.is_people(self._document.words[word])) or any(
            kind not in _PERSON for kind in inner
        )

    def _narrow_head(self, span: Span) -> tuple[str, ...]:
        """Keep the head's classes that fit the gold type, and return them."""
        draft, start = self._locate(span[0])
        head, kind = self._head(span) - start, self._types[span]
        phrase, allowed = draft.phrase_at(head), TYPE_CLASSES[kind]
        if not phrase or phrase.kind == "quantity" or (phrase.kind == "noun" and phrase.last != head):
            return ()
        if phrase.kind == "name" and not phrase.loose:
            return _among(phrase.classes, allowed)
        rarer = self._conventions.wordnet.classes(draft.text(phrase.first, phrase.last), likely=False)
        classes = _among(phrase.classes, allowed) or _among(rarer, allowed)[:1]
        if classes == _among(ANY_CLASS, allowed):
            classes = allowed if kind in _OPEN_TYPES or phrase.optional else allowed[:1]
        if classes:
            phrase.classes, phrase.optional = classes, False
        return classes

    def _add_pronouns(self, cluster: Cluster, classes: Mapping[Span, tuple[str, ...]]) -> None:
        named = next((classes[span] for span in cluster if classes.get(span)), ())
        for span in cluster:
            if span not in self._types or not is_pronoun(self._document.words, span):
                continue
            word, kind = self._document.words[span[0]].lower(), self._types[span]
            # LitBank marks "it" only for places and vehicles, which would teach that it means nothing else.
            if word in _NEUTER and not self._document.syntax:
                continue
            draft, start = self._locate(span[0])
            if kind in _PERSON:
                draft.pronouns[span[0] - start] = ("GROUP",) if word in _PLURAL else ("PER",)
            else:
                draft.pronouns[span[0] - start] = named or TYPE_CLASSES[kind][: 4 if kind == "abstract" else 1]

    def _add_unmarked_pronouns(self) -> None:
        """LitBank marks every person, so a "they" that it left out stands for something else."""
        others = tuple(name for name in ANY_CLASS if name not in TYPE_CLASSES["PER"])
        for draft in self._drafts:
            for at, word in enumerate(draft.words):
                if word.lower() in ("they", "them", "their"):
                    draft.pronouns.setdefault(at, others)


def _connects(word: str, kind: str, step: int) -> bool:
    """Whether a name of this type may go on, to the left or to the right, past a lower-case word."""
    if word in POSSESSIVES:
        return kind in ("place", "FAC", "organization")
    if step < 0:
        return word == "-"
    return word in CONNECTORS and (word not in ("and", "on", "for") or kind in ("organization", "abstract"))


def _among(classes: tuple[str, ...], allowed: Collection[str]) -> tuple[str, ...]:
    return tuple(name for name in classes if name in allowed)
