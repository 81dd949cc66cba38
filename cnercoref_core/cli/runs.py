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
    datasets = {one.name: one for one in ([store.dataset(dataset)] if dataset else store.datasets())}
    listed = [run for name in datasets for run in store.runs(dataset=name)]
    scored = list(zip(listed, store.conll_f1(listed), strict=True))
    if as_json:
        entries = [
            {
                "system": run.system,
                "dataset": run.dataset,
                "trained_on": run.trained_on,
                "mode": run.mode,
                "singletons": datasets[run.dataset].singletons,
                "conll_f1": conll_f1,
                "match": datasets[run.dataset].match,
                "documents": run.documents if run.common_docs else datasets[run.dataset].documents,
            }
            for run, conll_f1 in scored
        ]
        print(json.dumps(entries, indent=2))
        return
    if not datasets:
        console.note([f"The workspace {store.directory} is empty. Fill it with `cnercoref demo` or `cnercoref add`."])
        return
    rows = [
        (
            run.dataset,
            run.system,
            run.trained_on or "-",
            run.mode,
            run.extent(datasets[run.dataset]),
            percent(f1),
        )
        for run, f1 in scored
    ]
    if rows:
        print(table([("Dataset", "System", "Trained on", "Mode", "Documents", "CoNLL F1"), *rows], 5) + "\n")
    for one in datasets.values():
        print(f"{one.name}: {one.summary}")
