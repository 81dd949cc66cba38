"""The Causes page, on a real workspace."""

import json

import pytest

from cnercoref_core.workspace import Workspace


@pytest.fixture
def stored(cli, written, story):
    """Store a system that misses one meal and takes another for Ann, and return its two files."""

    def store(tagger="gold"):
        wrong = story(0, 1).replace("[soup]b:FOOD", "[soup]a", 1)
        texts = {"gold.txt": story(), "system.txt": wrong}
        files = [written(name, [text] * 8) for name, text in texts.items()]
        assert cli("add", *files, "--dataset", "meals", "--tagger", tagger).returncode == 0
        return files

    return store


def test_the_page_shows_what_the_command_prints(stored, open_page, cli):
    printed = json.loads(cli("diagnose", *stored(), "--tagger", "gold", "--singletons", "auto", "--json").stdout)
    weaknesses, gains = (table.value for table in open_page("causes").dataframe)
    assert weaknesses.loc[0, ["Class", "Rank by gain", "Rank by shortfall"]].tolist() == ["FOOD", 1, 1]
    shown = gains[gains["Class"] == "all"].set_index("Cause")
    for cause, gain in printed["causes"].items():
        assert shown.loc[cause, ["Errors", "Gain"]].tolist() == pytest.approx([gain["count"], 100 * gain["gain"]])


def test_links_can_be_narrowed_to_a_class(stored, open_page):
    stored()
    recall, conflations = (table.value for table in open_page("causes", {"view": "links", "class": "FOOD"}).dataframe)
    assert recall.set_index("Links").loc["from a nominal"].tolist() == pytest.approx([80, 30])
    assert conflations.to_numpy().tolist() == [["FOOD", "PER", 8]]


def test_wrong_labels_need_measured_rates(stored, open_page):
    stored()
    assert "has not been measured" in open_page("causes", {"view": "labels"}).info[0].value
    Workspace().set_verdicts("meals", {f"d{n:02}": {(0, 0): "PER" if n % 2 else "FOOD"} for n in range(8)})
    assert len(open_page("causes", {"view": "labels"}).get("plotly_chart")) == 2


def test_a_dataset_without_a_tagger_has_causes_alone(stored, open_page):
    stored("none")
    assert [title.value for title in open_page("causes").subheader] == ["By cause", "By kind of mention error"]
    assert "no tagger" in open_page("causes", {"view": "links"}).info[0].value


def test_an_empty_workspace_still_shows_the_shipped_study(open_page):
    assert "no run yet" in open_page("causes").info[0].value
    assert open_page("causes", {"view": "sensitivity"}).dataframe[0].value["Precision"].max() == 100
