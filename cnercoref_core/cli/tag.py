"""`cnercoref tag`: the spans that a tagger finds."""

from pathlib import Path
from typing import Annotated

import typer

from cnercoref_core.cli import console, options
from cnercoref_core.errors import InputError

app = typer.Typer()


@app.command()
def tag(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file or folder with words, in any layout.")],
    tagger: options.Tagger = "auto",
    split: options.Split = None,
    layout: Annotated[
        str | None, typer.Option("--format", metavar="LAYOUT", help="FILE's layout; text for raw text.")
    ] = None,
    workspace: options.Workspace = None,
) -> None:
    """Print each document's tagged spans as one line of JSON, which --tags reads.

    Tags are cached as they are made, so a run that was stopped goes on from there.

    Example: cnercoref tag gold.conll --tagger builtin > tags.jsonl
    """
    from cnercoref_core.formats import read_corpus
    from cnercoref_core.tagging.cached import tag_documents
    from cnercoref_core.tagging.files import format_tags
    from cnercoref_core.tagging.registry import resolve_tagger
    from cnercoref_core.workspace import open_cache

    corpus = read_corpus(file, layout=layout, split=split)
    console.warn(corpus.warnings)
    choice = resolve_tagger(tagger)
    if choice.tagger is None:
        raise InputError("--tagger none tags nothing. Choose a tagger, such as builtin.")
    console.note(filter(None, [choice.reason]))
    with console.progress_bar() as progress:
        found = tag_documents(choice.tagger, corpus.documents, open_cache(workspace), progress)
    for document, tags in zip(corpus, found, strict=True):
        print(format_tags(document.key, tags))
