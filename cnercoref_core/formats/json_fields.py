"""Checked access to the fields of one JSON record: a value of the wrong shape gets a message, never a guess."""

import sys
from collections.abc import Callable, Mapping, Sequence, Set, ValuesView
from itertools import accumulate, chain
from numbers import Real
from typing import Any

from cnercoref_core.documents import Cluster, Document, Span
from cnercoref_core.errors import InputError
from cnercoref_core.formats import limits
from cnercoref_core.formats.collector import Collector
from cnercoref_core.formats.layouts import restating_ends
from cnercoref_core.formats.tally import quoted

KEY_FIELDS = ("doc_key", "document_id", "doc_id", "docId", "id", "key")
PREDICTED_FIELDS = ("predicted_clusters", "pred_clusters")
GOLD_FIELDS = ("gold_clusters",)


class Record:
    def __init__(self, fields: Mapping[str, Any], place: str, layout: str, collector: Collector) -> None:
        self.fields, self.place, self.layout, self.collector = fields, place, layout, collector
        self.exclusive = collector.is_exclusive(layout)
        self.key = ""
        if name := self.first_of(*KEY_FIELDS):
            self.key = self.label(fields[name], name).strip()

    def fault(self, cause: str, remedy: str = "") -> InputError:
        document = f", document {quoted(self.key)}" if self.key else ""
        remedy = remedy or f"It was read as {self.layout}: mend the record, or name its layout with --format."
        return InputError(f"{self.place}{document}: {cause}. {remedy}")

    def first_of(self, *names: str) -> str:
        return next((name for name in names if self.fields.get(name) is not None), "")

    def need(self, name: str, within: Any = None) -> Any:
        fields = self.fields if within is None else within
        if not isinstance(fields, Mapping) or fields.get(name) is None:
            raise self.fault(f'"{name}" is missing' + ("" if within is None else f" from {quoted(within)}"))
        return fields[name]

    def items(self, value: Any, what: str) -> Sequence[Any]:
        if isinstance(value, list | tuple):
            return value
        if isinstance(value, Set | ValuesView):
            return list(value)
        if hasattr(value, "tolist") and isinstance(listed := value.tolist(), list):  # An array or a tensor.
            return listed
        raise self.fault(f"{what} must be a list, not {quoted(value)}")

    def number(self, value: Any, what: str) -> int:
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, str) and value.isdecimal() and len(value) < 10:
            return int(value)
        if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0:
            raise self.fault(f"{what} must be a whole number, not {quoted(value)}")
        return int(value)  # type: ignore[call-overload]

    def numbers(self, value: Any, what: str, count: int | None = None) -> Sequence[int]:
        values = self.items(value, what)
        if count is not None and len(values) != count:
            raise self.fault(f"{what} must be {count} numbers, not {quoted(value)}")
        if set(map(type, values)) <= {int}:
            return values
        return [self.number(item, f"each entry of {what}") for item in values]

    def label(self, value: Any, what: str) -> str:
        if isinstance(value, str):
            return _storable(value)
        return str(self.number(value, f'"{what}", if not text,'))

    def words(self, value: Any, what: str) -> tuple[str, ...]:
        words = self.items(value, what)
        if len(words) > limits.MAX_DOCUMENT_WORDS:
            raise limits.too_long(self.place)
        try:
            text = "".join(words)
        except TypeError:
            stray = next(word for word in words if not isinstance(word, str))
            raise self.fault(f"{what} must hold words, not {quoted(stray)}") from None
        return tuple(map(str if _storable(text) == text else _storable, words))

    def sentences(self, value: Any, what: str = '"sentences"') -> list[tuple[str, ...]]:
        return [self.words(sentence, f"each entry of {what}") for sentence in self.items(value, what)]

    def cluster_field(self, *usual: str) -> str:
        """The field to read: in a record that holds both sides, the one that the role asks for."""
        if self.collector.role == "predicted":
            present = [name for name in PREDICTED_FIELDS if name in self.fields]
            name = present[0] if present else self.first_of(*usual) or usual[0]
        else:
            name = self.first_of(*GOLD_FIELDS, *usual, *PREDICTED_FIELDS) or usual[0]
        if self.first_of(*PREDICTED_FIELDS, *GOLD_FIELDS):
            self.collector.note(f'the {self.collector.role} clusters are those under "{name}"')
        return name

    def clusters(self, name: str, locate: Callable[[Any], Span]) -> tuple[Cluster, ...]:
        if self.fields.get(name) is None and self.collector.role == "gold":
            self.collector.tally.add(f'documents without "{name}", read as having no mentions', self.key or self.place)
            return ()
        value = self.need(name)
        clusters = []
        for cluster in self.items(list(value.values()) if isinstance(value, Mapping) else value, f'"{name}"'):
            if type(cluster) is dict:  # As `cnercoref label` writes it.
                cluster = self.need("mentions", cluster)
            mentions = self.items(cluster, "a cluster") if cluster is not None else ()
            spans = tuple([locate(mention) for mention in mentions if not _is_null(mention)])
            if len(spans) < len(mentions):
                self.collector.tally.add("null mentions left out", self.key or self.place, len(mentions) - len(spans))
            if spans or not mentions:
                clusters.append(spans)
        return tuple(clusters)

    def pairs(self, size: int | None, unit: str = "word") -> Callable[[Any], Span]:
        """Reads a mention that is a start and an end, in a text of `size` units if that is known."""
        limit, step = limits.MAX_DOCUMENT_WORDS if size is None else size, int(self.exclusive)

        def locate(mention: Any) -> Span:
            if type(mention) is list and len(mention) == 2:
                first, end = mention
                if type(first) is int and type(end) is int and 0 <= first <= end - step < limit:
                    return first, end - step
            first, end = self.numbers(mention, "a mention", 2)
            return self.span(first, end, size, mention, unit)

        return locate

    def span(self, first: int, end: int, size: int | None, mention: Any, unit: str = "word", of: str = "text") -> Span:
        last, role = end - self.exclusive, self.collector.role
        shown = f"the mention {quoted(mention)}"
        if self.exclusive and first == end:
            raise self.fault(
                f"{shown} is empty, since ends are read as exclusive", restating_ends(self.layout, "inclusive", role)
            )
        if first > last:
            raise self.fault(f"{shown} is reversed: it ends before it starts", "Write the start first, then the end.")
        if size is None and last >= limits.MAX_DOCUMENT_WORDS:
            raise limits.too_long(f"{self.place}, {shown}")
        if first < 0 or (size is not None and last >= size):
            remedy = f"Offsets count {unit}s from the start of the {of}: check what the system counted."
            if last == size and not self.exclusive:
                remedy = restating_ends(self.layout, "exclusive", role)
            raise self.fault(f"{shown} lies outside the {of}" + (f" of {size:,} {unit}s" if size else ""), remedy)
        return first, last

    def document(
        self,
        sentences: Sequence[Sequence[str]],
        clusters: tuple[Cluster, ...],
        speakers: Sequence[Any] = (),
        parses: Sequence[Any] = (),
    ) -> Document:
        words = tuple(chain.from_iterable(sentences))
        genre = self.fields.get("genre")
        has_parses = len(parses) == len(sentences) and all(sentences) and all(p and type(p) is str for p in parses)
        return Document(
            self.key,
            words,
            clusters,
            tuple(start for start, sentence in zip(offsets(sentences), sentences, strict=False) if sentence),
            self._speakers(speakers) if len(speakers) == len(words) else (),
            self.label(genre, "genre") if isinstance(genre, str) else "",
            parses=self.words(parses, "the parses") if has_parses else (),
        )

    def _speakers(self, values: Sequence[Any]) -> tuple[str, ...]:
        if not set(map(type, values)) <= {str, int, type(None)}:
            return ()
        names = {v: "" if v in (None, "-", "_") else sys.intern(self.label(v, "speaker")) for v in set(values)}
        return tuple(map(names.__getitem__, values)) if any(names.values()) else ()


def offsets(sentences: Sequence[Sequence[str]]) -> list[int]:
    """Where each sentence starts, and last the number of words."""
    return list(accumulate(map(len, sentences), initial=0))


def _storable(text: str) -> str:
    """JSON can spell NUL and half of a surrogate pair, which text files and databases cannot hold."""
    return text.encode(errors="replace").decode().replace("\0", "?")


def _is_null(mention: Any) -> bool:
    return mention is None or (
        type(mention) in (list, tuple) and len(mention) == 2 and mention[0] is mention[1] is None
    )
