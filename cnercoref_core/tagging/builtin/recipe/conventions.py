"""Fill a draft in, the way the official model marks text.

It tags every noun, keeps a compound whole where WordNet lists it or its parts share a class, joins a role to the name
after it, takes the possessive into a full personal name, and calls peoples and their adjectives GROUP.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from cnercoref_core.mentions import PRONOUNS
from cnercoref_core.tagging.builtin.recipe.drafts import ANY_CLASS, Draft, Phrase
from cnercoref_core.tagging.builtin.recipe.quantities import add_quantities, is_date_word
from cnercoref_core.tagging.builtin.recipe.wordnet import WordNet

POSSESSIVES = frozenset({"'s", "’s", "'", "’"})
_CONNECTORS = "of the for on upon and & - de la le du da di del von van der al bin ibn"
CONNECTORS = frozenset(_CONNECTORS.split()) | POSSESSIVES
_INSIDE_NAMES = CONNECTORS | {"in", "to", "a", ":"}
_PEOPLE = frozenset({"someone", "somebody", "anyone", "anybody", "everyone", "everybody", "nobody"})
_NO_CLASS = frozenset({"something", "anything", "everything", "nothing", "none", "other", "others", "ones"})
_DATED_EVENTS = frozenset({"season", "election", "elections", "campaign"})
_LONGEST_ENTRY = 4


class Conventions:
    def __init__(self, wordnet: WordNet, tagged: Iterable[Draft]) -> None:
        """`tagged` has known parts of speech; it tells how often each word is a noun elsewhere."""
        self.wordnet = wordnet
        self._seen: Counter[str] = Counter()
        self._as_noun: Counter[str] = Counter()
        for draft in tagged:
            for word, noun in zip(draft.words, draft.nouns, strict=True):
                if noun is not None and word.islower():
                    self._seen[word] += 1
                    self._as_noun[word] += noun

    def add_phrases(self, draft: Draft) -> None:
        """Find what the source did not mark."""
        self._add_peoples(draft)
        self._add_names(draft)
        add_quantities(draft)
        self._add_nouns(draft)

    def name_classes(self, words: Sequence[str], among: Sequence[str]) -> tuple[str, ...]:
        """Narrow a name's classes by WordNet's entry for it, or else by its head noun: `Bremen Airport`."""
        if len(among) == 1:
            return tuple(among)
        classes = self.wordnet.classes(" ".join(words), proper=True, likely=False)
        ends = [at for at, word in enumerate(words) if at and word in ("of", "for", "on")]
        head = words[ends[0] - 1 if ends else -1]
        by_head = self.wordnet.classes(head) if len(words) > 1 else ()
        for found in (by_head, classes):
            if fitting := tuple(name for name in found if name in among):
                return fitting
        return tuple(among)

    def is_people(self, word: str) -> bool:
        return word in self.wordnet.proper_adjectives or word.removesuffix("s") in self.wordnet.proper_adjectives

    def _add_peoples(self, draft: Draft) -> None:
        for at, word in enumerate(draft.words):
            neighbours = [*draft.words[max(at - 1, 1) : at], *draft.words[at + 1 : at + 2]]
            in_name = any(other[:1].isupper() and not self.is_people(other) for other in neighbours)
            if self.is_people(word) and not in_name and not is_date_word(word) and draft.is_free(at, at):
                if not at and self._seen[word.lower()]:
                    continue
                is_adjective = draft.nouns[at] is False or (word.endswith("s") and word[:-1].endswith(("n", "i")))
                is_language = not is_adjective and "MEDIA" in self.wordnet.classes(word, proper=True, likely=False)
                classes = ("GROUP", "MEDIA") if is_language else ("GROUP",)
                draft.phrases.append(Phrase(at, at, classes, "noun", may_continue=not is_adjective))

    def _add_names(self, draft: Draft) -> None:
        """Runs of capitalised words are names, though their number, their ends and their classes are open."""
        words = draft.words
        named = [self._looks_named(draft, at) for at in range(len(words))]
        first = 0
        while first < len(words):
            last = first
            if named[first]:
                for at in range(first + 1, len(words)):
                    if named[at]:
                        last = at
                    elif not (words[at] in _INSIDE_NAMES or words[at].isdigit()) or not draft.is_free(at, at):
                        break
                    elif at == last + 1 and words[at].isdigit() and len(words[at]) < 4 and not _counts(draft, at):
                        last = at
                before = draft.text(first - 1, first - 1)
                if before.istitle() and draft.is_free(first - 1, first - 1):
                    # Only the context tells "New York is" from "In York is".
                    opening = Phrase(first - 1, first - 1, ANY_CLASS, "name", optional=True, loose=True)
                    draft.phrases.append(opening)
                draft.phrases.append(self._name(draft, first, last))
            first = last + 1

    def _looks_named(self, draft: Draft, at: int) -> bool:
        word = draft.words[at]
        if not word[:1].isupper() or is_date_word(word) or not draft.is_free(at, at):
            return False
        lower = word.lower()
        if lower in PRONOUNS and word != "US":
            return False
        if at and draft.words[at - 1][-1:].isalnum():
            return True
        if self._seen[lower] > 2 and self._as_noun[lower] < self._seen[lower] / 10:
            return word == "US"
        if at and draft.words[at - 1] in ",(-&":
            return True
        is_known = self._seen[lower] or self.wordnet.classes(lower) or lower in self.wordnet.other_lemmas
        is_listed_name = not self._seen[lower] > 20 and self.wordnet.classes(word, proper=True)
        return bool(not is_known or is_listed_name or draft.text(at + 1, at + 1).istitle())

    def _name(self, draft: Draft, first: int, last: int) -> Phrase:
        text = draft.text(first, last)
        listed = self.wordnet.classes(text, proper=True, likely=False)
        if listed and (first < last or (listed == ("LOC",) and not self.wordnet.classes(text))):
            return Phrase(first, last, listed, "name")
        opens = not first or not draft.words[first - 1][-1:].isalnum()
        could_be_verb = opens and first == last and text.endswith(("ing", "ed", "ly"))
        return Phrase(first, last, ANY_CLASS, "name", optional=could_be_verb, loose=True, may_continue=True)

    def _add_nouns(self, draft: Draft) -> None:
        for last in reversed(range(len(draft.words))):
            word = draft.words[last].lower()
            if not draft.is_free(last, last) or word in _NO_CLASS or word in PRONOUNS:
                continue
            if word in _PEOPLE:
                draft.phrases.append(Phrase(last, last, ("PER",), "noun"))
                continue
            noun = draft.nouns[last] if draft.nouns[last] is not None else self._is_noun(word)
            if noun is False:
                continue
            starts = range(max(last + 1 - _LONGEST_ENTRY, 0), last)
            first = next((start for start in starts if self._is_entry(draft, start, last)), last)
            classes = self.wordnet.classes(draft.text(first, last)) or self.wordnet.classes(word.split("-")[-1])
            draft.phrases.append(Phrase(first, last, classes or ANY_CLASS, "noun", optional=noun is None))

    def _is_entry(self, draft: Draft, first: int, last: int) -> bool:
        opening = draft.words[first].lower()
        is_content = opening not in CONNECTORS and opening not in PRONOUNS and len(opening) > 2
        return is_content and draft.is_free(first, last) and bool(self.wordnet.classes(draft.text(first, last)))

    def _is_noun(self, word: str) -> bool | None:
        if not any(map(str.isalpha, word)):
            return False
        seen, listed = self._seen[word], bool(self.wordnet.classes(word))
        if seen >= 8:
            share = self._as_noun[word] / seen
            return True if share > 0.97 else False if share < (0.03 * (seen >= 40) if listed else 0.3) else None
        forms = {word, word.removesuffix("s"), word.removesuffix("es")}
        is_other = word.endswith(("ing", "ed", "ly", "est")) or bool(forms & self.wordnet.other_lemmas)
        return None if listed == is_other else listed


def join_phrases(draft: Draft) -> None:
    """Join neighbours that the official model reads as one span, and leave the boundary open where it is unsure."""
    joined: list[Phrase] = []
    for phrase in sorted(draft.phrases, key=lambda phrase: phrase.first):
        before = joined[-1] if joined and joined[-1].last + 1 == phrase.first else None
        if before and draft.words[before.first].isdigit() and draft.words[phrase.last] in _DATED_EVENTS:
            if before.classes == ("DATETIME",):
                before.last, before.classes, before.kind = phrase.last, ("EVENT",), "name"
                continue
        elif before and _may_join(before, phrase):
            is_sure = not (before.optional or phrase.optional or before.loose or phrase.loose)
            if is_sure and before.classes[0] == phrase.classes[0] and ANY_CLASS not in (before.classes, phrase.classes):
                shared = tuple(name for name in phrase.classes if name in before.classes)
                before.last, before.classes = phrase.last, shared
                before.kind = "name" if "name" in (before.kind, phrase.kind) else "noun"
                continue
            phrase.may_continue = True
        joined.append(phrase)
    draft.phrases = joined
    for phrase in list(joined):
        after = phrase.last + 1
        is_owner = draft.text(after, after) in ("'s", "’s") and draft.is_free(after, after)
        if is_owner and phrase.kind == "name" and phrase.first < phrase.last and "PER" in phrase.classes:
            if phrase.classes != ("PER",):
                draft.phrases.append(Phrase(after, after, ("PER",), "name", optional=True, may_continue=True))
            elif not draft.words[phrase.last - 1].endswith(".") or phrase.last - phrase.first > 1:
                phrase.last = after


def _counts(draft: Draft, number: int) -> bool:
    """A number before a month or a plural belongs to that word, not to the name before it, as in `Apollo 11`."""
    following = draft.text(number + 1, number + 1)
    return is_date_word(following) or (following.endswith("s") and len(following) > 3)


def _may_join(before: Phrase, phrase: Phrase) -> bool:
    if "quantity" in (before.kind, phrase.kind) or not set(before.classes) & set(phrase.classes):
        return False
    if before.kind == "name" and not (before.loose or phrase.loose):
        return (phrase.kind == "name") == (before.classes[0] == "PER")
    return True
