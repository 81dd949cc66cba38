"""The cross-domain study: train SPLICE on three corpora, and run each checkpoint on every test split and the sample.

    python -m benchmarks.study [--from DIR]

It goes on where it was stopped, and trains only the checkpoints that are missing.
"""

import argparse
import gzip
import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from cnercoref_core.cli.console import note, progress_bar
from cnercoref_core.documents import Corpus, Document
from cnercoref_core.formats import read_corpus
from cnercoref_core.resolvers.base import Resolver, predict_documents
from cnercoref_core.resolvers.loading import load_resolver
from cnercoref_core.resolvers.splice.manifest import MANIFEST
from cnercoref_core.resolvers.splice.plan import Plan
from cnercoref_core.resources import ASSETS
from cnercoref_core.workspace import Workspace, public

CORPORA = ("litbank", "ontogum", "gum")
WITHOUT_SINGLETONS = "ontogum-plain"
ENCODER = "distilbert/distilroberta-base"
EPOCHS = {"litbank": 30, "ontogum": 20, "gum": 20, WITHOUT_SINGLETONS: 20}
SAMPLES = ("sample-fiction", "sample-news", "sample-everyday")
MODES = ("end-to-end", "gold-mentions")
DEMO = ASSETS / "demo"
FROM_HELP = (
    "take the corpora from DIR/litbank and DIR/gum, copies of their repositories; by default they are downloaded"
)


@cache
def read_split(corpora: Path | None, dataset: str, split: str) -> Corpus:
    if dataset in SAMPLES:
        return read_corpus(ASSETS / "sample" / f"{dataset.removeprefix('sample-')}.txt")
    corpus = next(corpus for corpus in public.PUBLIC_CORPORA if corpus.name == dataset)
    return public.read_split(corpus, split, source=corpora, downloads=Workspace(None).downloads)


def prediction_file(model: str, dataset: str, mode: str) -> str:
    """The demo loads `study/` and `sample/`; `variants/` holds what only the manual's tables need."""
    in_demo = model in CORPORA and mode in MODES
    folder = "variants" if not in_demo else "sample" if dataset in SAMPLES else "study"
    return f"{folder}/splice-{model}.{dataset}.{mode}.jsonl.gz"


def train_model(corpora: Path | None, model: str, folder: Path, small: bool = False) -> None:
    from cnercoref_core.resolvers.splice.singletons import add_singletons
    from cnercoref_core.resolvers.splice.training import train

    dataset = model.removesuffix("-plain")
    documents: Sequence[Document] = read_split(corpora, dataset, "train").documents
    if model == "ontogum":
        documents = add_singletons(documents)
    with progress_bar() as progress:
        plan = Plan() if small else Plan(encoder=ENCODER, epochs=EPOCHS[model])
        train(documents, read_split(corpora, dataset, "dev"), folder, plan, progress, lambda line: note([line]))


def write_predictions(corpora: Path | None, model: str, resolver: Resolver, output: Path) -> None:
    for dataset in (*CORPORA, *SAMPLES) if model in CORPORA else CORPORA:
        modes = (*MODES, "oracle") if dataset == model.removesuffix("-plain") else MODES
        predictions = predict_documents(resolver, read_split(corpora, dataset, "test").documents, modes)
        for mode, documents in predictions.items():
            records = ({"doc_key": document.key, "clusters": document.clusters} for document in documents)
            text = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records)
            path = output / prediction_file(model, dataset, mode)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(gzip.compress(text.encode(), mtime=0))
            note([f"Wrote {path}"])


def write_manifests(output: Path) -> None:
    for name, datasets in (("study", CORPORA), ("sample", SAMPLES)):
        runs = [
            {
                "system": f"splice-{model}",
                "trained_on": model,
                "dataset": dataset,
                "mode": mode,
                "file": prediction_file(model, dataset, mode),
            }
            for model in CORPORA
            for dataset in datasets
            for mode in MODES
            if (output / prediction_file(model, dataset, mode)).exists()
        ]
        (output / f"{name}.json").write_text("[\n" + ",\n".join(f" {json.dumps(run)}" for run in runs) + "\n]\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--from", dest="corpora", type=Path, metavar="DIR", help=FROM_HELP)
    parser.add_argument("--checkpoints", type=Path, default=Path("cache/checkpoints"))
    parser.add_argument("--output", type=Path, default=DEMO)
    parser.add_argument("--models", nargs="+", choices=list(EPOCHS), default=list(EPOCHS))
    parser.add_argument("--small", action="store_true", help="train as `cnercoref train` does by default")
    arguments = parser.parse_args()
    for model in arguments.models:
        folder = arguments.checkpoints / model
        if not (folder / MANIFEST).exists():
            train_model(arguments.corpora, model, folder, arguments.small)
        write_predictions(arguments.corpora, model, load_resolver(folder), arguments.output)
    write_manifests(arguments.output)


if __name__ == "__main__":
    main()
