"""`cnercoref layers`: one semantic layer against another."""

import json
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cnercoref_core.cli import console, options
from cnercoref_core.errors import InputError
from cnercoref_core.views.text_table import percent, table

if TYPE_CHECKING:
    from cnercoref_core.diagnosis.layers import LayerComparison
    from cnercoref_core.scoring import Scores

app = typer.Typer()

_PARTS_SHOWN = 5


@app.command()
def layers(
    gold: options.Gold,
    predicted: Annotated[
        Path | None, typer.Argument(metavar="PRED", help="A system's output, for its F1 under each layer.")
    ] = None,
    tagger: options.Tagger = "auto",
    tags: options.Tags = None,
    against: Annotated[
        str, typer.Option(metavar="NAME", help="The other layer: a tagger, or a file of spans.")
    ] = "ner",
    labeling: options.Labeling = "paper",
    tau: options.Tau = 0.5,
    singletons: options.Singletons = "keep",
    match: options.Match = "exact",
    mode: options.Mode = None,
    common_docs: options.CommonDocs = False,
    split: options.Split = None,
    layout: options.Format = None,
    workspace: options.Workspace = None,
    as_json: options.Json = False,
) -> None:
    """Compare two layers: coverage, support, F1 by class, and how one's classes split into the other's.

    Example: cnercoref layers gold.conllu predicted.jsonl --tagger builtin --against gold
    """
    from cnercoref_core.api.inputs import Options, choose_tagger, read_pair
    from cnercoref_core.diagnosis.layers import compare_layers
    from cnercoref_core.scoring import Settings, build_layer, score_corpus
    from cnercoref_core.scoring.pipeline import documents_to_score
    from cnercoref_core.tagging.registry import NAMES
    from cnercoref_core.workspace import open_cache

    settings = Settings(labeling, tau, singletons, match, mode, common_docs)
    first = Options(settings, tagger, tags, split, layout, workspace)
    is_file = against not in NAMES and Path(against).is_file()
    second = replace(first, tagger="auto", tags=against) if is_file else replace(first, tagger=against, tags=None)
    corpus, predictions = read_pair(gold, [predicted] if predicted else [], first)
    prediction = predictions[0] if predictions else corpus
    documents = documents_to_score(corpus, prediction, settings)
    # Both are looked up before either runs, so that a mistyped name costs no time.
    one = choose_tagger(documents, first, console.note)
    try:
        other = choose_tagger(documents, second, console.note)
    except InputError as error:
        raise InputError(f"--against {against}: {str(error).replace('--tagger', '--against')}") from None
    if one is None or other is None:
        raise InputError("comparing layers takes two taggers, and a gold with words for them to read.")
    cache = open_cache(workspace)
    with console.progress_bar() as progress:
        built = [
            build_layer(documents, each, labeling=labeling, cache=cache, progress=progress) for each in (one, other)
        ]
    a, b = (score_corpus(corpus, prediction, settings, layer) for layer in built)
    names = (tags.name if tags else one.name, Path(against).name if is_file else other.name)
    comparison = compare_layers(names, a, b, has_prediction=bool(predictions))
    console.note(a.scores.notes)
    console.warn(dict.fromkeys((*a.scores.warnings, *b.scores.warnings)))
    print(json.dumps(comparison.to_dict(), indent=2) if as_json else _format(comparison))


def _format(comparison: "LayerComparison") -> str:
    a, b = comparison.names
    parts = [
        f"Coverage of gold mentions, in percent\n{_coverage(comparison)}",
        _classes(comparison),
        f"How the mentions of each class of {b} split under {a}\n{_splits(comparison.splits)}",
        "\n".join(str(scores.signature) for _, scores in comparison.sides),
    ]
    return "\n\n".join(parts)


def _coverage(comparison: "LayerComparison") -> str:
    rows = [["Layer", "Mentions", "Count", "Direct", "Propagated", "Labelled"]]
    for group, title in (("gold", "all"), ("gold_pronouns", "pronouns")):
        for name, scores in comparison.sides:
            count, shares = scores.sources(group).total(), scores.coverage(group)
            direct, propagated = shares["direct"], shares["propagated"]
            cells = (percent(share if count else None) for share in (direct, propagated, direct + propagated))
            rows.append([name, title, f"{count:,}", *cells])
    return table(rows, text_columns=2)


def _classes(comparison: "LayerComparison") -> str:
    title = "Gold mentions by class" + (f", and F1 ({comparison.a.mode})" if comparison.metrics else "")
    left, right = (_class_lines(comparison, *side) for side in comparison.sides)
    width = max(map(len, left))
    lines = (f"{one:{width}}    {other}".rstrip() for one, other in zip_longest(left, right, fillvalue=""))
    return "\n".join([title, *lines])


def _class_lines(comparison: "LayerComparison", layer: str, scores: "Scores") -> list[str]:
    rows = [[layer, "Support", *(f"{metric.title()} F1" for metric in comparison.metrics)]]
    for name, support, f1 in comparison.class_rows(scores):
        rows.append([name, "" if support is None else f"{support:,}", *map(percent, f1)])
    return table(rows).split("\n")


def _splits(splits: dict[str, dict[str, int]]) -> str:
    totals = table([(name, f"{sum(row.values()):,}") for name, row in splits.items()]).split("\n")
    return "\n".join(f"{total}  {_parts(row)}" for total, row in zip(totals, splits.values(), strict=True))


def _parts(row: dict[str, int]) -> str:
    total = sum(row.values())
    parts = sorted(row.items(), key=lambda part: -part[1])
    rest = parts[_PARTS_SHOWN:]
    if len(rest) > 1:
        parts[_PARTS_SHOWN:] = [(f"{len(rest)} others", sum(count for _, count in rest))]
    return ", ".join(f"{name} {100 * count / total:.1f}%" for name, count in parts)
