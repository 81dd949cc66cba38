"""Prediction with a trained model, a segment at a time, so that the model's memory does not grow with the text."""

from bisect import bisect_left
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from cnercoref_core.documents import Cluster, Document, Span
from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.splice.detector import choose_spans
from cnercoref_core.resolvers.splice.linker import Links, Mentions
from cnercoref_core.resolvers.splice.manifest import Manifest
from cnercoref_core.resolvers.splice.model import SpliceModel
from cnercoref_core.resolvers.splice.segments import Segment, Segmenter

_CACHED_WORDS = 40_000
_BLOCK_MENTIONS = 256
_RECENT_MENTIONS = 1024
_OLDER_MENTIONS = 512
_VOTERS = 12


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def _predicting() -> Iterator[None]:
    """oneDNN keeps a kernel for each shape that it meets, which fragments the heap over a long text."""
    enabled, torch.backends.mkldnn.enabled = torch.backends.mkldnn.enabled, False
    try:
        with torch.no_grad():
            yield
    finally:
        torch.backends.mkldnn.enabled = enabled


@dataclass(frozen=True)
class _Reading:
    segment: Segment
    vectors: torch.Tensor
    logits: torch.Tensor


class SpliceResolver:
    def __init__(self, name: str, model: SpliceModel, segmenter: Segmenter, manifest: Manifest) -> None:
        self.name = name
        self.device = best_device()
        self.model = model.to(self.device).eval()
        self.segmenter = segmenter
        self.manifest = manifest
        # Recent documents stay encoded, since callers link one text with several sets of mentions.
        self._readings: OrderedDict[tuple[str, int], list[_Reading]] = OrderedDict()

    def weights_changed(self) -> None:
        """Make ready to predict after training steps."""
        self.model.eval()
        self._readings.clear()

    @_predicting()
    def detect(self, document: Document) -> list[Span]:
        return [span for reading in self._read(document) for span in self._detected(reading)]

    @_predicting()
    def link(self, document: Document, mentions: Sequence[Span]) -> tuple[Cluster, ...]:
        spans = sorted(set(mentions))
        for first, last in spans:
            if not 0 <= first <= last < len(document.words):
                raise InputError(f"document {document.key!r}: the mention [{first}, {last}] lies outside its words")
        entities = _Entities(self.model)
        for reading in self._read(document):
            start, end = (bisect_left(spans, (edge, 0)) for edge in (reading.segment.start, reading.segment.end))
            entities.add(reading, spans[start:end])
        return entities.clusters()

    @_predicting()
    def resolve(self, document: Document) -> tuple[Cluster, ...]:
        """Detect and link in one reading of the text."""
        entities = _Entities(self.model)
        for reading in self._read(document):
            entities.add(reading, self._detected(reading))
        return entities.clusters()

    def _detected(self, reading: _Reading) -> list[Span]:
        spans = choose_spans(reading.logits, self.manifest.threshold) + reading.segment.start
        return [(first, last) for first, last in spans.tolist()]

    def _read(self, document: Document) -> Iterator[_Reading]:
        readings = map(self._encode, self.segmenter.segments(document))
        if not 0 < len(document.words) <= _CACHED_WORDS:
            return readings
        key = (document.text_hash, hash(document.speakers))
        if key not in self._readings:
            self._readings[key] = list(readings)
        self._readings.move_to_end(key)
        while sum(kept[-1].segment.end for kept in self._readings.values()) > _CACHED_WORDS:
            self._readings.popitem(last=False)
        return iter(self._readings[key])

    def _encode(self, segment: Segment) -> _Reading:
        segment = segment.to(self.device)
        vectors = self.model.encoder(segment)
        return _Reading(segment, vectors, self.model.detector(vectors, segment.words.sentence))


class _Entities:
    """Clusters that grow from left to right, with a bounded memory of the mentions that a later one can link to."""

    def __init__(self, model: SpliceModel) -> None:
        self.linker = model.linker
        self.spans: list[Span] = []
        self.entity_of: list[int] = []
        self.sizes: list[int] = []
        self.memory: Mentions | None = None

    def add(self, reading: _Reading, spans: Sequence[Span]) -> None:
        segment = reading.segment
        for start in range(0, len(spans), _BLOCK_MENTIONS):
            block = spans[start : start + _BLOCK_MENTIONS]
            # A given mention may run past the segment's end; it is described by the part inside.
            local = torch.tensor(block, device=reading.vectors.device).clamp(max=segment.end - 1) - segment.start
            mentions = self.linker.mentions(reading.vectors, segment, local, first_number=len(self.spans))
            candidates = self.memory.then(mentions) if self.memory else mentions
            self._assign(self.linker(mentions, candidates), candidates)
            self.spans.extend(block)
            self.memory = self._remembered(candidates)

    def _assign(self, links: Links, candidates: Mentions) -> None:
        """A mention joins the entity whose mentions are together its likeliest antecedent, unless none is likelier."""
        chances = functional.pad(links.scores, (1, 0)).softmax(dim=1)
        best, places = chances[:, 1:].topk(min(_VOTERS, links.scores.shape[1]), dim=1)
        numbers = candidates.number[links.antecedents.gather(1, places)]
        for alone, shares, antecedents in zip(chances[:, 0].tolist(), best.tolist(), numbers.tolist(), strict=True):
            votes: dict[int, float] = defaultdict(float, {len(self.sizes): alone})
            for share, antecedent in zip(shares, antecedents, strict=True):
                if antecedent < len(self.entity_of):
                    votes[self.entity_of[antecedent]] += share
            entity = max(votes, key=votes.__getitem__)
            if entity == len(self.sizes):
                self.sizes.append(0)
            self.sizes[entity] += 1
            self.entity_of.append(entity)

    def _remembered(self, mentions: Mentions) -> Mentions:
        """The recent mentions, and of the older ones each wording of the largest entities, pronouns aside."""
        older = len(mentions.number) - _RECENT_MENTIONS
        if older <= _OLDER_MENTIONS:
            return mentions
        entities = [self.entity_of[number] for number in mentions.number[:older].tolist()]
        wordings = zip(entities, mentions.text[:older].tolist(), mentions.kind[:older].tolist(), strict=True)
        latest = {(entity, text): row for row, (entity, text, kind) in enumerate(wordings) if kind < 2}
        ranks: dict[int, int] = defaultdict(int)
        worth = {}
        for (entity, _), row in latest.items():
            ranks[entity] += 1
            worth[row] = (self.sizes[entity] / ranks[entity] ** 2, row)
        kept = sorted(sorted(worth, key=worth.__getitem__)[-_OLDER_MENTIONS:])
        rows = np.array([*kept, *range(older, len(mentions.number))])
        return mentions.take(torch.from_numpy(rows).to(mentions.number.device))

    def clusters(self) -> tuple[Cluster, ...]:
        clusters: list[list[Span]] = [[] for _ in self.sizes]
        for span, entity in zip(self.spans, self.entity_of, strict=True):
            clusters[entity].append(span)
        return tuple(map(tuple, clusters))
