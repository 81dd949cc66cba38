"""Counts by document and class, and the scores that are read from their sums."""

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from cnercoref_core.labeling.coverage import coverage_shares
from cnercoref_core.metrics.counts import Counts, pool_by_name
from cnercoref_core.metrics.standard import Score, conll_f1, standard_scores
from cnercoref_core.metrics.typed import TypedScores
from cnercoref_core.scoring.signature import Signature

_TABLES = ("standard", "mention", "link", "common_link")
COVERAGE_GROUPS = ("gold", "predicted", "gold_pronouns", "predicted_pronouns")


@dataclass(frozen=True)
class DocumentCounts:
    """`standard` goes by metric, and the next three by class. `common_link` is over the mentions both sides have."""

    key: str
    genre: str
    standard: dict[str, Counts]
    mention: dict[str, Counts] = field(default_factory=dict)
    link: dict[str, Counts] = field(default_factory=dict)
    common_link: dict[str, Counts] = field(default_factory=dict)
    sources: dict[str, dict[str, int]] = field(default_factory=dict)  # By coverage group, then by label source.


@dataclass(frozen=True)
class Scores:
    """A result without its text: small enough to cache, and to filter at every draw of a page."""

    signature: Signature
    documents: tuple[DocumentCounts, ...]
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def mode(self) -> str:
        return self.signature.mode

    @property
    def has_classes(self) -> bool:
        return self.signature.tagger != "none"

    @cached_property
    def standard_counts(self) -> dict[str, Counts]:
        return pool_by_name(document.standard for document in self.documents)

    @cached_property
    def standard(self) -> dict[str, Score]:
        return standard_scores(self.standard_counts)

    @property
    def conll_f1(self) -> float:
        return conll_f1(self.standard_counts)

    @cached_property
    def mention(self) -> TypedScores:
        return TypedScores.of(pool_by_name(document.mention for document in self.documents))

    @cached_property
    def link(self) -> TypedScores:
        return TypedScores.of(pool_by_name(document.link for document in self.documents))

    @cached_property
    def common_link(self) -> TypedScores:
        return TypedScores.of(pool_by_name(document.common_link for document in self.documents))

    def sources(self, group: str) -> Counter[str]:
        """How many mentions of one of the COVERAGE_GROUPS got their class in each way."""
        total: Counter[str] = Counter()
        for document in self.documents:
            total.update(document.sources.get(group, {}))
        return total

    def coverage(self, group: str) -> dict[str, float]:
        return coverage_shares(self.sources(group))

    def where(self, wanted: Callable[[DocumentCounts], bool]) -> "Scores":
        """The scores of some of the documents, at least one. The signature then says that it is of a part."""
        kept = tuple(filter(wanted, self.documents))
        if len(kept) == len(self.documents):
            return self
        signature = replace(self.signature, gold=f"part-of-{self.signature.gold}", docs=len(kept))
        return replace(self, signature=signature, documents=kept)

    def to_dict(self) -> dict[str, Any]:
        """What `score --json` prints."""
        standard = {name: score._asdict() for name, score in self.standard.items()}
        result: dict[str, Any] = {"signature": str(self.signature), "standard": standard | {"conll_f1": self.conll_f1}}
        if self.has_classes:
            result["mention"] = _typed_dict(self.mention)
            result["link"] = _typed_dict(self.link) | {"mode": self.mode}
            result["link_common_mentions"] = _typed_dict(self.common_link)
            result["coverage"] = {side: self.coverage(side) for side in ("gold", "predicted")}
            result["pronoun_coverage"] = {side: self.coverage(f"{side}_pronouns") for side in ("gold", "predicted")}
        return result | {"warnings": list(self.warnings)}

    def dumps(self) -> str:
        documents = [vars(document) for document in self.documents]
        return json.dumps([asdict(self.signature), documents, self.warnings, self.notes], separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> "Scores":
        signature, documents, warnings, notes = json.loads(text)
        for document in documents:
            for table in _TABLES:
                document[table] = {name: Counts(*counts) for name, counts in document[table].items()}
        counted = tuple(DocumentCounts(**document) for document in documents)
        return cls(Signature(**signature), counted, tuple(warnings), tuple(notes))


def _typed_dict(scores: TypedScores) -> dict[str, Any]:
    return {
        "classes": {name: score._asdict() for name, score in scores.classes.items()},
        "all": scores.all._asdict(),
        "macro_f1": scores.macro_f1,
        "micro_f1": scores.micro_f1,
    }
