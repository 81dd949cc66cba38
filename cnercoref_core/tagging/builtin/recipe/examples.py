"""All the training examples, from all the sources."""

import random
from collections.abc import Collection, Sequence

from cnercoref_core.documents import Document
from cnercoref_core.tagging.builtin.recipe.conventions import Conventions, join_phrases
from cnercoref_core.tagging.builtin.recipe.crossner import read_crossner
from cnercoref_core.tagging.builtin.recipe.drafts import Draft, Example
from cnercoref_core.tagging.builtin.recipe.frames import fill_frames
from cnercoref_core.tagging.builtin.recipe.mentions import TypedDocument, blank_drafts
from cnercoref_core.tagging.builtin.recipe.prose import read_glosses, read_wikipedia
from cnercoref_core.tagging.builtin.recipe.semcor import add_senses, read_semcor
from cnercoref_core.tagging.builtin.recipe.sources import Sources
from cnercoref_core.tagging.builtin.recipe.variation import names_by_class, sometimes_run_on, with_other_names
from cnercoref_core.tagging.builtin.recipe.wordnet import WordNet

_PASSES = {"GUM": 4, "CrossNER": 2, "LitBank": 0.7, "frames": 0.6, "Wikipedia": 0.5, "WordNet": 0.35}
"""How often a source is seen, where that is not once. GUM alone has trees."""

_RUN_ON = 0.1


def make_examples(sources: Sources, rng: random.Random) -> dict[str, list[Example]]:
    wordnet = WordNet(sources.path("wordnet"))
    semcor, gum = list(read_semcor(sources.path("semcor"))), sources.gum("train")
    tagged = [draft for draft, _ in semcor] + [draft for document in gum for draft in blank_drafts(document)]
    conventions = Conventions(wordnet, tagged)
    for draft, senses in semcor:
        add_senses(draft, senses, conventions)
    drafts = {
        "SemCor": [draft for draft, _ in semcor],
        "CrossNER": list(read_crossner(sources.path("crossner"), conventions)),
        "Wikipedia": list(read_wikipedia(sources.path("wikipedia.xml.bz2"))),
        "WordNet": list(read_glosses(wordnet, rng)),
    }
    for group in drafts.values():
        for draft in group:
            conventions.add_phrases(draft)
    drafts["GUM"] = _typed(gum, conventions)
    drafts["LitBank"] = _typed(sources.litbank("train"), conventions)
    names = names_by_class(draft for source, group in drafts.items() if source != "WordNet" for draft in group)
    drafts["frames"] = list(fill_frames(names, wordnet, rng))
    for draft in drafts["frames"]:
        conventions.add_phrases(draft)
    named = [draft for draft in drafts["GUM"] if sum(phrase.kind == "name" for phrase in draft.phrases) > 1]
    drafts["other names"] = [with_other_names(draft, names, rng) for draft in named + 2 * drafts["CrossNER"]]
    examples = {}
    for source, group in drafts.items():
        for draft in group:
            join_phrases(draft)
        found = list(sometimes_run_on([draft.example() for draft in group], _RUN_ON, rng))
        whole, part = divmod(_PASSES.get(source, 1), 1)
        examples[source] = found * int(whole) + rng.sample(found, int(part * len(found)))
    return examples


def without(examples: Sequence[Example], sentences: Collection[Sequence[str]]) -> list[Example]:
    """Drop examples that share ten words in a row with a sentence that is kept for measuring."""
    reserved = {run for words in sentences for run in _runs(words)}
    return [example for example in examples if reserved.isdisjoint(_runs(example.words))]


def _runs(words: Sequence[str]) -> list[tuple[str, ...]]:
    words = [word.lower() for word in words if word.isalnum()]
    return [tuple(words[start : start + 10]) for start in range(len(words) - 9)]


def _typed(documents: Sequence[Document], conventions: Conventions) -> list[Draft]:
    return [draft for document in documents for draft in TypedDocument(document, conventions).drafts()]
