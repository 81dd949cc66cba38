"""A worked example: the tags take Rex for a person, and say nothing of "It"."""

import json
from types import SimpleNamespace

import pytest

GOLD = """# doc: farm
[Rex]rex:ANIMAL bit [Ann]ann:PER .
[He]rex ran to [Rome]rome:LOC with [her]ann .
[It]it:EVENT hurt , and [the bone]:FOOD fell .
"""
SPANS = [[0, 0, "PER"], [2, 2, "PER"], [7, 7, "LOC"], [16, 16, "FOOD"]]
CLUSTERS = [[[0, 0], [4, 4]], [[2, 2], [7, 7], [9, 9]]]


@pytest.fixture
def farm(tmp_path):
    files = SimpleNamespace(gold=tmp_path / "farm.txt", tags=tmp_path / "tags.jsonl", predicted=tmp_path / "mine.jsonl")
    files.gold.write_text(GOLD)
    files.tags.write_text(json.dumps({"doc_key": "farm", "spans": SPANS}))
    files.predicted.write_text(json.dumps({"doc_key": "farm", "clusters": CLUSTERS}))
    return files


@pytest.fixture
def stored_farm(cli, farm):
    result = cli("add", farm.gold, farm.predicted, "--tags", farm.tags)
    assert result.returncode == 0, result.stderr
    return farm
