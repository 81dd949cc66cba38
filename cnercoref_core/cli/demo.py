"""`cnercoref demo`: fill the workspace with something to look at."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from cnercoref_core.cli import console, options

app = typer.Typer()


@app.command()
def demo(
    public: Annotated[bool, Option("--public", help="Also download LitBank, GUM and OntoGUM.")] = False,
    source: Annotated[
        Path | None,
        Option("--from", metavar="DIR", help="Take those from DIR/litbank and DIR/gum, copies of their repositories."),
    ] = None,
    tagger: Annotated[str | None, Option(metavar="NAME", help="As for `score`. At first: builtin.")] = None,
    workspace: options.Workspace = None,
) -> None:
    """Fill the workspace with the bundled sample and systems' outputs on it. What is already there stays.

    Example: cnercoref demo --public
    """
    from cnercoref_core.workspace import Workspace
    from cnercoref_core.workspace.demo import load_demo

    store = Workspace(workspace)
    with console.progress_bar() as progress:
        added = load_demo(
            store,
            public=public or source is not None,
            source=source,
            tagger=tagger,
            progress=progress,
            tell=lambda line: console.note([line]),
        )
        if public or source:
            from cnercoref_core.views.study import diagnose_ahead

            diagnose_ahead(store, progress)
    print(f"{store.directory} has {len(store.runs())} runs ({added} new) on {len(store.datasets())} datasets.")
    console.note(["The sample is model-written and model-labelled: a demonstration, not a benchmark."])
    console.note([f"Open the dashboard with `cnercoref serve{f' --workspace {workspace}' if workspace else ''}`."])
