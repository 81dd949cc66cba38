"""Text that nobody annotated: Wikipedia articles, and WordNet's definitions and examples."""

import bz2
import html
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cnercoref_core.tagging.builtin.recipe.drafts import Draft, Phrase
from cnercoref_core.tagging.builtin.recipe.wordnet import WordNet

DEFINITIONS_A_CLASS = 1_200

_WORD = re.compile(
    r"[⟦⟧]|(?:[A-Za-z]\.){2,}|(?:[A-Z]|Mrs?|Dr|St|Jr|Sr|Mt|No|Inc|Co|c|vs?)\.(?= )|\d+(?:[.,:]\d+)+"
    r"|\w+(?=n't)|n't|['’]s\b|(?i:anti|non|pre|post|re|semi|co|mid)-\w+|\w+(?:'(?!s\b)\w+)?|\S"
)
_MARKUP = [
    (r"(?s)<!--.*?-->|<ref[^>]*/>|<ref.*?</ref>", ""),
    (r"\{\{convert\|([\d.,]+)\|([a-z]+)\|?[^{}]*\}\}", r"\1 \2"),
    *[(r"\{\{[^{}]*\}\}", "")] * 3,
    (r"\[\[(?:[^\[\]|:]*\|)?([^\[\]|:]*)\]\]", r"\1"),
    (r"'''", ""),
    (r"''(.+?)''", r"⟦\1⟧"),
    (r"\( *[;,]? *\)|(?<=\() *[;,] *", ""),
]
_ITALIC_CLASSES = ("MEDIA", "ARTIFACT", "ANIMAL", "PLANT", "BIOLOGY", "GROUP", "LAW")
_SPECIES = re.compile(r"[A-Z][a-z.]+ [a-z]+")


def tokenize(text: str) -> list[str]:
    return _WORD.findall(text)


def read_wikipedia(dump: Path) -> Iterator[Draft]:
    """The running text of a dump. Capitalised words in italics are one name: mostly a title, else a ship or species."""
    for page in re.findall(r"(?s)<text[^>]*>(.*?)</text>", bz2.decompress(dump.read_bytes()).decode()):
        text = html.unescape(html.unescape(page))
        for pattern, replacement in _MARKUP:
            text = re.sub(pattern, replacement, text)
        for line in text.splitlines():
            for sentence in re.split(r'(?<=[a-z\d)⟧]{3}[.?!]) +(?=[A-Z⟦])|(?<=\.") +(?=[A-Z])', line):
                if re.fullmatch(r'[A-Z⟦"][^{}\[\]<>|=]{25,}[.?!"]', sentence.strip()):
                    yield _with_italics(tokenize(sentence))


def _with_italics(tokens: list[str]) -> Draft:
    draft, first = Draft([], []), 0
    for token in tokens:
        last = len(draft.words) - 1
        if token == "⟦":
            first = last + 1
        elif token != "⟧":
            draft.words.append(token)
            draft.nouns.append(None)
        elif (text := draft.text(first, last))[:1].isupper() and draft.is_free(first, last):
            is_title = last - first > 1 or text.startswith("The ") or (first < last and not _SPECIES.fullmatch(text))
            draft.phrases.append(Phrase(first, last, ("MEDIA",) if is_title else _ITALIC_CLASSES, "name"))
    return draft


def read_glosses(wordnet: WordNet, rng: random.Random) -> Iterator[Draft]:
    """Every example that holds its noun, and definitions drawn evenly from the classes, so that rare ones are seen."""
    by_class = defaultdict(list)
    for offset, synset in wordnet.synsets.items():
        name = wordnet.synset_class(offset)
        by_class[name].append(synset)
        for example in re.findall(r'"([^"]+)"', synset.gloss):
            words = tokenize(example)
            for at, word in enumerate(words):
                if word.islower() and set(wordnet.lemmas(word)) & set(synset.lemmas):
                    yield Draft(words, [None] * len(words), [Phrase(at, at, (name,), "noun")])
                    break
    for name, synsets in by_class.items():
        for synset in rng.sample(synsets, min(DEFINITIONS_A_CLASS, len(synsets))):
            lemma = rng.choice(synset.lemmas).replace("_", " ")
            if name not in ("MEASURE", "DATETIME") and not (name == "PER" and lemma in wordnet.proper_adjectives):
                yield _definition(tokenize(lemma), tokenize(synset.gloss.split(";")[0]), name, rng)


def _definition(term: list[str], meaning: list[str], name: str, rng: random.Random) -> Draft:
    is_name = term[0][0].isupper()
    article = [] if is_name else rng.choice([[], ["the"], ["the"], ["a"]])
    if rng.random() < 0.6:
        before, after = article, [rng.choice(["is", "was", ","]), *meaning, "."]
    else:
        before, after = [*meaning, *rng.choice([["is", "called"], [",", "known", "as"], [",", "such", "as"]])], ["."]
        before += article
    words = [*before, *term, *after]
    words[0] = words[0][0].upper() + words[0][1:]
    phrase = Phrase(len(before), len(before) + len(term) - 1, (name,), "name" if is_name else "noun")
    return Draft(words, [None] * len(words), [phrase])
