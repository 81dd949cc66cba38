"""The Data page, through the real entry script."""

import io
import json
import zipfile
from threading import Event

import pytest

from app import jobs
from cnercoref_core.tagging import registry
from cnercoref_core.workspace.run_files import export_runs
from tests.workspace.capitals import Capitals


@pytest.fixture(autouse=True)
def offline_auto(monkeypatch):
    tagger = Capitals()
    monkeypatch.setattr(registry, "_automatic", lambda: registry.TaggerChoice(tagger, "capitals", "It is at hand."))
    monkeypatch.setattr(registry, "_from_elsewhere", tagger.resolve)
    return tagger


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def upload(app, label, *paths):
    labelled(app.file_uploader, label).set_value([(path.name, path.read_bytes(), "text/plain") for path in paths])
    return app.run()


def finish(app):
    for job in list(jobs._jobs.values()):
        assert job.finished.wait(60)
    assert not app.run().exception
    return app


def said(elements):
    return " ".join(element.value for element in elements).replace("\\", "").replace("\u2060", "")


def test_an_upload_is_shown_first_and_stored_once(workspace, files, open_page):
    app = upload(upload(open_page("data"), "Gold", files.gold), "Prediction", files.no_dog, files.only_a)
    assert "matched 2 documents by id" in said(app.caption)
    assert "It is at hand. Singletons are kept" in said(app.caption)
    assert "CoNLL F1 83.02" in said(app.markdown)
    assert "No prediction for 1 of 2" in said(app.warning)
    assert workspace.datasets() == []

    labelled(app.radio, "Documents").set_value(True).run()
    labelled(app.selectbox, "Tagger").set_value("gold").run()
    finish(app.button(key="store").click().run()).run()
    assert "Stored: no-dog on pets (end-to-end), CoNLL F1 83.02" in said(app.success)
    assert "Store" not in [button.label for button in app.button]
    assert [(run.system, run.common_docs) for run in workspace.runs()] == [("no-dog", False), ("only-a", True)]
    assert workspace.dataset("pets").tagger == "gold"

    before = workspace.revision()
    finish(upload(upload(app, "Gold", files.gold), "Prediction", files.no_dog).button(key="store").click().run())
    assert ("Already stored" in said(app.success), workspace.revision()) == (True, before)


def test_files_that_share_no_document_are_one_run(filled, files, open_page):
    app = open_page("data").selectbox(key="gold-source").set_value("pets").run()
    finish(upload(app, "Prediction", files.only_a, files.only_b).button(key="store").click().run())
    assert filled.scores(filled.run("only", "pets", "gold-mentions")).conll_f1 == 1


def test_a_broken_file_gets_one_message_and_cannot_be_stored(workspace, files, open_page):
    app = upload(upload(open_page("data"), "Gold", files.gold), "Prediction", files.no_dog, files.outside)
    assert len(app.error) == 1
    assert "outside.jsonl" in said(app.error)
    assert "Store" not in [button.label for button in app.button]
    assert workspace.datasets() == []


def test_a_run_is_renamed_marked_and_deleted(filled, open_page):
    app, name = open_page("data"), "**b** <i>=1</i>"
    labelled(app.text_input, "Name").set_value(name)
    labelled(app.selectbox, "Trained on").set_value("").run()
    app.button(key="save-runs").click().run()
    assert [(run.system, run.trained_on) for run in filled.runs()] == [(name, None)]
    assert list(app.dataframe[0].value["System"]) == [name]
    labelled(app.button, "Delete for good").click().run()
    assert (filled.runs(), len(filled.datasets())) == ([], 1)


def test_exported_runs_score_as_they_did(filled, files, cli, tmp_path):
    (tmp_path / "out.jsonl").write_bytes(export_runs(filled, filled.runs()))
    scored = json.loads(cli("score", files.gold, tmp_path / "out.jsonl", "--tagger", "none", "--json").stdout)
    assert scored["standard"]["conll_f1"] == pytest.approx(files.no_dog_f1)
    cli("add", "pets", files.perfect, "--system", "../up")
    names = zipfile.ZipFile(io.BytesIO(export_runs(filled, filled.runs()))).namelist()
    assert names == ["1.no-dog.pets.end-to-end.jsonl", "2._up.pets.gold-mentions.jsonl"]


def test_a_checkpoint_is_chosen_from_a_list_and_stored_in_both_modes(filled, open_page):
    (filled.directory / "checkpoints" / "mine").mkdir(parents=True)
    (filled.directory / "checkpoints" / "mine" / "splice.json").write_text("{}")
    app = open_page("data", access="writable")
    assert str(filled.directory) not in said(app.caption)
    assert "damaged" in said(finish(app.button(key="run-checkpoint").click().run()).error)
    app.selectbox(key="checkpoint").set_value("baseline").run()
    finish(app.button(key="run-checkpoint").click().run())
    assert [run.mode for run in filled.runs(system="baseline")] == ["end-to-end", "gold-mentions"]
    assert app.button(key="run-checkpoint").disabled


@pytest.mark.parametrize("cancel", [False, True])
def test_long_work_shows_in_another_session_and_can_be_cancelled(workspace, files, open_page, offline_auto, cancel):
    started, go_on, tag = Event(), Event(), offline_auto.tag

    def slowly(documents):
        started.set()
        assert go_on.wait(60)
        return tag(documents)

    offline_auto.tag = slowly
    app = upload(upload(open_page("data"), "Gold", files.gold), "Prediction", files.no_dog)
    app.button(key="store").click().run()
    assert started.wait(60)
    assert app.button(key="store").disabled
    other = open_page("data")
    assert "Tagging words" in other.get("progress")[0].proto.text
    if cancel:
        labelled(other.button, "Cancel").click().run()
    go_on.set()
    finish(other)
    assert ("Cancelled" in said(other.info), len(workspace.runs())) == (cancel, 0 if cancel else 1)


def test_a_dataset_gets_other_settings(filled, open_page):
    app = open_page("data")
    labelled(app.selectbox, "Singletons").set_value("drop").run()
    finish(app.button(key="apply-settings").click().run())
    assert list(app.dataframe[0].value["CoNLL F1"]) == [pytest.approx(80, abs=0.005)]


def test_a_read_only_page_lists_and_offers_no_change(filled, open_page):
    app = open_page("data", access="read-only")
    assert list(app.dataframe[0].value["System"]) == ["no-dog"]
    assert (len(app.button), len(app.file_uploader), len(app.text_input)) == (0, 0, 0)
