"""The standard scores against the CoNLL reference scorer, coval and the CorefUD scorer."""

import json

import pytest

from cnercoref_core import evaluate
from cnercoref_core.api.inputs import Options, evaluate_all

METRICS = ("mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea")


def f1_row(report):
    standard = report.to_dict()["standard"]
    return [round(100 * value, 2) for value in (*(standard[name]["f1"] for name in METRICS), standard["conll_f1"])]


def ontogum(shared, **options):
    gum = shared / "corpora/gum"
    predicted = shared / "predictions/ontogum-test.coref-mtl.jsonl"
    return evaluate(gum / "coref/ontogum/conllu", predicted, split=gum / "splits/test.txt", tagger="none", **options)


def test_all_91_reference_results(shared):
    folder = shared / "scorer-cases/reference"
    checked = 0
    for line in (folder / "expected.jsonl").read_text().splitlines():
        case = json.loads(line)
        key, response = case.pop("key"), case.pop("response")
        standard = evaluate(folder / key, folder / response, tagger="none").to_dict()["standard"]
        for metric, expected in case.items():
            assert standard[metric] == pytest.approx(expected, abs=1e-4), (response, metric)
            checked += 1
    assert checked == 91


def test_perturbed_litbank(shared):
    gold, predicted = shared / "corpora/litbank/coref/conll", shared / "scorer-cases/litbank-perturbed.jsonl"
    assert f1_row(evaluate(gold, predicted, tagger="none")) == [88.80, 87.09, 78.56, 82.25, 76.41, 78.50, 74.17, 80.69]
    [evaluation] = evaluate_all(gold, [predicted], Options(tagger="none"))
    for metric, counts in json.loads((shared / "scorer-cases/litbank-perturbed.counts.json").read_text()).items():
        expected = [counts[name] for name in ("recall_num", "recall_den", "precision_num", "precision_den")]
        assert list(evaluation.scores.standard_counts[metric]) == pytest.approx(expected, abs=1e-6), metric


def test_ontogum_common_documents(shared):
    assert f1_row(ontogum(shared, common_docs=True)) == [82.89, 78.59, 68.71, 70.86, 60.87, 72.15, 65.26, 69.39]


def test_ontogum_scores_missing_documents_as_empty(shared):
    report = ontogum(shared)
    assert f1_row(report) == [66.42, 63.07, 55.16, 56.77, 48.52, 58.03, 52.37, 55.58]
    assert any("8 of 30" in warning for warning in report.warnings)


def test_head_match_equals_the_corefud_scorer(shared):
    report = ontogum(shared, common_docs=True, match="head")
    _, muc, bcub, _, ceafe, _, _, conll = f1_row(report)
    assert [muc, bcub, ceafe, conll] == [80.37, 70.74, 62.71, 71.27]
    assert "match:head" in report.signature


@pytest.mark.slow
def test_two_systems_on_a_novel_score_against_each_other_by_class(shared):
    a, b = sorted((shared / "predictions").glob("pride-and-prejudice.*"))
    forward, backward = (evaluate(*pair, tagger="builtin").to_dict() for pair in ((a, b), (b, a)))
    people = forward["link"]["classes"]["PER"]
    assert people["predicted"] > 20_000_000  # One of its clusters has 6,685 mentions.
    assert 0 < people["f1"] < 1
    assert people["precision"] == backward["link"]["classes"]["PER"]["recall"]
