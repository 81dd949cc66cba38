"""Train the shipped mention classifiers on GUM, and print their test figures.

python -m cnercoref_core.resolvers.splice.singletons.recipe GUM_FOLDER
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cnercoref_core.documents import Document, Span
from cnercoref_core.formats import read_corpus
from cnercoref_core.metrics.counts import Counts, pool
from cnercoref_core.resolvers.splice.singletons.classifier import FOLDER, MentionClassifier, model_path
from cnercoref_core.resolvers.splice.singletons.phrases import Features
from cnercoref_core.resolvers.splice.singletons.recovery import candidates, find_mentions, with_ptb_trees
from cnercoref_core.tagging.builtin.recipe.sources import OPEN_GUM_GENRES


def examples(documents: Sequence[Document], *, vary_roles: bool = False) -> tuple[list[Features], list[bool]]:
    rows, labels = [], []
    for number, document in enumerate(documents):
        mentions = set(document.mentions)
        # CoNLL-2012's trees have no function tags, so every other training document goes without.
        for span, features in candidates(document, with_roles=not (vary_roles and number % 2)).phrases:
            rows.append(features)
            labels.append(span in mentions)
    return rows, labels


def _agreement(gold: Sequence[Span], found: Sequence[Span]) -> Counts:
    common = len(set(gold) & set(found))
    return Counts(common, len(gold), common, len(found))


def measure(classifier: MentionClassifier, gum: Sequence[Document], ontogum: Sequence[Document]) -> dict[str, Counts]:
    rows, labels = examples(gum)
    verdicts = classifier.are_mentions(rows)
    right = sum(label and verdict for label, verdict in zip(labels, verdicts, strict=True))
    found = {document.key: find_mentions(document, classifier) for document in gum}
    return {
        "mentions among the candidates": Counts(right, sum(labels), right, sum(verdicts)),
        "all of GUM's mentions": pool(_agreement(document.mentions, found[document.key]) for document in gum),
        "OntoGUM's mentions": pool(_agreement(document.mentions, found[document.key]) for document in ontogum),
    }


def main(
    gum: Annotated[Path, typer.Argument(help="Holds dep/, const/, coref/ontogum/conllu/ and splits/.")],
    out: Path = FOLDER,
) -> None:
    splits = {name: gum / "splits" / f"{name}.txt" for name in ("train", "dev", "test")}
    parts = {name: list(read_corpus(gum / "dep", split=split)) for name, split in splits.items()}
    parts["train"] = [document for document in parts["train"] if document.genre in OPEN_GUM_GENRES]
    ontogum = list(read_corpus(gum / "coref" / "ontogum" / "conllu", split=splits["test"]))
    parsed = {name: [with_ptb_trees(document, gum / "const") for document in part] for name, part in parts.items()}
    out.mkdir(parents=True, exist_ok=True)
    for kind, documents in (("dependencies", parts), ("constituents", parsed)):
        classifier = MentionClassifier.train(
            *examples(documents["train"], vary_roles=True), *examples(documents["dev"])
        )
        classifier.save(model_path(kind, out))
        for name, counts in measure(classifier, documents["test"], ontogum).items():
            print(f"{kind}, {name}: P {counts.precision:.3f}, R {counts.recall:.3f}, F1 {counts.f1:.3f}")


if __name__ == "__main__":
    typer.run(main)
