"""Arguments and options that several commands share. `Settings` checks the choices."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Gold = Annotated[Path, Argument(metavar="GOLD", help="The gold annotation: a file or a folder.")]
Predicted = Annotated[Path, Argument(metavar="PRED", help="The system's output: a file or a folder.")]

Tagger = Annotated[
    str,
    Option(
        "--tagger",
        metavar="NAME",
        help="auto, cner, builtin, ner, gold, none, a spaCy pipeline, a hub id or a folder. "
        "auto takes the official CNER model where it can be loaded, and else builtin.",
    ),
]
Tags = Annotated[
    Path | None, Option("--tags", metavar="FILE", help="Spans as `tag` writes them, in place of a tagger.")
]
Corrections = Annotated[
    str | None, Option("--corrections", metavar="DATASET", help="Apply the label corrections of a stored dataset.")
]
Labeling = Annotated[
    str,
    Option("--labeling", metavar="paper|extended", help="extended also labels by head word and pronoun-only clusters."),
]
Tau = Annotated[float, Option("--tau", help="The least overlap with a tagged span that labels a mention.")]
Singletons = Annotated[
    str,
    Option("--singletons", metavar="keep|drop|auto", help="auto drops them where under 1% of gold clusters are such."),
]
Match = Annotated[str, Option("--match", metavar="exact|head", help="head needs dependency trees in the gold.")]
Mode = Annotated[
    str | None,
    Option("--mode", metavar="end-to-end|gold-mentions|oracle", help="Which mentions the system was given."),
]
CommonDocs = Annotated[bool, Option("--common-docs", help="Leave out gold documents that have no prediction.")]
Split = Annotated[Path | None, Option("--split", metavar="FILE", help="Read only the documents that this file lists.")]
Format = Annotated[
    str | None, Option("--format", metavar="LAYOUT", help="The prediction's layout, if its content does not tell.")
]
Workspace = Annotated[
    Path | None,
    Option("--workspace", metavar="DIR", help="Default: $CNERCOREF_WORKSPACE, or else your data folder."),
]
Json = Annotated[bool, Option("--json", help="Print JSON in place of a table.")]
