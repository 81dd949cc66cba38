"""The JSON half of a checkpoint folder. Reading it needs no torch."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from cnercoref_core.errors import InputError
from cnercoref_core.version import __version__

MANIFEST = "splice.json"
WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
RESUME = "resume.safetensors"
FORMAT = "cnercoref-splice"
FORMAT_VERSION = 1
DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Architecture:
    window: int = 512  # Word pieces that the encoder reads at once.
    max_width: int = 48  # Words in the longest mention that is detected.
    detector_size: int = 256
    mention_size: int = 512
    antecedents: int = 32  # Earlier mentions that each mention is compared with closely.


@dataclass(frozen=True)
class Manifest:
    encoder: dict[str, Any]  # The encoder's transformers configuration.
    architecture: Architecture = Architecture()
    threshold: float = 0.4  # A span is a mention from this probability up.
    training: list[dict[str, Any]] = field(default_factory=list)  # One record a training run, oldest first.

    def to_json(self) -> str:
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "written_by": __version__}
        return json.dumps(header | asdict(self), indent=1) + "\n"


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        if (folder / RESUME).is_file():
            raise InputError(f"{folder}: its training was stopped; repeat the `cnercoref train` command to finish it")
        raise InputError(f"{folder}: not a checkpoint, as it has no {MANIFEST}; `cnercoref train` writes one")
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] != FORMAT:
            raise ValueError(f"its format is {fields['format']!r}")
        if fields["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{path}: checkpoint format {fields['format_version']} is newer than this version reads "
                f"({FORMAT_VERSION}); upgrade cnercoref"
            )
        architecture = Architecture(**fields["architecture"])
        if not all(isinstance(size, int) and size > 0 for size in asdict(architecture).values()):
            raise ValueError("its sizes must be positive whole numbers")
        if not 0 < fields["threshold"] < 1:
            raise ValueError("its threshold must lie between 0 and 1")
        return Manifest(dict(fields["encoder"]), architecture, fields["threshold"], list(fields["training"]))
    except (ValueError, KeyError, TypeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: damaged, or not a SPLICE checkpoint: {cause}") from error
