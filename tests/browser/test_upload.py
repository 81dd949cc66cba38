"""From two uploads to bars and highlighted errors, still there after a restart; and a workspace that many share."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cnercoref_core.resources import ASSETS

pytestmark = pytest.mark.browser

SHARED = Path(__file__).resolve().parents[3] / "shared"
NEWS = ASSETS / "sample" / "news.txt"
BASELINE = ASSETS / "sample" / "news.baseline.jsonl"


def command(*arguments):
    return [sys.executable, "-m", "cnercoref_core", *map(str, arguments)]


def stored_runs(workspace):
    return json.loads(subprocess.check_output(command("runs", "--json", "--workspace", workspace)))


def settle(page):
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()


def drop(page, box, paths):
    page.get_by_test_id("stFileUploader").filter(has_text=box).locator("input[type=file]").set_input_files(paths)


@pytest.fixture(autouse=True)
def no_model_hub(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.fixture
def pair(request):
    """Gold files, a prediction, and CoNLL F1 on their common documents."""
    if not SHARED.is_dir():
        scored = json.loads(subprocess.check_output(command("score", NEWS, BASELINE, "--singletons=auto", "--json")))
        return [NEWS], BASELINE, f"{100 * scored['standard']['conll_f1']:.2f}"
    shared = request.getfixturevalue("shared")
    names = (shared / "corpora/gum/splits/test.txt").read_text().split()
    gold = [shared / f"corpora/gum/coref/ontogum/conllu/{name}.conllu" for name in names]
    return gold, shared / "predictions/ontogum-test.coref-mtl.jsonl", "69.39"


def test_an_upload_is_scored_shown_and_still_there_after_a_restart(sample_workspace, serve, page, pair):
    gold, prediction, conll_f1 = pair
    server = serve(sample_workspace)
    page.goto(f"{server.url}/data")
    drop(page, "Gold files", gold)
    expect(page.get_by_text(f"{len(gold) if gold[1:] else 5} documents").first).to_be_visible()
    drop(page, "Prediction files", prediction)
    expect(page.get_by_text("Mentions as read")).to_have_count(2)
    for field, name in (("Dataset name", "uploaded"), ("System name", "my-system")):
        page.get_by_role("textbox", name=field).fill(name)
        page.get_by_role("textbox", name=field).press("Enter")
        settle(page)
    if gold[1:]:
        expect(page.get_by_text("on 30 documents")).to_be_visible()
        page.get_by_text("The 22 in common").click()
    expect(page.get_by_text(f"CoNLL F1 {conll_f1}")).to_be_visible()
    settle(page)
    before = stored_runs(sample_workspace)
    assert "my-system" not in [run["system"] for run in before]

    page.get_by_role("button", name="Store", exact=True).dblclick()
    expect(page.get_by_text(re.compile(rf"Stored: my-system on uploaded .* CoNLL F1 {conll_f1}"))).to_be_visible()

    for restart in (False, True):
        if restart:
            server.stop()
            server = serve(sample_workspace)
        page.goto(f"{server.url}/classes?dataset=uploaded&system=my-system")
        expect(page.get_by_text(conll_f1).first).to_be_visible()
        expect(page.locator(".barlayer .point").nth(10)).to_be_attached()
        page.goto(f"{server.url}/errors?dataset=uploaded&system=my-system")
        expect(page.locator(".mention.flagged").first).to_be_visible()
    assert len(stored_runs(sample_workspace)) == len(before) + 1


def test_two_sessions_and_several_commands_share_a_workspace(sample_workspace, serve, browser, page):
    server = serve(sample_workspace)
    before = len(stored_runs(sample_workspace))
    with browser.new_context() as second:
        reader = second.new_page()
        page.goto(f"{server.url}/data")
        drop(page, "Gold files", NEWS)
        drop(page, "Prediction files", BASELINE)
        expect(page.get_by_text("Mentions as read")).to_have_count(2)
        expect(page.get_by_text("already stored as sample-news")).to_be_visible()
        settle(page)

        adds = [("add", "sample-news", BASELINE, "--system", f"command-{number}") for number in range(3)]
        commands = [*adds, ("runs",), ("score", NEWS, BASELINE, "--tagger", "builtin")]
        processes = [
            subprocess.Popen(command(*one, "--workspace", sample_workspace), stderr=subprocess.PIPE, text=True)
            for one in commands
        ]
        page.get_by_role("button", name="Store", exact=True).click()
        while True:
            reader.goto(f"{server.url}/errors?dataset=sample-news", timeout=120_000)
            expect(reader.locator(".mention.flagged").first).to_be_visible()
            if all(process.poll() is not None for process in processes):
                break
        expect(page.get_by_text("Stored: news.baseline on sample-news")).to_be_visible()

    for process in processes:
        said = process.communicate()[1]
        assert (process.returncode, "cache" in said) == (0, False), said
    assert len(stored_runs(sample_workspace)) == before + 4
