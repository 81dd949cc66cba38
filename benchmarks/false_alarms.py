"""How often `compare` flags a class between two equally good systems, and how often it finds a real loss.

python -m benchmarks.false_alarms GOLD [--split FILE] [--tagger builtin] [--documents 10 30] [--comparisons 1000]

A system is the gold, damaged at random. Two equally good ones are damaged by the same process, with different seeds.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cnercoref_core.api.inputs import Options, layer_for
from cnercoref_core.diagnosis.comparison import Comparison, Difference, compare_scores
from cnercoref_core.documents import Cluster, Corpus, Document, Span, without_repeats
from cnercoref_core.formats import read_corpus
from cnercoref_core.scoring import Scores, Settings, score_corpus
from cnercoref_core.views.text_table import percent, table

VERSIONS = 8
PLANTED_LOSS = 0.3


def damaged(clusters: Sequence[Cluster], generator: random.Random) -> tuple[Cluster, ...]:
    """Lose, stretch and misplace mentions, and lose, split and merge entities, at a rate drawn for the document."""
    rate = generator.uniform(0.03, 0.15)
    homes: defaultdict[int, list[Span]] = defaultdict(list)
    for own, cluster in enumerate(clusters):
        if generator.random() < rate:
            continue
        home = generator.randrange(len(clusters)) if generator.random() < rate else own
        cut = generator.randrange(len(cluster)) if generator.random() < 2 * rate else 0
        for position, (first, last) in enumerate(cluster):
            lost, stretched, misplaced = (generator.random() < rate * share for share in (1, 0.5, 0.5))
            if not lost:
                target = generator.randrange(len(clusters)) if misplaced else ~own if position < cut else home
                homes[target].append((max(0, first - stretched), last))
    return without_repeats(homes.values())[0]


def perturbed(gold: Corpus, seed: int, withheld: Collection[tuple[str, Cluster]] = ()) -> Corpus:
    generator = random.Random(seed)
    kept = {
        document.key: [one for one in document.clusters if (document.key, one) not in withheld] for document in gold
    }
    return Corpus(tuple(Document(key, clusters=damaged(clusters, generator)) for key, clusters in kept.items()))


def comparisons(a: Sequence[Scores], b: Sequence[Scores], documents: int, count: int) -> Iterable[Comparison]:
    """Each draws its documents anew and, for each document, two different versions of the prediction."""
    generator = random.Random(documents)
    for _ in range(count):
        drawn = [
            (index, generator.sample(range(len(a)), 2))
            for index in generator.sample(range(len(a[0].documents)), documents)
        ]
        first, second = (
            replace(versions[0], documents=tuple(versions[pair[side]].documents[index] for index, pair in drawn))
            for side, versions in enumerate((a, b))
        )
        yield compare_scores(first, second)


def class_differences(comparison: Comparison) -> list[Difference]:
    return [one for typed in (comparison.mention, comparison.link) if typed for one in typed.classes.values()]


def false_alarms(versions: Sequence[Scores], documents: int, count: int) -> dict[str, float]:
    flagged: Counter[str] = Counter()
    for comparison in comparisons(versions, versions, documents, count):
        tested = [one for one in class_differences(comparison) if one.significant is not None]
        flagged["any class"] += any(one.significant for one in tested)
        flagged["CoNLL F1"] += bool(comparison.conll_f1.significant)
        flagged["gate"] += bool(comparison.regressions)
        flagged["intervals alone"] += any((one.low or 0) > 0 or (one.high or 0) < 0 for one in tested)
    return {name: times / count for name, times in flagged.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--split", type=Path)
    parser.add_argument("--tagger", default="builtin")
    parser.add_argument("--workspace", type=Path)
    parser.add_argument("--documents", type=int, nargs="+", default=[10, 30])
    parser.add_argument("--comparisons", type=int, default=1000)
    arguments = parser.parse_args()

    gold = read_corpus(arguments.gold, split=arguments.split)
    layer = layer_for(gold.documents, Options(tagger=arguments.tagger, workspace=arguments.workspace))
    reference = score_corpus(gold, gold, Settings(), layer)
    target = list(reference.scores.mention.classes)[1]
    members = [(one.document.key, c.mentions) for one in reference.documents for c in one.gold if c.label == target]

    def version(seed: int, loss: float) -> Scores:
        withheld = set(random.Random(seed).sample(members, int(loss * len(members))))
        return score_corpus(gold, perturbed(gold, seed, withheld), Settings(), layer).scores

    equal = [version(seed, 0) for seed in range(VERSIONS)]
    worse = [version(VERSIONS + seed, PLANTED_LOSS) for seed in range(VERSIONS)]
    print(f"{len(gold)} documents, {len(equal[0].mention.classes)} classes, CoNLL F1 {percent(equal[0].conll_f1)}")
    print(f"Planted: {PLANTED_LOSS:.0%} of the entities of {target}, the second largest class, are lost.")
    rows = []
    for documents in arguments.documents:
        shares = false_alarms(equal, documents, arguments.comparisons)
        trials = max(1, arguments.comparisons // 5)
        found = sum(f"{target} Mention F1" in one.regressions for one in comparisons(equal, worse, documents, trials))
        rows.append([str(documents), *(percent(share, 1) for share in (*shares.values(), found / trials))])
    print(table([["Documents", *shares, "planted loss found"], *rows]))


if __name__ == "__main__":
    main()
