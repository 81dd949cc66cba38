"""Any Hugging Face token classifier as a tagger."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cnercoref_core.documents import Document, Tags
from cnercoref_core.errors import InputError
from cnercoref_core.tagging.batching import plain_word, sentence_ranges
from cnercoref_core.tagging.bio import OUTSIDE, spans_from_labels, split_label
from cnercoref_core.tagging.hub_files import ModelFiles, download
from cnercoref_core.tagging.inventory import standard_names
from cnercoref_core.tagging.precision import choose_precision

if TYPE_CHECKING:
    from cnercoref_core.tagging.hub_model import WordClassifier


class _Config(NamedTuple):
    labels: list[str]  # One for each of the model's outputs.
    precision: str


class HubTagger:
    """The weights are downloaded and loaded only when a text is tagged."""

    def __init__(self, name: str, files: ModelFiles) -> None:
        self.name = name
        self._files = files

    @property
    def identity(self) -> str:
        return f"{self._files.title}@{self._files.revision[:12]}/{self._config.precision}"

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(sorted({split_label(label)[1] for label in self._config.labels} - {""}))

    def tag(self, documents: Sequence[Document]) -> list[Tags]:
        return [self._tag(document) for document in documents]

    def _tag(self, document: Document) -> Tags:
        names = self._config.labels
        sentences = sentence_ranges(document)
        found = self._classifier.classify([plain_word(word) for word in document.words], sentences)
        labels = [OUTSIDE if index is None else names[index] for index in found]
        return tuple(tag for start, end in sentences for tag in spans_from_labels(labels[start:end], start))

    @cached_property
    def _classifier(self) -> "WordClassifier":
        folder = self._files.folder or download(self._files, whole=True)

        from cnercoref_core.tagging.hub_model import WordClassifier

        return WordClassifier(folder, self._files.source, self._config.precision)

    @cached_property
    def _config(self) -> _Config:
        folder = self._files.folder or download(self._files, whole=False)
        return _read_config(folder / "config.json", self._files.source)


def _read_config(path: Path, source: str) -> _Config:
    try:
        config = json.loads(path.read_bytes())
        numbered = config.get("id2label") or {}
        labels = [split_label(numbered[str(index)]) for index in range(len(numbered))]
        kinds = config.get("architectures") or []
        # A sentence classifier's weights would load without complaint, and give nonsense.
        is_other_kind = kinds and not any(kind.endswith("TokenClassification") for kind in kinds)
    except (FileNotFoundError, ValueError, AttributeError, KeyError, TypeError) as error:
        raise InputError(f"{source}: config.json is missing or damaged; save or download the model again.") from error
    if is_other_kind:
        raise InputError(f"{source} is a {kinds[0]}. A tagger is a model that was fine-tuned for token classification.")
    if all(re.fullmatch(r"LABEL_\d+", name) for _, name in labels):
        raise InputError(f"{source}: config.json names no classes. Give id2label labels such as O, B-PER and I-PER.")
    if config.get("quantization_config"):
        raise InputError(f"{source} is quantised, which needs code from elsewhere. Use the model it was made from.")
    names = standard_names({name for _, name in labels if name})
    standard = [f"{position}-{names[name]}" if name else OUTSIDE for position, name in labels]
    return _Config(standard, choose_precision(config.get("model_type", "")))
