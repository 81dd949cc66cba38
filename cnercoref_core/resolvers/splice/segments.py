"""A document as the tensors that the model reads, in segments of bounded length."""

import math
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from cnercoref_core.documents import Document

SEGMENT_WORDS = 3072
BAG_SIZE = 2048
_PIECES_PER_WORD = 12

# Trained weights depend on these word lists: a change to one needs a new checkpoint format.
_PRONOUN_GROUPS = (
    "i me my mine myself",
    "we us our ours ourselves",
    "you your yours yourself yourselves ya thou thee thy thine thyself ye",
    "he him his himself",
    "she her hers herself",
    "it its itself",
    "they them 'em their theirs themselves",
    "this that these those",
)
# A word's kind is 0 for a plain word, 1 for a capitalised one, and from 2 up its group of pronouns.
_PRONOUN_KINDS = {word: kind for kind, group in enumerate(_PRONOUN_GROUPS, 2) for word in group.split()}
KINDS = len(_PRONOUN_GROUPS) + 2
SHAPES = 4
_SILENT = {"the", "a", "an", "'s", "’s", "'", "’"}
_PHRASE_ENDS = "of in on at for from with to by about who whom whose which that where , ( -lrb- – — --"
_STARTS_MODIFIER = frozenset(_PHRASE_ENDS.split())
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_QUOTE_OPENS = {"“": True, "``": True, "‘": True, "”": False, "''": False}


class Words(NamedTuple):
    """One entry a word."""

    first_piece: torch.Tensor
    last_piece: torch.Tensor
    shape: torch.Tensor  # Letter case, which an uncased encoder cannot see.
    kind: torch.Tensor
    code: torch.Tensor  # A hash of the lower-cased word; 0 for articles and possessive marks.
    bag_slot: torch.Tensor  # Its place in a bag of content words; 0 for other words.
    phrase_end: torch.Tensor  # The last word before the next preposition, relative pronoun or comma.
    sentence: torch.Tensor
    speaker: torch.Tensor  # 0 if unknown.
    turn: torch.Tensor  # Goes up at each change of speaker.
    quotation: torch.Tensor  # The number of the quotation that it stands in; 0 outside.


@dataclass(frozen=True)
class Segment:
    start: int
    end: int
    pieces: torch.Tensor
    words: Words

    def to(self, device: torch.device) -> "Segment":
        return Segment(self.start, self.end, self.pieces.to(device), Words(*(row.to(device) for row in self.words)))


@dataclass
class _Discourse:
    """Who is speaking and whether a quotation is open, carried from each segment to the next."""

    speakers: dict[str, int] = field(default_factory=lambda: {"": 0, "-": 0, "_": 0})
    speaker: int = 0
    turn: int = 0
    quotations: int = 0
    opening_mark: str = ""

    def read(self, word: str, speaker_name: str) -> tuple[int, int, int]:
        speaker = self.speakers.setdefault(speaker_name, len(self.speakers))
        self.turn += speaker != self.speaker
        self.speaker = speaker
        opens = not self.opening_mark if word == '"' else _QUOTE_OPENS.get(word)
        if word == "’" and self.opening_mark == "‘":
            opens = False
        if opens and not self.opening_mark:
            self.opening_mark = word
            self.quotations += 1
        elif opens is False:
            self.opening_mark = ""
        return speaker, self.turn, self.quotations if self.opening_mark else 0


class Segmenter:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        framed = tokenizer.encode("a")
        inside = [place for place, special in enumerate(framed.special_tokens_mask) if not special]
        self.prefix: list[int] = framed.ids[: inside[0]]
        self.suffix: list[int] = framed.ids[inside[-1] + 1 :]
        self._blank = tokenizer.encode(" _", add_special_tokens=False).ids
        self._pieces = lru_cache(maxsize=1 << 16)(self._split)

    def _split(self, word: str) -> list[int]:
        text = _BRACKETS.get(word, word)[:100].encode("utf-8", "replace").decode()
        return self.tokenizer.encode(" " + text, add_special_tokens=False).ids[:_PIECES_PER_WORD] or self._blank

    def segments(self, document: Document, most_words: int | None = None) -> Iterator[Segment]:
        """Segments are of like length, and end at sentence breaks except in a sentence too long for one."""
        most_words = most_words or SEGMENT_WORDS
        breaks = [end for _, end in document.sentence_ranges()]
        discourse = _Discourse()
        start = 0
        while left := len(document.words) - start:
            even = left // math.ceil(left / most_words)
            limit = start + min(most_words, even + most_words // 8)
            fitting = bisect_right(breaks, limit)
            end = breaks[fitting - 1] if fitting and breaks[fitting - 1] > start else limit
            yield self._segment(document, start, end, breaks, discourse)
            start = end

    def _segment(self, document: Document, start: int, end: int, breaks: list[int], discourse: _Discourse) -> Segment:
        words = document.words[start:end]
        speakers = document.speakers[start:end] or [""] * len(words)
        pieces = [self._pieces(word) for word in words]
        piece_ends = list(accumulate(map(len, pieces)))
        stops = [place for place, word in enumerate(words) if word.lower() in _STARTS_MODIFIER] + [len(words)]
        rows = [
            (
                piece_ends[place] - len(pieces[place]),
                piece_ends[place] - 1,
                *_spelling(word),
                stops[bisect_right(stops, place)] - 1,
                bisect_right(breaks, start + place),
                *discourse.read(word, speakers[place]),
            )
            for place, word in enumerate(words)
        ]
        columns = torch.from_numpy(np.array(rows, dtype=np.int64).T.copy())
        return Segment(start, end, torch.tensor([piece for word in pieces for piece in word]), Words(*columns))


@lru_cache(maxsize=1 << 16)
def _spelling(word: str) -> tuple[int, int, int, int]:
    """A word's shape, kind, code and bag slot."""
    lower = word.lower()
    shape = 2 if len(word) > 1 and word.isupper() else 1 if word[:1].isupper() else 0 if word[:1].isalpha() else 3
    kind = 1 if word == "US" else _PRONOUN_KINDS.get(lower, int(word[:1].isupper()))
    code = 0 if lower in _SILENT else zlib.crc32(lower.encode("utf-8", "replace"))
    is_content = code and kind < 2 and word[:1].isalnum() and lower not in _STARTS_MODIFIER and lower != "and"
    return shape, kind, code, 1 + code % (BAG_SIZE - 1) if is_content else 0
