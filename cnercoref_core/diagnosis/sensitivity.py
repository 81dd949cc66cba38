"""SPLICE's sensitivity study (Zhu et al., 2024, section 5.3.2): what better mention detection would be worth.

A growing share of the detector's spurious mentions is taken away, and then a growing share of its missed mentions is
put in. The linker runs again on each set.
"""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cnercoref_core.documents import Cluster, Corpus, Document, Span, without_repeats, without_singletons
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.metrics.counts import Counts, pool
from cnercoref_core.resolvers.base import Resolver
from cnercoref_core.resources import ASSETS
from cnercoref_core.scoring import Settings, Signature, score_corpus, settle_singletons
from cnercoref_core.scoring.pipeline import documents_to_score

DEFAULT_STEPS = 5
AXES = ("precision", "recall")


class Point(NamedTuple):
    """`corrected` is the share of errors corrected. Precision and recall are of the mentions given to the linker."""

    corrected: float
    mentions: int
    precision: float
    recall: float
    conll_f1: float


@dataclass(frozen=True)
class Sensitivity:
    """Each curve begins at the detector's own mentions."""

    resolver: str
    dataset: str
    documents: int
    signature: Signature
    seed: int
    precision: tuple[Point, ...]
    recall: tuple[Point, ...]
    warnings: tuple[str, ...] = field(default=(), compare=False)  # Not saved: they quote paths and text.

    def to_dict(self) -> dict[str, Any]:
        curves = {axis: [point._asdict() for point in getattr(self, axis)] for axis in AXES}
        saved = {name: value for name, value in vars(self).items() if name != "warnings"}
        return saved | curves | {"signature": str(self.signature)}

    @classmethod
    def loads(cls, text: str) -> "Sensitivity":
        fields = json.loads(text)
        signed: dict[str, Any] = dict(part.split(":", 1) for part in fields["signature"].split("|"))
        signed.update(docs=int(signed["docs"]), tau=float(signed["tau"]))
        fields["signature"] = Signature(**signed)
        return cls(**fields | {axis: tuple(Point(**point) for point in fields[axis]) for axis in AXES})


def shipped_studies() -> list[Sensitivity]:
    paths = sorted((ASSETS / "sensitivity").glob("*.json"))
    return [Sensitivity.loads(path.read_text(encoding="utf-8")) for path in paths]


def study_sensitivity(
    resolver: Resolver,
    gold: Corpus,
    dataset: str,
    *,
    singletons: str = "keep",
    steps: int = DEFAULT_STEPS,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Sensitivity:
    settings = Settings(singletons=singletons, mode="end-to-end")
    documents = documents_to_score(gold, gold, settings)
    if wordless := next((document for document in documents if document.clusters and not document.words), None):
        raise InputError(f"{gold.source}, document {wordless.key}: a resolver needs the words, and there are none.")
    drop = settle_singletons(singletons, gold) == "drop"
    shares = [step / steps for step in range(steps + 1)]
    trials = [(axis, share) for axis in AXES for share in shares]
    counts: dict[tuple[str, float], list[Counts]] = {trial: [] for trial in trials}
    outputs: dict[tuple[str, float], list[Document]] = {trial: [] for trial in trials}

    # Documents are the outer loop, so that a resolver can reuse its reading of the text.
    for done, document in enumerate(documents):
        progress("Linking each set of mentions", done, len(documents))
        text = replace(document, clusters=(), entity_types=())
        wanted = set[Span]().union(*(without_singletons(document.clusters) if drop else document.clusters))
        detected = set(resolver.detect(text)) if text.words else set()
        linked: dict[frozenset[Span], tuple[Cluster, ...]] = {frozenset(): ()}
        for axis, share in trials:
            errors = sorted(detected - wanted if axis == "precision" else wanted - detected)
            given = frozenset(detected ^ _sample(errors, share, f"{seed} {document.text_hash}"))
            if given not in linked:
                linked[given] = without_repeats(resolver.link(text, sorted(given)))[0]
            right = len(given & wanted)
            counts[axis, share].append(Counts(right, len(wanted), right, len(given)))
            outputs[axis, share].append(Document(document.key, clusters=linked[given]))
    progress("Linking each set of mentions", len(documents), len(documents))

    scores = {trial: score_corpus(gold, Corpus(tuple(outputs[trial])), settings).scores for trial in trials}

    def point(axis: str, share: float) -> Point:
        total = pool(counts[axis, share])
        return Point(share, int(total.predicted), total.precision, total.recall, scores[axis, share].conll_f1)

    precision, recall = (tuple(point(axis, share) for share in shares) for axis in AXES)
    first = scores[trials[0]]
    return Sensitivity(resolver.name, dataset, len(documents), first.signature, seed, precision, recall, first.warnings)


def _sample(errors: Sequence[Span], share: float, seed: str) -> set[Span]:
    """The same share in every document, and each sample holds the smaller ones."""
    generator = random.Random(seed)
    return set(generator.sample(errors, len(errors))[: int(share * len(errors) + generator.random())])
