"""What a diagnosis costs: `diagnose` against `score` on a whole novel, and the bootstrap over a whole corpus.

python -m benchmarks.diagnosis [--shared DIR] [--tagger builtin] [--workspace DIR] [--repeats 3]
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from timeit import repeat

from benchmarks.false_alarms import perturbed
from cnercoref_core.api.inputs import Options, layer_for
from cnercoref_core.diagnosis.comparison import compare_scores
from cnercoref_core.diagnosis.intervals import score_intervals
from cnercoref_core.diagnosis.resampling import BOOTSTRAP_SAMPLES
from cnercoref_core.formats import read_corpus
from cnercoref_core.scoring import Settings, score_corpus

MOST_TIMES_SCORE = 15
MOST_BOOTSTRAP_SECONDS = 0.5


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The median wall time, after one run that fills the caches."""
    work()
    return median(repeat(work, number=1, repeat=repeats))


def novel_ratio(shared: Path, tagger: str, workspace: Path, repeats: int) -> float:
    pair = [shared / "predictions" / f"pride-and-prejudice.{name}.jsonl.gz" for name in ("maverick-xl", "booknlp")]
    taken = {}
    for command in ("score", "diagnose"):
        line = [sys.executable, "-m", "cnercoref_core", command, *pair, "--tagger", tagger, "--workspace", workspace]
        taken[command] = seconds(
            partial(subprocess.run, list(map(str, line)), check=True, capture_output=True), repeats
        )
        print(f"{command}, Pride and Prejudice, tags cached: {taken[command]:.2f} s")
    return taken["diagnose"] / taken["score"]


def bootstrap_seconds(shared: Path, tagger: str, workspace: Path, repeats: int) -> float:
    gold = read_corpus(shared / "corpora" / "gum" / "dep")
    layer = layer_for(gold.documents, Options(tagger=tagger, workspace=workspace))
    a, b = (score_corpus(gold, perturbed(gold, seed), Settings(), layer).scores for seed in range(2))
    taken = seconds(lambda: (score_intervals(a, metric="mention"), score_intervals(a, metric="link")), repeats)
    size = f"{len(a.mention.classes)} classes, {len(gold)} GUM documents"
    print(f"{BOOTSTRAP_SAMPLES:,} bootstrap samples, Mention and Link F1, {size}: {taken:.3f} s")
    print(f"A whole comparison, with its permutation tests: {seconds(lambda: compare_scores(a, b), repeats):.3f} s")
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="holds predictions/ and corpora/")
    parser.add_argument("--tagger", default="builtin")
    parser.add_argument("--workspace", type=Path, help="keeps the tags from one run to the next")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        setup = arguments.shared, arguments.tagger, arguments.workspace or Path(scratch), arguments.repeats
        ratio = novel_ratio(*setup)
        print(f"diagnose takes {ratio:.1f} times as long as score (target: at most {MOST_TIMES_SCORE})")
        bootstrap = bootstrap_seconds(*setup)
    if ratio > MOST_TIMES_SCORE or bootstrap > MOST_BOOTSTRAP_SECONDS:
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
