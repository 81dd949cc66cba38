"""`cnercoref add`: store a dataset and runs on it."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from cnercoref_core.cli import console, options
from cnercoref_core.errors import InputError

app = typer.Typer()


@app.command()
def add(
    gold: Annotated[str, Argument(metavar="GOLD", help="A gold file or folder, or the name of a stored dataset.")],
    predicted: Annotated[
        list[Path] | None, Argument(metavar="[PRED]...", help="Systems' outputs, each a file or a folder.")
    ] = None,
    dataset: Annotated[str | None, Option(metavar="NAME", help="The dataset's name. Default: the gold's.")] = None,
    system: Annotated[str | None, Option(metavar="NAME", help="The system's name. Default: its file's.")] = None,
    trained_on: Annotated[str | None, Option(metavar="NAME", help="The dataset the system was trained on.")] = None,
    mode: options.Mode = None,
    common_docs: options.CommonDocs = False,
    replace: Annotated[bool, Option("--replace", help="Replace a stored run of the same system and mode.")] = False,
    tagger: Annotated[str | None, Option(metavar="NAME", help="As for `score`. At first: auto.")] = None,
    tags: options.Tags = None,
    singletons: Annotated[str | None, Option(metavar="keep|drop|auto", help="At first: auto.")] = None,
    labeling: Annotated[str | None, Option(metavar="paper|extended", help="At first: paper.")] = None,
    tau: Annotated[float | None, Option(help="At first: 0.5.")] = None,
    match: Annotated[str | None, Option(metavar="exact|head", help="At first: exact.")] = None,
    split: options.Split = None,
    layout: options.Format = None,
    workspace: options.Workspace = None,
) -> None:
    """Store a dataset, and systems' outputs on it, for the dashboard.

    The dataset keeps its tagger, singleton policy, labeling, tau and matching for all of its runs. Giving one of those
    options for a stored dataset changes it.

    Example: cnercoref add test.conll predicted.jsonl --dataset ontonotes --system mine --trained-on ontonotes
    """
    from cnercoref_core.formats import align, read_corpus
    from cnercoref_core.tagging.files import FileTagger
    from cnercoref_core.workspace import Workspace, adding

    if not predicted and (system or trained_on or mode or common_docs):
        raise InputError("--system, --trained-on, --mode and --common-docs describe a prediction: give its file too.")
    if tags and tagger:
        raise InputError("give --tags or --tagger, not both.")
    store = Workspace(workspace)
    names = [stored.name for stored in store.datasets()]
    from_file = Path(gold).is_file() or gold not in names or bool(split) or dataset not in (None, gold)
    if from_file and not Path(gold).exists():
        known = f" The stored datasets are: {', '.join(names)}." if names else ""
        raise InputError(f"{gold}: no such file or folder.{known}")
    corpus = read_corpus(Path(gold), role="gold", split=split) if from_file else store.gold(gold)
    if from_file and dataset is None:
        same = adding.dataset_with_gold(store, corpus)
        dataset = same.name if same else adding.name_from_file(Path(gold).resolve())
    name = dataset if dataset is not None else gold
    runs = [
        adding.draft_run(
            name,
            align(corpus, read_corpus(path, role="predicted", layout=layout)),
            adding.name_from_file(path.resolve()) if system is None else system,
            trained_on=trained_on,
            mode=mode,
            common_docs=common_docs,
        )
        for path in predicted or ()
    ]
    choices: dict[str, Any] = {
        "tagger": tagger,
        "singletons": singletons,
        "labeling": labeling,
        "tau": tau,
        "match": match,
    }
    draft = adding.draft_dataset(store, name, corpus, tags=FileTagger(tags) if tags else None, **choices)
    console.note(dict.fromkeys([*corpus.notes, *(note for one in runs for note in one.run.notes), *draft.notes]))
    with console.progress_bar() as progress:
        added = adding.add(store, draft, runs, overwrite=replace, progress=progress)

    console.warn(dict.fromkeys([*corpus.warnings, *(warning for one in added for warning in one.scores.warnings)]))
    state = "Stored" if not draft.base else "Using" if draft.base == draft.dataset else "Changed"
    print(f"{state} dataset {name}: {draft.dataset.summary}")
    for one in added:
        print(one)
