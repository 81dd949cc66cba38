"""Training documents in the inline notation: their classes, their faults, and the restricted version."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cnercoref_core.documents import Cluster, Document
from cnercoref_core.errors import InputError
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.scoring.layer import Layer
from cnercoref_core.scoring.settings import DEFAULT_TAU
from cnercoref_core.tagging.inventory import CNER_CLASSES

PROVENANCE = ("written", "labelled")
NOT_STATED = "not stated"

# LitBank's names that CNER lacks. Vehicles are the one kind of ARTIFACT that LitBank annotates.
_LITBANK_TYPES = {"FAC": "STRUCT", "GPE": "LOC", "VEH": "ARTIFACT"}
_CLASSES = (*CNER_CLASSES, *_LITBANK_TYPES)
RESTRICTED_CLASSES = frozenset({"PER", "GROUP", "SUPER", "ORG", "LOC", "STRUCT", *_LITBANK_TYPES})
_PERSON = re.compile(r"i|me|my|we|us|our|you|your|he|him|his|she|her", re.IGNORECASE)
_LONGEST_SENTENCE = 200


def classes_of(document: Document) -> list[str]:
    """The class that the annotation gives each cluster, or UNASSIGNED."""
    types = {(first, last): name for first, last, name in document.entity_types}
    return [next((types[span] for span in cluster if span in types), UNASSIGNED) for cluster in document.clusters]


def with_classes(document: Document, layer: Layer, tau: float = DEFAULT_TAU) -> Document:
    """Give the layer's class to each cluster that has none, and record that."""
    given, labeled = classes_of(document), layer.label(document.key, tau, document.clusters)[0]
    if foreign := [name for name in layer.classes if name not in _CLASSES]:
        raise InputError(
            f"The tagger {layer.name} has classes of its own, such as {foreign[0]}, and the restricted version is "
            "defined by CNER's. Use --tagger builtin or cner."
        )
    added = [
        (*span, cluster.label)
        for cluster, name in zip(labeled, given, strict=True)
        if name == UNASSIGNED and cluster.label != UNASSIGNED
        for span in cluster.mentions
    ]
    if not added:
        return document
    metadata = {**document.metadata, "classes": f"{len(added)} mentions classed by the tagger {layer.name}"}
    return replace(document, entity_types=tuple(sorted([*document.entity_types, *added])), metadata=metadata)


def validate(documents: Sequence[Document], source: str) -> tuple[list[Document], list[str]]:
    """The documents with their provenance and with classes in capitals, and warnings of likely slips."""
    checked, warnings = [], []
    for document in documents:
        place = f"{source}, document {document.key}"
        if not document.words:
            raise InputError(f"{place}: it has no words, and training needs the text.")
        if not document.clusters:
            raise InputError(f"{place}: no mention is marked. Draft its annotation with `cnercoref augment annotate`.")
        types = tuple((first, last, name.upper()) for first, last, name in document.entity_types)
        metadata = {**document.metadata, **{name: document.metadata.get(name) or NOT_STATED for name in PROVENANCE}}
        document = replace(document, entity_types=types, metadata=metadata)
        _check_classes(document, place)
        warnings += [f"{place}: {slip}" for slip in _slips(document)]
        checked.append(document)
    return checked, warnings


def _check_classes(document: Document, place: str) -> None:
    types = {(first, last): name for first, last, name in document.entity_types}
    for span, name in types.items():
        if name not in _CLASSES:
            known = ", ".join(_CLASSES)
            raise InputError(f"{place}: {document.text(span)!r} has the unknown class {name}. The classes are {known}.")
    for cluster in document.clusters:
        if len(named := {types[span]: document.text(span) for span in cluster if span in types}) > 1:
            both = " and ".join(f"{text!r} is {name}" for name, text in named.items())
            raise InputError(f"{place}: in one cluster, {both}. Give it one class, or give two things two ids.")


def _slips(document: Document) -> Iterator[str]:
    for name in PROVENANCE:
        if document.metadata[name] == NOT_STATED:
            yield f"it does not say how it was {name}. Say so in a line `# {name}: ...` under `# doc:`."
    if document.metadata["labelled"].endswith("uncorrected"):
        yield "its labels are a resolver's own. Correct them, and then say so in its `# labelled:` line."
    if all(len(cluster) == 1 for cluster in document.clusters):
        yield "no two mentions share an id, so it teaches no link."
    if glued := [word for word in document.words if re.fullmatch(r"[A-Za-z]{3,}[,;!?]|[a-z]{4,}\.", word)]:
        yield f"punctuation is joined to {len(glued)} of its words, such as {glued[0]!r}. Put a space before it."
    if (longest := max(map(len, document.sentences()))) > _LONGEST_SENTENCE:
        yield f"one line holds {longest:,} words. Put each sentence on a line of its own."


def restricted(document: Document) -> Document:
    """What LitBank's guidelines would annotate: people, facilities, places, organisations and vehicles."""
    kept = tuple(
        cluster
        for cluster, name in zip(document.clusters, classes_of(document), strict=True)
        if name in RESTRICTED_CLASSES or (name == UNASSIGNED and _has_personal_pronoun(document, cluster))
    )
    spans = {span for cluster in kept for span in cluster}
    labelled = f"{document.metadata.get('labelled', NOT_STATED)}; then restricted to LitBank's types by class"
    return replace(
        document,
        clusters=kept,
        entity_types=tuple(tag for tag in document.entity_types if tag[:2] in spans),
        metadata={**document.metadata, "labelled": labelled},
    )


def _has_personal_pronoun(document: Document, cluster: Cluster) -> bool:
    return any(_PERSON.fullmatch(document.text(span)) for span in cluster)


def class_counts(documents: Sequence[Document]) -> list[tuple[str, int, int]]:
    """Each class's mentions, unrestricted and restricted: the most first, and UNASSIGNED last."""
    full, kept = _count(documents), _count(map(restricted, documents))
    return [(name, full[name], kept[name]) for name in sorted(full, key=lambda n: (n == UNASSIGNED, -full[n], n))]


def _count(documents: Iterable[Document]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for document in documents:
        for cluster, name in zip(document.clusters, classes_of(document), strict=True):
            counts[_LITBANK_TYPES.get(name, name)] += len(cluster)
    return counts
