"""`cnercoref runs`: list what the workspace holds."""

import json
from typing import Annotated

import typer

from cnercoref_core.cli import console, options

app = typer.Typer()


@app.command()
def runs(
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="Only this dataset.")] = None,
    as_json: options.Json = False,
    workspace: options.Workspace = None,
) -> None:
    """List the stored datasets and runs.

    Example: cnercoref runs --dataset litbank --json
    """
    from cnercoref_core.views.text_table import percent, table
    from cnercoref_core.workspace import Workspace

    store = Workspace(workspace)
    datasets = [store.dataset(dataset)] if dataset else store.datasets()
    order = {one.name: position for position, one in enumerate(datasets)}
    listed = sorted(
        (one for one in store.listing() if one.run.dataset in order), key=lambda one: order[one.run.dataset]
    )
    if as_json:
        entries = [
            {
                "system": run.system,
                "dataset": run.dataset,
                "trained_on": run.trained_on,
                "mode": run.mode,
                "singletons": own.singletons,
                "conll_f1": conll_f1,
                "match": own.match,
                "documents": run.documents if run.common_docs else own.documents,
            }
            for run, own, conll_f1 in listed
        ]
        print(json.dumps(entries, indent=2))
        return
    if not datasets:
        console.note([f"The workspace {store.directory} is empty. Fill it with `cnercoref demo` or `cnercoref add`."])
    rows = [
        (run.dataset, run.system, run.trained_on or "-", run.mode, run.extent(own), percent(conll_f1))
        for run, own, conll_f1 in listed
    ]
    if rows:
        print(table([("Dataset", "System", "Trained on", "Mode", "Documents", "CoNLL F1"), *rows], 5) + "\n")
    for own in datasets:
        print(f"{own.name}: {own.summary}")
