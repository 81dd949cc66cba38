"""Singleton recovery from each kind of tree, on a sentence whose mentions are plain."""

import json
from dataclasses import replace

import pytest

from cnercoref_core.documents import Document, Syntax
from cnercoref_core.errors import InputError
from cnercoref_core.formats import read_corpus
from cnercoref_core.resolvers.splice.singletons import add_singletons, find_mentions
from cnercoref_core.resolvers.splice.singletons.recovery import with_ptb_trees

WORDS = ("The", "Hong", "Kong", "government", "sold", "its", "ship", "to", "a", "farmer", "from", "Peru", ".")
TAGS = ("DT", "NNP", "NNP", "NN", "VBD", "PRP$", "NN", "IN", "DT", "NN", "IN", "NNP", ".")
TREE = """( (S (NP-SBJ (DT The) (NNP Hong) (NNP Kong) (NN government))
  (VP (VBD sold) (NP (-NONE- *T*-1)) (NP (PRP$ its) (NN ship))
    (PP (IN to) (NP (NP (DT a) (NN farmer)) (PP (IN from) (NP (NNP Peru)))))) (. .)))"""
SYNTAX = Syntax(
    (3, 2, 3, 4, -1, 6, 4, 9, 9, 4, 11, 9, 4),
    ("det", "compound", "compound", "nsubj", "root", "nmod:poss", "obj", "case", "det", "obl", "case", "nmod", "punct"),
    ("DET", "PROPN", "PROPN", "NOUN", "VERB", "PRON", "NOUN", "ADP", "DET", "NOUN", "ADP", "PROPN", "PUNCT"),
    TAGS,
)
PLAIN = Document("d", WORDS, (((0, 3), (5, 5)),), (0,))
SINGLETONS = ((1, 2),), ((5, 6),), ((8, 11),), ((11, 11),)


@pytest.mark.parametrize("trees", [{"parses": (TREE,)}, {"syntax": SYNTAX}])
def test_singletons_join_the_annotated_clusters(trees):
    [document] = add_singletons([replace(PLAIN, **trees)])
    assert document.clusters == PLAIN.clusters + SINGLETONS


def test_a_phrase_that_crosses_an_annotated_mention_is_left_out():
    [document] = add_singletons([replace(PLAIN, clusters=(((6, 9),),), parses=(TREE,))])
    assert (11, 11) in document.mentions
    assert not {(5, 6), (8, 11)} & set(document.mentions)


def test_the_command_reads_ptb_files(cli, tmp_path):
    corpus, out = tmp_path / "corpus.jsonl", tmp_path / "out.jsonl"
    corpus.write_text(json.dumps({"doc_key": "d", "sentences": [WORDS], "clusters": PLAIN.clusters}))
    assert "no syntax trees" in cli("singletons", corpus, out).stderr
    assert not out.exists()
    (tmp_path / "d.ptb").write_text(TREE)
    assert cli("singletons", corpus, out, "--trees", tmp_path).returncode == 0
    assert read_corpus(out).documents[0].clusters == PLAIN.clusters + SINGLETONS


@pytest.mark.parametrize(("text", "cause"), [(TREE[:-1], "line 1"), (TREE + ")", "line 3"), (TREE * 2, "26 words")])
def test_trees_that_do_not_fit_are_refused(tmp_path, text, cause):
    (tmp_path / "d.ptb").write_text(text)
    with pytest.raises(InputError, match=rf"d\.ptb.*{cause}"):
        with_ptb_trees(PLAIN, tmp_path)


def test_most_coreferring_mentions_of_ontogum_dev_are_found(shared):
    gum = shared / "corpora/gum"
    documents = read_corpus(gum / "coref/ontogum/conllu", split=gum / "splits/dev.txt").documents[::5]
    for variant in (documents, [with_ptb_trees(document, gum / "const") for document in documents]):
        found = sum(len(set(document.mentions) & set(find_mentions(document))) for document in variant)
        assert found / sum(len(document.mentions) for document in variant) > 0.85
