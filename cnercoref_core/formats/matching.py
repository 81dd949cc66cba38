"""Which predicted document belongs to which gold document: by id, then by text, and by order as a last resort."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator

from cnercoref_core.documents import Corpus, Document
from cnercoref_core.formats.keys import canonical_key, has_id, has_name
from cnercoref_core.formats.word_mapping import map_words, normalised

_OPENING_WORDS, _OPENING_LETTERS = 100, 40


def match_documents(gold: Corpus, predicted: Corpus) -> dict[str, tuple[Document, str]]:
    """For each gold key that has one, its predicted document and how it was found: "id", "text" or "order"."""
    matches: dict[str, tuple[Document, str]] = {}
    taken: set[str] = set()

    def remaining() -> tuple[list[Document], list[Document]]:
        return [d for d in gold if d.key not in matches], [d for d in predicted if d.key not in taken]

    def accept(pairs: Iterator[tuple[Document, Document]], way: str) -> None:
        for document, prediction in pairs:
            matches[document.key] = prediction, way
            taken.add(prediction.key)

    accept(_pairs(*remaining(), lambda d: d.key if has_name(d) else ""), "id")
    accept(_pairs(*remaining(), lambda d: canonical_key(d.key) if has_name(d) else ""), "id")
    accept(_pairs(*remaining(), lambda d: _letters(d.words)), "text")
    alike = _pairs(*remaining(), lambda d: _letters(d.words[:_OPENING_WORDS])[:_OPENING_LETTERS])
    accept(((a, b) for a, b in alike if map_words(normalised(a.words), normalised(b.words)).is_same_text), "text")
    if len(gold) == len(predicted) and (_goes_by_order(gold) or _goes_by_order(predicted)):
        in_order = list(zip(gold, predicted, strict=True))
        # Order means nothing once a match already made contradicts it.
        if all(matches[a.key][0] is b for a, b in in_order if a.key in matches):
            accept(((a, b) for a, b in in_order if a.key not in matches), "order")
    return matches


def _goes_by_order(corpus: Corpus) -> bool:
    """Whether the documents have no ids and come from one file. Files have no order to trust: 10 sorts before 2."""
    files = {document.key.rpartition("#")[0] for document in corpus}
    return not any(map(has_id, corpus)) and (len(corpus) == 1 or (len(files) == 1 and not any(map(has_name, corpus))))


def _pairs(
    gold: list[Document], predicted: list[Document], identify: Callable[[Document], str]
) -> Iterator[tuple[Document, Document]]:
    if not gold or not predicted:
        return
    waiting: dict[str, deque[Document]] = defaultdict(deque)
    for document in predicted:
        if identity := identify(document):
            waiting[identity].append(document)
    for document in gold if waiting else ():
        if candidates := waiting.get(identify(document)):
            yield document, candidates.popleft()


def _letters(words: tuple[str, ...]) -> str:
    return re.sub(r"[\W_]+", "", "".join(normalised(words)))
