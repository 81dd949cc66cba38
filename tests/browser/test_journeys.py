"""Browsing a weakness down to its text, and comparing two checkpoints, in Chromium."""

import re
from urllib.parse import urlencode

import pytest

from tests.dashboard_fixtures import HOSTILE

pytestmark = pytest.mark.browser
expect = pytest.importorskip("playwright.sync_api").expect


def settle(page):
    page.locator("h1").wait_for()
    page.locator(".st-key-signature").wait_for()
    page.locator('[data-test-script-state="notRunning"]').wait_for()


def select_bar(page, figure, row):
    """Plotly lays a sheet over its bars that takes the clicks."""
    bar = page.locator(f".st-key-figure-{figure} .barlayer .point path").nth(row)
    bar.wait_for()
    settle(page)
    bar.hover(force=True)
    page.locator(".hoverlayer .hovertext").wait_for()
    bar.click(force=True)


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def test_from_a_score_to_the_failing_sentence_in_three_clicks(story_workspace, serve, page):
    page.goto(serve(story_workspace).url)
    page.get_by_title("step2 on zoo (end-to-end)").first.click()
    select_bar(page, "mention-f1", 0)  # ANIMAL, whose F1 is 0.
    expect(page.locator(".card").first).to_contain_text("Missed mention: “Rex0”")
    page.get_by_role("link", name="story1 →").first.click()
    expect(page.locator(".card")).to_have_count(1)
    expect(page.locator(".mention.lit")).to_contain_text("Rex1")

    page.locator(".mention", has_text="She").first.click()
    expect(page.locator(".mention.lit")).to_have_count(6)  # Three mentions, in the gold and in the prediction.

    colleague = page.context.new_page()
    colleague.goto(page.url)
    expect(colleague.locator(".mention.lit")).to_contain_text("Rex1")
    colleague.get_by_role("link", name="Classes").click()
    expect(colleague).to_have_url(re.compile(r"/classes\?.*dataset=zoo"))
    expect(colleague.get_by_text("Macro 50.0").first).to_be_visible()

    page.go_back()
    expect(page.locator(".card").first).to_contain_text("Missed mention: “Rex0”")


def test_comparing_two_checkpoints_down_to_what_broke(story_workspace, serve, page):
    page.goto(f"{serve(story_workspace).url}/compare?system=step2&against=step1")
    expect(page.locator(".st-key-figure-deltas")).to_contain_text("▲ better")
    page.get_by_role("combobox", name="System A").click()
    page.get_by_role("option", name="step10").click()
    expect(page.locator(".st-key-figure-deltas")).to_contain_text("▼ worse")
    expect(page).to_have_url(re.compile("against=step10"))

    figure = page.locator(".st-key-figure-deltas")
    assert "▼ worse" in saved(page, figure.get_by_role("button", name="SVG")).decode()
    assert saved(page, figure.get_by_role("button", name="PNG")).startswith(b"\x89PNG")
    page.get_by_text("As a table").click()
    assert b"ANIMAL & 100.00 & 80.00 & $-$20.00" in saved(page, page.get_by_role("button", name="LaTeX"))

    select_bar(page, "compare-bars", 0)
    expect(page.get_by_text("made 12 new ones")).to_be_visible()
    page.get_by_text("broke", exact=True).click()
    expect(page.locator(".card").first).to_contain_text("Missed mention: “It”")
    assert saved(page, page.get_by_role("button", name="All 12 as CSV")).count(b"missed mention,ANIMAL") == 12
    page.get_by_role("link", name="story0 →").click()
    expect(page.locator(".flag")).to_have_text(["missed by B"])


def test_hostile_text_stays_text_on_every_page(hostile_workspace, serve, page):
    url = serve(hostile_workspace).url
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{url}/?{urlencode({'system': HOSTILE[1]})}")
    expect(page.get_by_role("heading", level=3).first).to_have_text(
        re.compile("\u2060?".join(map(re.escape, f"Findings on {HOSTILE[1]}, {HOSTILE[0]}")))
    )
    for name in ("Classes", "Domains", "Coverage", "Errors", "Causes", "Compare", "Improve", "Labels", "Data"):
        page.get_by_test_id("stHeader").get_by_role("link", name=name).click()
        expect(page.locator("h1")).to_have_text(name)
        page.locator('[data-test-script-state="notRunning"]').wait_for()
        expect(page.locator('img[src="x"], a[href="x"], .katex, [data-testid="stException"]')).to_have_count(0)
        if name == "Classes":
            expect(page.locator(".ytick", has_text=HOSTILE[0]).first).to_be_visible()
        if name == "Errors":
            expect(page.locator(".passage").first).to_contain_text(HOSTILE[0])
    assert page.evaluate("window.injected") is None
    assert all(request.startswith((url, "data:", "blob:")) for request in requests)


def test_the_report_opens_offline(story_workspace, cli, tmp_path, page):
    assert cli("report", "-o", tmp_path / "report.html").returncode == 0
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_title("step2 on zoo (end-to-end)").first.click()
    section = page.locator("details", has_text="step2 on zoo (end-to-end)")
    expect(section.locator(".ytick", has_text="ANIMAL")).to_have_count(2)
    assert saved(page, section.get_by_role("button", name="PNG").first).startswith(b"\x89PNG")
    section.locator(".mention").first.click()
    expect(section.locator(".mention.lit")).to_have_count(2)
