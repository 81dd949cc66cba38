"""The one line that fixes a result."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

from cnercoref_core.documents import Document
from cnercoref_core.scoring.layer import Layer
from cnercoref_core.scoring.settings import Settings
from cnercoref_core.version import __version__


@dataclass(frozen=True)
class Signature:
    gold: str
    docs: int
    tagger: str
    labeling: str
    corrections: str
    tau: float
    match: str
    singletons: str
    mode: str
    version: str = __version__

    def __str__(self) -> str:
        return "|".join(f"{name}:{value}" for name, value in asdict(self).items())

    def differences(self, other: "Signature") -> list[str]:
        """What must be said before results with these two signatures are compared."""
        theirs = asdict(other)
        return [
            f"{name} ({value} against {theirs[name]})" for name, value in asdict(self).items() if value != theirs[name]
        ]


def sign(gold: Sequence[Document], settings: Settings, layer: Layer | None) -> Signature:
    """`settings` has its singleton policy and mode settled."""
    reads_trees = settings.match == "head" or (layer is not None and layer.labeling != "paper")
    reads_types = layer is not None and layer.name == "gold"
    parts = (
        (
            document.text_hash,
            sorted(document.clusters),
            document.syntax.parents if reads_trees and document.syntax else (),
            sorted(document.entity_types) if reads_types else (),
        )
        for document in gold
    )
    given = layer.corrections if layer else {}
    corrections = [(doc.text_hash, span, label) for doc in gold for span, label in given.get(doc.key, {}).items()]
    return Signature(
        gold=_digest(parts),
        docs=len(gold),
        tagger=layer.identity if layer else "none",
        labeling=layer.labeling if layer else settings.labeling,
        corrections=f"{len(corrections)}@{_digest(corrections)[:8]}" if corrections else "0",
        tau=float(settings.tau),
        match=settings.match,
        singletons=settings.singletons,
        mode=str(settings.mode),
    )


def _digest(parts: Iterable[object]) -> str:
    """The same in whatever order, and under whatever names, the documents come."""
    digests = sorted(hashlib.sha256(ascii(part).encode()).digest() for part in parts)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:12]
