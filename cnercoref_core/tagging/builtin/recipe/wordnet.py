"""WordNet's nouns with their classes, read from its database files."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cnercoref_core.tagging.builtin.recipe.anchors import ANCHORS

_ENDINGS = [("s", ""), ("es", ""), ("ies", "y"), ("men", "man")]
_LIKELY_SHARE = 0.2


class Synset(NamedTuple):
    lemmas: list[str]
    parents: list[str]
    gloss: str


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets = dict(_read_synsets(folder / "data.noun"))
        self.by_sense_key: dict[str, str] = {}
        self.other_lemmas: set[str] = set()
        senses = defaultdict(list)
        for key, offset, number, count in map(str.split, _lines(folder / "index.sense")):
            lemma, kind = key.split("%")
            if kind[0] == "1":
                self.by_sense_key[key] = offset
                senses[lemma].append((int(number), offset, int(count)))
            else:
                self.other_lemmas.add(lemma)
        self._senses = {lemma: [sense[1:] for sense in sorted(found)] for lemma, found in senses.items()}
        self._singulars = dict(line.split()[:2] for line in _lines(folder / "noun.exc"))
        self._anchors = {self._offset(anchor): name for name, anchors in ANCHORS.items() for anchor in anchors.split()}
        adjectives = [synset for _, synset in _read_synsets(folder / "data.adj")]
        self.proper_adjectives = {lemma for synset in adjectives for lemma in synset.lemmas if lemma.istitle()}
        self.classes = cache(self._classes)

    def synset_class(self, offset: str) -> str:
        level = [offset]
        while level:
            found = {self._anchors[ancestor] for ancestor in level if ancestor in self._anchors}
            if found:
                return next(name for name in ANCHORS if name in found)
            level = [parent for ancestor in level for parent in self.synsets[ancestor].parents]
        return "PSYCH"

    def lemmas(self, text: str) -> list[str]:
        """The nouns of which this may be a form."""
        text = text.lower().replace(" ", "_")
        forms = [text, self._singulars.get(text, "")]
        if len(text) > 3 and not text.endswith("ss"):
            forms += [text.removesuffix(ending) + base for ending, base in _ENDINGS if text.endswith(ending)]
        return [form for form in dict.fromkeys(forms) if form in self._senses]

    def _classes(self, text: str, *, proper: bool = False, likely: bool = True) -> tuple[str, ...]:
        """The classes of a common or proper noun, commonest first; if `likely`, only those that are often meant."""
        weights: Counter[str] = Counter()
        for lemma in self.lemmas(text):
            for rank, (offset, count) in enumerate(self._senses[lemma]):
                spellings = [spelling for spelling in self.synsets[offset].lemmas if spelling.lower() == lemma]
                if any(spelling.islower() != proper for spelling in spellings):
                    weights[self.synset_class(offset)] += 10 * count + 10 // (1 + rank) ** 2 + 1
        least = _LIKELY_SHARE * weights.total() if likely else 0
        return tuple(name for rank, (name, weight) in enumerate(weights.most_common()) if weight >= least or not rank)

    def _offset(self, anchor: str) -> str:
        lemma, _, number = anchor.partition(".")
        return self._senses[lemma][int(number or 1) - 1][0]


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(" ")]


def _read_synsets(path: Path) -> Iterator[tuple[str, Synset]]:
    for line in _lines(path):
        entry, _, gloss = line.partition(" | ")
        fields = entry.split()
        lemmas = [lemma.partition("(")[0] for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
        yield fields[0], Synset(lemmas, re.findall(r"@i? (\d{8})", entry), gloss.strip())
