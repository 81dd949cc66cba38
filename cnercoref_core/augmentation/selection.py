"""Choosing documents from an annotated pool, within a budget of words."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from math import fsum, sqrt

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError


def coverage(counts: Mapping[str, int], weights: Mapping[str, float]) -> float:
    """The square root makes a class's hundredth mention worth less than another class's first."""
    return fsum(weight * sqrt(counts.get(name, 0)) for name, weight in weights.items())


def select_documents(
    pool: Sequence[Document], counts: Mapping[str, Counter[str]], weights: Mapping[str, float], budget: int
) -> list[Document]:
    """Greedily take the document that adds the most coverage a word. `counts` are mentions by class, by document key.

    Short documents can crowd out a long one that alone is better, so the best single document is the fallback.
    """
    candidates = [one for one in _fitting(pool, budget) if coverage(counts[one.key], weights)]
    if not candidates:
        raise InputError(f"No document of at most {budget:,} words in the pool mentions {', '.join(weights)}.")
    best_alone = max(candidates, key=lambda one: coverage(counts[one.key], weights))
    chosen: list[Document] = []
    covered: Counter[str] = Counter()
    while candidates:
        so_far = coverage(covered, weights)
        gains = [(coverage(covered + counts[one.key], weights) - so_far) / len(one.words) for one in candidates]
        chosen.append(candidates.pop(gains.index(max(gains))))
        covered += counts[chosen[-1].key]
        budget -= len(chosen[-1].words)
        candidates = [one for one in candidates if len(one.words) <= budget]
    return chosen if coverage(covered, weights) >= coverage(counts[best_alone.key], weights) else [best_alone]


def random_documents(pool: Sequence[Document], budget: int, seed: int) -> list[Document]:
    """The control for `select_documents`: documents in a seeded order, each taken if it still fits."""
    candidates = _fitting(pool, budget)
    random.Random(seed).shuffle(candidates)
    chosen = []
    for document in candidates:
        if len(document.words) <= budget:
            chosen.append(document)
            budget -= len(document.words)
    return chosen


def _fitting(pool: Sequence[Document], budget: int) -> list[Document]:
    usable = sorted((one for one in pool if one.words and one.clusters), key=lambda one: one.key)
    if not usable:
        raise InputError("The pool has no document with both words and clusters. Give an annotated corpus.")
    shortest = min(len(one.words) for one in usable)
    if shortest > budget:
        raise InputError(f"The budget is {budget:,} words, and the pool's shortest document has {shortest:,}.")
    return [one for one in usable if len(one.words) <= budget]
