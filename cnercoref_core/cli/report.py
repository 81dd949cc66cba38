"""`cnercoref report`: the workspace's results in one HTML file."""

from pathlib import Path
from typing import Annotated

import typer

from cnercoref_core.cli import console, options
from cnercoref_core.errors import InputError

app = typer.Typer()


@app.command()
def report(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")] = Path(
        "report.html"
    ),
    dataset: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this dataset. Repeatable.")] = None,
    system: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Only this system. Repeatable.")] = None,
    mode: Annotated[str | None, typer.Option(metavar="end-to-end|gold-mentions|oracle", help="Only this mode.")] = None,
    against: Annotated[str | None, typer.Option(metavar="SYSTEM", help="Compare each run with this system's.")] = None,
    workspace: options.Workspace = None,
) -> None:
    """Write the stored results as one HTML file that opens offline. It quotes sentences of the gold.

    Example: cnercoref report --dataset sample-news -o news.html
    """
    from cnercoref_core.views.report import write_report
    from cnercoref_core.workspace import Workspace

    store = Workspace(workspace)
    runs = store.runs()
    if not runs:
        raise InputError(f"the workspace {store.directory} holds no run. Store one with `cnercoref add` or `demo`.")
    for field, names in (("dataset", dataset), ("mode", [mode] if mode else None), ("system", system)):
        known = dict.fromkeys(getattr(run, field) for run in runs)
        for name in [*(names or ()), *([against] if against and field == "system" else ())]:
            if name not in known:
                raise InputError(f"no run to report has the {field} {name!r}. There are: {', '.join(known)}.")
        runs = [run for run in runs if not names or getattr(run, field) in names]
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"{output}: cannot be written. Give --output a file name in a folder that exists.")
    with console.progress_bar() as progress:
        page = write_report(store, runs, against, progress)
    output.write_text(page, encoding="utf-8", errors="replace")
    print(output)
