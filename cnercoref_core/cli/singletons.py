from pathlib import Path
from typing import Annotated

import typer

from cnercoref_core.cli import console, options

app = typer.Typer()


@app.command()
def singletons(
    corpus: Annotated[Path, typer.Argument(metavar="CORPUS", help="Annotated documents: a file or a folder.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The file to write.")],
    trees: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A .ptb file for each document. Default: the corpus's own trees.")
    ] = None,
    to: Annotated[str, typer.Option(metavar="LAYOUT", help="jsonlines, conll2012, conllu or inline.")] = "jsonlines",
    split: options.Split = None,
) -> None:
    """Add the singletons that a corpus leaves out, found in its syntax trees.

    Example: cnercoref singletons ontonotes/train train-with-singletons.jsonl
    """
    from dataclasses import replace

    from cnercoref_core.formats import read_corpus, write_corpus
    from cnercoref_core.resolvers.splice.singletons.recovery import add_singletons, with_ptb_trees

    read = read_corpus(corpus, split=split)
    console.warn(read.warnings)
    documents = [with_ptb_trees(document, trees) if trees else document for document in read]
    with console.progress_bar() as progress:
        enriched = add_singletons(documents, progress)
    console.warn(write_corpus(replace(read, documents=tuple(enriched)), output, to))
    before, after = (sum(len(document.mentions) for document in side) for side in (documents, enriched))
    console.note([f"Added {after - before:,} singletons to {before:,} mentions, and wrote {output}."])
