"""Findings and the effect of wrong labels, on systems whose weaknesses were planted."""

import pytest

from cnercoref_core.diagnosis.domains import RunScores
from cnercoref_core.diagnosis.findings import findings
from cnercoref_core.diagnosis.label_noise import label_effect, measured_rates
from cnercoref_core.diagnosis.summary import diagnose_evaluation
from cnercoref_core.diagnosis.weaknesses import rank_weaknesses


def crowd(missed):
    """Twenty people, each named twice, and one meal, named three times."""
    people = [f"[Ann]p{n}:PER and [she]p{n}" if n >= missed else "Ann and she" for n in range(20)]
    return "\n".join([*people, "[soup]f:FOOD " + ("soup soup" if missed else "[soup]f [soup]f")])


@pytest.mark.parametrize(("documents", "status"), [(3, "descriptive"), (10, "clear")])
def test_the_largest_class_has_most_at_stake_and_a_small_one_falls_furthest(evaluated, documents, status):
    evaluation = evaluated([crowd(0)] * documents, [crowd(5)] * documents)
    diagnosis = diagnose_evaluation(evaluation)
    ranks = [(one.label, one.stake_rank) for one in rank_weaknesses(evaluation.scores, diagnosis)]
    assert ranks == [("PER", 1), ("FOOD", 2)]
    found = findings(RunScores("s", "d", None, evaluation.scores), diagnosis)
    stake, shortfall, cause = found[:3]
    assert (stake.evidence.label, shortfall.evidence.label, cause.evidence.cause) == ("PER", "FOOD", "missing entity")
    assert "Mention F1 is 50.0" in shortfall.text
    assert {finding.status for finding in found[:3]} == {status}


def test_errors_in_one_document_could_be_noise(evaluated):
    evaluation = evaluated([crowd(0)] * 10, [crowd(5)] + [crowd(0)] * 9)
    found = findings(RunScores("s", "d", None, evaluation.scores), diagnose_evaluation(evaluation))
    assert {finding.status for finding in found[:3]} == {"could be noise"}


def test_other_runs_add_a_domain_gap_and_a_rival(evaluated, story):
    home, away = (evaluated([story()] * 8, [story(0, missed)] * 8) for missed in (1, 4))
    runs = [
        RunScores("ours", "away", "home", away.scores),
        RunScores("ours", "home", "home", home.scores),
        RunScores("theirs", "away", None, home.scores),
    ]
    *_, gap, rival = findings(runs[0], diagnose_evaluation(away), runs)
    assert (gap.evidence.topic, gap.evidence.label, gap.status) == ("domains", "FOOD", "clear")
    assert "from 88.9 to 33.3" in gap.text
    assert "behind theirs" in rival.text
    assert rival.status == "clear"


def test_a_perfect_system_is_charged_with_nothing(evaluated, story):
    evaluation = evaluated(story(), story())
    found = findings(RunScores("s", "d", None, evaluation.scores), diagnose_evaluation(evaluation))
    assert [finding.text for finding in found] == ["CoNLL F1 is 100.0 on 1 document."]


def test_right_labels_move_nothing(evaluated, story):
    evaluation = evaluated([story()] * 3, [story(1, 3)] * 3)
    effect = label_effect(evaluation, measured_rates("gold", {"PER": {"PER": 50}, "FOOD": {"FOOD": 50}}))
    for shift in (*effect.mention.values(), *effect.link.values()):
        assert (shift.mean, shift.low, shift.high) == pytest.approx((shift.f1,) * 3)


def test_wrong_labels_mix_the_classes(evaluated, story):
    evaluation = evaluated([story()] * 30, [story(0, 5)] * 30)
    effect = label_effect(evaluation, measured_rates("gold", {"PER": {"PER": 5000, "FOOD": 5000}}))
    # FOOD gains half of the people, who were all found: its recall becomes 1/3. Those who stay keep their predictions.
    assert effect.mention["FOOD"].mean == pytest.approx(0.5, abs=0.02)
    assert effect.mention["FOOD"].low < 0.5 < effect.mention["FOOD"].high
    assert effect.mention["PER"] == (1, 1, 1, 1, "audit")


def test_the_audit_comes_before_the_taggers_rates_where_it_checked_enough(evaluated, story):
    rates = measured_rates("builtin", {"PER": {"PER": 9, "GROUP": 1}, "LOC": {"ORG": 1}})
    assert (rates.sources["PER"], rates.sources["LOC"]) == ("audit", "tagger")
    assert label_effect(evaluated(story(), story()), measured_rates("ner")) is None
