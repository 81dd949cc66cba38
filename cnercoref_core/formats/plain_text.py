"""Raw text to words and sentences, with spaCy's English rules. No spaCy model is needed."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from cnercoref_core.documents import Document
from cnercoref_core.formats import limits

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")
_OPENING_MARKS = frozenset('"“‘([')


def read_text(text: str, key: str) -> Document:
    words: list[str] = []
    starts = []
    for start, end, opens_sentence in tokenise(text):
        if opens_sentence:
            starts.append(len(words))
        words.append(text[start:end])
        if len(words) > limits.MAX_DOCUMENT_WORDS:
            raise limits.too_long(key)
    return Document(key, tuple(words), sentence_starts=tuple(starts))


def tokenise(text: str) -> Iterator[tuple[int, int, bool]]:
    """Each word's first character, its exclusive end, and whether it opens a sentence. A blank line ends one."""
    pipeline = _pipeline()
    for paragraph in _PARAGRAPH.finditer(text):
        for sentence_tokens in _sentences(pipeline(paragraph[0])):
            for position, token in enumerate(sentence_tokens):
                start = paragraph.start() + token.idx
                yield start, start + len(token), position == 0


def _sentences(parsed: Any) -> list[list[Any]]:
    sentences: list[list[Any]] = []
    for sentence in parsed.sents:
        tokens = [token for token in sentence if not token.is_space]
        # spaCy leaves an opening quotation mark with the sentence before it.
        last = sentences[-1][-1] if sentences and sentences[-1] else None
        if last is not None and tokens and last.text in _OPENING_MARKS and last.idx + len(last) == tokens[0].idx:
            tokens.insert(0, sentences[-1].pop())
        sentences.append(tokens)
    return sentences


@cache
def _pipeline() -> Any:
    import spacy

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    pipeline.max_length = limits.MAX_LINE_BYTES
    return pipeline
