"""Pages run without a browser, through the real entry script, on a real workspace."""

import shutil
import subprocess
import sys

import pytest

from cnercoref_core.resources import ROOT


@pytest.fixture(scope="session")
def sample_template(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sample")
    subprocess.run([sys.executable, "-m", "cnercoref_core", "demo", "--workspace", directory], check=True)
    return directory


@pytest.fixture
def sample_workspace(sample_template, tmp_path, monkeypatch):
    """A workspace of the test's own, as `cnercoref demo` fills it, and now the default one."""
    directory = shutil.copytree(sample_template, tmp_path / "sample-workspace")
    monkeypatch.setenv("CNERCOREF_WORKSPACE", str(directory))
    return directory


@pytest.fixture
def open_page(monkeypatch):
    """Draw a page on the default workspace, with these values in the URL, and return its AppTest."""
    from streamlit.testing.v1 import AppTest
    from streamlit.util import calc_hash

    def draw(page, values=None, access="local"):
        monkeypatch.setenv("CNERCOREF_ACCESS", access)
        app = AppTest.from_file(str(ROOT / "app" / "main.py"), default_timeout=120)
        app.query_params.update(values or {})
        # `switch_page` finds only pages that lie beside the entry script.
        app._page_hash = calc_hash(page)
        app.run()
        assert not app.exception, app.exception
        assert app.title[0].value == page.title()
        return app

    return draw
