"""Any Hugging Face token classifier as a tagger."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cnercoref_core.documents import Document, Tags
from cnercoref_core.errors import InputError
from cnercoref_core.tagging.batching import plain_word, sentence_ranges
from cnercoref_core.tagging.bio import OUTSIDE, spans_from_labels, split_label
from cnercoref_core.tagging.hub_files import ModelFiles
from cnercoref_core.tagging.inventory import standard_names

if TYPE_CHECKING:
    from cnercoref_core.tagging.hub_model import WordClassifier

PRECISION = "fp32"


class HubTagger:
    def __init__(self, name: str, files: ModelFiles) -> None:
        self.name = name
        self.identity = f"{files.title}@{files.revision[:12]}/{PRECISION}"
        self._files = files

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(sorted({split_label(label)[1] for label in self._labels} - {""}))

    def tag(self, documents: Sequence[Document]) -> list[Tags]:
        return [self._tag(document) for document in documents]

    def _tag(self, document: Document) -> Tags:
        names = self._labels
        sentences = sentence_ranges(document)
        found = self._classifier.classify([plain_word(word) for word in document.words], sentences)
        labels = [OUTSIDE if index is None else names[index] for index in found]
        return tuple(tag for start, end in sentences for tag in spans_from_labels(labels[start:end], start))

    @cached_property
    def _classifier(self) -> "WordClassifier":
        from cnercoref_core.tagging.hub_model import WordClassifier

        return WordClassifier(self._files)

    @cached_property
    def _labels(self) -> list[str]:
        """The label of each of the model's outputs."""
        source = self._files.source
        path = self._files.config or _download_config(self._files)
        try:
            numbered = json.loads(path.read_bytes()).get("id2label") or {}
            labels = [split_label(numbered[str(index)]) for index in range(len(numbered))]
        except (ValueError, AttributeError, KeyError, TypeError) as error:
            raise InputError(f"{source}: config.json is damaged; save or download the model again.") from error
        if all(re.fullmatch(r"LABEL_\d+", name) for _, name in labels):
            raise InputError(
                f"{source}: config.json names no classes in id2label. A tagger is a model that was fine-tuned for "
                "token classification, with labels such as O, B-PER and I-PER."
            )
        names = standard_names({name for _, name in labels if name})
        return [f"{position}-{names[name]}" if name else OUTSIDE for position, name in labels]


def _download_config(files: ModelFiles) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(files.source, "config.json"))
    except Exception as error:
        raise InputError(f"{files.source}: config.json could not be downloaded: {error}") from error
