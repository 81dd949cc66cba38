"""Predictions find their gold documents and words, and slips are told from bad systems."""

import json
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError
from cnercoref_core.formats import align, read_files, read_records
from tests.formats import writers
from tests.formats.samples import CLUSTERS, WORDS, aligned, grouping


def story(key="d", length=300, seed=0):
    """Random words, with a mention of one to three words at every fifth."""
    generator = random.Random(f"{key}{seed}")
    words = tuple("".join(generator.choices("abcdefghij", k=generator.randint(2, 6))) for _ in range(length))
    spans = [(first, first + generator.randrange(3)) for first in range(5, length - 5, 5)]
    return Document(key, words, tuple(tuple(spans[n::3]) for n in range(3)))


def against(gold, records, **options):
    return align(read_records(gold), read_records(records, role="predicted", **options))


def tokens(words, clusters):
    return json.dumps({"doc_key": "nw/d", "tokens": words.split(), "clusters": clusters})


GOLD = [story("a"), story("b"), story("c")]


@pytest.mark.parametrize(
    ("write", "order", "way"),
    [
        (writers.jsonlines, -1, "id"),
        (writers.maverick, -1, "text"),
        (lambda d: writers.jsonlines(d) | {"doc_key": f"other-{d.key}"}, -1, "text"),
        (lambda d: writers.maverick(d) | {"tokens": [*d.words, "END"]}, -1, "text"),
        (lambda d: {"clusters": writers.spans(d)}, 1, "order"),
    ],
)
def test_documents_are_matched_by_id_then_text_then_order(write, order, way):
    result = against(GOLD, map(write, GOLD[::order]))
    assert result.documents == tuple(GOLD)
    assert f"the prediction: matched 3 documents by {way}" in result.notes


@pytest.mark.parametrize(
    "records",
    [
        [{"clusters": writers.spans(d)} for d in GOLD[:2]],
        [{"doc_key": f"other-{d.key}", "clusters": writers.spans(d)} for d in GOLD],
    ],
)
def test_order_is_no_guide_with_other_counts_or_other_ids(records):
    with pytest.raises(InputError, match="no document in common"):
        against(GOLD, records)


def test_files_without_ids_or_words_are_not_matched_by_the_order_of_their_names():
    files = [(f"{n}.json", json.dumps({"clusters": writers.spans(d)}).encode()) for n, d in enumerate(GOLD, 9)]
    with pytest.raises(InputError, match="no document in common"):
        align(read_records(GOLD), read_files(sorted(files), role="predicted"))
    named = [(f"{d.key}.json", data) for d, (_, data) in zip(GOLD, files, strict=True)]
    assert align(read_records(GOLD), read_files(named[::-1], role="predicted")).documents == tuple(GOLD)


def test_one_document_whose_offsets_have_drifted_is_named():
    drifted = {"doc_key": "c", "clusters": writers.spans(GOLD[2], lambda a, b: [a + 3, b + 3])}
    (warning,) = against(GOLD, [*GOLD[:2], drifted]).warnings
    assert "almost no mention matches" in warning and warning.endswith("1 (first: c)")


def test_missing_documents_are_absent_and_extra_ones_reported():
    result = against(GOLD, [GOLD[1], story("y"), story("z")])
    assert [d.key for d in result] == ["b"]
    assert ["extra documents" in warning and "2 (first: y)" in warning for warning in result.warnings] == [True]


@pytest.mark.parametrize("length", [300, 310])
def test_another_text_under_the_same_id_is_refused(length):
    with pytest.raises(InputError, match="document 'a': its text is another text"):
        against(GOLD, [story("a", length, seed=1)])


def test_a_short_text_is_not_found_letter_by_letter_in_a_longer_one():
    with pytest.raises(InputError, match="another text"):
        aligned(tokens("Zebras often eat leaves , even as angry lions sit here and leer from the top .", []))


def test_either_side_may_lack_words():
    bare = [replace(d, words=()) for d in GOLD]
    assert against(GOLD, bare).documents == against(bare, GOLD).documents == tuple(GOLD)
    assert against(bare, bare).documents == tuple(bare)
    with pytest.raises(InputError, match="outside the gold text of 7 words"):
        aligned('{"doc_key": "nw/d", "clusters": [[[0, 20]]]}')


def test_with_equal_counts_offsets_hold_and_differing_words_are_reported():
    result = aligned(tokens("Zoë [UNK] sang . She left .", CLUSTERS))
    assert (result.documents[0].words, result.documents[0].clusters) == (WORDS, CLUSTERS)
    assert "word 1 of nw/d is '[UNK]', not 'Lee'" in result.warnings[0]
    assert aligned(tokens("zoe lee sang /. she left /.", CLUSTERS)).warnings == ()


@pytest.mark.parametrize(
    "prediction",
    [
        tokens("Zo ë Lee sang. She left.", [[[0, 2], [4, 4]]]),
        tokens("Zo ë Lee sang . She left.", [[[0, 2], [5, 5]]]),  # Seven words, by coincidence.
        tokens("Title Zoë Lee sang . She left", [[[1, 2], [5, 5]]]),  # Seven again, all shifted.
        json.dumps({"text": "  Zoë Lee\nsang.She left.", "clusters": [[[2, 9], [15, 18]]]}),
        json.dumps({"document": ["Zoë", "Lee", "sang", ".", "\n", "She", "left", "."], "clusters": [[[0, 1], [5, 5]]]}),
    ],
)
def test_another_tokenisation_is_aligned(prediction):
    result = aligned(prediction)
    assert result.documents[0].clusters == CLUSTERS
    assert "0 mentions could not be placed" in result.notes[-1]


def test_a_mention_inside_a_gold_word_stays_in_its_cluster_as_a_wrong_one():
    result = aligned(tokens("Zo ë Lee sang . S he left .", [[[0, 0], [6, 6], [5, 6]]]))
    assert result.documents[0].clusters == (((-2, -2), (-1, -1), (4, 4)),)
    assert "count as wrong: 2 (first: 'Zo' in nw/d)" in result.warnings[0]


@given(st.integers(0, 10_000), st.booleans())
def test_mentions_survive_retokenising_and_edits_between_them(seed, edit):
    gold, generator = story(seed=seed), random.Random(seed)
    inside = {word for first, last in gold.mentions for word in range(first, last + 1)}
    words, starts, ends = [], [], []
    for position, word in enumerate(gold.words):
        starts.append(len(words))
        if edit and position not in inside and position % 5 == 3 and generator.random() < 0.2:
            words += generator.choice([[], ["xyz"], [word, "xyz"]])
        else:
            words += [word[:1], word[1:]] if generator.random() < 0.1 else [word]
        ends.append(len(words) - 1)
    record = {"doc_key": "d", "tokens": words, "clusters": writers.spans(gold, lambda a, b: [starts[a], ends[b]])}
    assert grouping(against([gold], [record]).documents[0]) == grouping(gold)


def test_a_long_omission_and_a_cut_text_are_aligned_and_reported():
    gold = story(length=3000)
    words = gold.words[:100] + gold.words[1100:2000]
    result = against([gold], [{"doc_key": "d", "tokens": words, "clusters": [[[5, 6], [105, 106]]]}])
    assert result.documents[0].clusters == (((5, 6), (1105, 1106)),)
    assert "lack part of the gold's text" in result.warnings[0]


def test_exclusive_ends_are_refused_until_they_are_stated():
    records = [{"doc_key": d.key, "clusters": writers.exclusive(d)} for d in GOLD]
    with pytest.raises(InputError, match="pass --format jsonlines:exclusive"):
        against(GOLD, records)
    for stated in ("jsonlines:exclusive", "exclusive"):
        assert against(GOLD, records, layout=stated).documents == tuple(GOLD)
    assert "scored as it stands" in against(GOLD, records, layout="jsonlines:inclusive").warnings[-1]


def test_inclusive_ends_in_an_exclusive_layout_are_refused_until_they_are_stated():
    gold = replace(GOLD[0], clusters=(tuple((first, first + 2) for first in range(0, 100, 5)),))
    record = writers.wl_coref(gold) | {"span_clusters": writers.spans(gold)}
    with pytest.raises(InputError, match="pass --format wl-coref:inclusive"):
        against([gold], [record])
    assert against([gold], [record], layout="wl-coref:inclusive").documents == (gold,)


def test_the_smallest_slip_is_refused_too():
    with pytest.raises(InputError, match="jsonlines:exclusive"):
        aligned(tokens(" ".join(WORDS), [[[0, 2], [4, 5]]]))


def test_offsets_that_count_from_one_are_refused():
    records = [{"doc_key": d.key, "clusters": writers.spans(d, lambda a, b: [a + 1, b + 1])} for d in GOLD]
    with pytest.raises(InputError, match="counted from 1"):
        against(GOLD, records)


@given(st.integers(0, 10_000), st.sampled_from([0, 1, 3, 10, 100]), st.sampled_from([1, 3, 8]))
def test_a_merely_bad_prediction_is_not_refused(seed, count, widest):
    generator = random.Random(seed)
    firsts = generator.sample(range(290), count)
    spans = tuple(sorted((first, first + generator.randrange(widest)) for first in firsts))
    prediction = Corpus((Document("a", clusters=(spans,)),), layout="jsonlines")
    assert align(Corpus(tuple(GOLD)), prediction).documents[0].mentions == list(spans)
