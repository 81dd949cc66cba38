from dataclasses import replace

import pytest

from cnercoref_core.documents import Document, Syntax
from cnercoref_core.formats.inline import parse_inline
from cnercoref_core.labeling import extended
from cnercoref_core.labeling.extended import ModelExtension, extensions_for
from cnercoref_core.scoring.layer import build_layer
from cnercoref_core.tagging.builtin import BuiltinTagger
from cnercoref_core.tagging.builtin.analysis import Analysis
from cnercoref_core.tagging.inventory import CNER_CLASSES
from cnercoref_core.workspace import open_cache

(STORY,) = parse_inline(
    "# doc: story\n"
    "[She]she fed [the old dog that slept in the barn]dog .\n"
    "Then [she]she thanked [a tall doctor from the city]doctor .\n",
    "story",
)


def labels(labeling):
    layer = build_layer([STORY], BuiltinTagger(), labeling=labeling)
    return [(cluster.label, cluster.sources[0]) for cluster in layer.label(STORY.key, 0.5, STORY.clusters)[0]]


def test_it_labels_what_the_papers_rule_leaves():
    assert labels("paper") == [("UNASSIGNED", "none")] * 3
    assert labels("extended") == [("PER", "pronouns"), ("ANIMAL", "head"), ("PER", "head")]


def test_the_files_own_tree_comes_first():
    text = Document("d", ("the", "old", "dog", "barked"))
    tree = Syntax((1, 3, 1, -1), ("det", "nsubj", "dep", "root"), ("DET", "NOUN", "NOUN", "VERB"), ("",) * 4)
    by_model, by_tree = extensions_for([text, replace(text, syntax=tree)], CNER_CLASSES)
    assert (by_model.head((0, 2)), by_tree.head((0, 2))) == (2, 1)


def test_pronouns_get_a_class_only_when_alone_and_likely_and_in_the_layer():
    chances = {0: {"PER": 99}, 1: {"PER": 90, "ANIMAL": 10}, 2: {"EVENT": 25, "ARTIFACT": 25, "PSYCH": 20}}
    extension = ModelExtension(Document("d", ("he", "him", "it", "dog")), Analysis([], [], chances), CNER_CLASSES)
    assert extension.classify_pronouns(((0, 0), (1, 1))) == "PER"
    assert extension.classify_pronouns(((2, 2),)) is None
    assert extension.classify_pronouns(((0, 0), (3, 3))) is None
    assert extension.classify_pronouns(((0, 1),)) is None
    assert replace(extension, classes=("ORG", "LOC")).classify_pronouns(((0, 0),)) is None


def test_a_cached_text_loads_no_model(tmp_path, monkeypatch):
    first = extensions_for([STORY], CNER_CLASSES, open_cache(tmp_path))
    monkeypatch.setattr(extended, "load_model", lambda: pytest.fail("the model was loaded again"))
    assert extensions_for([STORY], CNER_CLASSES, open_cache(tmp_path)) == first


def test_heads_are_found_far_into_a_sentence_without_end():
    words = tuple(" ".join(["and we fed the old dog"] * 60).split())
    (extension,) = extensions_for([Document("d", words)], CNER_CLASSES)
    assert all(extension.head((first, first + 2)) == first + 2 for first in range(3, len(words), 6))
