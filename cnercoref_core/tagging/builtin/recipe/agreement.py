"""Agreement with the official CNER model's output, on exact span and class."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cnercoref_core.documents import Document, Tags
from cnercoref_core.tagging.bio import spans_from_labels
from cnercoref_core.tagging.inventory import CNER_CLASSES


class Reference(NamedTuple):
    document: Document
    tags: Tags
    held_out: bool  # The others were read to learn the official model's conventions.


def read_reference(path: Path) -> list[Reference]:
    """About half of the sentences are held out, by a hash of the article that they come from."""
    references = []
    for line in path.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        key = record["sentence_id"]
        held_out = hashlib.sha256(key.split(".")[0].encode()).digest()[0] % 2 == 1
        document = Document(key, tuple(record["tokens"]), sentence_starts=(0,))
        references.append(Reference(document, tuple(spans_from_labels(record["predictions"])), held_out))
    return references


def agreement(ours: Sequence[Tags], theirs: Sequence[Tags]) -> dict[str, Any]:
    """Macro F1 is the mean over the classes that the reference has. Confusion counts the spans that both marked."""
    given = Counter(name for tags in ours for _, _, name in tags)
    support = Counter(name for tags in theirs for _, _, name in tags)
    confusion: dict[str, Counter[str]] = defaultdict(Counter)
    for our_tags, their_tags in zip(ours, theirs, strict=True):
        their_classes = {(first, last): name for first, last, name in their_tags}
        for first, last, name in our_tags:
            if (first, last) in their_classes:
                confusion[name][their_classes[first, last]] += 1
    right = Counter({name: row[name] for name, row in confusion.items()})
    classes = {name: _figures(right[name], given[name], support[name]) for name in CNER_CLASSES}
    supported = [figures["f1"] for figures in classes.values() if figures["support"]]
    return {
        "sentences": len(theirs),
        "micro": _figures(right.total(), given.total(), support.total()),
        "macro_f1": round(sum(supported) / len(supported), 4),
        "classes": classes,
        "confusion": {name: dict(confusion[name].most_common()) for name in CNER_CLASSES},
    }


def _figures(right: int, given: int, support: int) -> dict[str, float]:
    return {
        "precision": round(right / max(given, 1), 4),
        "recall": round(right / max(support, 1), 4),
        "f1": round(2 * right / max(given + support, 1), 4),
        "support": support,
        "predicted": given,
    }
