"""`cnercoref remove`: delete runs, or a dataset."""

from typing import Annotated

import typer
from typer import Option

from cnercoref_core.cli import options
from cnercoref_core.errors import InputError

app = typer.Typer()


@app.command()
def remove(
    system: Annotated[str | None, Option(metavar="NAME", help="Delete this system's runs.")] = None,
    dataset: Annotated[
        str | None, Option(metavar="NAME", help="With --system: only its runs here. Alone: the dataset itself.")
    ] = None,
    mode: options.Mode = None,
    force: Annotated[bool, Option("--force", help="Delete a dataset even with its corrections and verdicts.")] = False,
    workspace: options.Workspace = None,
) -> None:
    """Delete a system's runs, or a dataset with all of its runs.

    Example: cnercoref remove --system baseline --dataset sample-news
    """
    from cnercoref_core.workspace import Workspace

    store = Workspace(workspace)
    if system is None and (dataset is None or mode):
        raise InputError("say what to delete: --system NAME for runs, or --dataset NAME alone for a whole dataset.")
    doomed = store.runs(system=system, dataset=dataset, mode=mode)
    if system is not None:
        if not doomed:
            raise InputError(f"no stored run of {system!r} matches. `cnercoref runs` lists them.")
        store.remove_runs(doomed)
    elif dataset is not None:
        labels = store.count_labels(dataset)
        if labels and not force:
            raise InputError(
                f"dataset {dataset!r} has corrections or audit verdicts ({labels:,}), which would be lost. "
                "Save them with `cnercoref workspace export`, and then add --force."
            )
        store.remove_dataset(dataset)
    for run in doomed:
        print(f"Removed {run}")
    if system is None:
        print(f"Removed dataset {dataset}")
