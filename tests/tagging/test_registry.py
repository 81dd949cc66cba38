"""Choosing a tagger, against a stand-in for the hub on this machine."""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cnercoref_core.errors import InputError
from cnercoref_core.tagging import registry
from cnercoref_core.tagging.registry import resolve_tagger

COMMIT = "0123456789abcdef" * 2 + "01234567"
CONFIG = json.dumps({"id2label": {"0": "O", "1": "B-X"}})


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Answers with `hub.status`, or not at all when that is None. The library's cache starts empty."""
    from huggingface_hub import constants

    released = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.path)
            if server.status is None:
                released.wait()
                return
            self.send_response(server.status)
            for name, value in {"X-Repo-Commit": COMMIT, "ETag": '"1"', "Content-Length": "735000000"}.items():
                self.send_header(name, value)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.status, server.requests, server.cache = 200, [], tmp_path / "hub"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    for name in ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    for name, value in {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(server.cache), "no_proxy": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(server.cache))
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}")
    yield server
    released.set()
    server.shutdown()
    server.server_close()


def put_in_cache(hub, *files):
    repository = hub.cache / "models--Babelscape--cner-base"
    (repository / "refs").mkdir(parents=True)
    (repository / "refs" / "main").write_text(COMMIT)
    (repository / "snapshots" / COMMIT).mkdir(parents=True)
    for name in files:
        (repository / "snapshots" / COMMIT / name).write_text(CONFIG)


def test_auto_takes_the_official_model_and_states_the_download(hub):
    choice = resolve_tagger("auto")
    assert choice.name == "cner"
    assert "735 MB" in choice.reason


@pytest.mark.parametrize(
    ("status", "cause"), [(403, "HTTP 403"), (404, "no PyTorch weights"), (None, "(did not answer|cannot be reached)")]
)
def test_auto_falls_back_and_says_why_but_a_name_never_does(hub, monkeypatch, status, cause):
    hub.status = status
    if status is None:
        monkeypatch.setattr(registry, "_AUTO_SECONDS", 0.1)
        monkeypatch.setattr(registry, "_NAMED_SECONDS", 0.1)
    choice = resolve_tagger("auto")
    assert choice.name == "builtin"
    assert re.search(cause, choice.reason)
    with pytest.raises(InputError, match=f"Babelscape/cner-base.*{cause}"):
        resolve_tagger("cner")


def test_offline_asks_nothing(hub, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "HF_HUB_OFFLINE" in resolve_tagger("auto").reason
    assert not hub.requests


def test_a_downloaded_model_asks_nothing(hub):
    put_in_cache(hub, "config.json", "spm.model", "model.safetensors")
    assert resolve_tagger("auto").tagger.identity == "Babelscape/cner-base@0123456789ab/fp32"
    assert not hub.requests


@pytest.mark.parametrize("files", [("spm.model",), ("model.safetensors",)])
def test_half_a_download_is_not_a_model(hub, files):
    put_in_cache(hub, "config.json", *files)
    hub.status = 403
    assert resolve_tagger("auto").name == "builtin"


@pytest.mark.parametrize("name", ["biultin", "", "./no/such/folder", "spacy:no_such_pipeline", "spacy:os"])
def test_unknown_names_are_refused_without_asking(hub, name):
    with pytest.raises(InputError, match=r"unknown tagger|spaCy pipeline"):
        resolve_tagger(name)
    assert not hub.requests


def test_a_folder_is_known_by_its_content(tmp_path):
    identities = []
    for place, weights in (("a", b"1"), ("b", b"1"), ("b", b"2")):
        folder = tmp_path / place / "model"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.json").write_text(CONFIG)
        (folder / "model.safetensors").write_bytes(weights)
        identities.append(resolve_tagger(str(folder)).tagger.identity)
    assert identities[0] == identities[1] != identities[2]


def test_falling_back_to_the_builtin_tagger_imports_nothing_heavy(hub):
    hub.status = 403
    program = (
        "import sys, cnercoref_core.tagging.cached\n"
        "from cnercoref_core.tagging.registry import resolve_tagger\n"
        "tagger = resolve_tagger('auto').tagger\n"
        "assert tagger.identity and len(tagger.classes) == 29\n"
        "print(sorted({'torch', 'transformers', 'huggingface_hub', 'spacy', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
