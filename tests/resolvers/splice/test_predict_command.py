import json

import pytest

from cnercoref_core.formats import read_corpus

BOAT = "Bob sold his boat to a friend of Ann. The friend sank it.\nAnn laughed, and she told him.\n"


def test_plain_text_is_tokenised_and_resolved(cli, checkpoint, stories, tmp_path):
    (tmp_path / "boat.txt").write_text(BOAT)
    for source in (tmp_path / "boat.txt", tmp_path):
        record = json.loads(cli("predict", source, "--model", checkpoint).stdout)
        assert record["doc_key"] == "boat" and record["sentences"][1] == ["The", "friend", "sank", "it", "."]
        assert {tuple(map(tuple, cluster)) for cluster in record["clusters"]} == set(stories.by_key["boat"].clusters)


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz", "out.conll"])
def test_the_written_file_reads_back(cli, checkpoint, stories, stories_file, tmp_path, name):
    assert cli("predict", stories_file, "--model", checkpoint, "--output", tmp_path / name).returncode == 0
    written = read_corpus(tmp_path / name, role="predicted")
    assert [set(document.clusters) for document in written] == [set(document.clusters) for document in stories]


def test_both_modes_are_stored_and_a_stored_dataset_can_be_the_input(cli, checkpoint, stories_file):
    first = cli(
        "predict", stories_file, "--model", checkpoint, "--store", "--tagger", "none", "--trained-on", "stories"
    )
    second = cli("predict", "stories", "--model", "baseline", "--store", "--mode", "oracle", "--system", "rules")
    assert (first.returncode, second.returncode) == (0, 0)
    runs = {(run["system"], run["mode"]): run for run in json.loads(cli("runs", "--json").stdout)}
    assert set(runs) == {("checkpoint-v1", "end-to-end"), ("checkpoint-v1", "gold-mentions"), ("rules", "oracle")}
    run = runs["checkpoint-v1", "end-to-end"]
    assert (run["dataset"], run["trained_on"], run["conll_f1"]) == ("stories", "stories", 1)


def test_mistakes_are_named(cli, checkpoint, tmp_path):
    text, broken = tmp_path / "boat.txt", tmp_path / "broken.conll"
    text.write_text(BOAT)
    broken.write_text(BOAT)
    for arguments, cause in [
        ((text, "--mode", "gold-mentions"), "needs gold mentions"),
        ((text, "--store"), "needs gold mentions"),
        ((text, "--mode", "gold"), "--mode must be one of"),
        ((text, "--system", "mine"), "add --store"),
        ((text, "--output", text), "would replace the input"),
        ((text, "--output", tmp_path / "absent/out.jsonl"), "folder that exists"),
        ((broken,), "no known layout"),
        ((tmp_path / "absent.txt",), "absent.txt"),
    ]:
        done = cli("predict", *arguments, "--model", checkpoint)
        assert done.returncode == 2 and cause in done.stderr
    assert text.read_text() == BOAT
