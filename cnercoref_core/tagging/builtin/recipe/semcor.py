"""SemCor: every noun has its WordNet sense, and every name a coarse type."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from cnercoref_core.tagging.builtin.recipe.conventions import Conventions
from cnercoref_core.tagging.builtin.recipe.drafts import ANY_CLASS, Draft, Phrase
from cnercoref_core.tagging.builtin.recipe.quantities import add_quantities

_NAME_CLASSES = {"person": ("PER",), "location": ("LOC", "STRUCT"), "group": ("ORG", "GROUP"), "other": ANY_CLASS}

Sense = tuple[int, int, dict[str, str]]
"""The first and last word of an entry, and its attributes."""


def read_semcor(folder: Path) -> Iterator[tuple[Draft, list[Sense]]]:
    for number, path in enumerate(sorted(folder.glob("brown[12]/tagfiles/*.xml"))):
        # Corpora differ on whether a hyphen is a word, so half of the files have it each way.
        separator = "_|(?<=[a-zA-Z])(-)(?=[a-zA-Z])" if number % 2 else "_"
        for sentence in ElementTree.parse(path).iter("s"):
            draft, senses = Draft([], []), []
            for entry in sentence:
                words = [word for word in re.split(separator, entry.text or "") if word]
                is_noun = entry.get("pos", "").startswith("N")
                if words and is_noun:
                    senses.append((len(draft.words), len(draft.words) + len(words) - 1, entry.attrib))
                draft.words += words
                draft.nouns += [is_noun] if len(words) == 1 else [None] * len(words)
            if draft.words and "**f" not in draft.words:  # A formula was left out there.
                yield draft, senses


def add_senses(draft: Draft, senses: list[Sense], conventions: Conventions) -> None:
    wordnet = conventions.wordnet
    nouns = []
    for first, last, entry in senses:
        words = draft.words[first : last + 1]
        offset = wordnet.by_sense_key.get(f"{entry.get('lemma')}%{entry.get('lexsn', '').split(';')[0]}")
        name = wordnet.synset_class(offset) if offset else ""
        if "pn" in entry:
            classes = conventions.name_classes(words, _NAME_CLASSES[entry["pn"]])
            if entry["pn"] != "other":
                draft.phrases.append(Phrase(first, last, _default(classes, entry["pn"]), "name"))
            elif words[0].istitle() and first < last:
                draft.phrases.append(Phrase(first, last, ANY_CLASS, "name"))
        elif name == "PER" and conventions.is_people(words[-1]):
            draft.phrases.append(Phrase(first, last, ("GROUP",), "noun"))
        elif offset and name != "DATETIME" and not any(map(str.islower, wordnet.synsets[offset].lemmas)):
            draft.phrases.append(Phrase(first, last, (name,), "name" if name != "PER" or first < last else "noun"))
        elif offset:
            nouns.append(Phrase(first, last, (name,), "noun"))
    draft.phrases += [noun for noun in nouns if noun.first < noun.last and noun.classes[0] not in _COUNTED]
    add_quantities(draft)
    draft.phrases += [noun for noun in nouns if draft.is_free(noun.first, noun.last)]


_COUNTED = ("DATETIME", "MEASURE", "MONEY")


def _default(classes: tuple[str, ...], kind: str) -> tuple[str, ...]:
    return classes[:1] if classes == _NAME_CLASSES[kind] else classes
