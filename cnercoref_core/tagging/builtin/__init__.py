"""The small tagger that ships with the package. Importing it loads neither torch nor the weights."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cnercoref_core.documents import Document, Tags
from cnercoref_core.errors import InputError
from cnercoref_core.resources import ASSETS
from cnercoref_core.tagging.inventory import CNER_CLASSES

if TYPE_CHECKING:
    from cnercoref_core.tagging.builtin.model import Model

FOLDER = ASSETS / "tagger"


class BuiltinTagger:
    name = "builtin"
    classes = tuple(CNER_CLASSES)

    def __init__(self, folder: Path = FOLDER) -> None:
        self._folder = folder

    @property
    def identity(self) -> str:
        return f"builtin@{revision(self._folder)}/fp32"

    def tag(self, documents: Sequence[Document]) -> list[Tags]:
        return [load_model(self._folder).tag(document) if document.words else () for document in documents]


def revision(folder: Path = FOLDER) -> str:
    """A hash of the weights, which the recipe wrote beside them."""
    return str(_read_json(folder / "config.json")["revision"])


def reliability() -> dict[str, Any]:
    """Agreement with the official CNER model on sentences that had no part in making the tagger.

    `classes` has each class's precision, recall, f1 and support, on exact span and class. `confusion` counts, for each
    of our classes, what the official model called the same spans.
    """
    return _read_json(FOLDER / "agreement.json")


@cache
def load_model(folder: Path = FOLDER) -> "Model":
    from cnercoref_core.tagging.builtin.model import Model

    return Model(folder)


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: the built-in tagger's file is missing or damaged. Reinstall cnercoref.") from error
