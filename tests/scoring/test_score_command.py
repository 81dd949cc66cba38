"""`cnercoref score` and `evaluate`, as a user calls them."""

import json
import subprocess
import sys

import pytest

import cnercoref_core
from cnercoref_core import InputError, evaluate
from cnercoref_core.cli.main import COMMANDS

GOLD = {
    "doc_key": "d",
    "sentences": [["Ann", "Lee", "sang", "."], ["She", "left", "."]],
    "clusters": [[[0, 1], [4, 4]]],
}
PREDICTED = {"doc_key": "d", "clusters": [[[0, 1], [4, 4], [2, 2]]]}
HEAVY = {"torch", "transformers", "spacy", "pandas", "plotly", "numpy", "scipy", "streamlit", "pyarrow"}


@pytest.fixture
def files(tmp_path):
    records = {"gold": GOLD, "predicted": PREDICTED, "tags": {"doc_key": "d", "spans": [[0, 1, "PER"]]}}
    for name, record in records.items():
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(record) + "\n")
    return [tmp_path / f"{name}.jsonl" for name in records]


def imported_by(*arguments):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "cnercoref_core", *map(str, arguments)],
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr[-500:]
    return {line.split("|")[-1].strip() for line in run.stderr.splitlines()}


def test_the_command_and_the_api_agree(cli, files):
    gold, predicted, tags = files
    printed = json.loads(cli("score", gold, predicted, "--tags", tags, "--json").stdout)
    report = evaluate([GOLD], [PREDICTED], tags=tags)
    assert printed == report.to_dict()
    assert printed["link"]["classes"]["PER"] == {"precision": 1 / 3, "recall": 1, "f1": 0.5, "gold": 1, "predicted": 3}
    assert printed["link"]["mode"] == "end-to-end"
    assert cli("score", gold, predicted, "--tags", tags).stdout == f"{report}\n"


def test_the_table_shows_unassigned_and_all_rows_and_the_signature(cli, files):
    gold, predicted, tags = files
    lines = cli("score", gold, predicted, "--tags", tags).stdout.splitlines()
    rows = {line.split()[0]: line.split()[1:] for line in lines if line}
    assert rows["PER"] == rows["all"] == ["2*", "66.7", "100.0", "80.0", "1*", "33.3", "100.0", "50.0", "100.0"]
    assert rows["UNASSIGNED"][:4] == ["0", "-", "-", "-"]
    assert "tau:0.5" in rows["Signature:"][0]


def test_the_report_has_tables_and_figures(files):
    report = evaluate(files[0], files[1], tags=files[2])
    assert report.standard.loc["muc", "precision"] == 0.5
    assert report.mention.loc["PER", "f1"] == pytest.approx(0.8)
    assert report.link.loc["PER", "predicted"] == 3
    assert report.coverage.loc["gold", "direct"] == 0.5
    assert any(bars.x[0] == 50 for bars in report.figure("link").data)
    with pytest.raises(InputError, match="standard scores alone"):
        evaluate([GOLD], [PREDICTED], tagger="none").figure()


def test_a_file_with_both_sides_is_scored_alone(cli, files):
    assert cli("score", files[0], "--tagger", "none").returncode == 2
    files[0].write_text(json.dumps(GOLD | {"predicted_clusters": PREDICTED["clusters"]}))
    assert (
        json.loads(cli("score", files[0], "--tagger", "none", "--json").stdout)["standard"]["muc"]["precision"] == 0.5
    )


@pytest.mark.parametrize("option", [("--tau", "0"), ("--singletons", "some"), ("--mode", "gold"), ("--match", "head")])
def test_a_bad_option_gets_one_message(cli, files, option):
    run = cli("score", *files[:2], "--tagger", "none", *option)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert option[0] in run.stderr


def test_help_and_standard_scores_load_no_heavy_library(files):
    assert not (HEAVY | {"duckdb"}) & imported_by("--help")
    assert not (HEAVY | {"duckdb"}) & imported_by("score", *files[:2], "--tagger", "none")


def test_cached_tags_load_no_model(cli, files):
    assert cli("score", *files[:2], "--tagger", "builtin").returncode == 0
    assert not HEAVY & imported_by("score", *files[:2], "--tagger", "builtin")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(cli, command):
    text = cli(command, "--help").stdout
    assert "Example" in text
    for line in text.partition("Commands:\n")[2].splitlines():
        assert "Example" in cli(command, line.split()[0], "--help").stdout


def test_the_public_names_are_these_and_all_load():
    assert cnercoref_core.__all__ == ["InputError", "Report", "__version__", "compare", "diagnose", "evaluate"]
    assert all(getattr(cnercoref_core, name) for name in cnercoref_core.__all__)


def test_a_split_leaves_a_prediction_with_other_ids_to_be_matched_by_text(files, tmp_path):
    gold, predicted, _ = files
    predicted.write_text(json.dumps(GOLD | {"doc_key": "0"}))
    (split := tmp_path / "split.txt").write_text("d\n")
    assert evaluate(gold, predicted, split=split, tagger="none").conll_f1 == 1
    predicted.write_text(json.dumps(PREDICTED | {"doc_key": "0"}))
    with pytest.raises(InputError, match="no document in common"):
        evaluate(gold, predicted, split=split, tagger="none")


def test_extended_labeling_refuses_a_gold_without_words(cli, files):
    _, predicted, tags = files
    refused = cli("score", predicted, predicted, "--tags", tags, "--labeling", "extended")
    assert refused.returncode == 2
    assert "has no words" in refused.stderr


def test_a_gold_without_words_is_stored_for_its_standard_scores(cli, files):
    _, predicted, _ = files
    stored = cli("add", predicted, predicted).stdout
    assert "tagger none" in stored
    assert "CoNLL F1 100.00" in stored


def test_the_api_takes_what_a_notebook_holds(tmp_path):
    import pandas as pd

    by_entity = {"doc_key": "d", "clusters": {"ann": [(0, 1), (4, 4)]}.values()}
    assert evaluate(pd.DataFrame([GOLD]), [by_entity], tagger=None).conll_f1 == 1
    with pytest.raises(InputError, match=tmp_path.name):
        evaluate([GOLD], [PREDICTED], tagger=tmp_path)
    with pytest.raises(InputError, match="not NoneType"):
        evaluate([GOLD], None)


def test_a_comparison_names_the_file_of_a_warning_once(files, tmp_path):
    gold, predicted, _ = files
    (empty := tmp_path / "empty.jsonl").write_text(json.dumps(PREDICTED | {"clusters": []}))
    warnings = cnercoref_core.compare(gold, predicted, empty, tagger="none").warnings
    assert [warning.count(empty.name) for warning in warnings if "no mention" in warning] == [1]
