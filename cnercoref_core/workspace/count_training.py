"""Remakes the file that `training_support` reads. Run it whenever the built-in tagger or the labeling changes."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from cnercoref_core.workspace.adding import draft_dataset
from cnercoref_core.workspace.basis import Basis, support_of
from cnercoref_core.workspace.public import PUBLIC_CORPORA, PublicCorpus, read_split
from cnercoref_core.workspace.results import Workspace
from cnercoref_core.workspace.training_support import SHIPPED, labels_of


def count_training(workspace: Workspace, corpus: PublicCorpus, source: Path | None) -> dict[str, Any]:
    split = read_split(corpus, "train", source=source, downloads=workspace.downloads)
    dataset = draft_dataset(workspace, corpus.name, split, tagger="builtin").dataset
    basis = Basis.of(dataset, workspace.tagger_of(dataset), {})
    support = support_of(basis.score_gold(split, workspace.build_layer(basis, split)))
    return {"labels": labels_of(basis), "singletons": dataset.singletons, "support": support}


def main() -> None:
    source = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    with tempfile.TemporaryDirectory() as scratch:
        counted = {corpus.name: count_training(Workspace(scratch), corpus, source) for corpus in PUBLIC_CORPORA}
    SHIPPED.write_text(json.dumps(counted, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
