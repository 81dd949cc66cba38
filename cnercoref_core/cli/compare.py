import json
from pathlib import Path
from typing import Annotated

import typer

from cnercoref_core.cli import console, options
from cnercoref_core.errors import InputError

app = typer.Typer()


@app.command()
def compare(
    gold: options.Gold,
    predictions: Annotated[
        list[Path],
        typer.Argument(
            metavar="A B...",
            help="Two predictions. Three or more checkpoints, in order, give per-class curves; A and B are then the "
            "last two.",
        ),
    ],
    fail_on_regression: Annotated[
        bool,
        typer.Option("--fail-on-regression", help="Exit with 1 if a class, or CoNLL F1, is significantly worse in B."),
    ] = False,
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
    """Print per-class differences, B minus A, with intervals and verdicts.

    Example: cnercoref compare gold.conll before.jsonl after.jsonl --fail-on-regression
    """
    if len(predictions) < 2:
        raise InputError("compare needs the gold and two predictions: cnercoref compare GOLD A B")
    from cnercoref_core.api.comparison import ComparisonReport
    from cnercoref_core.api.inputs import Options, evaluate_all
    from cnercoref_core.scoring import Settings

    settings = Settings(labeling, tau, singletons, match, mode, common_docs)
    chosen = Options(settings, tagger, tags, split, layout, workspace, corrections)
    with console.progress_bar() as progress:
        scores = [evaluation.scores for evaluation in evaluate_all(gold, predictions, chosen, progress, console.note)]
    report = ComparisonReport(predictions, scores)
    console.note(dict.fromkeys(note for one in scores for note in one.notes))
    console.warn(report.warnings)
    print(json.dumps(report.to_dict(), indent=2) if as_json else report)
    if fail_on_regression and report.regressions:
        console.note([f"Significantly worse in B: {', '.join(report.regressions)}."])
        raise typer.Exit(1)
    if fail_on_regression and report.conll_f1["significant"] is None:
        console.warn(["--fail-on-regression cannot fail on so few documents."])
