"""Coverage, fit to the gold entity types, and heads, with the built-in tagger on LitBank and GUM.

Example: python -m benchmarks.builtin_labels tagger-data --split test
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cnercoref_core.documents import Document
from cnercoref_core.hooks import Cache
from cnercoref_core.labeling.extended import extensions_for
from cnercoref_core.mentions import tree_head
from cnercoref_core.scoring.layer import build_layer
from cnercoref_core.tagging.builtin import BuiltinTagger
from cnercoref_core.tagging.builtin.recipe.sources import Sources
from cnercoref_core.workspace import open_cache

_FITTING = {
    "PER": "PER GROUP SUPER",
    "FAC": "STRUCT LOC",
    "LOC": "LOC CELESTIAL",
    "GPE": "LOC",
    "VEH": "ARTIFACT",
    "ORG": "ORG GROUP",
    "person": "PER GROUP SUPER",
    "place": "LOC STRUCT CELESTIAL ORG",
    "organization": "ORG GROUP",
    "time": "DATETIME MEASURE",
    "event": "EVENT DISCIPLINE DISEASE",
    "animal": "ANIMAL BIOLOGY",
    "plant": "PLANT FOOD BIOLOGY",
    "substance": "SUBSTANCE FOOD BIOLOGY",
    "object": "ARTIFACT PART FOOD MEDIA STRUCT BIOLOGY CELESTIAL MONEY",
}
"""The classes that fit each gold type. GUM's `abstract` fits too many to be a check."""


def label_quality(documents: Sequence[Document], labeling: str, cache: Cache | None = None) -> dict[str, float]:
    """Shares of the gold mentions: labelled by overlap, labelled at all, and (of the labelled) fitting their type."""
    layer = build_layer(documents, BuiltinTagger(), labeling=labeling, cache=cache)
    sources: Counter[str] = Counter()
    checked: Counter[str] = Counter()
    fitting: Counter[str] = Counter()
    for document in documents:
        types = {(first, last): kind for first, last, kind in document.entity_types}
        for cluster in layer.label(document.key, 0.5, document.clusters)[0]:
            sources.update(cluster.sources)
            for span, source in zip(cluster.mentions, cluster.sources, strict=True):
                if source != "none" and types.get(span) in _FITTING:
                    checked[source] += 1
                    fitting[source] += cluster.label in _FITTING[types[span]].split()
    quality = {
        "direct": sources["overlap"] / sources.total(),
        "labelled": 1 - sources["none"] / sources.total(),
        "fit": fitting.total() / checked.total(),
    }
    if checked["pronouns"]:
        quality["fit of pronoun-only"] = fitting["pronouns"] / checked["pronouns"]
    return quality


def head_accuracy(documents: Sequence[Document], cache: Cache | None = None) -> float:
    """The share of mentions of two words or more whose predicted head is the head by the gold tree."""
    extensions = extensions_for(without_trees(documents), (), cache)
    verdicts = [
        extension.head(span) == tree_head(document.syntax, span)
        for document, extension in zip(documents, extensions, strict=True)
        for span in document.mentions
        if document.syntax and span[0] < span[1]
    ]
    return sum(verdicts) / len(verdicts)


def without_trees(documents: Sequence[Document]) -> list[Document]:
    return [replace(document, syntax=None) for document in documents]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with gum/ and litbank/; what it lacks is downloaded")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--all-litbank", action="store_true", help="also take all 100 documents, as the paper does")
    parser.add_argument("--workspace", type=Path, help="where tags are cached")
    arguments = parser.parse_args()
    sources, cache = Sources(arguments.data), open_cache(arguments.workspace)
    gum = sources.gum(arguments.split)
    corpora = {"LitBank": sources.litbank(arguments.split), "GUM": gum, "GUM without trees": without_trees(gum)}
    if arguments.all_litbank:
        corpora["All of LitBank"] = [each for split in ("train", "dev", "test") for each in sources.litbank(split)]
    for name, documents in corpora.items():
        for labeling in ("paper", "extended"):
            figures = label_quality(documents, labeling, cache)
            print(f"{name}, {labeling}:", ", ".join(f"{key} {share:.1%}" for key, share in figures.items()))
    print(f"GUM's heads: {head_accuracy(gum, cache):.1%} right")


if __name__ == "__main__":
    main()
