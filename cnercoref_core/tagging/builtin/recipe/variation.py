"""More sentences from the same ones."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cnercoref_core.tagging.builtin.recipe.drafts import Draft, Example, Phrase


def names_by_class(drafts: Iterable[Draft]) -> dict[str, list[tuple[str, ...]]]:
    names = defaultdict(set)
    for draft in drafts:
        for phrase in filter(_is_sure_name, draft.phrases):
            names[phrase.classes[0]].add(tuple(draft.words[phrase.first : phrase.last + 1]))
    return {name: sorted(found) for name, found in names.items()}


def with_other_names(draft: Draft, names: dict[str, list[tuple[str, ...]]], rng: random.Random) -> Draft:
    """Swap each name for another of its class, so that a model learns from the context and not only the name."""
    words: list[str] = []
    phrases, copied = [], 0
    for phrase in sorted(draft.phrases, key=lambda phrase: phrase.first):
        words += draft.words[copied : phrase.first]
        first, copied = len(words), phrase.last + 1
        words += rng.choice(names[phrase.classes[0]]) if _is_sure_name(phrase) else draft.words[phrase.first : copied]
        phrases.append(replace(phrase, first=first, last=len(words) - 1))
    words += draft.words[copied:]
    return Draft(words, [None] * len(words), phrases)


def sometimes_run_on(examples: Sequence[Example], share: float, rng: random.Random) -> Iterator[Example]:
    """Run some neighbouring sentences together, as they are where a file's sentence breaks are missing or wrong."""
    remaining = iter(examples)
    for example in remaining:
        following = next(remaining, None) if example.parents is None and rng.random() < share else None
        if following is None:
            yield example
        else:
            moved = {len(example.words) + word: classes for word, classes in following.pronouns.items()}
            words, labels = example.words + following.words, example.labels + following.labels
            yield Example(words, labels, None, example.pronouns | moved)


def _is_sure_name(phrase: Phrase) -> bool:
    return phrase.kind == "name" and len(phrase.classes) == 1 and not phrase.loose and phrase.last - phrase.first < 6
