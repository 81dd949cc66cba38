"""Intervals and verdicts, against SciPy and against cases worked by hand."""

import random
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks.false_alarms import false_alarms, perturbed
from cnercoref_core.diagnosis.comparison import compare_across, compare_scores
from cnercoref_core.diagnosis.curves import class_curves
from cnercoref_core.diagnosis.domains import RunScores, domain_scores
from cnercoref_core.diagnosis.intervals import conll_interval, score_intervals
from cnercoref_core.documents import Corpus, Document
from cnercoref_core.errors import InputError
from cnercoref_core.scoring import Settings, build_layer, score_corpus
from cnercoref_core.tagging.gold import GoldTagger


@pytest.fixture
def system(evaluated, story):
    """The scores of a system that misses so many meals, and so many people, in each document."""

    def score(food, people=None, **settings):
        missed = zip(people or [0] * len(food), food, strict=True)
        return evaluated([story()] * len(food), [story(*counts) for counts in missed], **settings).scores

    return score


def test_the_exact_test_equals_scipys(system):
    a, b = system([0, 1, 2, 0, 1, 3, 0, 2]), system([2, 1, 4, 1, 0, 5, 3, 2])
    pool = a.documents + b.documents

    def delta(first, second):
        f1_a, f1_b = (replace(a, documents=tuple(pool[i] for i in side)).conll_f1 for side in (first, second))
        return f1_b - f1_a

    expected = stats.permutation_test((range(8), range(8, 16)), delta, permutation_type="samples")
    found = compare_scores(a, b).conll_f1
    assert (found.delta, found.p_value) == pytest.approx((expected.statistic, expected.pvalue))


def test_the_interval_is_close_to_scipys(system):
    missed = np.random.default_rng(1).integers(0, 6, 40)

    def f1(missed, axis):
        recall = 1 - missed.mean(axis) / 5
        return 2 * recall / (1 + recall)

    expected = stats.bootstrap((missed,), f1, method="percentile", rng=0).confidence_interval
    intervals = score_intervals(system(missed.tolist()), metric="mention")
    assert intervals.classes["FOOD"] == pytest.approx(tuple(expected), abs=0.01)
    assert intervals.classes["PER"] == (1, 1)


@pytest.mark.parametrize("documents", [8, 20])
def test_only_the_class_that_got_worse_is_flagged(system, documents):
    good, bad = system([0] * documents), system([2] * documents)
    comparison = compare_scores(good, bad)
    food, people = comparison.mention.classes["FOOD"], comparison.mention.classes["PER"]
    assert (food.a, food.b, food.delta, food.low, food.high) == pytest.approx((1, 0.75, -0.25, -0.25, -0.25))
    assert (food.verdict, people.verdict) == ("worse", "could be noise")
    assert comparison.regressions == ["CoNLL F1", "FOOD Mention F1", "FOOD Link F1"]
    assert compare_scores(bad, good).regressions == []
    assert compare_scores(bad, good).link.classes["FOOD"].verdict == "better"


def test_p_values_are_corrected_for_classes_and_metrics(system):
    # Each class is worse in four documents of its own. Alone, 2 of 16 swaps are as extreme; for either, 1 - (7/8)^2.
    comparison = compare_scores(system([0] * 8), system([2] * 4 + [0] * 4, [0] * 4 + [2] * 4))
    assert comparison.mention.classes["FOOD"].p_value == pytest.approx(2 * (1 - (7 / 8) ** 2))


def test_seven_documents_give_no_verdict(system):
    comparison = compare_scores(system([0] * 7), system([4] * 7))
    for difference in (comparison.conll_f1, comparison.mention.classes["FOOD"]):
        assert difference.delta < 0
        assert (difference.low, difference.high, difference.significant) == (None, None, None)
        assert difference.verdict == "too few documents"
    assert "Too few documents" in comparison.warnings[0]
    assert conll_interval(system([0] * 7)) is None


def test_thin_support_and_a_single_document_give_no_verdict(evaluated):
    rest = ["[Ann]a:PER and [she]a left"] * 8
    gold = ["[soup]b:FOOD " * 30, *rest]
    comparison = compare_scores(evaluated(gold, gold).scores, evaluated(gold, ["soup " * 30, *rest]).scores)
    assert comparison.mention.classes["PER"].verdict == "too little support"
    assert comparison.mention.classes["FOOD"].verdict == "too few documents"
    assert comparison.mention.classes["UNASSIGNED"].delta is None


def test_the_order_of_documents_changes_nothing(system):
    a, b = system([0, 1, 2] * 6), system([2, 0, 4, 1, 1, 3] * 3)
    assert compare_scores(replace(a, documents=a.documents[::-1]), b) == compare_scores(a, b)


def test_unlike_results_are_compared_with_a_warning(system):
    a, b = system([0] * 9), system([1] * 9, mode="oracle", tau=0.9)
    comparison = compare_scores(a, b.where(lambda document: document.key != "d00"))
    assert comparison.documents == 8
    for warning, words in zip(
        comparison.warnings, ["only the 8", "modes differ", "tau (0.5 against 0.9)"], strict=True
    ):
        assert words in warning
    with pytest.raises(InputError, match="no document in common"):
        compare_scores(a.where(lambda one: one.key == "d00"), b.where(lambda one: one.key == "d01"))


def test_out_of_domain_is_the_mean_over_datasets_with_support(system, evaluated):
    no_food = evaluated("[Ann]a:PER and [she]a", "[Ann]a and she").scores
    datasets = {"home": system([0]), "small": system([2]), "large": system([5] * 9), "no food": no_food}
    domains = domain_scores([RunScores("s", name, "home", scores) for name, scores in datasets.items()], "mention")
    food = domains.classes["FOOD"]
    assert (food.in_domain, food.out_of_domain, food.datasets) == (1, pytest.approx(0.375), ("small", "large"))
    assert domains.out_of_domain_mean == pytest.approx((0.375 + (1 + 1 + 2 / 3) / 3) / 2)

    perfect = {"small": system([0]), "large": system([0] * 9), "no food": no_food}
    across = compare_across([(scores, datasets[name]) for name, scores in perfect.items()])
    assert across.mention.classes["FOOD"].b == pytest.approx(food.out_of_domain)
    assert across.mention.macro.b == pytest.approx(domains.out_of_domain_mean)


def test_curves_follow_the_checkpoints(system):
    curves = class_curves({f"epoch {5 - missed}": system([missed] * 8) for missed in (4, 2, 0)}, "link")
    assert [point.checkpoint for point in curves["FOOD"]] == ["epoch 1", "epoch 3", "epoch 5"]
    assert [point.f1 for point in curves["FOOD"]] == pytest.approx([0, 6 / 13, 1])


@pytest.mark.slow
def test_equally_good_systems_raise_few_false_alarms():
    generator = random.Random(0)
    documents = []
    for number in range(40):
        homes = [int(generator.expovariate(0.1)) for _ in range(150)]
        clusters = tuple(tuple((word, word) for word in range(150) if homes[word] == home) for home in set(homes))
        label_of = {home: f"C{int(generator.expovariate(0.25))}" for home in homes}
        types = tuple((word, word, label_of[home]) for word, home in enumerate(homes))
        documents.append(Document(str(number), ("word",) * 150, clusters, entity_types=types))
    gold, layer = Corpus(tuple(documents)), build_layer(documents, GoldTagger())
    versions = [score_corpus(gold, perturbed(gold, seed), Settings(), layer).scores for seed in range(6)]
    shares = false_alarms(versions, documents=10, count=400)
    # 5%, and two standard errors of so short a simulation.
    assert 0 < shares["any class"] <= 0.072
    assert shares["intervals alone"] > 0.3
