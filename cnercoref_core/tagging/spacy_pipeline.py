"""A spaCy pipeline's named entities as a semantic layer."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import Any

from cnercoref_core.documents import Document, Tags
from cnercoref_core.errors import InputError
from cnercoref_core.tagging.batching import plain_word, sentence_ranges, windows
from cnercoref_core.tagging.bio import OUTSIDE, spans_from_labels
from cnercoref_core.tagging.fingerprint import fingerprint

_WINDOW_WORDS = 1_000
_ENTITY_FACTORIES = frozenset({"ner", "beam_ner", "entity_ruler", "span_ruler"})


def pipeline_folder(name: str) -> Path | None:
    """Where a pipeline's data lies, given as a folder or as an installed package."""
    candidates = [Path(name).expanduser()] if name else []
    if name.isidentifier() and (spec := find_spec(name)) and spec.origin:
        candidates += sorted(Path(spec.origin).parent.glob(f"{name}-*"))
    return next(
        (path.resolve() for path in candidates if (path / "config.cfg").is_file() and (path / "meta.json").is_file()),
        None,
    )


class SpacyTagger:
    def __init__(self, name: str) -> None:
        folder = pipeline_folder(name)
        if folder is None:
            raise InputError(
                f"{name!r} is neither an installed spaCy pipeline nor a folder that holds one. "
                "Install it first, for example: python -m spacy download en_core_web_sm"
            )
        self._folder = folder
        self._source = str(folder) if folder == Path(name).expanduser().resolve() else name
        self.name = f"spacy:{self._source}"
        revision = fingerprint(folder, (path for path in folder.rglob("*") if path.is_file()))
        self.identity = f"spacy:{folder.name}@{revision}/fp32"

    @cached_property
    def classes(self) -> tuple[str, ...]:
        try:
            labels = json.loads((self._folder / "meta.json").read_bytes()).get("labels", {})
            return tuple(sorted({name for pipe in _ENTITY_FACTORIES for name in labels.get(pipe, ())}))
        except (ValueError, AttributeError, TypeError) as error:
            raise InputError(f"{self._folder}: meta.json is damaged; save or install the pipeline again.") from error

    def tag(self, documents: Sequence[Document]) -> list[Tags]:
        return [self._tag(document) for document in documents]

    def _tag(self, document: Document) -> Tags:
        from spacy.tokens import Doc

        pipeline = self._pipeline
        words = [plain_word(word) or " " for word in document.words]
        sentences = sentence_ranges(document)
        cuts = windows([1] * len(words), sentences, _WINDOW_WORDS)
        labels = [OUTSIDE] * len(words)
        texts = (Doc(pipeline.vocab, words=words[cut.start : cut.end]) for cut in cuts)
        for cut, text in zip(cuts, pipeline.pipe(texts), strict=True):
            # A component may merge or split tokens, so entities are placed by their characters.
            starts = [0, *accumulate(len(word) + 1 for word in words[cut.start : cut.end])]
            for entity in text.ents:
                first = cut.start + bisect_right(starts, entity.start_char) - 1
                last = cut.start + bisect_right(starts, entity.end_char - 1) - 1
                for position in range(max(first, cut.keep_start), min(last + 1, cut.keep_end)):
                    labels[position] = f"{'B' if position == first else 'I'}-{entity.label_}"
        return tuple(tag for start, end in sentences for tag in spans_from_labels(labels[start:end], start))

    @cached_property
    def _pipeline(self) -> Any:
        import spacy

        try:
            pipeline = spacy.load(self._folder)
        except Exception as error:  # A component can fail in any way.
            raise InputError(f"{self._source}: spaCy could not load it: {str(error).strip()}") from error
        components = map(pipeline.get_pipe_meta, pipeline.pipe_names)
        if not any("doc.ents" in one.assigns or one.factory in _ENTITY_FACTORIES for one in components):
            raise InputError(f"{self._source}: this spaCy pipeline has no component that finds entities.")
        return pipeline
