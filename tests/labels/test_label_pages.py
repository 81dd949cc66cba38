import pytest

from app import jobs
from cnercoref_core.workspace import Workspace


def button(app, label):
    return next(one for one in app.button if one.label.startswith(label))


def picker(app, kind):
    return next(one for one in app.selectbox if one.key.startswith(kind))


def test_coverage_by_dataset(stored_farm, open_page):
    gold, predicted = (frame.value for frame in open_page("coverage").dataframe)
    assert gold["Labelled"].tolist() == pytest.approx([600 / 7, 200 / 3])
    assert predicted["Count"].tolist() == [5, 2]


def test_two_layers_leave_corrections_out(stored_farm, open_page):
    Workspace().set_corrections("farm", {"farm": {(0, 0): "PLANT"}})
    app = open_page("coverage", {"view": "layers", "system": "mine", "against": "gold"})
    _, own, other = (frame.value.set_index(frame.value.columns[0]) for frame in app.dataframe)
    assert (own.loc["PER", "Support"], other.loc["PER", "Support"]) == (4, 2)
    assert other.loc["PER", "Link F1"] == pytest.approx(50)


def test_a_model_runs_only_when_asked(stored_farm, open_page):
    app = open_page("coverage", {"view": "layers", "against": "builtin"}, access="writable")
    assert "has not been made" in app.info[0].value
    assert not any("download" in option for option in app.selectbox(key="pick-against").options)
    button(app, "Make it").click().run()
    assert all(job.finished.wait(120) for job in list(jobs._jobs.values()))
    assert "builtin" in app.run().dataframe[0].value["Layer"].tolist()


def test_a_passage_step_by_step(stored_farm, open_page):
    Workspace().set_corrections("farm", {"farm": {(11, 11): "EVENT"}})
    app = open_page("coverage", {"view": "steps"})
    shown = "".join(element.proto.json for element in app.get("bidi_component"))
    tags, mentions, assignment, propagation = shown.split("<section")[1:]
    assert [step.count(">PER") for step in (tags, mentions, assignment, propagation)] == [2, 0, 2, 4]
    assert "corrected" in propagation


def test_an_audit(stored_farm, open_page):
    app = open_page("labels")
    picker(app, "verdict-").select("PLANT").run()
    for _ in range(4):
        next(one for one in app.button if one.key and one.key.startswith("agree-")).click().run()
    assert "done" in app.success[0].value
    assert app.dataframe[1].value["Verdict"].tolist() == ["PLANT"]
    app.button(key="correct-wrong").click().run()
    assert list(Workspace().corrections("farm")["farm"].values()) == ["PLANT"]
    button(app, "Take back").click().run()
    assert len(Workspace().verdicts("farm")["farm"]) == 4


def test_a_correction_and_its_undoing(stored_farm, open_page):
    app = open_page("labels", {"view": "corrections", "words": "rex"})
    picker(app, "correction-").select("ANIMAL").run()
    assert app.dataframe[0].value.iloc[0].tolist() == ["farm", 0, 0, "Rex | He", "PER", "ANIMAL"]
    assert any("corrections:1@" in text.value for text in app.text)
    button(app, "Undo").click().run()
    assert not any(Workspace().corrections("farm").values())


@pytest.mark.parametrize("view", ["audit", "corrections"])
def test_read_only_offers_no_change(stored_farm, open_page, view):
    Workspace().set_corrections("farm", {"farm": {(0, 0): "ANIMAL"}})
    Workspace().set_verdicts("farm", {"farm": {(2, 2): "ANIMAL"}})
    app = open_page("labels", {"view": view}, access="read-only")
    assert app.dataframe
    assert not app.button
    assert all(one.key.startswith("pick-") for one in app.selectbox)


@pytest.mark.parametrize("page", ["coverage", "labels"])
def test_empty_states(cli, farm, open_page, page):
    assert "no dataset" in open_page(page).info[0].value
    cli("add", farm.gold, "--tagger", "none")
    assert "no tagger" in open_page(page).info[0].value
