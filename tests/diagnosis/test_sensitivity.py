"""The sensitivity study, with a resolver whose behaviour is known."""

import json

import pytest

from cnercoref_core.diagnosis.sensitivity import Sensitivity, shipped_studies, study_sensitivity
from cnercoref_core.documents import Corpus
from cnercoref_core.formats.inline import parse_inline
from cnercoref_core.resources import ASSETS

GOLD = Corpus(tuple(parse_inline("# doc: d\n[Ann]a met [bob]b . So [Ann]a paid [bob]b . So [Ann]a left [Rome]", "")))


class Capitals:
    """Detects capitalised words, and links equal ones."""

    name = "capitals"

    def detect(self, document):
        assert not document.clusters
        return [(place, place) for place, word in enumerate(document.words) if word.istitle()]

    def link(self, document, mentions):
        assert not document.clusters
        words = dict.fromkeys(map(document.text, mentions))
        return tuple(tuple(span for span in mentions if document.text(span) == word) for word in words)


def test_each_curve_moves_one_of_precision_and_recall():
    study = study_sensitivity(Capitals(), GOLD, "test", steps=2)
    assert [point[1:4] for point in study.precision] == [(6, 4 / 6, 4 / 6), (5, 4 / 5, 4 / 6), (4, 1, 4 / 6)]
    assert [point[1:4] for point in study.recall] == [(6, 4 / 6, 4 / 6), (7, 5 / 7, 5 / 6), (8, 6 / 8, 1)]
    # Only Bob is missing: precision is 1 and recall 2/3 in each of the three metrics.
    assert study.precision[-1].conll_f1 == pytest.approx(0.8)
    # Only the cluster of "So" is spurious: recall is 1, and precision 3/4.
    assert study.recall[-1].conll_f1 == pytest.approx(6 / 7)
    assert Sensitivity.loads(json.dumps(study.to_dict())) == study


def test_dropped_singletons_are_not_gold_mentions():
    study = study_sensitivity(Capitals(), GOLD, "test", singletons="drop", steps=1)
    assert [point.mentions for point in study.precision] == [6, 3]


def test_the_command_starts_from_what_predict_scores(cli, tmp_path):
    gold = ASSETS / "sample" / "news.txt"
    study = json.loads(cli("sensitivity", gold, "--model", "baseline", "--steps", 1, "--json").stdout)
    scores = json.loads(cli("score", gold, gold.with_suffix(".baseline.jsonl"), "--tagger", "none", "--json").stdout)
    assert study["precision"][0]["conll_f1"] == pytest.approx(scores["standard"]["conll_f1"])
    assert study["precision"][-1]["precision"] == study["recall"][-1]["recall"] == 1
    assert "Missed mentions added" in cli("sensitivity", gold, "--model", "baseline", "--steps", 1).stdout
    assert cli("sensitivity", gold, "--model", tmp_path / "absent").returncode == 2


def test_the_shipped_study_runs_both_curves_to_their_end():
    (study,) = shipped_studies()
    assert study.precision[0] == study.recall[0]
    assert study.precision[-1].precision == study.recall[-1].recall == 1
