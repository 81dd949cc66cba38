import json
from typing import Annotated

import typer

from cnercoref_core.cli import console, options

app = typer.Typer()


@app.command()
def diagnose(
    gold: options.Gold,
    predicted: options.Predicted,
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
    audit: Annotated[
        str | None,
        typer.Option(
            "--audit", metavar="DATASET", help="Take the rates of wrong labels from a stored dataset's audit."
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print errors by cause and class, and the points at stake.

    Example: cnercoref diagnose gold.conll predicted.jsonl --singletons auto
    """
    from cnercoref_core.api.diagnosis import DiagnosisReport, audited_confusion
    from cnercoref_core.api.inputs import Options, evaluate_all
    from cnercoref_core.scoring import Settings

    settings = Settings(labeling, tau, singletons, match, mode, common_docs)
    chosen = Options(settings, tagger, tags, split, layout, workspace, corrections)
    with console.progress_bar() as progress:
        [evaluation] = evaluate_all(gold, [predicted], chosen, progress, console.note)
        report = DiagnosisReport(evaluation, audited_confusion(audit, workspace, evaluation), progress)
    console.note(evaluation.scores.notes)
    console.warn(report.warnings)
    print(json.dumps(report.to_dict(), indent=2) if as_json else report)
