"""`cnercoref predict`: run a resolver, and write its clusters or store them as runs."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cnercoref_core.cli import console, options
from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError

if TYPE_CHECKING:
    from cnercoref_core.workspace import Workspace
    from cnercoref_core.workspace.adding import DatasetDraft

app = typer.Typer()

_PROSE_SUFFIXES = (".txt", ".text", ".md", "")


@app.command()
def predict(
    source: Annotated[
        str, Argument(metavar="INPUT", help="A corpus or plain text, as a file or a folder; or a stored dataset.")
    ],
    model: Annotated[
        str,
        Option(
            metavar="NAME",
            help="A folder from `train`, a Maverick .ckpt file or hub id, baseline, or baseline-strings.",
        ),
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="jsonlines, or .conll or .conllu. Default: stdout.")
    ] = None,
    mode: Annotated[
        str | None,
        Option(metavar="end-to-end|gold-mentions|oracle", help="Default: end-to-end; with --store, the first two."),
    ] = None,
    split: options.Split = None,
    layout: Annotated[
        str | None, Option("--format", metavar="LAYOUT", help="INPUT's layout; `text` for plain text.")
    ] = None,
    store: Annotated[bool, Option("--store", help="Score against INPUT and keep the runs in the workspace.")] = False,
    dataset: Annotated[str | None, Option(metavar="NAME", help="With --store. Default: INPUT's name.")] = None,
    system: Annotated[str | None, Option(metavar="NAME", help="With --store. Default: the model's name.")] = None,
    trained_on: Annotated[str | None, Option(metavar="NAME", help="With --store: the model's training data.")] = None,
    tagger: Annotated[str | None, Option(metavar="NAME", help="With --store, as for `add`.")] = None,
    overwrite: Annotated[bool, Option("--replace", help="With --store: replace the system's runs.")] = False,
    workspace: options.Workspace = None,
) -> None:
    """Resolve coreference with a SPLICE or Maverick checkpoint.

    gold-mentions links INPUT's own mentions; oracle adds those to the detected ones.

    Example: cnercoref predict test.conll --model my-model --store --trained-on ontonotes
    """
    from cnercoref_core.resolvers.base import predict_documents
    from cnercoref_core.resolvers.loading import load_resolver
    from cnercoref_core.scoring import Settings
    from cnercoref_core.workspace import Workspace, adding
    from cnercoref_core.workspace.checkpoints import RUN_MODES, draft_predictions

    Settings(mode=mode)
    if store and output:
        raise InputError("give --output or --store, not both.")
    if not store and (dataset or system or trained_on or tagger or overwrite):
        raise InputError("--dataset, --system, --trained-on, --tagger and --replace describe stored runs: add --store.")
    if output:
        _check_output(output, Path(source))
    space = Workspace(workspace)
    is_stored = not Path(source).exists() and not split and any(one.name == source for one in space.datasets())
    corpus = space.gold(source) if is_stored else _read(Path(source), layout, split)
    console.warn(corpus.warnings)
    modes = (mode,) if mode else RUN_MODES if store else ("end-to-end",)
    if (store or modes != ("end-to-end",)) and not any(document.clusters for document in corpus):
        needs = "--store" if store else f"--mode {mode}"
        raise InputError(f"{corpus.source}: no mention is annotated, and {needs} needs gold mentions.")
    draft = _draft(space, corpus, dataset or (source if is_stored else None), tagger) if store else None

    resolver = load_resolver(model)
    with console.progress_bar() as progress:
        if draft is None:
            _write(predict_documents(resolver, corpus.documents, modes, progress)[modes[0]], output)
            return
        system = system or resolver.name
        runs = draft_predictions(resolver, draft, system, trained_on=trained_on, modes=modes, progress=progress)
        added = adding.add(space, draft, runs, overwrite=overwrite, progress=progress)
    warnings = (warning for one in added for warning in one.scores.warnings if warning not in corpus.warnings)
    console.warn(dict.fromkeys(warnings))
    for one in added:
        print(one)


def _check_output(output: Path, source: Path) -> None:
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"{output}: --output must name a file in a folder that exists.")
    if output.resolve() == source.resolve():
        raise InputError(f"{output}: writing there would replace the input. Choose another --output.")


def _read(path: Path, layout: str | None, split: Path | None) -> Corpus:
    from cnercoref_core.formats import read_corpus

    return read_corpus(path, layout=layout or ("text" if _is_prose(path) else None), split=split)


def _is_prose(path: Path) -> bool:
    """Only files that are named like prose: a damaged corpus should be refused, not read as sentences."""
    from cnercoref_core.formats.decoding import Text
    from cnercoref_core.formats.detection import detect_layout
    from cnercoref_core.formats.sources import list_folder

    return all(
        file.is_file()
        and file.suffix.lower() in _PROSE_SUFFIXES
        and not (text := Text(str(file), file.read_bytes())).is_binary
        and not detect_layout(text.head())
        for file in (list_folder(path) if path.is_dir() else [path])
    )


def _draft(space: "Workspace", gold: Corpus, name: str | None, tagger: str | None) -> "DatasetDraft":
    from cnercoref_core.workspace import adding

    if name is None:
        same = adding.dataset_with_gold(space, gold)
        name = same.name if same else adding.name_from_file(Path(gold.source).resolve())
    draft = adding.draft_dataset(space, name, gold, tagger=tagger)
    space.storage.check_writable()
    console.note(draft.notes)
    return draft


def _write(documents: list[Document], output: Path | None) -> None:
    from cnercoref_core.formats import write_corpus
    from cnercoref_core.formats.tally import Tally
    from cnercoref_core.formats.writing import format_corpus

    # The input's trees are no part of a prediction, so leaving them out deserves no warning.
    predicted = Corpus(tuple(replace(document, syntax=None, parses=()) for document in documents))
    if output:
        console.warn(write_corpus(predicted, output, None if output.suffix in (".conll", ".conllu") else "jsonlines"))
    else:
        sys.stdout.writelines(format_corpus(predicted, "jsonlines", Tally()))
