"""A rule-based resolver for English that needs no model: a floor to compare with, and the sample's first runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cnercoref_core.documents import Cluster, Document, Span
from cnercoref_core.mentions import is_pronoun


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PRONOUN_KINDS = {
    word: kind
    for kind, words in {
        "speaker": "i me my mine myself",
        "speakers": "we us our ours ourselves",
        "hearer": "you your yours yourself yourselves",
        "male": "he him his himself",
        "female": "she her hers herself",
        "thing": "it its itself",
        "plural": "they them their theirs themselves",
    }.items()
    for word in words.split()
}
_NOUN_KINDS = {
    word: kind
    for kind, words in {
        "male": "mr. mr sir lord man boy father son brother husband uncle nephew king gentleman spokesman",
        "female": "mrs. mrs ms. miss madame lady woman girl mother daughter sister wife aunt niece queen grandmother",
        "plural": "people children men women police",
    }.items()
    for word in words.split()
}
_POSSESSIVES = _words("my our your his her its their")
_INDEFINITE = _words("a an another some any each every no many several two three four five")
_DETERMINERS = _words("the this these those both") | _POSSESSIVES | _INDEFINITE
_ENDS_PHRASE = _DETERMINERS | _words(
    "of in on at for from with to by about above after against along among around as before behind below beside "
    "between down during into like near off out over past since than through toward towards under until up upon "
    "within without and but or nor so yet if because although though unless whether while when where why how what "
    "who whom whose which that there here then now not n't yes also again away back only still just too never "
    "always often once instead am is are was were be been being has have had do does did can could may might must "
    "shall should will would said says say came come comes went go goes gave made makes took takes told saw found "
    "knew kept sat stood left got put became began brought thought held ran wrote"
)
_SENTENCES_BACK = 3
_LONGEST_PHRASE = 4


@dataclass
class _Entity:
    kind: str  # A pronoun's kind, or "name" while the gender is unknown.
    mentions: list[Span] = field(default_factory=list)


@dataclass(frozen=True)
class Baseline:
    """Links equal strings and equal heads, and with `pronouns` each pronoun to the nearest entity that agrees."""

    pronouns: bool = True

    @property
    def name(self) -> str:
        return "baseline" if self.pronouns else "baseline-strings"

    def detect(self, document: Document) -> list[Span]:
        """Personal pronouns, a determiner with the content words after it, and runs of capitalised words."""
        words = document.words
        lower_case = {word for word in words if word.islower()}
        found = {(at, at) for at, word in enumerate(words) if word.lower() in _PRONOUN_KINDS and word != "US"}
        for start, end in document.sentence_ranges():
            found.update(_phrases(words, start, end, lower_case))
        return sorted(found)

    def link(self, document: Document, mentions: Sequence[Span]) -> tuple[Cluster, ...]:
        words = document.words
        starts = [start for start, _ in document.sentence_ranges()]
        sentence_of = [n for n, (start, end) in enumerate(document.sentence_ranges()) for _ in range(start, end)]
        entities: list[_Entity] = []
        known: dict[str, _Entity] = {}
        history: list[tuple[Span, _Entity]] = []
        for span in sorted(mentions):
            entity, keys = None, []
            if not is_pronoun(words, span):
                head = _head(words, span)
                keys = [f"string {document.text(span).lower()}", f"head {head.lower()}"]
                kind = _noun_kind(words[span[0]], head)
                if words[span[0]].lower() not in _INDEFINITE:
                    entity = known.get(keys[0]) or known.get(keys[1])
            else:
                kind = _PRONOUN_KINDS.get(words[span[0]].lower(), "other")
                if self.pronouns and kind in ("speaker", "speakers", "hearer"):
                    keys = [f"{kind} {document.speakers[span[0]] if document.speakers else ''}"]
                    entity = known.get(keys[0])
                elif self.pronouns and kind != "other":
                    entity = _antecedent(history, span, kind, starts[max(0, sentence_of[span[0]] - _SENTENCES_BACK)])
                    if entity:
                        entity.kind = kind
            if entity is None:
                entities.append(entity := _Entity(kind))
            entity.mentions.append(span)
            known.update(dict.fromkeys(keys, entity))
            history.append((span, entity))
        return tuple(tuple(entity.mentions) for entity in entities)


def _is_content(word: str) -> bool:
    lower = word.lower()
    return word[:1].isalpha() and lower not in _ENDS_PHRASE and lower not in _PRONOUN_KINDS


def _phrases(words: Sequence[str], start: int, end: int, lower_case: set[str]) -> Iterator[Span]:
    first = start
    while first < end:
        word, last = words[first], first
        opens_sentence = first == start or not words[first - 1][:1].isalnum()
        if word.lower() in _DETERMINERS:
            while last + 1 < end and last - first < _LONGEST_PHRASE and _is_content(words[last + 1]):
                # After one content word, these endings mark a verb or an adverb more often than a noun.
                if last > first and (words[last + 1].endswith(("ed", "ly")) or _is_plural(words[last])):
                    break
                last += 1
            if last > first:
                yield first, last
        elif word[:1].isupper() and _is_content(word) and not (opens_sentence and word.lower() in lower_case):
            while last + 1 < end and words[last + 1][:1].isupper() and _is_content(words[last + 1]):
                last += 1
            yield first, last
        first = last + 1


def _head(words: Sequence[str], span: Span) -> str:
    """The last content word before the first preposition, relative pronoun or comma."""
    head = ""
    for word in words[span[0] : span[1] + 1]:
        if _is_content(word):
            head = word
        elif head and (word == "," or word.lower() in _ENDS_PHRASE):
            break
    return head or words[span[1]]


def _is_plural(word: str) -> bool:
    return word.islower() and word.endswith("s") and not word.endswith(("ss", "us", "is"))


def _noun_kind(first: str, head: str) -> str:
    if kind := _NOUN_KINDS.get(head.lower()) or _NOUN_KINDS.get(first.lower()):
        return kind
    if _is_plural(head):
        return "plural"
    return "name" if head[:1].isupper() and first.lower() not in _DETERMINERS else "thing"


def _antecedent(history: Sequence[tuple[Span, _Entity]], pronoun: Span, kind: str, earliest: int) -> _Entity | None:
    for (first, last), entity in reversed(history):
        if first < earliest:
            break
        if last < pronoun[0] and (entity.kind == kind or (entity.kind == "name" and kind in ("male", "female"))):
            return entity
    return None
