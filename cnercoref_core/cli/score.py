import json
from pathlib import Path
from typing import Annotated

import typer

from cnercoref_core.cli import console, options
from cnercoref_core.errors import InputError

app = typer.Typer()


@app.command()
def score(
    gold: options.Gold,
    predicted: Annotated[
        Path | None, typer.Argument(metavar="PRED", help="The system's output. Omit it where GOLD holds both.")
    ] = None,
    tagger: options.Tagger = "auto",
    tags: options.Tags = None,
    corrections: options.Corrections = None,
    labeling: options.Labeling = "paper",
    tau: options.Tau = 0.5,
    singletons: options.Singletons = "keep",
    match: options.Match = "exact",
    mode: options.Mode = None,
    common_docs: options.CommonDocs = False,
    split: options.Split = None,
    layout: options.Format = None,
    workspace: options.Workspace = None,
    as_json: options.Json = False,
) -> None:
    """Print standard and per-class scores.

    Example: cnercoref score gold.conll predicted.jsonl --singletons auto
    """
    from cnercoref_core.api.inputs import Options, evaluate_all
    from cnercoref_core.formats import holds_both
    from cnercoref_core.scoring import Settings
    from cnercoref_core.views.terminal import format_scores

    chosen = Options(
        Settings(labeling, tau, singletons, match, mode, common_docs),
        tagger,
        tags,
        split,
        layout,
        workspace,
        corrections,
    )
    if predicted is None and not holds_both(gold):
        raise InputError(f"{gold}: it does not hold both clusters and predicted_clusters. Give PRED after GOLD.")
    with console.progress_bar() as progress:
        [evaluation] = evaluate_all(gold, [predicted or gold], chosen, progress, console.note)
    scores = evaluation.scores
    console.note(scores.notes)
    console.warn(scores.warnings)
    print(json.dumps(scores.to_dict(), indent=2) if as_json else format_scores(scores))
