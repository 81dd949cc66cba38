"""Sentences made by filling the slots of frames.txt with names from the other sources."""

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from cnercoref_core.tagging.builtin.recipe.drafts import Draft, Phrase
from cnercoref_core.tagging.builtin.recipe.wordnet import WordNet

SENTENCES_A_FRAME = 50

Filler = tuple[str, Callable[[], str]]
"""A slot's class, and what draws its text."""


def fill_frames(
    names: Mapping[str, Sequence[tuple[str, ...]]], wordnet: WordNet, rng: random.Random
) -> Iterator[Draft]:
    fillers = _fillers(names, wordnet, rng)
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    for frame in [line for line in lines if not line.startswith("#")] * SENTENCES_A_FRAME:
        draft = Draft([], [])
        for token in frame.split():
            first = len(draft.words)
            if token.startswith("{"):
                name, draw = fillers[token.strip("{}")]
                draft.words += draw().split()
                is_number = name in ("DATETIME", "MEASURE")
                draft.phrases.append(Phrase(first, len(draft.words) - 1, (name,), "quantity" if is_number else "name"))
            else:
                word, _, name = token.partition("/")
                draft.words.append(word)
                draft.phrases += [Phrase(first, first, (name,), "noun")] if name else []
        draft.nouns = [None] * len(draft.words)
        yield draft


def _fillers(names: Mapping[str, Sequence[tuple[str, ...]]], wordnet: WordNet, rng: random.Random) -> dict[str, Filler]:
    lemmas: dict[str, list[str]] = {}
    for offset, synset in wordnet.synsets.items():
        lemmas.setdefault(wordnet.synset_class(offset), []).extend(each.replace("_", " ") for each in synset.lemmas)
    species = [each for each in lemmas["ANIMAL"] if re.fullmatch("[A-Z][a-z]+ [a-z]+(us|a|is|um|i)", each)]
    taxa = [each for each in lemmas["GROUP"] if each.istitle() and each.endswith(("idae", "aceae", "ales", "formes"))]
    beasts = [each for each in lemmas["ANIMAL"] if each.isalpha() and len(each) < 8]

    def named(name: str) -> str:
        return " ".join(rng.choice(names[name]))

    def one_of(choices: str) -> str:
        return rng.choice(choices.split("|"))

    def town() -> str:
        return named("LOC").split()[0].title()

    def nickname() -> str:
        return rng.choice(beasts).title() + "s"

    def year() -> int:
        return rng.randint(1850, 2022)

    return {
        "PERSON": ("PER", lambda: named("PER")),
        "CHARACTER": ("SUPER", lambda: named("SUPER")),
        "PLACE": ("LOC", lambda: named("LOC")),
        "TITLE": ("MEDIA", lambda: named("MEDIA")),
        "BAND": ("ORG", lambda: rng.choice([named("ORG"), named("MEDIA"), f"The {nickname()}"])),
        "COMPANY": ("ORG", lambda: rng.choice([named("ORG"), f"{town()} {one_of('Records|Pictures|Games|Studios')}"])),
        "TEAM": ("ORG", lambda: f"{town()} {one_of('||United|City|Town|Rovers|Athletic|FC')}"),
        "FRANCHISE": ("ORG", lambda: f"{town()} {nickname()}"),
        "NICKNAME": ("ORG", nickname),
        "UNIT": ("ORG", lambda: f"{rng.randint(4, 20)}th {one_of('Division|Infantry Regiment|Brigade|Squadron|Army')}"),
        "CONTEST": ("EVENT", lambda: f"{one_of(f'|{year()}')} {town()} {one_of('Cup|Open|Championships|Grand Prix')}"),
        "SEASON": ("EVENT", lambda: f"{(start := year())} {one_of(f'|– {(start + 1) % 100:02}')} season"),
        "BATTLE": ("EVENT", lambda: f"{one_of('Battle|Siege')} of {town()}"),
        "SHIP": ("ARTIFACT", lambda: f"{one_of('||HMS|USS|SMS')} {rng.choice([town(), named('PER').split()[-1]])}"),
        "DEVICE": ("ARTIFACT", lambda: one_of("PlayStation 2|Xbox 360|Wii|Game Boy|Dreamcast|GameCube|Amiga|iPhone")),
        "BUILDING": ("STRUCT", lambda: f"{town()} {one_of('Castle|Stadium|Airport|Cathedral|Station|Bridge|Hall')}"),
        "STREET": ("STRUCT", lambda: f"{town()} {one_of('Street|Avenue|Road|Boulevard')}"),
        "SPECIES": ("ANIMAL", lambda: rng.choice(species)),
        "TAXON": ("GROUP", lambda: rng.choice(taxa)),
        "YEAR": ("DATETIME", lambda: str(year())),
        "EARLY": ("DATETIME", lambda: str(rng.randint(600, 1500))),
        "NUMBER": ("MEASURE", lambda: str(rng.randint(2, 60))),
    }
