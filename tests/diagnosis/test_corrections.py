"""Properties of the corrections, on random documents."""

from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnercoref_core.diagnosis import errors, listing
from cnercoref_core.diagnosis.errors import DocumentErrors
from cnercoref_core.diagnosis.link_recall import count_links
from cnercoref_core.diagnosis.summary import Diagnosis, diagnose_evaluation
from cnercoref_core.documents import Corpus, Document, Syntax
from cnercoref_core.mentions import mention_form
from cnercoref_core.scoring import Layer, Settings, score_corpus

WORDS = ("the", "dog", "of", "Ann", ",", "who", "saw", "her", ".", "no", "cat", "in", "it")
SPANS = [(first, last) for first in range(len(WORDS)) for last in range(first, min(first + 3, len(WORDS)))]
UNPLACED = [(-1, -1), (-2, -2)]
TAGS = ((1, 1, "ANIMAL"), (3, 3, "PER"), (7, 7, "PER"), (10, 10, "ANIMAL"), (12, 12, "LOC"))


def clusters_of(home_of):
    homes = dict.fromkeys(home_of.values())
    return tuple(tuple(sorted(span for span in home_of if home_of[span] == home)) for home in homes)


def scored(gold, clusters, settings):
    layer = Layer("test", "test", (), {"d": TAGS})
    return score_corpus(Corpus((gold,)), Corpus((Document("d", clusters=tuple(clusters)),)), settings, layer)


@st.composite
def cases(draw, match=("exact", "head")):
    """A prediction that shares some of the gold's mentions, under any policy and matching, with or without trees."""
    random = draw(st.randoms(use_true_random=True))
    gold = {span: random.randrange(5) for span in random.sample(SPANS, random.randint(1, 16))}
    offered = [span for span in gold if random.random() < 0.7] + random.sample(
        SPANS + UNPLACED * 4, random.randrange(9)
    )
    predicted = {span: gold.get(span, 5) if random.random() < 0.5 else random.randrange(7) for span in offered}
    settings = Settings(singletons=draw(st.sampled_from(["keep", "drop"])), match=draw(st.sampled_from(match)))
    syntax = None
    if settings.match == "head" or random.random() < 0.5:
        parents = (-1, *(random.randrange(max(0, word - 2), word) for word in range(1, len(WORDS))))
        upos = tuple(random.choices(["NOUN", "VERB", "ADP", "PROPN"], k=len(WORDS)))
        syntax = Syntax(parents, ("dep",) * len(WORDS), upos, upos)
    return Document("d", WORDS, clusters_of(gold), syntax=syntax), clusters_of(predicted), settings


def partition(clusters):
    return sorted(tuple(sorted(cluster)) for cluster in clusters)


@given(cases())
def test_correcting_everything_gives_the_gold_and_nothing_the_prediction(case):
    (document,) = scored(*case).documents
    found = DocumentErrors(document)
    assert partition(found.corrected(found.errors)) == partition(one.mentions for one in document.gold)
    assert partition(found.corrected([])) == partition(one.mentions for one in document.predicted)


@given(cases())
def test_each_correction_applies_alone(case):
    (document,) = scored(*case).documents
    found = DocumentErrors(document)
    before = set(found.predicted_of)
    for error in found.errors:
        clusters = found.corrected([error])
        mentions = [span for cluster in clusters for span in cluster]
        assert len(mentions) == len(set(mentions))
        assert partition(clusters) != partition(found.corrected([]))
        touched = {*error.spans, *(found.mended[span] for span in error.spans if span in found.mended)}
        assert before ^ set(mentions) == (touched if error.detail else set())
        if error.cause != errors.DIVIDED:
            untouched = before - touched
            rest = [partition(filter(None, (untouched & set(one) for one in side))) for side in (clusters, case[1])]
            assert case[2].match == "head" or case[2].singletons == "drop" or rest[0] == rest[1]


@given(cases(match=["exact"]))
def test_a_gain_is_what_scoring_the_corrected_prediction_gives(case):
    gold, _, settings = case
    evaluation = scored(*case)
    diagnosis, found = diagnose_evaluation(evaluation), DocumentErrors(evaluation.documents[0])
    for field, gains in (("cause", diagnosis.causes), ("label", diagnosis.classes)):
        assert sum(gain.count for gain in gains.values()) == len(found.errors)
        for name, gain in gains.items():
            corrected = partition(found.corrected(error for error in found.errors if getattr(error, field) == name))
            after = scored(gold, corrected, settings).scores.conll_f1
            assert gain.gain == pytest.approx(after - evaluation.scores.conll_f1)
    assert diagnosis.conll_f1_all_fixed == pytest.approx(scored(gold, gold.clusters, settings).scores.conll_f1)
    assert Diagnosis.loads(diagnosis.dumps()) == diagnosis


@given(cases())
def test_the_order_of_clusters_changes_no_error(case):
    gold, predicted, settings = case

    def described(clusters):
        found = DocumentErrors(scored(gold, clusters, settings).documents[0])
        return Counter(error._replace(part=None) for error in found.errors)

    assert described(predicted) == described(predicted[::-1])


@given(cases())
def test_listed_mentions_are_those_that_the_class_scores_count(case):
    evaluation = scored(*case)
    listed = Counter((one.kind, one.label) for one in listing.list_mistakes(evaluation.documents))
    for label, counts in evaluation.scores.documents[0].mention.items():
        assert listed[listing.MISSED_MENTION, label] == counts.gold - counts.recalled
        assert listed[listing.SPURIOUS_MENTION, label] == counts.predicted - counts.correct
    for label, counts in evaluation.scores.documents[0].link.items():
        assert bool(listed[listing.MISSING_LINK, label]) == (counts.recalled < counts.gold)
        assert bool(listed[listing.WRONG_LINK, label]) == (counts.correct < counts.predicted)


@given(cases())
def test_link_recall_equals_a_count_of_every_pair(case):
    (document,) = scored(*case).documents
    together = {pair for cluster in document.predicted for pair in combinations(cluster.mentions, 2)}
    gold, recalled = Counter(), Counter()
    for cluster in document.gold:
        for earlier, later in combinations(cluster.mentions, 2):
            distance = "0-10" if later[0] - earlier[0] <= 10 else "11-25"
            cell = cluster.label, mention_form(document.document, later), distance
            gold[cell] += 1
            recalled[cell] += (earlier, later) in together
    assert set(count_links([document])) == {(*cell, recalled[cell], gold[cell]) for cell in gold}
