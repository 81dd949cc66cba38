"""A document's errors, as the corrections that turn the prediction into the gold (Kummerfeld and Klein, 2013).

Once its spans are mended, a predicted cluster falls into parts, one for each gold cluster that it touches. The
largest part is the cluster's host, and the others are guests: each guest is one conflation. Of a gold cluster's
parts one is the anchor, and each of the others is one division.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cnercoref_core.diagnosis import details
from cnercoref_core.diagnosis.span_errors import pair_span_errors
from cnercoref_core.documents import Cluster, Span
from cnercoref_core.scoring.pipeline import ScoredDocument

SPAN_ERROR = "span error"
CONFLATED = "conflated entities"
EXTRA_MENTION = "extra mention"
EXTRA_ENTITY = "extra entity"
MISSING_MENTION = "missing mention"
MISSING_ENTITY = "missing entity"
DIVIDED = "divided entity"

CAUSES = {
    SPAN_ERROR: "A mention was found, but with the wrong first or last word.",
    CONFLATED: "Mentions of one entity were put in the cluster of another.",
    EXTRA_MENTION: "A real entity's cluster holds a span that is no gold mention.",
    EXTRA_ENTITY: "A predicted cluster holds no gold mention at all.",
    MISSING_MENTION: "An entity was found, but one of its mentions was not.",
    MISSING_ENTITY: "No mention of an entity was found.",
    DIVIDED: "One entity's mentions lie in separate clusters.",
}
"""Each cause with its meaning, in the order in which they are found."""

Part = tuple[int, int]
"""The index of a gold cluster and of a predicted one. -1 stands for none."""


class Error(NamedTuple):
    """`spans` are what the correction touches: the gold's if they are missing, and else the prediction's."""

    cause: str
    label: str
    part: Part
    spans: tuple[Span, ...]
    detail: str | None = None  # Of an error in mentions: one of details.DETAILS.
    host_label: str | None = None  # Of a conflation: the class of the entity that took the mentions in.


class DocumentErrors:
    """Finds the errors of one document, and applies any choice of their corrections."""

    def __init__(self, scored: ScoredDocument) -> None:
        self.scored = scored
        self.gold_of = {span: row for row, cluster in enumerate(scored.gold) for span in cluster.mentions}
        self.predicted_of = {span: column for column, one in enumerate(scored.predicted) for span in one.mentions}
        self.mended = pair_span_errors(scored.document, self.gold_of, self.predicted_of)
        self.parts: defaultdict[Part, list[Span]] = defaultdict(list)
        for span, column in self.predicted_of.items():
            self.parts[self.gold_of.get(self.mended.get(span, span), -1), column].append(span)

        # Ties go to the earliest mention, so that the order of clusters in a file changes nothing.
        real = sorted((part for part in self.parts if part[0] >= 0), key=self._by_falling_size)
        self._host: dict[int, Part] = {}
        for part in real:
            self._host.setdefault(part[1], part)
        self._anchor: dict[int, Part] = {}
        for part in sorted(real, key=self._is_guest):
            self._anchor.setdefault(part[0], part)
        self.errors = [
            *self._span_errors(),
            *self._conflations(real),
            *self._extras(),
            *self._omissions(),
            *self._divisions(real),
        ]

    def corrected(self, chosen: Iterable[Error], parts: Iterable[Part] | None = None) -> list[Cluster]:
        """The prediction, or these parts of it, with just the chosen errors corrected. Mentions are in no order."""
        spans = {part: self.parts[part] for part in (self.parts if parts is None else parts)}
        added: defaultdict[Part, list[Span]] = defaultdict(list)
        changed: dict[Part, dict[Span, Span | None]] = {}
        moved: dict[str, set[Part]] = {CONFLATED: set(), DIVIDED: set()}
        for error in chosen:
            if error.cause in moved:
                moved[error.cause].add(error.part)
            elif error.cause in (MISSING_MENTION, MISSING_ENTITY):
                added[self._anchor.get(error.part[0], error.part)].extend(error.spans)
            else:
                changed.setdefault(error.part, {}).update({span: self.mended.get(span) for span in error.spans})
        for part, changes in changed.items():
            spans[part] = [new for span in spans[part] if (new := changes.get(span, span))]

        def home(part: Part) -> Part:
            """Guests and extra mentions go where their host goes, so that those errors stay."""
            if part in moved[DIVIDED]:
                return home(self._anchor[part[0]])
            host = self._host.get(part[1], part)
            return part if host == part or part in moved[CONFLATED] else home(host)

        clusters: defaultdict[Part, list[Span]] = defaultdict(list)
        for part, members in (*spans.items(), *added.items()):
            clusters[home(part)].extend(members)
        return [tuple(cluster) for cluster in clusters.values() if cluster]

    def _by_falling_size(self, part: Part) -> tuple[int, Span]:
        return -len(self.parts[part]), self.parts[part][0]

    def _is_guest(self, part: Part) -> bool:
        return self._host[part[1]] != part

    def _label(self, part: Part) -> str:
        return self.scored.gold[part[0]].label

    def _span_errors(self) -> Iterator[Error]:
        for span, wanted in self.mended.items():
            part = self.gold_of[wanted], self.predicted_of[span]
            detail = details.detail_of_span_error(self.scored.document, wanted, span)
            yield Error(SPAN_ERROR, self._label(part), part, (span,), detail)

    def _conflations(self, real: Iterable[Part]) -> Iterator[Error]:
        for part in filter(self._is_guest, real):
            host_label = self._label(self._host[part[1]])
            yield Error(CONFLATED, self._label(part), part, tuple(self.parts[part]), host_label=host_label)

    def _extras(self) -> Iterator[Error]:
        for part, spans in self.parts.items():
            if part[0] >= 0:
                continue
            kinds = [details.detail_of_spurious(self.scored.document, span) for span in spans]
            if host := self._host.get(part[1]):
                for span, kind in zip(spans, kinds, strict=True):
                    yield Error(EXTRA_MENTION, self._label(host), part, (span,), kind)
            else:
                yield Error(EXTRA_ENTITY, self.scored.predicted[part[1]].label, part, tuple(spans), kinds[0])

    def _omissions(self) -> Iterator[Error]:
        found = self.predicted_of.keys() | self.mended.values()
        nested = details.nested_mentions(self.gold_of)
        for row, cluster in enumerate(self.scored.gold):
            spans = [span for span in cluster.mentions if span not in found]
            kinds = [details.detail_of_missed(self.scored.document, span, span in nested) for span in spans]
            if row in self._anchor:
                for span, kind in zip(spans, kinds, strict=True):
                    yield Error(MISSING_MENTION, cluster.label, (row, -1), (span,), kind)
            else:
                yield Error(MISSING_ENTITY, cluster.label, (row, -1), tuple(spans), kinds[0])

    def _divisions(self, real: Iterable[Part]) -> Iterator[Error]:
        for part in real:
            if self._anchor[part[0]] != part:
                yield Error(DIVIDED, self._label(part), part, tuple(self.parts[part]))
