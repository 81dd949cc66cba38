"""CrossNER's train files: Wikipedia sentences whose names have fine types."""

from collections.abc import Iterator
from pathlib import Path

from cnercoref_core.tagging.bio import spans_from_labels
from cnercoref_core.tagging.builtin.recipe.conventions import Conventions
from cnercoref_core.tagging.builtin.recipe.drafts import Draft, Phrase

_DOMAINS = ("ai", "literature", "music", "politics", "science")
_TYPES = {
    ("PER",): "person politician scientist researcher writer musicalartist",
    ("ORG",): "organisation university band",
    ("GROUP",): "politicalparty",
    ("LOC",): "country",
    ("LOC", "STRUCT"): "location",
    ("MEDIA",): "album song book poem magazine academicjournal award musicgenre literarygenre",
    ("EVENT",): "event election conference",
    ("CELESTIAL",): "astronomicalobject",
    ("SUBSTANCE",): "chemicalcompound chemicalelement",
    ("BIOLOGY",): "protein enzyme",
    ("DISCIPLINE",): "discipline field",
    ("ARTIFACT",): "product musicalinstrument",
    ("MEDIA", "ARTIFACT"): "programlang",
}
_CLASSES = {kind: classes for classes, kinds in _TYPES.items() for kind in kinds.split()}


def read_crossner(folder: Path, conventions: Conventions) -> Iterator[Draft]:
    """Types that cut across the classes, such as `misc`, are left to the conventions."""
    for domain in _DOMAINS:
        for block in (folder / "ner_data" / domain / "train.txt").read_text(encoding="utf-8").strip().split("\n\n"):
            rows = [line.split("\t") for line in block.splitlines()]
            draft = Draft([word for word, _ in rows], [None] * len(rows))
            for first, last, kind in spans_from_labels(label for _, label in rows):
                if kind in _CLASSES:
                    words = draft.words[first : last + 1]
                    classes = conventions.name_classes(words, _CLASSES[kind])[:1]
                    is_name = not " ".join(words).islower()
                    draft.phrases.append(Phrase(first, last, classes, "name" if is_name else "noun"))
            yield draft
