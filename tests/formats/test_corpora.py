"""The public corpora, as their makers wrote them."""

import json
from collections import Counter

import pytest

from cnercoref_core.formats import align, read_corpus, read_records
from tests.formats import writers
from tests.formats.samples import grouping


def test_litbank_has_the_mentions_of_its_standoff_files(shared):
    corpus = read_corpus(shared / "corpora/litbank/coref/conll")
    assert (len(corpus), sum(len(d.words) for d in corpus), corpus.warnings) == (100, 210_532, ())
    for document in corpus:
        rows = (shared / f"corpora/litbank/coref/tsv/{document.key}.ann").read_text().split("\n")
        places = [list(map(int, row.split("\t")[2:6])) for row in rows if row.startswith("MENTION")]
        starts = document.sentence_starts
        assert set(document.mentions) == {(starts[a] + first, starts[b] + last) for a, first, b, last in places}


@pytest.mark.parametrize(
    ("conll", "conllu"), [("coref/gum/conll", "dep"), ("coref/ontogum/conll", "coref/ontogum/conllu")]
)
def test_gums_two_layouts_agree(shared, conll, conllu):
    columns = read_corpus(shared / "corpora/gum" / conll)
    trees = read_corpus(shared / "corpora/gum" / conllu, split=list(columns.by_key))
    assert [(d.key, d.words, grouping(d)) for d in columns] == [(d.key, d.words, grouping(d)) for d in trees]


def test_running_text_finds_its_way_back_to_the_golds_words(shared):
    gold = read_corpus(shared / "corpora/gum/dep", split=shared / "corpora/gum/splits/test.txt")
    records = []
    for document in reversed(gold.documents):
        text, starts, ends = "", [], []
        for word in document.words:
            text += " " if word[0].isalnum() and word != "n't" else ""
            starts.append(len(text))
            text += word.replace("’", "'").replace("—", "--")
            ends.append(len(text))
        clusters = [[[starts[first], ends[last]] for first, last in cluster] for cluster in document.clusters]
        records.append({"text": text, "clusters": clusters})
    assert list(map(grouping, align(gold, read_records(records, role="predicted")))) == list(map(grouping, gold))


def test_a_real_prediction_with_exclusive_ends_is_refused(shared, cli, tmp_path):
    prediction = read_corpus(shared / "predictions/ontogum-test.coref-mtl.jsonl")
    path = tmp_path / "exclusive.jsonl"
    path.write_bytes(writers.json_lines({"doc_key": d.key, "clusters": writers.exclusive(d)} for d in prediction))
    command = [
        "score",
        shared / "corpora/gum/coref/ontogum/conllu",
        path,
        "--tagger",
        "none",
        "--common-docs",
        "--json",
    ]
    command += ["--split", shared / "corpora/gum/splits/test.txt"]
    refused = cli(*command)
    assert (refused.returncode, refused.stdout, "--format jsonlines:exclusive" in refused.stderr) == (2, "", True)
    scores = json.loads(cli(*command, "--format", "jsonlines:exclusive").stdout)
    assert round(100 * scores["standard"]["conll_f1"], 2) == 69.39


@pytest.mark.slow
def test_every_file_scores_100_against_itself(shared, cli):
    files = Counter(path.parent for path in (shared / "corpora").rglob("*.conll*"))
    assert files.total() == 580
    for folder, count in files.items():
        result = cli("score", folder, folder, "--tagger", "none", "--json")
        assert f"matched {count} documents by id" in result.stderr
        assert json.loads(result.stdout)["standard"]["conll_f1"] == pytest.approx(1), folder
