from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.base import predict
from cnercoref_core.resolvers.loading import load_resolver
from cnercoref_core.resolvers.splice import resolver as prediction
from cnercoref_core.resolvers.splice import segments
from cnercoref_core.resolvers.splice.detector import IMPOSSIBLE, choose_spans


def repeated(document, times):
    size = len(document.words)
    starts = tuple(start + size * turn for turn in range(times) for start in document.sentence_starts)
    mentions = [(first + size * turn, last + size * turn) for turn in range(times) for first, last in document.mentions]
    return Document("long", document.words * times, tuple((span,) for span in mentions), starts)


def test_the_modes_differ_in_their_mentions(resolver, stories):
    detected = set(stories.documents[0].mentions)
    gold = replace(stories.documents[0], clusters=(((0, 1), (2, 2)),))
    assert set(predict(resolver, gold, "end-to-end").mentions) == detected
    assert set(predict(resolver, gold, "gold-mentions").mentions) == {(0, 1), (2, 2)}
    assert set(predict(resolver, gold, "oracle").mentions) == detected | {(2, 2)}


def test_gold_links_never_reach_the_resolver(resolver, stories):
    document = stories.documents[0]
    lumped = replace(document, clusters=(tuple(sorted(document.mentions)),))
    assert set(predict(resolver, lumped, "gold-mentions").clusters) == set(document.clusters)


def test_offsets_without_words_are_refused(resolver):
    with pytest.raises(InputError, match="no words"):
        predict(resolver, Document("d", clusters=(((0, 0),),)))


@settings(max_examples=15)
@given(st.lists(st.text(max_size=6) | st.sampled_from(['"', "he", "[CLS]", "\ud800"]), min_size=1), st.data())
def test_any_words_and_mentions_are_partitioned(resolver, words, data):
    places = st.integers(0, len(words) - 1)
    mentions = {tuple(sorted(pair)) for pair in data.draw(st.lists(st.tuples(places, places)))}
    document = Document("d", tuple(words), sentence_starts=tuple(sorted(data.draw(st.sets(places)))))
    assert sorted(span for cluster in resolver.link(document, list(mentions)) for span in cluster) == sorted(mentions)
    assert resolver.resolve(document) == resolver.link(document, resolver.detect(document))


@pytest.mark.parametrize("count", [1, 61, 62, 63, 200, 1001])
@pytest.mark.parametrize("training", [False, True])
def test_each_piece_is_read_from_its_own_place_in_a_window(checkpoint, monkeypatch, count, training):
    encoder = load_resolver(checkpoint).model.encoder.cpu().train(training)

    def echo(input_ids):
        assert input_ids.shape[1] <= 64
        return type("Output", (), {"last_hidden_state": input_ids})

    monkeypatch.setattr(encoder.transformer, "forward", echo)
    pieces = torch.arange(100, 100 + count)
    assert encoder._piece_vectors(pieces).tolist() == pieces.tolist()


def test_mentions_nest_but_do_not_cross():
    logits = torch.full((6, 4), IMPOSSIBLE)
    for (first, last), logit in {(0, 2): 3.0, (0, 0): 1.0, (2, 3): 2.0, (4, 5): -0.5}.items():
        logits[first, last - first] = logit
    assert choose_spans(logits, 0.5).tolist() == [[0, 0], [0, 2]]
    assert choose_spans(logits, 0.3).tolist() == [[0, 0], [0, 2], [4, 5]]


def test_a_long_text_is_linked_across_segments_with_a_bounded_memory(checkpoint, stories, monkeypatch):
    monkeypatch.setattr(segments, "SEGMENT_WORDS", 50)
    for name, size in {"_BLOCK_MENTIONS": 8, "_RECENT_MENTIONS": 16, "_OLDER_MENTIONS": 8, "_CACHED_WORDS": 60}.items():
        monkeypatch.setattr(prediction, name, size)
    resolver = load_resolver(checkpoint)
    compared = []
    resolver.model.linker.register_forward_pre_hook(lambda _, sides: compared.append(len(sides[1].number)))
    document = repeated(stories.documents[0], 30)
    document = replace(document, clusters=(*document.clusters, ((40, 400),)))
    predicted = predict(resolver, document, "gold-mentions")
    assert sorted(predicted.mentions) == sorted(document.mentions)
    assert max(compared) <= 8 + 16 + 8
    assert any(cluster[-1][0] - cluster[0][0] > 200 for cluster in predicted.clusters)


def test_a_text_without_sentence_breaks_is_cut_into_segments(resolver, monkeypatch):
    monkeypatch.setattr(segments, "SEGMENT_WORDS", 50)
    cuts = resolver.segmenter.segments(Document("d", ("Bob",) * 130, sentence_starts=(0, 10)))
    assert [(cut.start, cut.end) for cut in cuts] == [(0, 10), (10, 56), (56, 99), (99, 130)]
