"""Small cases whose answers can be worked out on paper."""

import pytest

from cnercoref_core.documents import Corpus, Document, Syntax
from cnercoref_core.errors import InputError
from cnercoref_core.labeling.assignment import TagIndex
from cnercoref_core.labeling.clusters import label_cluster
from cnercoref_core.mentions import mention_form
from cnercoref_core.metrics.head_match import match_by_head
from cnercoref_core.scoring import Layer, Settings, score_corpus

WORDS = ("Mr.", "Hale", "fed", "the", "farm", "dog", ".", "He", "liked", "it", "and", "you")
TAGS = ((1, 1, "PER"), (4, 4, "STRUCT"), (5, 5, "ANIMAL"))
GOLD = (((0, 1), (7, 7)), ((4, 5), (9, 9)), ((11, 11),))


def label(cluster, tags, tau=0.5):
    return label_cluster(cluster, TagIndex(tags, tau))


def score(predicted, gold=GOLD, corrections=None, **options):
    layer = Layer("test", "test", (), {"d": TAGS}, corrections={"d": corrections or {}})
    gold, predicted = (Corpus((Document("d", WORDS, side),)) for side in (gold, predicted))
    return score_corpus(gold, predicted, Settings(**options), layer).scores


def test_an_overlap_of_exactly_one_half_labels_and_a_third_does_not():
    assert label(((0, 1), (7, 7)), TAGS)[::2] == ("PER", ("overlap", "propagation"))
    assert label(((0, 1),), TAGS, tau=0.51).label == "UNASSIGNED"
    assert label(((3, 5),), TAGS).label == "UNASSIGNED"


def test_the_later_span_wins_on_equal_overlap():
    assert label(((4, 5),), TAGS).label == "ANIMAL"


def test_the_majority_overrules_a_mentions_own_class():
    labeled = label(((0, 1), (1, 1), (5, 5)), TAGS)
    assert (labeled.label, labeled.own_labels) == ("PER", ("PER", "PER", "ANIMAL"))


def test_a_tied_vote_goes_to_mean_overlap_and_then_to_the_alphabet():
    assert label(((1, 1), (4, 5)), TAGS).label == "PER"
    assert label(((1, 1), (5, 5)), TAGS).label == "ANIMAL"


def test_precision_and_recall_follow_their_own_sides_labels():
    scores = score((((0, 1), (7, 7), (9, 9)), ((3, 5),)))
    assert scores.mention.classes["PER"] == (1, 1, 1, 2, 3)
    assert scores.mention.classes["ANIMAL"] == (0, 0.5, 0, 2, 0)
    assert scores.link.classes["PER"] == pytest.approx((1 / 3, 1, 0.5, 1, 3))
    assert (scores.mention.macro_f1, scores.mention.micro_f1) == pytest.approx((0.5, 6 / 7))
    assert scores.mention.all == pytest.approx((3 / 4, 3 / 5, 2 / 3, 5, 4))
    assert scores.coverage("gold") == {"direct": 0.4, "propagated": 0.4, "unassigned": 0.2}
    assert scores.coverage("gold_pronouns") == pytest.approx({"direct": 0, "propagated": 2 / 3, "unassigned": 1 / 3})


def test_a_correction_reaches_predicted_clusters_with_over_half_their_mentions_in_it():
    corrections = {(0, 1): "SUPER"}
    mostly, half = (((0, 1), (7, 7), (9, 9)),), (((0, 1), (9, 9)),)
    assert score(mostly, corrections=corrections).mention.classes["SUPER"][3:] == (2, 3)
    assert score(half, corrections=corrections).mention.classes["SUPER"][3:] == (2, 0)
    assert "corrections:1@" in str(score(half, corrections=corrections).signature)


def test_the_mode_is_told_from_the_mentions_unless_declared():
    assert score(GOLD).mode == "gold-mentions"
    assert score(GOLD, mode="end-to-end").mode == "end-to-end"
    assert score(GOLD[:2], singletons="drop").mode == "gold-mentions"
    partial = score(GOLD[:2])
    assert partial.mode == "end-to-end"
    assert any("--mode" in warning for warning in partial.warnings)
    assert any("not in the gold" in warning for warning in score((((3, 5),),), mode="gold-mentions").warnings)


def test_auto_drops_singletons_only_where_the_gold_has_none():
    assert score(GOLD, singletons="auto").signature.singletons == "keep"
    assert score(GOLD, gold=GOLD[:2], singletons="auto").conll_f1 == 1
    kept = score(GOLD, gold=GOLD[:2])
    assert kept.conll_f1 < 1
    assert any("--singletons drop" in warning for warning in kept.warnings)
    assert any("UNASSIGNED" in warning for warning in kept.warnings)


def test_a_signature_names_what_differs():
    differences = score(GOLD).signature.differences(score(GOLD[:2], gold=GOLD[:2], tau=0.6).signature)
    assert [difference.split()[0] for difference in differences] == ["gold", "tau"]


def test_head_match_pairs_one_to_one_and_prefers_the_closer_span():
    syntax = Syntax((1, 2, -1, 5, 5, 2, 2), ("dep",) * 7, ("NOUN",) * 6 + ("PUNCT",), ("_",) * 7)
    assert match_by_head(syntax, [(3, 5), (0, 1)], [(5, 5), (4, 5), (4, 4), (0, 1), (1, 1)]) == {(4, 5): (3, 5)}
    with pytest.raises(InputError, match="needs dependency trees"):
        score(GOLD, match="head")


@pytest.mark.parametrize(
    ("text", "form"),
    [("She", "pronoun"), ("US", "name"), ("the Bank of a town", "name"), ("the bank of Rome", "nominal")],
)
def test_a_mentions_form_follows_its_head(text, form):
    words = tuple(text.split())
    assert mention_form(Document("d", words), (0, len(words) - 1)) == form
