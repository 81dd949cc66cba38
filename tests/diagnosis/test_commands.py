"""`diagnose` and `compare`, as commands and from Python."""

import json

import pytest

import cnercoref_core

DIFFERENCE_KEYS = {"a", "b", "delta", "low", "high", "significant"}


@pytest.fixture
def files(written, story):
    """The gold, and predictions that miss one, two and four meals in each of eight documents."""
    return [written(f"missed-{missed}.txt", [story(0, missed)] * 8) for missed in (0, 1, 2, 4)]


def test_diagnose_prints_the_promised_keys(cli, files):
    gold, _, predicted, _ = files
    result = json.loads(cli("diagnose", gold, predicted, "--tagger", "gold", "--json").stdout)
    lost = {"count": 16, "gain": pytest.approx(1 - result["conll_f1"])}
    assert result["conll_f1_all_fixed"] == 1
    assert result["causes"]["missing mention"] == result["classes"]["FOOD"] == lost
    assert result["causes"]["divided entity"] == result["classes"]["PER"] == {"count": 0, "gain": 0}

    report = cnercoref_core.diagnose(gold, predicted, tagger="gold")
    assert report.to_dict() == result
    assert f"{report}\n" == cli("diagnose", gold, predicted, "--tagger", "gold").stdout
    assert report.causes.loc["missing mention", "count"] == report.classes.loc["FOOD", "count"] == 16
    assert set(report.mistakes["text"]) == {"soup"}
    assert report.figure("classes").data[0].y[0] == "FOOD"


def test_without_a_tagger_there_are_causes_and_a_conll_verdict(cli, files):
    gold, good, _, bad = files
    report = cnercoref_core.diagnose(gold, bad, tagger="none")
    assert report.causes["count"].sum() == 32
    with pytest.raises(cnercoref_core.InputError, match="with a tagger"):
        report.figure("classes")
    gate = cli("compare", gold, gold, good, bad, "--tagger", "none", "--fail-on-regression")
    assert gate.returncode == 1
    assert "worse in B: CoNLL F1." in gate.stderr


def test_compare_prints_the_promised_keys(cli, files):
    gold, good, _, bad = files
    done = cli("compare", gold, good, bad, "--tagger", "gold", "--json")
    result = json.loads(done.stdout)
    assert done.returncode == 0
    assert set(result["conll_f1"]) == set(result["link"]["classes"]["PER"]) == DIFFERENCE_KEYS
    assert result["mention"]["classes"]["FOOD"]["delta"] == pytest.approx(1 / 3 - 8 / 9)

    report = cnercoref_core.compare(gold, good, bad, tagger="gold")
    assert report.to_dict() == result
    assert report.mention.loc["FOOD", "verdict"] == report.link.loc["FOOD", "verdict"] == "worse"
    assert report.figure().data[0].x[0] == pytest.approx(100 * (1 / 3 - 8 / 9))


def test_the_gate_fails_only_on_a_significant_loss(cli, files, written, story):
    gold, good, _, bad = files
    gate = ("--tagger", "gold", "--fail-on-regression")
    failed = cli("compare", gold, good, bad, *gate)
    assert failed.returncode == 1
    assert "FOOD Mention F1" in failed.stderr
    assert cli("compare", gold, bad, good, *gate).returncode == 0
    assert cli("compare", gold, good, good, *gate).returncode == 0

    few = written("few.txt", [story()] * 3)
    undecided = cli("compare", few, good, bad, *gate)
    assert undecided.returncode == 0
    assert "cannot fail" in undecided.stderr
    assert cli("compare", gold, good, *gate).returncode == 2


def test_three_checkpoints_give_curves_and_the_last_step(cli, files):
    gold, *checkpoints = files
    report = cnercoref_core.compare(gold, *checkpoints, tagger="gold")
    curve = report.to_dict()["curves"]["mention"]["FOOD"]
    assert [point["checkpoint"] for point in curve] == list(map(str, checkpoints))
    assert [point["f1"] for point in curve] == pytest.approx([8 / 9, 3 / 4, 1 / 3])
    assert report.mention.loc["FOOD", "a"] == pytest.approx(3 / 4)
    assert {trace.name for trace in report.figure().data} >= {"FOOD", "PER"}
    assert "88.9   75.0   33.3" in cli("compare", gold, *checkpoints, "--tagger", "gold").stdout


def test_an_audit_gives_the_rates_of_wrong_labels(cli, files):
    from cnercoref_core.workspace import Workspace

    gold, predicted, *_ = files
    assert cli("add", gold, predicted, "--dataset", "meals", "--tagger", "gold").returncode == 0
    command = ("diagnose", gold, predicted, "--audit", "meals", "--json")
    assert "no verdict" in cli(*command, "--tagger", "gold").stderr
    Workspace().set_verdicts("meals", {f"d{n:02}": {(0, 0): "PER" if n % 2 else "FOOD"} for n in range(8)})
    effect = json.loads(cli(*command, "--tagger", "gold").stdout)["label_effect"]["mention"]
    assert effect["PER"]["rates"] == "audit"
    assert effect["FOOD"]["mean"] > effect["FOOD"]["f1"]
    assert "same --tagger" in cli(*command, "--tagger", "none").stderr


@pytest.mark.parametrize(("match", "known"), [("exact", 0.6939), ("head", 0.7127)])
def test_a_published_system_corrects_to_the_gold(shared, match, known):
    predicted = shared / "predictions" / "ontogum-test.coref-mtl.jsonl"
    gold, split = shared / "corpora/gum/coref/ontogum/conllu", shared / "corpora/gum/splits/test.txt"
    result = cnercoref_core.diagnose(
        gold, predicted, tagger="none", match=match, split=split, common_docs=True
    ).to_dict()
    assert (result["conll_f1"], result["conll_f1_all_fixed"]) == (pytest.approx(known, abs=5e-5), 1)
