import json

import pytest

from cnercoref_core.formats import read_corpus
from tests.formats.samples import CLUSTERS, CONLL, CONLLU, WORDS, only


@pytest.fixture
def gold(tmp_path):
    (path := tmp_path / "gold").write_text(CONLLU)
    return path


@pytest.mark.parametrize(
    ("name", "layout"),
    [("a.conll", "conll2012"), ("a.conllu", "conllu"), ("a.jsonl.gz", "jsonlines"), ("a.txt", "inline")],
)
def test_the_ending_chooses_the_layout(cli, gold, name, layout):
    result = cli("convert", gold, gold.with_name(name))
    corpus = read_corpus(gold.with_name(name))
    assert (result.returncode, result.stdout, corpus.layout) == (0, "", layout)
    assert [(d.key, d.words, d.clusters) for d in corpus] == [("nw/d", WORDS, CLUSTERS)]
    assert ("dependency trees were left out" in result.stderr) == (layout != "conllu")


def test_offsets_get_their_words_from_the_gold(cli, gold):
    (prediction := gold.with_name("prediction")).write_text('{"doc_key": "nw/d_0", "clusters": [[[0, 2], [4, 5]]]}')
    refused = cli("convert", prediction, gold.with_name("out.conll"))
    assert (refused.returncode, "--gold" in refused.stderr) == (2, True)
    assert sorted(path.name for path in gold.parent.iterdir()) == ["gold", "prediction"]
    document = only(cli("convert", prediction, "--to", "conll2012", "--gold", gold, "--format", "exclusive").stdout)
    assert (document.words, document.clusters) == (WORDS, CLUSTERS)


def test_crossing_mentions_of_one_cluster_are_reported(cli, tmp_path):
    (source := tmp_path / "in").write_text(json.dumps({"tokens": WORDS, "clusters": [[[0, 2], [1, 3]], [[2, 4]]]}))
    result = cli("convert", source, "--to", "conll2012")
    assert "cross another of their cluster, which brackets cannot show: 1 (first: [1, 3]" in result.stderr
    assert only(result.stdout).clusters == (((0, 2),), ((2, 4),))


def test_parts_keep_the_headers_that_the_reference_scorer_expects(cli, tmp_path):
    (source := tmp_path / "in").write_text(CONLL + CONLL.replace("part 000", "part 001"))
    headers = [line for line in cli("convert", source, "--to", "conll2012").stdout.split("\n") if "#begin" in line]
    assert headers == ["#begin document (nw/d); part 000", "#begin document (nw/d); part 001"]


def test_either_side_of_a_file_with_both(cli, tmp_path):
    (source := tmp_path / "in").write_text(json.dumps({"clusters": [[[0, 0]]], "predicted_clusters": [[[1, 1]]]}))
    assert json.loads(cli("convert", source).stdout)["clusters"] == [[[1, 1]]]
    assert json.loads(cli("convert", source, "--side", "gold").stdout)["clusters"] == [[[0, 0]]]


def test_an_input_is_never_overwritten(cli, gold):
    assert cli("convert", gold, gold, "--to", "jsonlines").returncode == 2
    assert gold.read_text() == CONLLU
