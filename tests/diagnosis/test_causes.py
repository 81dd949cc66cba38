"""Worked examples of each cause and kind of error."""

import pytest

from cnercoref_core.diagnosis import details, listing
from cnercoref_core.diagnosis.errors import DocumentErrors
from cnercoref_core.diagnosis.summary import diagnose_evaluation
from cnercoref_core.documents import Document, Syntax

GOLD = "[Ann]a:PER fed [the dog]d:ANIMAL and [she]a patted [it]d as [she]a hummed [her]a tune ."


@pytest.mark.parametrize(
    ("predicted", "cause", "label"),
    [
        ("[Ann]a fed the [dog]d and [she]a patted [it]d as [she]a hummed [her]a tune .", "span error", "ANIMAL"),
        (
            "[Ann]a fed [the dog]a and [she]a patted [it]a as [she]a hummed [her]a tune .",
            "conflated entities",
            "ANIMAL",
        ),
        ("[Ann]a fed [the dog]d and [she]a patted [it]d as [she]a hummed [her]a [tune]d .", "extra mention", "ANIMAL"),
        (
            "[Ann]a [fed]x [the dog]d and [she]a patted [it]d as [she]a hummed [her]a [tune]x .",
            "extra entity",
            "UNASSIGNED",
        ),
        ("Ann fed [the dog]d and [she]a patted [it]d as [she]a hummed [her]a tune .", "missing mention", "PER"),
        ("[Ann]a fed the dog and [she]a patted it as [she]a hummed [her]a tune .", "missing entity", "ANIMAL"),
        ("[Ann]a fed [the dog]d and [she]a patted [it]d as [she]b hummed [her]b tune .", "divided entity", "PER"),
    ],
)
def test_one_error_has_one_cause_and_one_class_and_costs_all_that_is_lost(evaluated, predicted, cause, label):
    diagnosis = diagnose_evaluation(evaluated(GOLD, predicted))
    for gains, name in ((diagnosis.causes, cause), (diagnosis.classes, label)):
        assert {key: gain.count for key, gain in gains.items() if gain.count} == {name: 1}
        assert gains[name].gain == pytest.approx(1 - diagnosis.conll_f1)
    assert diagnosis.conll_f1 < diagnosis.conll_f1_all_fixed == 1


def test_a_gain_leaves_the_other_errors(evaluated):
    predicted = "[Ann]a fed the dog and [she]a patted it as [she]b hummed [her]b tune ."
    # As predicted: MUC P 1, R 2/4; B-cubed P 1, R 2/6; CEAF-e P = R = (2/3) / 2.
    before = (2 / 3 + 1 / 2 + 1 / 3) / 3
    # With Ann joined and the dog still missing: P 1 in each, and R 3/4, 4/6 and 1/2.
    after = (6 / 7 + 4 / 5 + 2 / 3) / 3
    diagnosis = diagnose_evaluation(evaluated(GOLD, predicted))
    assert diagnosis.conll_f1 == pytest.approx(before)
    assert diagnosis.causes["divided entity"].gain == pytest.approx(after - before)
    assert diagnosis.cells["PER"] == {"divided entity": diagnosis.causes["divided entity"]}


def test_joining_an_entity_keeps_what_was_wrongly_attached_to_it(evaluated):
    predicted = "[Ann]a fed [the dog]d and [she]a patted [it]b as [she]b hummed [her]b [tune]b ."
    found = DocumentErrors(evaluated(GOLD, predicted).documents[0])
    joined = found.corrected(one for one in found.errors if (one.cause, one.label) == ("divided entity", "PER"))
    texts = sorted(sorted(map(found.scored.document.text, cluster)) for cluster in joined)
    assert texts == [["Ann", "her", "it", "she", "she", "tune"], ["the dog"]]


def test_conflations_go_by_both_classes(evaluated):
    predicted = "[Ann]a fed [the dog]d and [she]a patted [it]a as [she]a hummed [her]a tune ."
    assert diagnose_evaluation(evaluated(GOLD, predicted)).conflations == {"ANIMAL": {"PER": 1}}


@pytest.mark.parametrize(
    ("gold", "predicted", "detail"),
    [
        ("[the [Macao]:LOC bridge]:LOC opened", "[the Macao bridge] opened", "nested mention"),
        ("told [a story]:MEDIA from the start", "told [a story from the start]", "prepositional attachment"),
        ("[a friend of mine]:PER came", "[a friend] of mine came", "prepositional attachment"),
        ("I want [one]:FOOD .", "I want [one .]", "stray punctuation"),
        ("at [noon]:TIME , when stocks fell", "at [noon , when stocks fell]", "relative clause"),
        ("[the house]:LOC in which we met", "[the house in which we met]", "relative clause"),
        ("[Ann]:PER saw no media", "[Ann] saw [no media]", "generic phrase"),
        ("[the old dog]:ANIMAL slept", "the [old dog] slept", "other"),
    ],
)
def test_kinds_of_mention_error(evaluated, gold, predicted, detail):
    found = diagnose_evaluation(evaluated(gold, predicted)).details
    assert {name: gain.count for name, gain in found.items()} == {detail: 1}


def test_trees_tell_a_verb_and_a_relative_clause_without_a_pronoun():
    upos = ("DET", "NOUN", "PRON", "VERB", "VERB")
    syntax = Syntax((1, 4, 3, 1, -1), ("det", "nsubj", "nsubj", "acl:relcl", "root"), upos, upos)
    document = Document("d", ("the", "man", "we", "met", "left"), syntax=syntax)
    assert details.detail_of_missed(document, (4, 4), is_nested=False) == "verbal mention"
    assert details.detail_of_span_error(document, (0, 1), (0, 3)) == "relative clause"


def test_a_possessor_is_not_a_span_error_of_what_it_owns(evaluated):
    causes = diagnose_evaluation(evaluated("[her dog]:ANIMAL", "[her] dog")).causes
    assert {cause for cause, gain in causes.items() if gain.count} == {"missing entity", "extra entity"}


def test_what_b_fixed_and_broke(evaluated):
    a = evaluated(GOLD, "[Ann]a fed the dog and [she]a patted [it]a as [she]a hummed [her]a tune .")
    b = evaluated(GOLD, "[Ann]a fed [the dog]d and [she]a patted [it]d as [she]a hummed [her]b tune .")
    text = a.documents[0].document.text
    fixed, broke = (
        [(one.kind, text(one.span), one.cause) for one in side] for side in listing.changes(a.documents, b.documents)
    )
    assert fixed == [
        ("missed mention", "the dog", "missing mention"),
        ("missing link", "it", "missing mention"),
        ("wrong link", "it", "conflated entities"),
        ("wrong link", "she", "conflated entities"),
    ]
    assert broke == [("missing link", "her", "divided entity")]
    assert listing.changes(a.documents, a.documents) == ([], [])
