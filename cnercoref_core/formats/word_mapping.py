"""Find the words of one tokenisation in another, in time that grows with the length of the text."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from operator import eq

from cnercoref_core.documents import Span

Run = tuple[int, int, int]
"""A stretch that two sequences share: its start in each, and its length."""

_ESCAPES = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}", "/.": ".", "/?": "?"}
_MARKS = str.maketrans("“”„«»‘’`–—", '"""""\'\'\'--', "\u200b\u00ad\ufeff")
_WINDOWS = (16, 256, 4096, 65_536, 1_048_576)
_SMALL_GAP = 200
_BEYOND_CHANCE = 4  # Any two texts share shorter runs of characters.
_SAME_TEXT = 0.75


def normalised(words: Sequence[str]) -> tuple[str, ...]:
    """The words without what tokenisers change: case, accents, spaces, and how quotes and brackets are spelled."""
    forms = {word: _normalise(word) for word in set(words)}
    return tuple(map(forms.__getitem__, words))


def _normalise(word: str) -> str:
    word = word.casefold()
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    word = _ESCAPES.get(word, word).translate(_MARKS).replace("''", '"').replace("--", "-").replace("\\/", "/")
    return "".join(word.split())


@dataclass
class WordMap:
    """For predicted words, the gold word that starts where they start, and the one that ends where they end."""

    starts: dict[int, int] = field(default_factory=dict)
    ends: dict[int, int] = field(default_factory=dict)
    gold_characters: int = 0
    predicted_characters: int = 0
    shared_characters: int = 0

    @property
    def is_same_text(self) -> bool:
        """Also true of a text that was cut short."""
        shorter = min(self.gold_characters, self.predicted_characters)
        return self.shared_characters >= _SAME_TEXT * shorter

    def place(self, span: Span) -> Span | None:
        first, last = self.starts.get(span[0], -1), self.ends.get(span[1], -1)
        return (first, last) if 0 <= first <= last else None


def equal_in_place(gold: Sequence[str], predicted: Sequence[str]) -> int:
    return sum(map(eq, gold, predicted))


def map_words(gold: tuple[str, ...], predicted: tuple[str, ...]) -> WordMap:
    """Both sides are normalised. Equal words anchor the map, and characters settle what lies between anchors."""
    gold_text, predicted_text = "".join(gold), "".join(predicted)
    mapping = WordMap(gold_characters=len(gold_text), predicted_characters=len(predicted_text))
    runs = [] if gold_text == predicted_text else _shared_runs(gold, predicted, anchor=3)
    g = p = 0
    for next_g, next_p, length in [*runs, (len(gold), len(predicted), 0)]:
        _map_characters(mapping, gold[g:next_g], predicted[p:next_p], g, p)
        g, p = next_g + length, next_p + length
        pairs = list(zip(range(next_p, p), range(next_g, g), strict=True))
        mapping.starts.update(pairs)
        mapping.ends.update(pairs)
        mapping.shared_characters += sum(map(len, gold[next_g:g]))
    return mapping


def _map_characters(mapping: WordMap, gold: Sequence[str], predicted: Sequence[str], g: int, p: int) -> None:
    """Map a stretch of words, which starts at word `g` of the gold and word `p` of the prediction."""
    gold_text, predicted_text = "".join(gold), "".join(predicted)
    gold_edges = list(accumulate(map(len, gold), initial=0))
    edges = list(accumulate(map(len, predicted), initial=0))
    word_from = {gold_edges[n]: g + n for n, word in enumerate(gold) if word}
    word_to = {gold_edges[n + 1]: g + n for n, word in enumerate(gold) if word}
    if gold_text == predicted_text:
        mapping.shared_characters += len(gold_text)
    else:
        runs = list(_character_runs(gold_text, predicted_text))
        mapping.shared_characters += sum(length for _, _, length in runs if length >= _BEYOND_CHANCE)
        word_from, word_to = _carried_over(word_from, word_to, runs, len(gold_text), len(predicted_text))
    for n in range(len(predicted)):
        if edges[n] in word_from:
            mapping.starts[p + n] = word_from[edges[n]]
        if edges[n + 1] in word_to:
            mapping.ends[p + n] = word_to[edges[n + 1]]


def _carried_over(
    word_from: dict[int, int], word_to: dict[int, int], runs: list[Run], gold_size: int, predicted_size: int
) -> tuple[dict[int, int], dict[int, int]]:
    """The gold's word edges as offsets in the predicted characters. A respelled stretch keeps its outer edges."""
    starts, ends = {}, {}
    g = p = 0
    for next_g, next_p, length in [*runs, (gold_size, predicted_size, 0)]:
        if g < next_g and p < next_p:
            starts[p], ends[next_p] = g, next_g
        for step in range(length):
            starts[next_p + step], ends[next_p + step + 1] = next_g + step, next_g + step + 1
        g, p = next_g + length, next_p + length
    return (
        {edge: word_from[offset] for edge, offset in starts.items() if offset in word_from},
        {edge: word_to[offset] for edge, offset in ends.items() if offset in word_to},
    )


def _character_runs(gold: str, predicted: str) -> Iterator[Run]:
    from difflib import SequenceMatcher

    runs = _shared_runs(gold, predicted, anchor=8) if max(len(gold), len(predicted)) > _SMALL_GAP else []
    g = p = 0
    for next_g, next_p, length in [*runs, (len(gold), len(predicted), 0)]:
        if 0 < next_g - g <= _SMALL_GAP and 0 < next_p - p <= _SMALL_GAP:  # difflib is quadratic.
            blocks = SequenceMatcher(None, gold[g:next_g], predicted[p:next_p], autojunk=False).get_matching_blocks()
            yield from ((g + a, p + b, size) for a, b, size in blocks if size)
        yield next_g, next_p, length
        g, p = next_g + length, next_p + length


def _shared_runs(a: Sequence[str], b: Sequence[str], anchor: int) -> list[Run]:
    """Walk both sequences together, and after each difference skip to the nearest place where they agree again."""
    runs = []
    i = j = 0
    while True:
        length = 0
        while i + length < len(a) and j + length < len(b) and a[i + length] == b[j + length]:
            length += 1
        if length:
            runs.append((i, j, length))
        i, j = i + length, j + length
        if i == len(a) or j == len(b):
            return runs
        if not (found := _next_agreement(a, b, i, j, anchor)):
            break
        i, j = found
    tail = 0
    while tail < min(len(a) - i, len(b) - j) and a[-1 - tail] == b[-1 - tail]:
        tail += 1
    return [*runs, (len(a) - tail, len(b) - tail, tail)]


def _next_agreement(a: Sequence[str], b: Sequence[str], i: int, j: int, anchor: int) -> tuple[int, int] | None:
    for reach, window in enumerate(_WINDOWS, 1):
        size = anchor * reach  # The further the jump, the longer the agreement that must justify it.
        last_i, last_j = min(i + window, len(a) - size), min(j + window, len(b) - size)
        seen = {hash(a[n : n + size]): n for n in range(last_i, i - 1, -1)}
        found = [
            (n + m, n, m)
            for m in range(j, last_j + 1)
            if (n := seen.get(hash(b[m : m + size]))) is not None and a[n : n + size] == b[m : m + size]
        ]
        if found:
            return min(found)[1:]
        if i + window >= len(a) and j + window >= len(b):
            break
    return None
