"""The shipped model, on text whose right answer is plain, and on text that is odd."""

import hashlib
import itertools
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.tagging.builtin import FOLDER, BuiltinTagger, reliability, revision
from cnercoref_core.tagging.builtin.decoding import best_valid_labels
from cnercoref_core.tagging.inventory import CNER_CLASSES

SENTENCES = [
    "Professor Ada Byrne flew to Lisbon on 4 May 2011 .",
    "Her dog ate the bread in the kitchen .",
    "Three Italian doctors treated the pneumonia .",
]


def document(*sentences, breaks=True):
    words = [sentence.split(" ") for sentence in sentences]
    starts = tuple(itertools.accumulate(map(len, words[:-1]), initial=0))
    return Document("d", tuple(itertools.chain(*words)), sentence_starts=starts if breaks else ())


def tagged(text):
    return [(text.text((first, last)), name) for first, last, name in BuiltinTagger().tag([text])[0]]


def test_it_tags_names_and_concepts_by_the_official_conventions():
    assert tagged(document(*SENTENCES)) == [
        ("Professor Ada Byrne", "PER"),
        ("Lisbon", "LOC"),
        ("4 May 2011", "DATETIME"),
        ("dog", "ANIMAL"),
        ("bread", "FOOD"),
        ("kitchen", "STRUCT"),
        ("Three", "MEASURE"),
        ("Italian", "GROUP"),
        ("doctors", "PER"),
        ("pneumonia", "DISEASE"),
    ]


def test_a_sentence_is_tagged_alike_alone_among_others_and_without_breaks():
    alone = [tag for sentence in SENTENCES for tag in tagged(document(sentence))]
    assert tagged(document(*SENTENCES * 40)) == alone * 40
    assert tagged(document(*SENTENCES, breaks=False)) == alone


def test_no_word_of_an_endless_sentence_is_dropped():
    text = document(" and ".join(["the dog barked"] * 200))
    assert tagged(text) == [("dog", "ANIMAL")] * 200


@pytest.mark.parametrize("odd", ["", "\n", "\t", "\u200b", "\0", "\ud800", "🙂", "x" * 5000, "!?" * 500, "[SEP]"])
def test_an_odd_word_keeps_its_place(odd):
    words = ("We", "left", odd, "and", "then", "we", "flew", "to", "Lisbon", ".")
    assert (8, 8, "LOC") in BuiltinTagger().tag([Document("d", words)])[0]


@settings(max_examples=15)
@given(st.lists(st.text(max_size=12), max_size=60), st.sets(st.integers(0, 59), max_size=4))
def test_tags_are_flat_sorted_and_inside_the_text(words, starts):
    text = Document("d", tuple(words), sentence_starts=tuple(sorted(start for start in starts if start < len(words))))
    end = -1
    for first, last, name in BuiltinTagger().tag([text])[0]:
        assert end < first <= last < len(words)
        assert name in CNER_CLASSES
        end = last


@given(st.lists(st.lists(st.integers(-9, 9), min_size=5, max_size=5), min_size=1, max_size=4))
def test_decoding_finds_the_best_of_all_valid_paths(rows):
    names = ["O", "B-X", "I-X", "B-Y", "I-Y"]

    def is_valid(path):
        labels = ["O", *(names[label] for label in path)]
        return all(label[0] != "I" or before[2:] == label[2:] for before, label in itertools.pairwise(labels))

    def total(path):
        return sum(row[label] for row, label in zip(rows, path, strict=True))

    found = best_valid_labels(np.array(rows, dtype=np.float32))
    assert is_valid(found)
    assert total(found) == max(map(total, filter(is_valid, itertools.product(range(5), repeat=len(rows)))))


def test_it_is_small_and_its_figures_belong_to_its_weights():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) <= 25_000_000
    assert hashlib.sha256((FOLDER / "weights.safetensors").read_bytes()).hexdigest().startswith(revision())
    assert reliability()["revision"] == revision()
    assert set(reliability()["classes"]) == set(reliability()["confusion"]) == set(CNER_CLASSES)


def test_damaged_weights_get_one_message(tmp_path):
    shutil.copy(FOLDER / "config.json", tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="missing or damaged"):
        BuiltinTagger(tmp_path).tag([document("Hello .")])


def test_identities_load_no_model():
    script = (
        "import sys; from cnercoref_core.labeling import extended; from cnercoref_core.tagging import builtin; "
        "extended.identity(), builtin.BuiltinTagger().identity, builtin.reliability(); "
        "print(*{'torch', 'numpy', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
