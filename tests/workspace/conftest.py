"""A gold small enough to score by hand, labelled by its own entity types."""

import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from cnercoref_core.workspace import Workspace

GOLD = """\
# doc: a
[Ann Lee]ann:PER fed [Rex]rex:ANIMAL .
[She]ann likes [him]rex and [cake]:FOOD .
# doc: b
[Oslo]oslo:LOC is cold but [it]oslo is bright .
"""
PERFECT = {"a": [[[0, 1], [5, 5]], [[3, 3], [7, 7]], [[9, 9]]], "b": [[[0, 0], [4, 4]]]}
NO_DOG = {"a": [[[0, 1], [5, 5]], [[9, 9]]], "b": [[[0, 0], [4, 4]]]}


@pytest.fixture
def files(tmp_path):
    """`no_dog` has MUC recall 2/3, B-cubed recall 5/7 and CEAF-e recall 3/4, with every precision 1."""

    def write(name, documents):
        lines = (json.dumps({"doc_key": key, "clusters": clusters}) + "\n" for key, clusters in documents.items())
        (tmp_path / name).write_text("".join(lines))
        return tmp_path / name

    (tmp_path / "pets.txt").write_text(GOLD)
    return SimpleNamespace(
        gold=tmp_path / "pets.txt",
        perfect=write("perfect.jsonl", PERFECT),
        no_dog=write("no-dog.jsonl", NO_DOG),
        no_dog_f1=(4 / 5 + 5 / 6 + 6 / 7) / 3,
        only_a=write("only-a.jsonl", {"a": PERFECT["a"]}),
        only_b=write("only-b.jsonl", {"b": PERFECT["b"]}),
        outside=write("outside.jsonl", {"a": [[[0, 1], [90, 90]]]}),
    )


@pytest.fixture
def workspace():
    """The default one, which is empty and this test's own."""
    return Workspace(Path(os.environ["CNERCOREF_WORKSPACE"]))


@pytest.fixture
def filled(workspace, files, cli):
    """Dataset `pets` with the run `no-dog`."""
    result = cli("add", files.gold, files.no_dog, "--tagger", "gold", "--trained-on", "pets")
    assert result.returncode == 0, result.stderr
    return workspace


@pytest.fixture
def contents():
    """Every file of a folder but its locks, to show that nothing was touched."""
    return lambda folder: {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}
