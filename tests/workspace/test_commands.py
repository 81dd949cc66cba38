"""`add`, `runs` and `remove`, as a user meets them."""

import json

import pytest


def listed(cli):
    return json.loads(cli("runs", "--json").stdout)


def test_a_stored_run_is_listed_with_the_score_worked_out_by_hand(filled, files, cli):
    [run] = listed(cli)
    assert run.pop("conll_f1") == pytest.approx(files.no_dog_f1)
    expected = {"system": "no-dog", "dataset": "pets", "trained_on": "pets", "mode": "end-to-end", "singletons": "keep"}
    assert run.items() >= expected.items()
    assert "83.02" in cli("runs").stdout


def test_stored_scores_are_those_of_the_score_command(filled, files, cli):
    direct = json.loads(cli("score", files.gold, files.no_dog, "--tagger", "gold", "--json").stdout)
    assert filled.scores(filled.runs()[0]).to_dict() == direct
    assert direct["mention"]["classes"]["ANIMAL"]["recall"] == 0


def test_adding_the_same_again_stores_nothing_new(filled, files, cli):
    before = filled.revision()
    assert "Already stored" in cli("add", files.gold, files.no_dog).stdout
    assert filled.revision() == before


def test_a_stored_dataset_is_named_in_place_of_its_gold_and_keeps_its_tagger(filled, files, cli):
    assert cli("add", "pets", files.perfect).returncode == 0
    run = filled.run("perfect", "pets", "gold-mentions")
    assert (filled.scores(run).conll_f1, filled.scores(run).signature.tagger) == (1, "gold")


def test_other_clusters_replace_a_run_only_when_asked(filled, files, cli):
    command = ("add", "pets", files.only_a, "--system", "no-dog", "--common-docs", "--mode", "end-to-end")
    refused = cli(*command)
    assert (refused.returncode, "--replace" in refused.stderr) == (2, True)
    assert listed(cli)[0]["conll_f1"] == pytest.approx(files.no_dog_f1)
    assert cli(*command, "--replace").returncode == 0
    assert [(run["conll_f1"], run["documents"]) for run in listed(cli)] == [(1, 1)]


def test_another_gold_cannot_take_a_stored_name(filled, files, cli):
    files.gold.write_text(files.gold.read_text().replace("[cake]:FOOD", "cake"))
    result = cli("add", files.gold, "--tagger", "gold")
    assert (result.returncode, "another gold" in result.stderr) == (2, True)
    assert filled.dataset("pets").mentions == 7


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (["OUTSIDE"], "lies outside"),
        (["ONLY_B", "--system", "twins"], "a name of its own"),
        (["--system", " "], "one line"),
        (["--mode", "sideways"], "--mode"),
        (["--singletons", "some"], "--singletons"),
        (["--match", "head"], "dependency trees"),
        (["--tagger", "no such tagger"], "unknown tagger"),
    ],
)
def test_one_fault_stores_nothing_at_all(workspace, files, cli, extra, cause):
    extra = [getattr(files, word.lower()) if word.isupper() else word for word in extra]
    result = cli("add", "--tagger", "gold", files.gold, files.no_dog, *extra)
    assert (result.returncode, result.stdout, result.stderr.count("error: ")) == (2, "", 1)
    assert cause in result.stderr
    assert workspace.datasets() == []


def test_auto_drops_singletons_where_the_gold_has_none_and_can_be_changed(workspace, files, cli):
    files.gold.write_text(files.gold.read_text().replace("[cake]:FOOD", "cake"))
    assert "dropped" in cli("add", files.gold, files.perfect, "--tagger", "none").stderr
    assert [(run["singletons"], run["conll_f1"]) for run in listed(cli)] == [("drop", 1)]
    cli("add", "pets", "--singletons", "keep")
    assert listed(cli)[0]["conll_f1"] == pytest.approx((1 + 12 / 13 + 6 / 7) / 3)


def test_spans_from_a_file_outlive_the_file_and_the_cache(workspace, files, cli, tmp_path):
    tags = tmp_path / "tags.jsonl"
    tags.write_text('{"doc_key": "a", "spans": [[3, 3, "PET"]]}\n{"doc_key": "b", "spans": []}\n')
    assert cli("add", files.gold, files.no_dog, "--tags", tags).returncode == 0
    tags.unlink()
    cli("workspace", "clear-cache")
    assert workspace.support("pets") == {"PET": 2, "UNASSIGNED": 5}


def test_names_stay_text(workspace, files, cli):
    name = '\'); DROP TABLE runs; -- <b>é猫</b> "=1+1"'
    cli("add", files.gold, files.no_dog, "--tagger", "gold", "--dataset", name, "--system", name, "--trained-on", name)
    assert [(run["system"], run["dataset"], run["trained_on"]) for run in listed(cli)] == [(name, name, name)]


def test_removing_a_run_keeps_another_with_the_same_clusters(filled, files, cli):
    cli("add", "pets", files.no_dog, "--system", "copy")
    assert cli("remove", "--system", "no-dog").returncode == 0
    [run] = filled.runs()
    assert (run.system, len(filled.prediction(run))) == ("copy", 2)
    assert cli("remove", "--system", "no-dog").returncode == cli("remove").returncode == 2


def test_a_dataset_with_corrections_goes_only_by_force_and_leaves_nothing(filled, files, cli):
    filled.set_corrections("pets", {"a": {(3, 3): "PER"}})
    assert cli("remove", "--dataset", "pets").returncode == 2
    assert cli("remove", "--dataset", "pets", "--force").returncode == 0
    cli("add", files.gold, "--tagger", "gold")
    assert (filled.runs(), filled.corrections("pets")) == ([], {})


def test_listing_an_absent_workspace_creates_nothing(cli, tmp_path):
    assert cli("runs", "--json", "--workspace", tmp_path / "absent").stdout.strip() == "[]"
    assert not (tmp_path / "absent").exists()
