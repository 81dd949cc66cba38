"""Rebuild the built-in tagger. Example: python -m cnercoref_core.tagging.builtin.recipe --data tagger-data"""

import argparse
import json
import logging
import random
import sys
from collections.abc import Sequence
from pathlib import Path

from cnercoref_core.errors import InputError
from cnercoref_core.tagging.builtin import FOLDER, BuiltinTagger, revision
from cnercoref_core.tagging.builtin.recipe.agreement import Reference, agreement, read_reference

_log = logging.getLogger(__package__)


def rebuild(data: Path, output: Path, references: Sequence[Reference]) -> None:
    from cnercoref_core.tagging.builtin.recipe.examples import make_examples, without
    from cnercoref_core.tagging.builtin.recipe.sources import Sources
    from cnercoref_core.tagging.builtin.recipe.training import train

    examples, rng = [], random.Random(0)
    for source, found in make_examples(Sources(data), rng).items():
        kept = without(found, [reference.document.words for reference in references])
        _log.info("%s: %d words", source, sum(len(example.words) for example in kept))
        examples += kept
    train(examples, output, rng)
    (output / "agreement.json").unlink(missing_ok=True)  # It was measured on the old weights.


def measure(output: Path, references: Sequence[Reference]) -> None:
    for title, held_out in (("Studied", False), ("Held-out", True)):
        part = [reference for reference in references if reference.held_out == held_out]
        tags = BuiltinTagger(output).tag([reference.document for reference in part])
        figures = agreement(tags, [reference.tags for reference in part])
        _log.info("%s sentences: micro F1 %.3f, macro F1 %.3f", title, figures["micro"]["f1"], figures["macro_f1"])
    content = {"revision": revision(output), **figures}
    (output / "agreement.json").write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    parser.add_argument("--data", type=Path, help="train on the corpora in this folder; what it lacks is downloaded")
    parser.add_argument("--reference", type=Path, help="measure against this output of the official CNER model")
    parser.add_argument("--output", type=Path, default=FOLDER, help="the model's folder (default: the package's own)")
    arguments = parser.parse_args()
    if not (arguments.data or arguments.reference):
        parser.error("give --data to train, --reference to measure, or both")
    _log.setLevel(logging.INFO)
    _log.addHandler(logging.StreamHandler())
    try:
        references = read_reference(arguments.reference) if arguments.reference else []
        if arguments.data:
            rebuild(arguments.data, arguments.output, references)
        if references:
            measure(arguments.output, references)
    except (InputError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
