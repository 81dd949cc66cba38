"""Nothing is computed twice, and no number outlives what it was computed from."""

import shutil
import subprocess
import sys

import pytest

from cnercoref_core.errors import InputError
from cnercoref_core.tagging import registry
from cnercoref_core.workspace import Workspace, basis, open_cache, results, revisions
from cnercoref_core.workspace.memo import Memo
from tests.workspace.capitals import Capitals


@pytest.fixture
def restart(monkeypatch):
    """Forget what this process holds in memory."""

    def forget():
        for name in ("_scores", "_evaluations", "_layers"):
            monkeypatch.setattr(results, name, Memo(8))
        return Workspace()

    forget()
    return forget


@pytest.fixture
def capitals(files, cli, monkeypatch):
    tagger = Capitals()
    monkeypatch.setattr(registry, "_from_elsewhere", tagger.resolve)
    assert cli("add", files.gold, files.no_dog, "--tagger", "capitals").returncode == 0
    return tagger


def classes(workspace):
    return {name: score.gold for name, score in workspace.scores(workspace.runs()[0]).mention.classes.items()}


def test_a_text_is_tagged_once_for_all_runs_datasets_and_commands(capitals, files, cli, restart):
    cli("add", "pets", files.perfect)
    cli("add", files.gold, "--dataset", "again", "--tagger", "capitals")
    assert cli("score", files.gold, files.no_dog, "--tagger", "capitals").returncode == 0
    assert restart().support("again") == {"NAME": 6, "UNASSIGNED": 1}
    assert capitals.tagged == ["a", "b"]


def test_scores_come_from_cached_counts_until_the_method_changes(capitals, restart, monkeypatch):
    scorings, score_corpus = [], basis.score_corpus
    monkeypatch.setattr(basis, "score_corpus", lambda *given: scorings.append(1) or score_corpus(*given))
    assert (classes(restart()), scorings) == ({"NAME": 6, "UNASSIGNED": 1}, [])
    monkeypatch.setattr(basis, "code_revision", lambda patterns: "another method")
    assert (classes(restart()), scorings) == ({"NAME": 6, "UNASSIGNED": 1}, [1])


def test_an_edit_to_a_metric_is_another_method(tmp_path, monkeypatch):
    shutil.copytree(revisions._PACKAGE / "metrics", tmp_path / "metrics")
    monkeypatch.setattr(revisions, "_PACKAGE", tmp_path)
    before = revisions.code_revision.__wrapped__(revisions.SCORING_CODE)
    (tmp_path / "metrics" / "standard.py").write_text("changed = True")
    assert revisions.code_revision.__wrapped__(revisions.SCORING_CODE) != before


def test_a_new_revision_of_the_tagger_gives_new_numbers(capitals, monkeypatch):
    before = Workspace().revision(), classes(Workspace())
    monkeypatch.setattr(registry, "_from_elsewhere", Capitals("TITLE").resolve)
    assert Workspace().revision() != before[0]
    assert classes(Workspace()) == {"TITLE": 6, "UNASSIGNED": 1} != before[1]


def test_a_tagger_that_is_gone_gets_a_message_and_no_stand_in(capitals, files, cli, monkeypatch):
    def gone(name):
        raise InputError("no such folder.")

    monkeypatch.setattr(registry, "_from_elsewhere", gone)
    with pytest.raises(InputError, match="'capitals' of dataset 'pets' cannot be loaded: no such folder"):
        classes(Workspace())
    cli("workspace", "clear-cache")
    assert "83.02" in cli("runs").stdout
    assert cli("add", "pets", "--tagger", "gold").returncode == 0
    assert classes(Workspace())["ANIMAL"] == 2


def test_corrections_outlive_the_cache_and_the_tagger_and_can_be_undone(capitals, workspace, cli, restart):
    [run] = workspace.runs()
    workspace.set_verdicts("pets", {"b": {(0, 0): "LOC"}})
    plain = workspace.revision(run)
    workspace.set_corrections("pets", {"a": {(3, 3): "FOOD"}})
    assert (classes(workspace)["FOOD"], workspace.revision(run) == plain) == (2, False)
    assert workspace.layer("pets", corrected=False).corrections == {}

    assert cli("workspace", "clear-cache").returncode == 0
    assert not list(workspace.directory.glob("cache*.duckdb"))
    cli("add", "pets", "--tagger", "gold")
    assert classes(restart()) == {"FOOD": 3, "LOC": 2, "PER": 2, "UNASSIGNED": 0}
    assert workspace.scores(run).signature.corrections.startswith("1@")
    assert workspace.verdicts("pets") == {"b": {(0, 0): "LOC"}}

    workspace.set_corrections("pets", {"a": {(3, 3): None}})
    assert (classes(workspace)["ANIMAL"], workspace.corrections("pets")) == (2, {})


def test_a_derived_result_is_kept_until_its_run_changes(filled):
    runs = filled.runs()
    assert filled.derived("diagnosis", runs, lambda: "first") == "first"
    assert Workspace().derived("diagnosis", runs, lambda: "second") == "first"
    filled.set_corrections("pets", {"a": {(3, 3): "PER"}})
    assert filled.derived("diagnosis", runs, lambda: "third") == "third"


def test_renaming_onto_another_run_changes_neither(filled, files, cli):
    cli("add", "pets", files.only_a)
    before = filled.runs()
    with pytest.raises(InputError, match="already a run"):
        filled.change_runs({before[1]: {"system": "no-dog"}})
    assert filled.runs() == before


def test_an_undeclared_mode_follows_the_documents_that_are_scored(filled, files, cli):
    cli("add", "pets", files.only_a)
    filled.change_runs({filled.run("only-a", "pets", "end-to-end"): {"common_docs": True}})
    [run] = filled.runs(system="only-a")
    assert run.mode == filled.scores(run).mode == "gold-mentions"


def test_the_cache_keeps_producers_apart_and_replaces_entries(tmp_path):
    many = {f"key '{number}\n": f"é {number}" for number in range(450)}
    open_cache(tmp_path).save("one", many)
    open_cache(tmp_path).save("two", {"key '0\n": "old"})
    open_cache(tmp_path).save("two", {"key '0\n": "new"})
    assert open_cache(tmp_path).load("one", [*many, "absent"]) == many
    assert open_cache(tmp_path).load("two", list(many)) == {"key '0\n": "new"}


def test_the_cache_loads_no_heavy_library(tmp_path):
    code = (
        "import sys; from cnercoref_core.workspace import open_cache; cache = open_cache(sys.argv[1]);"
        "cache.save('p', {'k': 'v'}); assert cache.load('p', ['k']) == {'k': 'v'};"
        "print(sorted({'pandas', 'pyarrow', 'numpy'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).strip() == "[]"
