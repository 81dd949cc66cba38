"""`cnercoref audit`: check a stored dataset's labels, and correct them."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cnercoref_core.cli import options
from cnercoref_core.cli.console import note, progress_bar, warn
from cnercoref_core.errors import InputError
from cnercoref_core.views.text_table import percent, table

if TYPE_CHECKING:
    import pandas as pd

    from cnercoref_core.labeling.audit import Estimate
    from cnercoref_core.labeling.corrections import Classes
    from cnercoref_core.workspace import Workspace
    from cnercoref_core.workspace.auditing import GoldLabels

app = typer.Typer(
    name="audit",
    no_args_is_help=True,
    help="Check a stored dataset's labels on a sample, and correct them.\n\n"
    "Example: cnercoref audit sample sample-news > sheet.csv",
)

Dataset = Annotated[str, Argument(metavar="DATASET", help="A dataset in the workspace.")]
Sheet = Annotated[Path, Argument(metavar="FILE", help="A CSV file.")]
_MENTION = "The document, and the first and last word of any mention of the gold cluster."


@app.command()
def sample(
    dataset: Dataset,
    size: Annotated[int, Option(min=1, help="Clusters to draw. A larger sample begins with the smaller.")] = 100,
    seed: Annotated[int, Option(help="The same seed draws the same clusters, whatever the tagger.")] = 0,
    workspace: options.Workspace = None,
) -> None:
    """Print a random sample of gold clusters as CSV, with a verdict column to fill in.

    Example: cnercoref audit sample sample-news --size 50 > sheet.csv
    """
    from cnercoref_core.labeling.audit import draw_sample
    from cnercoref_core.views.labels import sample_sheet

    store, labels = _open(workspace, dataset)
    drawn = draw_sample(labels.clusters, size, seed)
    _print_csv(sample_sheet(drawn, store.verdicts(dataset)))
    note(
        [
            f"Drew {len(drawn):,} of {len(labels.clusters):,} clusters. Under verdict, write ok, the right class, or "
            f"none; then run `cnercoref audit record`. The classes: {', '.join(labels.classes)}."
        ]
    )


@app.command()
def record(
    dataset: Dataset,
    file: Sheet,
    correct: Annotated[bool, Option("--correct", help="Also correct the clusters found wrong.")] = False,
    workspace: options.Workspace = None,
) -> None:
    """Store the verdicts of a filled-in sample. One faulty row stores none.

    Example: cnercoref audit record sample-news sheet.csv
    """
    from cnercoref_core.labeling.corrections import corrections_for

    store, labels = _open(workspace, dataset)
    verdicts = _read(file, "verdict", labels)
    store.set_verdicts(dataset, verdicts)
    print(f"Verdicts stored: {_count(verdicts):,}.")
    if correct:
        corrections = corrections_for(labels.clusters, verdicts, store.corrections(dataset))
        store.set_corrections(dataset, corrections)
        print(f"Corrections stored: {_count(corrections):,}.")


@app.command()
def report(dataset: Dataset, as_json: options.Json = False, workspace: options.Workspace = None) -> None:
    """Precision, recall and F1 of the labels by the verdicts, before any correction, with 95% intervals.

    Example: cnercoref audit report sample-news
    """
    from cnercoref_core.workspace.auditing import dataset_audit

    store, labels = _open(workspace, dataset)
    result = dataset_audit(store, dataset)
    warn(result.warnings)
    if not result.checked:
        raise InputError(
            f"dataset {dataset!r} has no verdicts. Begin with `cnercoref audit sample`, or on the Labels page."
        )
    if as_json:
        print(json.dumps({"signature": str(labels.signature), "clusters": len(labels.clusters), **result.to_dict()}))
        return
    rows = [
        (name, *(f"{count:,}" for count in (one.expected, one.labeled, one.right)), *map(_cell, one.estimates.values()))
        for name, one in [("all", result.overall), *result.classes.items()]
    ]
    print(f"{result.checked:,} of {len(labels.clusters):,} gold clusters checked; 95% intervals in brackets\n")
    print(table([("Class", "By verdict", "By label", "Right", "Precision", "Recall", "F1"), *rows]))
    print(f"\n{labels.signature}")


@app.command()
def correct(
    dataset: Dataset,
    mention: Annotated[tuple[str, int, int], Argument(metavar="DOC FIRST LAST", help=_MENTION)],
    name: Annotated[str, Argument(metavar="CLASS", help="The right class, or none.")],
    workspace: options.Workspace = None,
) -> None:
    """Give a gold cluster a class. Predicted clusters with over half their mentions in it follow.

    Example: cnercoref audit correct sample-news news-bridge 3 5 STRUCT
    """
    from cnercoref_core.labeling.corrections import known_class
    from cnercoref_core.views.labels import wordings

    store, labels = _open(workspace, dataset)
    cluster = labels.finder.find(mention[0], mention[1:])
    name = known_class(name, labels.classes)
    store.set_corrections(dataset, {cluster.document.key: {cluster.first: name}})
    print(f"Now {name} (labelled {cluster.label}): {wordings(cluster)}")


@app.command()
def undo(
    dataset: Dataset,
    mention: Annotated[tuple[str, int, int] | None, Argument(metavar="[DOC FIRST LAST]", help=_MENTION)] = None,
    everything: Annotated[bool, Option("--all", help="Undo all of the dataset's corrections.")] = False,
    verdicts: Annotated[bool, Option("--verdicts", help="Take back verdicts, not corrections.")] = False,
    workspace: options.Workspace = None,
) -> None:
    """Take back one correction, or all.

    Example: cnercoref audit undo sample-news --all
    """
    from cnercoref_core.workspace import Workspace

    if everything == bool(mention):
        raise InputError("give either DOC FIRST LAST or --all.")
    store = Workspace(workspace)
    kind = "verdict" if verdicts else "correction"
    stored = store.verdicts(dataset) if verdicts else store.corrections(dataset)
    if mention:
        key, span = mention[0], mention[1:]
        if span not in stored.get(key, {}):
            cluster = _open(workspace, dataset)[1].finder.find(key, span)
            key, span = cluster.document.key, cluster.first
        if span not in stored.get(key, {}):
            raise InputError(f"that cluster has no {kind}.")
        stored = {key: {span: stored[key][span]}}
    (store.set_verdicts if verdicts else store.set_corrections)(
        dataset, {key: dict.fromkeys(spans) for key, spans in stored.items()}
    )
    print(f"{kind.title()}s taken back: {_count(stored):,}.")


@app.command()
def export(dataset: Dataset, workspace: options.Workspace = None) -> None:
    """Print the corrections as CSV.

    Example: cnercoref audit export sample-news > corrections.csv
    """
    from cnercoref_core.views.labels import corrections_sheet

    store, labels = _open(workspace, dataset)
    _print_csv(corrections_sheet(labels.clusters, store.corrections(dataset)))


@app.command("import")
def import_(dataset: Dataset, file: Sheet, workspace: options.Workspace = None) -> None:
    """Store the corrections of a CSV file, as `export` writes it. One faulty row stores none.

    Example: cnercoref audit import sample-news corrections.csv
    """
    store, labels = _open(workspace, dataset)
    corrections = _read(file, "correction", labels)
    store.set_corrections(dataset, corrections)
    print(f"Corrections stored: {_count(corrections):,}.")


def _open(directory: Path | None, dataset: str) -> tuple["Workspace", "GoldLabels"]:
    from cnercoref_core.workspace import Workspace
    from cnercoref_core.workspace.auditing import gold_labels

    store = Workspace(directory)
    with progress_bar() as progress:
        return store, gold_labels(store, dataset, progress)


def _read(path: Path, column: str, labels: "GoldLabels") -> "Classes":
    from cnercoref_core.formats.sources import Unpacker
    from cnercoref_core.labeling.corrections import read_sheet

    file, *others = Unpacker().from_path(path)
    if others:
        raise InputError(f"{path}: is a workbook or an archive of several files. Save the sheet as CSV.")
    return read_sheet(file.name, file.data, column, labels.finder, labels.classes)


def _print_csv(sheet: "pd.DataFrame") -> None:
    from cnercoref_core.views.exports import to_csv

    sys.stdout.buffer.write(to_csv(sheet).encode("utf-8", "replace"))


def _count(classes: "Classes") -> int:
    return sum(map(len, classes.values()))


def _cell(estimate: "Estimate | None") -> str:
    if estimate is None:
        return "-"
    value, low, high = (percent(share, 1) for share in estimate)
    return f"{value} [{low:>4}, {high:>5}]"
