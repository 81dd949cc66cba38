"""The entry point: finds the command, and turns a user's mistake into one message and exit status 2."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from cnercoref_core.errors import InputError
from cnercoref_core.version import __version__

# Each command is the `app` of the module with its name. Only the one asked for is imported.
COMMANDS = (
    *("score", "diagnose", "compare", "report", "tag", "label", "layers", "audit", "convert"),
    *("demo", "serve", "add", "runs", "remove", "workspace"),
    *("predict", "train", "singletons", "sensitivity", "augment"),
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Coreference evaluation by semantic class.

    Example: cnercoref score gold.conll predicted.jsonl
    """


def build_app(command: str | None = None) -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    for name in [command] if command in COMMANDS else COMMANDS:
        app.add_typer(import_module(f"cnercoref_core.cli.{name}").app)
    return app


def main() -> None:
    # Corpora are millions of small tuples without cycles, which the default threshold would walk again and again.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="cnercoref")
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough; keep Python from complaining as it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
