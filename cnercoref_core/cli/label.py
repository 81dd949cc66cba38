"""`cnercoref label`: the class of each cluster."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cnercoref_core.cli import console, options
from cnercoref_core.errors import InputError

app = typer.Typer()


@app.command()
def label(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file or folder with words and clusters.")],
    tagger: options.Tagger = "auto",
    tags: options.Tags = None,
    corrections: options.Corrections = None,
    labeling: options.Labeling = "paper",
    tau: options.Tau = 0.5,
    singletons: options.Singletons = "keep",
    split: options.Split = None,
    layout: Annotated[
        str | None, typer.Option("--format", metavar="LAYOUT", help="FILE's layout, if its content does not tell.")
    ] = None,
    workspace: options.Workspace = None,
) -> None:
    """Print each document's clusters with their classes as one line of JSON.

    `sources` says how each mention got its class. The coverage goes to standard error.

    Example: cnercoref label gold.conll --labeling extended > labels.jsonl
    """
    from collections import Counter

    from cnercoref_core.api.inputs import Options, layer_for
    from cnercoref_core.documents import without_singletons
    from cnercoref_core.formats import read_corpus
    from cnercoref_core.labeling.clusters import apply_corrections
    from cnercoref_core.labeling.coverage import count_sources, coverage_shares
    from cnercoref_core.scoring import Settings, settle_singletons

    chosen = Options(Settings(labeling, tau, singletons), tagger, tags, workspace=workspace, corrections=corrections)
    corpus = read_corpus(file, layout=layout, split=split)
    console.warn(corpus.warnings)
    if not any(document.clusters for document in corpus):
        raise InputError(f"{file}: no mention is annotated, so there is nothing to label. For spans alone, use `tag`.")
    with console.progress_bar() as progress:
        layer = layer_for(corpus.documents, chosen, progress, console.note)
    if layer is None:
        raise InputError(f"{file}: labels need a tagger and words for it to read, or the spans from --tags FILE.")
    drops = settle_singletons(singletons, corpus) == "drop"
    sources: Counter[str] = Counter()
    for document in corpus:
        [clusters] = layer.label(
            document.key, tau, without_singletons(document.clusters) if drops else document.clusters
        )
        clusters, _ = apply_corrections(clusters, [], layer.corrections.get(document.key, {}))
        sources.update(count_sources(clusters))
        listed = [{"label": one.label, "mentions": one.mentions, "sources": one.sources} for one in clusters]
        print(json.dumps({"doc_key": document.key, "clusters": listed}))
    shares = ", ".join(f"{share:.1%} {stage}" for stage, share in coverage_shares(sources).items())
    console.note([f"{sources.total():,} mentions: {shares} ({layer.identity}, {layer.labeling})"])
