"""`cnercoref convert`: rewrite a corpus or a prediction in another layout."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from cnercoref_core.cli.console import note, warn
from cnercoref_core.errors import InputError

app = typer.Typer()


class Side(StrEnum):
    gold = "gold"
    predicted = "predicted"


@app.command()
def convert(
    source: Annotated[Path, typer.Argument(help="A file or folder in any layout.")],
    target: Annotated[Path | None, typer.Argument(help="The file to write. Default: standard output.")] = None,
    to: Annotated[
        str | None,
        typer.Option(metavar="LAYOUT", help="jsonlines, conll2012, conllu or inline. Default: by TARGET's ending."),
    ] = None,
    layout: Annotated[
        str | None, typer.Option("--format", metavar="LAYOUT", help="SOURCE's layout, such as jsonlines:exclusive.")
    ] = None,
    gold: Annotated[
        Path | None, typer.Option(help="Write SOURCE, a prediction, with this gold's ids and words.")
    ] = None,
    side: Annotated[Side, typer.Option(help="Which clusters to take where SOURCE holds both.")] = Side.predicted,
    split: Annotated[Path | None, typer.Option(help="Keep only the documents that this file lists.")] = None,
) -> None:
    """Write CoNLL-2012, CoNLL-U, jsonlines or the inline notation from any layout.

    Example: cnercoref convert predicted.jsonl predicted.conll --gold test.conll
    """
    from cnercoref_core.formats import align, holds_both, read_corpus, write_corpus
    from cnercoref_core.formats.collector import Role
    from cnercoref_core.formats.tally import Tally
    from cnercoref_core.formats.writing import format_corpus, layout_for

    to = layout_for(target, to) if target else layout_for(Path("--to"), to or "jsonlines")
    if target and target.exists() and any(path and path.exists() and target.samefile(path) for path in (source, gold)):
        raise InputError(f"{target}: is also an input, and converting can lose detail. Write to another file.")
    # A pipe can be read only once, so it cannot be asked what it holds.
    is_prediction = gold or not (source.is_file() or source.is_dir()) or holds_both(source)
    role: Role = "predicted" if is_prediction and side is Side.predicted else "gold"
    corpus = read_corpus(source, role=role, layout=layout, split=split)
    if gold:
        corpus = align(read_corpus(gold, split=split), corpus)
    note(corpus.notes)
    warn(corpus.warnings)
    if target:
        warn(write_corpus(corpus, target, to))
        note([f"{target}: written as {to}"])
    else:
        tally = Tally()
        sys.stdout.buffer.writelines([text.encode() for text in format_corpus(corpus, to, tally)])
        warn(tally.warnings(""))
