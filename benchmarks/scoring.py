"""Time and peak memory of whole `cnercoref` processes, with scorch in the same run.

python -m benchmarks.scoring [--shared DIR] [--scorch BIN_FOLDER] [--keep DIR]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from cnercoref_core.cli.main import COMMANDS

Command = Sequence[str | Path]
CNERCOREF = Path(sys.executable).with_name("cnercoref")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run_once(commands: Sequence[Command]) -> Cost:
    started, peak = time.perf_counter(), 0
    for command in commands:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {' '.join(map(str, command))}")
        peak = max(peak, usage.ru_maxrss)
    return Cost(time.perf_counter() - started, peak / 1024)


def measure(title: str, *commands: Command, repeats: int = 5) -> Cost:
    """The median of several runs, after one that fills the caches."""
    costs = [run_once(commands) for _ in range(repeats + 1)][1:]
    cost = Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
    print(f"{title:<58}{cost.seconds:>8.2f} s{cost.megabytes:>8,.0f} MB", flush=True)
    return cost


def scorch_commands(programs: Path, folder: Path) -> list[Command]:
    commands: list[Command] = []
    for side in ("gold", "predicted"):
        (folder / side).mkdir(exist_ok=True)
        commands.append([programs / "python", "-m", "scorch.conll", folder / f"{side}.conll", folder / side])
    return [*commands, [programs / "scorch", folder / "gold", folder / "predicted"]]


def benchmark(shared: Path, folder: Path, scorch: Path) -> dict[str, bool]:
    def score(name: str, *options: str | Path) -> Command:
        gold, predicted = (folder / name.replace("*", side) for side in ("gold", "predicted"))
        return [CNERCOREF, "score", gold, predicted, "--workspace", folder / "workspace", *options]

    plain = "--tagger", "none"
    novels = sorted((shared / "predictions").glob("pride-and-prejudice.*"))
    peer = measure("LitBank, scorch with its conversion", *scorch_commands(scorch, folder), repeats=3)
    first = measure("LitBank, standard scores", score("*.conll", *plain))
    typed = measure("LitBank, per-class scores too, tags cached", score("*.conll", "--tagger", "builtin"))
    book = measure("LitBank as one document", score("book.*.conll", *plain))
    novel = measure("Pride and Prejudice pair", [CNERCOREF, "score", *novels, *plain])
    million = measure("Five times LitBank as one document", score("million.*.conll", *plain), repeats=3)
    once = measure("LitBank as jsonlines", score("x1.*.jsonl", *plain))
    tenfold = measure("Ten times LitBank as jsonlines", score("x10.*.jsonl", *plain), repeats=3)
    preco = measure(
        "12 million words, per class", score("preco.*.jsonl", "--tags", folder / "preco.tags.jsonl"), repeats=1
    )
    slowest_help = max(min(run_once([[CNERCOREF, name, "--help"]]).seconds for _ in range(3)) for name in COMMANDS)
    print(f"{'The slowest --help':<58}{slowest_help:>8.2f} s")
    return {
        "3 times as fast as scorch": 3 * first.seconds <= peer.seconds,
        "per-class scores in twice the time": typed.seconds <= 2 * first.seconds,
        "long documents in twice the time": max(book.seconds, novel.seconds) <= 2 * first.seconds,
        "long documents under 500 MB": max(book.megabytes, novel.megabytes) < 500,
        "linear in documents": all(large <= 10 * small for large, small in zip(tenfold, once, strict=True)),
        "linear in length": all(large <= 5 * small for large, small in zip(million, book, strict=True)),
        "12 million words under 4 GB": preco.megabytes < 4000,
        "help in half a second": slowest_help < 0.5,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="holds corpora/ and predictions/")
    parser.add_argument("--scorch", type=Path, default=CNERCOREF.parent, help="bin/ of an environment with scorch")
    parser.add_argument("--keep", type=Path, help="keeps the inputs and their tags from one run to the next")
    arguments = parser.parse_args()
    if not (arguments.scorch / "scorch").exists():
        sys.exit("scorch is missing: pip install scorch, or give --scorch.")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / "preco.tags.jsonl").exists():
            # In a process of its own, since a child's peak memory starts at its parent's.
            subprocess.run([sys.executable, "-m", "benchmarks.scoring_inputs", arguments.shared, folder], check=True)
        targets = benchmark(arguments.shared, folder, arguments.scorch)
    if missed := [target for target, met in targets.items() if not met]:
        sys.exit(f"Missed: {'; '.join(missed)}.")
    print("Every target is met.")


if __name__ == "__main__":
    main()
