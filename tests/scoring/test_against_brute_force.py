"""The fast scores against their definitions, computed the slow and obvious way."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from cnercoref_core.documents import Corpus, Document, without_repeats
from cnercoref_core.mentions import FORMS
from cnercoref_core.metrics.counts import pool_by_name
from cnercoref_core.metrics.matching import best_matching
from cnercoref_core.scoring import Layer, Scores, Settings, score_corpus

WORDS = ("Ann", "saw", "her", "dog", "and", "it", "ran")
spans = st.tuples(st.integers(0, 6), st.integers(0, 2)).map(lambda pair: (pair[0], min(sum(pair), 6)))
clusters = st.lists(st.lists(spans, min_size=1, max_size=6), max_size=5).map(lambda found: without_repeats(found)[0])
tags = st.dictionaries(spans, st.sampled_from("ABC"), max_size=6).map(
    lambda found: tuple((*span, label) for span, label in sorted(found.items()))
)
cases = st.lists(st.tuples(clusters.filter(bool), clusters, tags), min_size=1, max_size=3)


def evaluation_of(case, **options):
    gold, predicted = (
        Corpus(tuple(Document(str(n), WORDS, row[side]) for n, row in enumerate(case))) for side in (0, 1)
    )
    layer = Layer("test", "test", ("A", "B", "C"), {str(n): row[2] for n, row in enumerate(case)})
    return score_corpus(gold, predicted, Settings(**options), layer)


def slow_label(cluster, tags, tau):
    votes = []
    for first, last in cluster:
        words = set(range(first, last + 1))
        overlaps = []
        for start, end, label in tags:
            tagged = set(range(start, end + 1))
            overlaps.append((Fraction(len(words & tagged), len(words | tagged)), start, end, label))
        if overlaps and max(overlaps)[0] >= tau:
            votes.append(max(overlaps))
    tally = Counter(vote[3] for vote in votes)
    ranked = sorted(tally, key=lambda label: (-tally[label], -sum(v[0] for v in votes if v[3] == label), label))
    return ranked[0] if ranked else "UNASSIGNED"


def slow_share(case, side, items, label, tau):
    hits = []
    for row in case:
        others = {item for cluster in row[1 - side] for item in items(cluster)}
        mine = [cluster for cluster in row[side] if slow_label(cluster, row[2], tau) == label]
        hits += [item in others for cluster in mine for item in items(cluster)]
    return (sum(hits) / len(hits) if hits else 0), len(hits)


@settings(max_examples=200)
@given(cases, st.sampled_from([0.25, 0.5, 1.0]), st.sampled_from(["keep", "drop"]))
def test_typed_scores(case, tau, singletons):
    result = evaluation_of(case, tau=tau, singletons=singletons).scores.to_dict()
    if singletons == "drop":
        case = [(*([c for c in side if len(c) > 1] for side in row[:2]), row[2]) for row in case]
    for metric, items in (("mention", list), ("link", lambda cluster: combinations(cluster, 2))):
        supported, pooled = [], np.zeros(4)
        for label in ("A", "B", "C", "UNASSIGNED"):
            (recall, gold), (precision, predicted) = (slow_share(case, side, items, label, tau) for side in (0, 1))
            if not gold and not predicted and label != "UNASSIGNED":
                assert label not in result[metric]["classes"]
                continue
            f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0
            expected = {"precision": precision, "recall": recall, "f1": f1, "gold": gold, "predicted": predicted}
            if not gold:
                expected |= {"recall": None, "f1": None}
            assert result[metric]["classes"][label] == pytest.approx(expected)
            if label != "UNASSIGNED":
                supported += [f1] * bool(gold)
                pooled += recall * gold, gold, precision * predicted, predicted
        assert result[metric]["macro_f1"] == (pytest.approx(np.mean(supported)) if supported else None)
        recall, precision = pooled[::2] / np.maximum(pooled[1::2], 1)
        micro = 2 * precision * recall / (precision + recall) if precision + recall else 0
        assert result[metric]["micro_f1"] == (pytest.approx(micro) if supported else None)


@given(cases)
def test_lea_and_blanc_from_listed_pairs(case):
    counts = evaluation_of(case).scores.standard_counts
    resolved = apart = 0
    for gold, predicted, _ in case:
        links = [{pair for cluster in side for pair in combinations(cluster, 2)} for side in (gold, predicted)]
        every = [set(combinations(sorted(sum(side, ())), 2)) for side in (gold, predicted)]
        apart += len((every[0] - links[0]) & (every[1] - links[1]))
        for cluster in gold:
            own = set(combinations(cluster, 2))
            resolved += len(cluster) * len(own & links[1]) / len(own) if own else cluster in predicted
    assert counts["lea"].recalled == pytest.approx(resolved)
    assert counts["blanc_noncoref"].recalled == apart


@given(cases)
def test_the_three_forms_divide_the_counts(case):
    evaluation = evaluation_of(case)
    parts = [document for form in FORMS for document in evaluation.scores_of_form(form).documents]
    for table in ("mention", "link", "common_link"):
        whole = pool_by_name(getattr(document, table) for document in evaluation.scores.documents)
        assert pool_by_name(getattr(document, table) for document in parts) == whole


@given(cases)
def test_cached_counts_give_the_same_result(case):
    scores = evaluation_of(case).scores
    assert Scores.loads(scores.dumps()).to_dict() == scores.to_dict()


@given(cases)
def test_the_order_of_documents_and_clusters_changes_nothing(case):
    turned = [(gold[::-1], predicted[::-1], tags) for gold, predicted, tags in reversed(case)]
    one, other = (evaluation_of(variant).scores.to_dict() for variant in (case, turned))
    assert one.pop("standard")["conll_f1"] == pytest.approx(other.pop("standard")["conll_f1"], abs=1e-12)
    assert one == other


@pytest.mark.parametrize("whole_numbers", [True, False])
def test_matching_finds_scipys_optimum(whole_numbers):
    random = np.random.default_rng(0)
    for _ in range(400):
        shape = random.integers(1, 15, 2)
        table = random.integers(1, 4, shape) if whole_numbers else random.random(shape)
        table = table * (random.random(shape) < random.random())
        weights = {r: {int(c): row[c] for c in row.nonzero()[0]} for r, row in enumerate(table) if row.any()}
        matching = best_matching(weights)
        assert len(set(matching.values())) == len(matching)
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        assert sum(table[cell] for cell in matching.items()) == pytest.approx(best)
