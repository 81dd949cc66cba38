"""`serve` and `report`."""

import os
import socket
import sys

import pytest

from app import access
from cnercoref_core.workspace import Workspace
from tests.dashboard.reading_pages import Html


@pytest.fixture
def started(monkeypatch):
    """What `serve` hands to Streamlit. Nothing listens."""
    from streamlit.web import bootstrap

    from cnercoref_core.cli import serve

    settings = {}
    monkeypatch.setenv(serve.ACCESS_VARIABLE, "")
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(serve, "_check_free", lambda *arguments: None)
    monkeypatch.setattr(serve, "_announce", lambda *arguments: None)
    monkeypatch.setattr(bootstrap, "load_config_options", lambda options: None)
    monkeypatch.setattr(bootstrap, "run", lambda script, hello, arguments, options: settings.update(options))
    return settings


@pytest.mark.parametrize(
    ("options", "read_only", "local"),
    [
        ((), False, True),
        (("--host", "::1"), False, True),
        (("--host", "localhost", "--read-only"), True, False),
        (("--host", "0.0.0.0"), True, False),
        (("--host", "0.0.0.0", "--writable"), False, False),
    ],
)
def test_only_loopback_is_trusted(story_workspace, cli, started, options, read_only, local):
    assert cli("serve", *options).returncode == 0
    assert (access.read_only(), access.local()) == (read_only, local)
    assert started["server.address"] == (options[1] if options else "127.0.0.1")
    assert started["browser.gatherUsageStats"] is False


@pytest.mark.slow
def test_a_first_start_loads_the_sample(cli, started):
    assert cli("serve").returncode == 0
    assert len({run.dataset for run in Workspace(os.environ["CNERCOREF_WORKSPACE"]).runs()}) == 3


def test_a_port_in_use_gets_one_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert result.returncode == 2
    assert "Try another --port" in result.stderr


def test_the_report_is_one_file_with_only_the_runs_asked_for(story_workspace, cli, tmp_path):
    output = tmp_path / "out" / "report.html"
    output.parent.mkdir()
    assert cli("report", "-o", output, "--system", "step2", "--against", "step10").returncode == 0
    assert list(output.parent.iterdir()) == [output]
    page = Html(output.read_text(encoding="utf-8").partition("<script>")[0])
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not any("src" in attributes or tag == "link" for tag, attributes in page.elements)
    for expected in ("step2 on zoo (end-to-end)", "step2, in and out of domain", "against step10 (A)", "tagger:gold"):
        assert expected in page.text
    assert "step10 on" not in page.text


@pytest.mark.parametrize(
    ("options", "message"),
    [(("--dataset", "moon"), "There are: farm, zoo"), (("--against", "x"), "system 'x'"), (("-o", "."), "file name")],
)
def test_a_report_that_cannot_be_written_says_why(story_workspace, cli, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    result = cli("report", *options)
    assert result.returncode == 2
    assert message in result.stderr
    assert not list(tmp_path.glob("*.html"))
