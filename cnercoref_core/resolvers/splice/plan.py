"""What a training run is asked to do, checked before any model loads."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.splice.manifest import MANIFEST, RESUME, TOKENIZER, WEIGHTS, read_manifest


@dataclass(frozen=True)
class Plan:
    encoder: str | None = None  # A hub id or a folder; by default the small one.
    init: Path | None = None  # A checkpoint to continue from, in place of a pretrained encoder.
    epochs: int = 12
    steps: int | None = None  # In place of epochs, where runs on different data must train equally long.
    seed: int = 0
    learning_rate: float | None = None  # The encoder's; by default it follows from the encoder's size.

    def __post_init__(self) -> None:
        if self.encoder and self.init:
            raise InputError("give --encoder or --init, not both: a checkpoint brings its own encoder")
        if self.epochs < 1 or (self.steps is not None and self.steps < 1):
            raise InputError("training needs at least one epoch")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"--seed must lie between 0 and {2**32 - 1}")
        if self.learning_rate is not None and not 0 < self.learning_rate < 1:
            raise InputError(f"--learning-rate must lie between 0 and 1, not {self.learning_rate}")
        if self.init:
            read_manifest(self.init)


def check_documents(documents: Sequence[Document], source: str) -> None:
    if not any(document.clusters for document in documents):
        raise InputError(f"{source}: no mention is annotated, so there is nothing to learn from or to select on")
    for document in documents:
        if document.clusters and not document.words:
            raise InputError(f"{source}, document {document.key}: it has offsets but no words; training needs the text")


def check_output(folder: Path) -> None:
    """Training writes to a new or empty folder, or to one where it was stopped."""
    if not folder.exists():
        return
    if (folder / MANIFEST).exists():
        raise InputError(
            f"{folder} already holds a checkpoint. Choose another --output; --init continues from this one"
        )
    stopped = (folder / RESUME).exists()
    own = {f"{name}.partial" for name in (RESUME, WEIGHTS, TOKENIZER, MANIFEST)}
    # safetensors writes through a hidden file, which a kill can leave behind.
    if not folder.is_dir() or not (stopped or all(p.name in own or p.name[:4] == ".tmp" for p in folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Choose another --output")


def fingerprint(documents: Sequence[Document]) -> str:
    digest = hashlib.sha256()
    for document in documents:
        digest.update(f"{document.text_hash}{document.clusters}{document.speakers!a}".encode())
    return digest.hexdigest()[:16]
