import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnercoref_core.documents import Document
from cnercoref_core.tagging.batching import length_batches, sentence_ranges, windows
from cnercoref_core.tagging.bio import bio_labels, labels_from_spans, spans_from_labels
from cnercoref_core.tagging.inventory import CNER_CLASSES, standard_names


@pytest.mark.parametrize(
    ("labels", "spans"),
    [
        ("B-PER I-PER O B-LOC", [(0, 1, "PER"), (3, 3, "LOC")]),
        ("B-PER B-PER I-LOC I-LOC", [(0, 0, "PER"), (1, 1, "PER"), (2, 3, "LOC")]),
        ("I-PER O I-PER", [(0, 0, "PER"), (2, 2, "PER")]),
        ("B-PER E-PER I-PER S-PER", [(0, 1, "PER"), (2, 2, "PER"), (3, 3, "PER")]),
        ("U-ORG B-ORG L-ORG", [(0, 0, "ORG"), (1, 2, "ORG")]),
        ("person-actor person-actor O LOC", [(0, 1, "person-actor"), (3, 3, "LOC")]),
    ],
)
def test_label_schemes(labels, spans):
    assert spans_from_labels(labels.split()) == spans


@given(st.lists(st.sampled_from(bio_labels(["A", "B"]))))
def test_spans_survive_encoding(labels):
    spans = spans_from_labels(labels)
    assert spans_from_labels(labels_from_spans(spans, len(labels))) == spans


@given(st.lists(st.integers(0, 20), min_size=1, max_size=60), st.integers(1, 40), st.sets(st.integers(0, 59)))
def test_windows_fit_and_keep_every_word_once(counts, limit, breaks):
    document = Document("d", ("w",) * len(counts), sentence_starts=tuple(b for b in breaks if b < len(counts)))
    sentences = document.sentence_ranges()
    found = windows(counts, sentences, limit)
    assert [word for window in found for word in range(window.keep_start, window.keep_end)] == list(range(len(counts)))
    for window in found:
        assert sum(min(count, limit) for count in counts[window.start : window.end]) <= limit
        assert any(a <= window.start <= window.keep_start < window.keep_end <= window.end <= b for a, b in sentences)


def test_windows_of_a_long_sentence_have_context():
    assert windows([1] * 30, [(0, 30)], 16) == [(0, 16, 0, 14), (12, 28, 14, 26), (24, 30, 26, 30)]


@given(st.lists(st.integers(1, 50)), st.integers(1, 200))
def test_batches_hold_each_item_once_within_their_budget(lengths, budget):
    batches = list(length_batches(lengths, budget, max_padding=0.1))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        sizes = [lengths[index] for index in batch]
        assert len(batch) == 1 or max(sizes) * len(sizes) <= min(budget, 1.1 * sum(sizes))


def test_sentences_are_guessed_only_where_the_file_marks_none():
    words = ("Go", "!", "”", "She", "went", ".", "Then")
    assert sentence_ranges(Document("d", words)) == [(0, 3), (3, 6), (6, 7)]
    assert sentence_ranges(Document("d", words, sentence_starts=(0, 5))) == [(0, 5), (5, 7)]


def test_spelled_out_names_are_shortened_only_for_the_full_inventory():
    spelled = CNER_CLASSES.keys() - {"PER", "SUPER"} | {"PERSON", "Supernatural"}
    assert len(spelled) == 29
    assert standard_names(spelled)["Supernatural"] == "SUPER"
    assert standard_names({"PERSON", "GPE"}) == {"PERSON": "PERSON", "GPE": "GPE"}
