"""Words as the network reads them: lower-case word pieces, and the letter case beside them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tokenizers import BertWordPieceTokenizer

from cnercoref_core.tagging.batching import plain_word

MAX_PIECES_A_WORD = 8
LOWER, CAPITALIZED, UPPER, MIXED, CONTINUATION = SHAPES = range(5)

_QUOTES = str.maketrans("“”„‘’`", "\"\"\"'''")


def normalized(word: str) -> str:
    """One spelling for each quotation mark, and none of the doubling that CSV exports leave."""
    return re.sub('""+', '"', plain_word(word).translate(_QUOTES))


def shape(word: str) -> int:
    if word == word.lower():
        return LOWER
    if not word[0].isupper():
        return MIXED
    return UPPER if len(word) > 1 and word.isupper() else CAPITALIZED


class Row(NamedTuple):
    """Sentences laid end to end, so that none is padded."""

    pieces: list[int]
    shapes: list[int]
    first_pieces: list[int]  # Where each word starts.
    blocks: list[tuple[int, int]]  # So many sentences of such a length, block after block.


class Vocabulary:
    def __init__(self, path: Path) -> None:
        pieces = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
        ids = {piece: index for index, piece in enumerate(pieces)}
        self._start, self._unknown = ids["[CLS]"], ids["[UNK]"]
        wrapper = BertWordPieceTokenizer(ids, lowercase=True)
        self._normalizer, self._splitter, self._model = wrapper.normalizer, wrapper.pre_tokenizer, wrapper.model
        self.encode = lru_cache(maxsize=200_000)(self._encode)

    def length(self, words: Sequence[str]) -> int:
        """A sentence's pieces, the start piece included."""
        return 1 + sum(len(self.encode(word)[0]) for word in words)

    def lay_out(self, sentences: Iterable[Sequence[str]]) -> Row:
        """Sentences sorted by length make the fewest blocks, and are read fastest."""
        pieces: list[int] = []
        shapes: list[int] = []
        first_pieces, lengths = [], []
        for words in sentences:
            begun = len(pieces)
            pieces.append(self._start)
            shapes.append(LOWER)
            for word_pieces, word_shapes in map(self.encode, words):
                first_pieces.append(len(pieces))
                pieces += word_pieces
                shapes += word_shapes
            lengths.append(len(pieces) - begun)
        return Row(pieces, shapes, first_pieces, [(len(list(same)), length) for length, same in groupby(lengths)])

    def _encode(self, word: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """A word's pieces and their shapes. Even an empty word has one piece, so that it keeps its place."""
        word = normalized(word)
        parts = self._splitter.pre_tokenize_str(self._normalizer.normalize_str(word[:100]))
        pieces = [piece.id for part, _ in parts for piece in self._model.tokenize(part)][:MAX_PIECES_A_WORD]
        return tuple(pieces or [self._unknown]), (shape(word), *[CONTINUATION] * (len(pieces) - 1))
