import json
from typing import Annotated

import typer

from cnercoref_core.cli import console, options

app = typer.Typer()


@app.command()
def sensitivity(
    gold: options.Gold,
    model: Annotated[str, typer.Option("--model", metavar="NAME", help="Any resolver that `predict` takes.")],
    singletons: options.Singletons = "keep",
    split: options.Split = None,
    steps: Annotated[int, typer.Option(min=1, max=100, help="In how many steps each kind of error is removed.")] = 5,
    seed: Annotated[int, typer.Option(help="Decides which errors go first.")] = 0,
    as_json: options.Json = False,
) -> None:
    """Print CoNLL F1 as a resolver's mention precision, and then its recall, is raised to 100%.

    The linker runs again on each set of mentions.

    Example: cnercoref sensitivity dev.conll --model my-model
    """
    from cnercoref_core.diagnosis.sensitivity import study_sensitivity
    from cnercoref_core.formats import read_corpus
    from cnercoref_core.resolvers.loading import load_resolver
    from cnercoref_core.scoring import Settings
    from cnercoref_core.views.terminal_diagnosis import format_sensitivity

    Settings(singletons=singletons)  # Refuse a wrong policy before a model loads.
    corpus = read_corpus(gold, split=split)
    resolver = load_resolver(model)
    dataset = gold.name + (f" {split.stem}" if split else "")
    with console.progress_bar() as progress:
        study = study_sensitivity(
            resolver, corpus, dataset, singletons=singletons, steps=steps, seed=seed, progress=progress
        )
    console.warn(study.warnings)
    print(json.dumps(study.to_dict(), indent=2) if as_json else format_sensitivity(study))
