"""`cnercoref workspace`: move a workspace, or clear its cache."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cnercoref_core.cli import options

if TYPE_CHECKING:
    from cnercoref_core.workspace.catalog import Catalog

app = typer.Typer(
    name="workspace",
    no_args_is_help=True,
    help="Export or import the workspace, or clear its cache.\n\nExample: cnercoref workspace export backup",
)


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    workspace: options.Workspace = None,
) -> None:
    """Write the datasets, runs, corrections and audit verdicts as plain JSON files.

    Example: cnercoref workspace export backup
    """
    from cnercoref_core.workspace import Workspace
    from cnercoref_core.workspace.exchange import export_workspace

    print(f"Exported to {folder}. {_contents(export_workspace(Workspace(workspace), folder))}")


@app.command("import")
def import_(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `export` wrote.")],
    workspace: options.Workspace = None,
) -> None:
    """Add an export to the workspace. If anything in it conflicts with what is stored, nothing is added.

    Example: cnercoref workspace import backup --workspace elsewhere
    """
    from cnercoref_core.workspace import Workspace
    from cnercoref_core.workspace.exchange import import_workspace

    store = Workspace(workspace)
    print(f"Imported into {store.directory}. {_contents(import_workspace(store, folder))}")


@app.command()
def clear_cache(workspace: options.Workspace = None) -> None:
    """Delete cached tags, counts and downloads. Datasets, runs, corrections and audit verdicts stay.

    Example: cnercoref workspace clear-cache
    """
    from cnercoref_core.workspace import Workspace

    store = Workspace(workspace)
    print(f"Freed {store.clear_cache() / 1e6:.1f} MB in {store.directory}.")


def _contents(catalog: "Catalog") -> str:
    labels = len(catalog.label_rows())
    return f"Datasets: {len(catalog.datasets)}; runs: {len(catalog.runs)}; corrections and verdicts: {labels}."
