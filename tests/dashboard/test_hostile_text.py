"""Words, ids and names stay text. `tests/browser` checks the same in Chromium."""

import json

import pytest

from tests.dashboard.reading_pages import Html, charts, shown_html
from tests.dashboard_fixtures import HOSTILE

VIEWS = [
    ("overview", ""),
    ("classes", ""),
    *(("domains", view) for view in ("sides", "gap", "distribution")),
    *(("errors", view) for view in ("list", "document")),
    *(("compare", view) for view in ("scores", "changes", "document", "curves")),
]


def test_no_view_reads_a_users_text_as_markup(hostile_workspace, open_page):
    for page, view in VIEWS:
        app = open_page(page, {"view": view, "system": HOSTILE[1], "against": HOSTILE[0]})
        assert not app.error and not app.info, (page, view)
        html, drawn = shown_html(app), json.dumps(charts(app))
        assert HOSTILE[0] in html.text or "&lt;img" in drawn, (page, view)
        assert not {"img", "script"} & {tag for tag, _ in html.elements}
        for chart in charts(app):
            for trace in chart["data"]:
                trace.pop("customdata", None)  # Never drawn.
            assert "<img" not in json.dumps(chart), (page, view)
        markdown = [
            element.value for kind in ("markdown", "caption", "subheader", "warning") for element in app.get(kind)
        ]
        markdown += [element.label for element in (*app.expander, *app.metric)]
        assert not any(text in line for text in HOSTILE for line in markdown), (page, view)


def test_the_report_holds_them_as_text(hostile_workspace, cli, tmp_path):
    assert (
        cli("report", "-o", tmp_path / "report.html", "--system", HOSTILE[1], "--against", HOSTILE[2]).returncode == 0
    )
    page = Html((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert all(text in page.text for text in HOSTILE)
    assert [tag for tag, _ in page.elements if tag in ("img", "script")] == ["script", "script"]


@pytest.mark.parametrize("text", [*HOSTILE, "www.example.org a@example.org :smile: -> --"])
def test_plain_escapes_all_punctuation_and_loses_nothing(text):
    from app.widgets import plain

    escaped = plain(text)
    assert all(escaped[place - 1] == "\\" for place, character in enumerate(escaped) if character in "<*[$`:@")
    assert escaped.replace("\u2060", "").replace("\\\\", "\0").replace("\\", "").replace("\0", "\\") == text
