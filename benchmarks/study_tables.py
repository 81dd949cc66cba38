"""Score the study's predictions, and print the tables of docs/study.md. No resolver is run.

python -m benchmarks.study_tables [--from DIR]
"""

import argparse
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from benchmarks.study import CORPORA, DEMO, FROM_HELP, MODES, WITHOUT_SINGLETONS, prediction_file, read_split
from cnercoref_core.diagnosis.comparison import compare_scores
from cnercoref_core.diagnosis.intervals import conll_interval
from cnercoref_core.formats import align, read_corpus
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.counts import pool, pool_by_name
from cnercoref_core.metrics.typed import THIN_SUPPORT
from cnercoref_core.scoring import Layer, Scores, Settings, build_layer, score_corpus
from cnercoref_core.tagging.registry import resolve_tagger
from cnercoref_core.views.text_table import percent
from cnercoref_core.workspace import open_cache

NAMES = {"litbank": "LitBank", "ontogum": "OntoGUM", "gum": "GUM"}
# The classes that LitBank's six entity types fall into.
LITBANK_CLASSES = frozenset({"PER", "GROUP", "SUPER", "STRUCT", "LOC", "CELESTIAL", "ORG", "ARTIFACT"})

Score = Callable[[str, str, str], Scores]


def scorer(corpora: Path | None, predictions: Path, tagger_name: str) -> Score:
    tagger = resolve_tagger(tagger_name).tagger

    @cache
    def layer(dataset: str) -> Layer | None:
        documents = read_split(corpora, dataset, "test").documents
        return build_layer(documents, tagger, cache=open_cache(None)) if tagger else None

    @cache
    def score(model: str, dataset: str, mode: str) -> Scores:
        gold = read_split(corpora, dataset, "test")
        predicted = align(gold, read_corpus(predictions / prediction_file(model, dataset, mode), role="predicted"))
        return score_corpus(gold, predicted, Settings(singletons="auto", mode=mode), layer(dataset)).scores

    return score


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")


def show_grid(title: str, cell: Callable[[str, str], str]) -> None:
    def row(model: str) -> list[str]:
        return [NAMES[model], *(f"**{cell(model, on)}**" if on == model else cell(model, on) for on in CORPORA)]

    show(title, ["Trained on", *NAMES.values()], map(row, CORPORA))


def show_standard(score: Score) -> None:
    def in_domain(name: str) -> list[str]:
        interval = conll_interval(score(name, name, MODES[0]))
        bounds = f"{percent(interval.low, 1)} to {percent(interval.high, 1)}" if interval else "-"
        return [NAMES[name], bounds, percent(score(name, name, "oracle").conll_f1, 1)]

    def singletons(dataset: str, mode: str) -> list[str]:
        change = compare_scores(score(WITHOUT_SINGLETONS, dataset, mode), score("ontogum", dataset, mode)).conll_f1
        figures = (percent(share, 1) for share in (change.a, change.b, change.delta))
        bounds = f"{percent(change.low, 1)} to {percent(change.high, 1)}"
        return [NAMES[dataset], mode, *figures, bounds, change.verdict]

    show_grid(
        "CoNLL F1, end to end / given the gold mentions",
        lambda model, on: " / ".join(percent(score(model, on, mode).conll_f1, 1) for mode in MODES),
    )
    show("In-domain CoNLL F1", ["Corpus", "End to end, 95% interval", "Oracle"], map(in_domain, CORPORA))
    show(
        "OntoGUM's model without and with recovered singletons: CoNLL F1",
        ["Tested on", "Mode", "Without", "With", "Change", "95% interval", "Verdict"],
        (singletons(dataset, mode) for dataset in ("ontogum", "litbank", "gum") for mode in MODES),
    )


def show_classes(score: Score) -> None:
    def by_kind(dataset: str, metric: str, mode: str, model: str) -> str:
        counts = pool_by_name(getattr(document, metric) for document in score(model, dataset, mode).documents)
        covered = pool(counts[name] for name in counts.keys() & LITBANK_CLASSES)
        lacked = pool(counts[name] for name in counts.keys() - LITBANK_CLASSES - {UNASSIGNED})
        return f"{covered.f1:.2f} / {lacked.f1:.2f}"

    show_grid(
        "Macro Mention F1 (end to end) / macro Link F1 (given the gold mentions)",
        lambda model, on: (
            f"{score(model, on, MODES[0]).mention.macro_f1:.2f} / {score(model, on, MODES[1]).link.macro_f1:.2f}"
        ),
    )
    show(
        "Micro F1 of the classes that LitBank annotates / of all other classes",
        ["Tested on", "Score", *(f"{name} model" for name in NAMES.values())],
        (
            [NAMES[on], metric.title(), *(by_kind(on, metric, mode, model) for model in CORPORA)]
            for on in ("ontogum", "gum")
            for metric, mode in zip(("mention", "link"), MODES, strict=True)
        ),
    )
    on_litbank = score("litbank", "litbank", MODES[0]).mention.classes
    on_gum = [score(model, "gum", MODES[0]).mention.classes for model in CORPORA]
    show(
        "Mention F1 on GUM by class, with the gold mentions in each test split",
        ["Class", "In LitBank", "In GUM", *(f"{name} model" for name in NAMES.values())],
        (
            [name, str(on_litbank[name].gold if name in on_litbank else 0), str(one.gold)]
            + [f"{classes[name].f1:.2f}" for classes in on_gum]
            for name, one in on_gum[0].items()
            if one.gold >= THIN_SUPPORT
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--from", dest="corpora", type=Path, metavar="DIR", help=FROM_HELP)
    parser.add_argument("--predictions", type=Path, default=DEMO, help="what benchmarks.study wrote")
    parser.add_argument("--tagger", default="builtin", help="`none` prints the standard scores alone")
    arguments = parser.parse_args()
    score = scorer(arguments.corpora, arguments.predictions, arguments.tagger)
    show_standard(score)
    if arguments.tagger != "none":
        show_classes(score)
    print("", *(score(name, name, MODES[0]).signature for name in CORPORA), sep="\n")


if __name__ == "__main__":
    main()
