"""Tag each text once, and keep the work done so far when stopped."""

import json
import time
from collections.abc import Mapping, Sequence

from cnercoref_core.documents import Document, Tags, is_wordless
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Cache, Progress, no_progress
from cnercoref_core.tagging.base import GivenTags, Tagger
from cnercoref_core.tagging.batching import sentence_ranges

PASSAGE_WORDS = 5_000
"""A longer document is tagged in passages of whole sentences, so that a novel too shows progress and resumes."""

SECONDS_BETWEEN_SAVES = 2.0
_METHOD = 1  # Raise it when the same model would give the same text other tags.


def tag_documents(
    tagger: Tagger, documents: Sequence[Document], cache: Cache | None = None, progress: Progress = no_progress
) -> list[Tags]:
    """Each document's tags. The model is loaded only if some text is not in the cache."""
    if isinstance(tagger, GivenTags):
        return tagger.tag(documents)
    _require_words(documents)
    passages = [_passages(document) for document in documents]
    texts = {passage.text_hash: passage for parts in passages for _, passage in parts}
    producer = f"tags/{_METHOD}/{tagger.identity}"
    stored = cache.load(producer, list(texts)) if cache is not None else {}
    tags: dict[str, Tags] = {key: tuple(map(tuple, json.loads(entry))) for key, entry in stored.items()}
    if len(tags) < len(texts):
        _tag_the_rest(tagger, texts, tags, cache, producer, progress)
    return [_joined(parts, tags) for parts in passages]


def _tag_the_rest(
    tagger: Tagger,
    texts: Mapping[str, Document],
    tags: dict[str, Tags],
    cache: Cache | None,
    producer: str,
    progress: Progress,
) -> None:
    unsaved: list[str] = []

    def save() -> None:
        entries = {key: json.dumps(tags[key], separators=(",", ":")) for key in unsaved}
        unsaved.clear()
        if cache is not None and entries:
            cache.save(producer, entries)

    task = f"Tagging words with {tagger.name}"
    total = sum(len(text.words) for text in texts.values())
    done = sum(len(texts[key].words) for key in tags)
    progress(task, done, total)
    saved_at = time.monotonic()
    try:
        for key, text in texts.items():
            if key in tags:
                continue
            # One text a call: rounding differs with a batch's shape, and tags must not depend on a text's neighbours.
            tags[key] = tagger.tag([text])[0]
            unsaved.append(key)
            if time.monotonic() - saved_at >= SECONDS_BETWEEN_SAVES:
                save()
                saved_at = time.monotonic()
            done += len(text.words)
            progress(task, done, total)
    finally:
        save()


def _require_words(documents: Sequence[Document]) -> None:
    wordless = [document.key for document in documents if is_wordless(document)]
    if wordless:
        others = f" and {len(wordless) - 1:,} more have" if len(wordless) > 1 else " has"
        raise InputError(
            f"document {wordless[0]!r}{others} no words to tag. Use a file that holds the text, give the spans with "
            "--tags FILE, or take the standard scores alone with --tagger none."
        )


def _passages(document: Document) -> list[tuple[int, Document]]:
    """The parts to tag, each with the offset of its first word."""
    if len(document.words) <= PASSAGE_WORDS:
        return [(0, document)] if document.words else []
    passages = []
    starts: list[int] = []
    for start, end in sentence_ranges(document):
        starts.append(start)
        first = starts[0]
        if end - first >= PASSAGE_WORDS or end == len(document.words):
            breaks = tuple(start - first for start in starts)
            passages.append((first, Document(document.key, document.words[first:end], sentence_starts=breaks)))
            starts = []
    return passages


def _joined(parts: Sequence[tuple[int, Document]], tags: Mapping[str, Tags]) -> Tags:
    if len(parts) == 1:
        return tags[parts[0][1].text_hash]
    return tuple(
        (first + offset, last + offset, name)
        for offset, passage in parts
        for first, last, name in tags[passage.text_hash]
    )
