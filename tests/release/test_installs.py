"""The product as users install it: from a wheel and from a git URL, outside the checkout."""

import json
import re
import socket
import subprocess
import sys
import time
import urllib.request
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.packaging

ROOT = Path(__file__).resolve().parents[2]
DRAW_THE_OVERVIEW = """
import sys
from streamlit.testing.v1 import AppTest
from cnercoref_core.resources import ROOT
assert "site-packages" in str(ROOT), ROOT
sys.path.insert(0, str(ROOT))
app = AppTest.from_file(str(ROOT / "app" / "main.py"), default_timeout=300).run()
assert not app.exception, app.exception
assert app.title[0].value == "Overview"
"""


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder with a fresh environment. Only torch is pinned, so the ranges in pyproject.toml are what is tested."""
    folder = tmp_path_factory.mktemp("home")
    run(sys.executable, "-m", "venv", "env", cwd=folder)
    torch = re.search(r"^torch==\S+", (ROOT / "requirements.txt").read_text(), re.MULTILINE)[0]
    run(folder / "env/bin/pip", "install", "--no-compile", torch, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_adds_one_top_level_package(wheel):
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"cnercoref_core"}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_demo_score_and_serve_work_once_installed(home, wheel, source, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    pip, python, cnercoref = (home / "env/bin" / name for name in ("pip", "python", "cnercoref"))
    run(pip, "uninstall", "--yes", "cnercoref", cwd=home)
    run(pip, "install", "--no-compile", wheel if source == "wheel" else f"git+{ROOT.as_uri()}", cwd=home)

    run(cnercoref, "demo", cwd=home)
    assert len({row["dataset"] for row in json.loads(run(cnercoref, "runs", "--json", cwd=home))}) == 3
    pair = [ROOT / "assets/sample" / name for name in ("news.txt", "news.baseline.jsonl")]
    assert json.loads(run(cnercoref, "score", *pair, "--json", cwd=home))["mention"]["classes"]["PER"]["f1"] > 0
    run(python, "-c", DRAW_THE_OVERVIEW, cwd=home)

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = subprocess.Popen([cnercoref, "serve", "--port", str(port), "--no-browser"], cwd=home)
    try:
        assert health(port, server) == b"ok"
    finally:
        server.terminate()
        server.wait()


def health(port, server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(240):
        assert server.poll() is None
        try:
            return direct.open(f"http://127.0.0.1:{port}/_stcore/health", timeout=5).read()
        except OSError:
            time.sleep(0.5)
    return None
