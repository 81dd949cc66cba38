"""Candidate phrases, and the features that do not depend on the kind of tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cnercoref_core.documents import Span

Features = dict[str, float]

_FUNCTION_TAGS = frozenset({"DT", "PDT", "IN", "TO", "PRP", "PRP$", "EX", "CC", "WDT", "WP", "POS", "RB"})


class Phrase(NamedTuple):
    span: Span
    features: Features


class Sentence(NamedTuple):
    """Offsets count from the sentence's first word. `non_np` are mentions that no noun phrase of the tree spans."""

    phrases: list[Phrase]
    non_np: list[Span]


def flags(*names: str) -> Features:
    return dict.fromkeys(names, 1.0)


def word_features(span: Span, words: Sequence[str], tags: Sequence[str]) -> Features:
    """Tags in and around the phrase, with the function words among them: determiners, prepositions, pronouns."""
    first, last = span
    features = {"length": float(last - first + 1)} | flags(*(f"has={tag}" for tag in tags[first : last + 1]))
    places = {
        "first": first,
        "last": last,
        "left": first - 1,
        "left2": first - 2,
        "right": last + 1,
        "right2": last + 2,
    }
    for name, position in places.items():
        tag = tags[position] if 0 <= position < len(tags) else "edge"
        features[f"{name}.tag={tag}"] = 1.0
        if tag in _FUNCTION_TAGS or (name == "last" and tag != "edge"):
            features[f"{name}.word={words[position].lower()}"] = 1.0
    return features


def with_overlaps(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Add each phrase's place among the others of its sentence: its level, and the sizes of those around and in it."""
    described = []
    for (first, last), features in phrases:
        others = [span for span, _ in phrases if span != (first, last) and span[0] <= last and first <= span[1]]
        added = {}
        for name, spans in (
            ("outer", [span for span in others if span[0] <= first and last <= span[1]]),
            ("inner", [span for span in others if first <= span[0] and span[1] <= last]),
        ):
            if spans:
                sizes = [end - start + 1 for start, end in spans]
                added[f"{name}.count"] = len(spans)
                added[f"{name}.smallest"], added[f"{name}.largest"] = min(sizes), max(sizes)
                added[f"{name}.same_start"] = sum(start == first for start, _ in spans)
                added[f"{name}.same_end"] = sum(end == last for _, end in spans)
        described.append(Phrase((first, last), features | added))
    return described


def name_modifiers(positions: Sequence[int], tags: Sequence[str]) -> Iterator[Span]:
    """Runs of proper nouns before the common noun that ends a flat phrase, as in "[Hong Kong] government"."""
    if not positions or tags[positions[-1]] not in ("NN", "NNS"):
        return
    names = {position for position in positions if tags[position].startswith("NNP")}
    for start in sorted(names):
        if start - 1 not in names:
            end = start
            while end + 1 in names:
                end += 1
            yield start, end
