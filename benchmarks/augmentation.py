"""The augmentation experiment: continue the LitBank checkpoint on five kinds of added data, and print the results.

    python -m benchmarks.augmentation

Only what is missing from --output is made, so with the shipped predictions it prints their tables and trains nothing.
Give an empty --output to repeat all of it.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from benchmarks.augmentation_tables import print_tables
from benchmarks.study import DEMO, FROM_HELP, MODES, read_split, train_model
from cnercoref_core.augmentation.annotation import restricted
from cnercoref_core.augmentation.passages import passages
from cnercoref_core.augmentation.selection import random_documents, select_documents
from cnercoref_core.augmentation.weak import mentions_by_class, weak_classes
from cnercoref_core.cli.console import note
from cnercoref_core.documents import Corpus, Document
from cnercoref_core.formats import align, read_corpus, write_corpus
from cnercoref_core.resolvers.base import predict, predict_documents
from cnercoref_core.resolvers.loading import load_resolver
from cnercoref_core.resolvers.splice.manifest import MANIFEST
from cnercoref_core.resolvers.splice.plan import Plan
from cnercoref_core.resources import ASSETS
from cnercoref_core.scoring import Layer, Scores, Settings, build_layer, score_corpus

WRITTEN = ASSETS / "augmentation" / "documents.txt"
SYSTEMS = {
    "nothing": "augment-0-before",
    "restricted": "augment-1-restricted",
    "unrestricted": "augment-2-unrestricted",
    "random": "augment-gum-random",
    "selected": "augment-gum-selected",
}
GUM_ARMS = ("random", "selected")
TEST_SETS = ("gum", "ontogum")
SEEDS = (1, 2, 3)
STEPS = 480  # One passage a step.
PASSAGE_WORDS = 1100  # Halves of LitBank's documents, which makes them about as long as GUM's.
REPEATS = 16  # How often an added passage is shown. Mixed in once, the written ones would get 3 steps in 100.


def prediction_file(arm: str, seed: int, dataset: str, mode: str) -> str:
    return f"augmentation/{arm}.seed{seed}.{dataset}.{mode}.jsonl.gz"


def tag(documents: Sequence[Document]) -> Layer:
    from cnercoref_core.tagging.builtin import BuiltinTagger
    from cnercoref_core.workspace import open_cache

    return build_layer(documents, BuiltinTagger(), cache=open_cache(None))


def choose(corpora: Path | None, checkpoint: Path) -> dict[str, Any]:
    """The checkpoint's weak classes on GUM's dev split, and the GUM training documents of two arms."""
    dev, pool = read_split(corpora, "gum", "dev"), read_split(corpora, "gum", "train").documents
    training = read_split(corpora, "litbank", "train").documents
    resolver, layer = load_resolver(checkpoint), tag([*dev, *pool, *training])
    predicted = Corpus(tuple(predict(resolver, document) for document in dev))
    scores = score_corpus(dev, predicted, Settings(mode="end-to-end"), layer).scores
    weak = weak_classes(scores, sum((mentions_by_class(document, layer) for document in training), Counter()))
    budget = sum(len(document.words) for document in read_corpus(WRITTEN))
    counts = {document.key: mentions_by_class(document, layer) for document in pool}
    selected = select_documents(pool, counts, {one.name: one.weight for one in weak}, budget)
    chosen = {f"random/{seed}": random_documents(pool, budget, seed) for seed in SEEDS}
    chosen |= {f"selected/{seed}": selected for seed in SEEDS}
    return {
        "signature": str(scores.signature),
        "weak": [one._asdict() for one in weak],
        "documents": {name: [document.key for document in documents] for name, documents in chosen.items()},
        "words": {name: sum(len(document.words) for document in documents) for name, documents in chosen.items()},
        "weak_mentions": {
            name: sum(counts[document.key][one.name] for document in documents for one in weak)
            for name, documents in chosen.items()
        },
    }


def added_documents(corpora: Path | None, arm: str, seed: int, choices: dict[str, Any]) -> list[Document]:
    if arm in GUM_ARMS:
        return [read_split(corpora, "gum", "train").by_key[key] for key in choices["documents"][f"{arm}/{seed}"]]
    written = list(read_corpus(WRITTEN))
    return {"nothing": [], "restricted": list(map(restricted, written)), "unrestricted": written}[arm]


def _passages(documents: Iterable[Document]) -> list[Document]:
    return [passage for document in documents for passage in passages(document, PASSAGE_WORDS)]


def run_arm(corpora: Path | None, checkpoint: Path, output: Path, arm: str, seed: int, choices: dict[str, Any]) -> None:
    """No epoch or threshold is chosen: every arm keeps its last step and the checkpoint's own threshold."""
    from cnercoref_core.resolvers.splice.training import train

    added = REPEATS * _passages(added_documents(corpora, arm, seed, choices))
    litbank = random.Random(seed).sample(3 * _passages(read_split(corpora, "litbank", "train")), STEPS)
    documents = [*added, *litbank[len(added) :]]
    resolver = train(documents, None, None, Plan(init=checkpoint, steps=STEPS, seed=seed))
    for dataset in TEST_SETS:
        predictions = predict_documents(resolver, read_split(corpora, dataset, "test").documents, MODES)
        for mode, predicted in predictions.items():
            offsets = Corpus(tuple(Document(document.key, clusters=document.clusters) for document in predicted))
            write_corpus(offsets, output / prediction_file(arm, seed, dataset, mode))
    note([f"Finished {arm}, seed {seed}."])


def make_missing(corpora: Path | None, checkpoint: Path, output: Path, jobs: int) -> None:
    last = TEST_SETS[-1], MODES[-1]
    runs = [(arm, seed) for seed in SEEDS for arm in SYSTEMS]
    if not (missing := [run for run in runs if not (output / prediction_file(*run, *last)).exists()]):
        return
    if not (checkpoint / MANIFEST).exists():
        train_model(corpora, "litbank", checkpoint)
    choices_file = output / "augmentation" / "choices.json"
    if not choices_file.exists():
        choices_file.parent.mkdir(parents=True, exist_ok=True)
        choices_file.write_text(json.dumps(choose(corpora, checkpoint), indent=1) + "\n")
    choices = json.loads(choices_file.read_bytes())
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for job in [pool.submit(run_arm, corpora, checkpoint, output, *run, choices) for run in missing]:
            job.result()


def write_manifest(output: Path) -> None:
    """The first seed joins the demo. An arm that saw GUM's training split is in-domain on both test sets."""
    runs = [
        {
            "system": system,
            "trained_on": dataset if arm in GUM_ARMS else "litbank",
            "dataset": dataset,
            "mode": mode,
            "file": prediction_file(arm, SEEDS[0], dataset, mode),
        }
        for arm, system in SYSTEMS.items()
        for dataset in TEST_SETS
        for mode in MODES
    ]
    (output / "augmentation.json").write_text("[\n" + ",\n".join(f" {json.dumps(run)}" for run in runs) + "\n]\n")


def score_arms(corpora: Path | None, output: Path) -> dict[tuple[str, str, str], list[Scores]]:
    """By arm, test set and mode: the scores of each seed."""
    scores = {}
    for dataset in TEST_SETS:
        gold = read_split(corpora, dataset, "test")
        layer = tag(gold.documents)
        for arm, mode in ((arm, mode) for arm in SYSTEMS for mode in MODES):
            files = (output / prediction_file(arm, seed, dataset, mode) for seed in SEEDS)
            predictions = (align(gold, read_corpus(file, role="predicted")) for file in files)
            settings = Settings(singletons="auto", mode=mode)
            scores[arm, dataset, mode] = [score_corpus(gold, one, settings, layer).scores for one in predictions]
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--from", dest="corpora", type=Path, metavar="DIR", help=FROM_HELP)
    parser.add_argument("--checkpoint", type=Path, default=Path("cache/checkpoints/litbank"), help="made if absent")
    parser.add_argument("--output", type=Path, default=DEMO)
    parser.add_argument("--jobs", type=int, default=1, help="how many runs train at once")
    arguments = parser.parse_args()
    make_missing(arguments.corpora, arguments.checkpoint, arguments.output, arguments.jobs)
    write_manifest(arguments.output)
    print_tables(score_arms(arguments.corpora, arguments.output))


if __name__ == "__main__":
    main()
