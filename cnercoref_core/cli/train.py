"""`cnercoref train`: a SPLICE checkpoint from annotated documents."""

from pathlib import Path
from typing import Annotated

import typer

from cnercoref_core.cli.console import note, progress_bar, warn
from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.splice.manifest import DEFAULT_ENCODER
from cnercoref_core.resolvers.splice.plan import Plan, check_documents, check_output

app = typer.Typer()


@app.command()
def train(
    corpora: Annotated[list[Path], typer.Argument(metavar="TRAIN...", help="Annotated files or folders.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The checkpoint folder to write.")],
    split: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Of the first TRAIN, only the documents that this file lists.")
    ] = None,
    dev: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Documents on which the epoch and the thresholds are chosen.")
    ] = None,
    dev_split: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Lists the dev documents: in --dev, or else in the first TRAIN.")
    ] = None,
    encoder: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"A Hugging Face id or a folder. Default: {DEFAULT_ENCODER}.")
    ] = None,
    init: Annotated[Path | None, typer.Option(metavar="DIR", help="A checkpoint to continue from.")] = None,
    epochs: Annotated[int, typer.Option(help="Passes over the training data.")] = Plan.epochs,
    learning_rate: Annotated[
        float | None, typer.Option(help="The encoder's peak rate. Default: by the encoder's size.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Fixes the first weights, the order of documents and dropout.")] = Plan.seed,
) -> None:
    """Train a SPLICE resolver, on a GPU if there is one. To resume a stopped run, repeat its command.

    Example: cnercoref train train.conll --dev dev.conll --output my-model
    """
    from cnercoref_core.formats import read_corpus

    plan = Plan(encoder=encoder, init=init, epochs=epochs, seed=seed, learning_rate=learning_rate)
    check_output(output)
    training = [read_corpus(path, split=None if number else split) for number, path in enumerate(corpora)]
    held_out = read_corpus(dev or corpora[0], split=dev_split) if dev or dev_split else None
    for corpus in (*training, *([held_out] if held_out else [])):
        warn(corpus.warnings)
        check_documents(corpus.documents, corpus.source)
    documents = [document for corpus in training for document in corpus]
    if held_out:
        texts = {document.text_hash for document in held_out}
        unseen = [document for document in documents if document.text_hash not in texts]
        if not unseen:
            raise InputError(f"{held_out.source}: it holds every training document. Keep the dev documents apart")
        if len(unseen) < len(documents):
            warn([f"{len(documents) - len(unseen)} training documents are also dev documents, and are not trained on."])
        documents = unseen
    else:
        warn(["no --dev or --dev-split is given, so the last epoch is kept and no threshold is tuned."])

    from cnercoref_core.resolvers.splice.training import train as run_training

    with progress_bar() as progress:
        run_training(documents, held_out, output, plan, progress, lambda line: note([line]))
    note([f"Saved {output}. Run it with: cnercoref predict FILE --model {output}"])
