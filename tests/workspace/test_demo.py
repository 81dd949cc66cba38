"""The demo, and its downloads from a loopback server that stands in for the repositories."""

import json
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from cnercoref_core.errors import InputError
from cnercoref_core.workspace import Workspace, demo, public
from cnercoref_core.workspace.count_training import count_training
from cnercoref_core.workspace.training_support import SHIPPED

LITBANK = public.PUBLIC_CORPORA[0]


@pytest.fixture
def upstream(monkeypatch):
    """Serve a folder in place of the repositories. Returns the list of the paths asked for."""
    asked, servers = [], []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *details):
            asked.append(self.path)

    def start(folder):
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)))
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in public.UPSTREAM:
            monkeypatch.setitem(public.UPSTREAM, name, f"http://127.0.0.1:{server.server_port}/{name}")
        return asked

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def litbank_copy(shared, tmp_path):
    """The folder that holds a copy of LitBank, and one of its test files."""
    folder = shutil.copytree(
        shared / "corpora/litbank/coref/conll", tmp_path / "copy/litbank/coref/conll", copy_function=shutil.copyfile
    )
    folder.chmod(0o755)
    return tmp_path / "copy", folder / "271_black_beauty_brat.conll"


def shipped_runs(prefix=""):
    entries = (entry for manifest in demo.MANIFESTS.glob("*.json") for entry in json.loads(manifest.read_text()))
    return {(one["system"], one["dataset"], one["mode"]) for one in entries if one["dataset"].startswith(prefix)}


def test_the_demo_has_both_baselines_and_the_shipped_runs_on_the_sample(sample_workspace):
    workspace = Workspace()
    policies = {dataset.name: (dataset.singletons, dataset.tagger) for dataset in workspace.datasets()}
    assert policies == {
        "sample-fiction": ("keep", "builtin"),
        "sample-news": ("drop", "builtin"),
        "sample-everyday": ("keep", "builtin"),
    }
    baselines = {(system, name, "end-to-end") for system in ("baseline", "baseline-strings") for name in policies}
    assert {run.key for run in workspace.runs()} >= baselines | shipped_runs("sample-")


def test_a_second_demo_keeps_what_the_user_changed(sample_workspace, cli):
    workspace = Workspace()
    workspace.change_runs({run: {"system": "mine"} for run in workspace.runs(system="baseline")})
    cli("add", "sample-news", "--tagger", "gold")
    before = workspace.revision()
    assert "(0 new)" in cli("demo").stdout
    assert workspace.revision() == before


@pytest.mark.slow
def test_the_demo_leaves_a_users_dataset_of_the_same_name(workspace, files, cli):
    cli("add", files.gold, "--dataset", "sample-news", "--tagger", "gold")
    result = cli("demo", "--tagger", "gold")
    assert (result.returncode, "another dataset named 'sample-news'" in result.stderr) == (0, True)
    assert (workspace.dataset("sample-news").mentions, workspace.runs(dataset="sample-news")) == (7, [])


def test_the_shipped_training_support_is_the_built_in_taggers_and_no_others(sample_workspace, cli):
    """If this fails after a new tagger: python -m cnercoref_core.workspace.count_training"""
    assert next(iter(Workspace().training_support("litbank"))) == "PER"
    for dataset in Workspace().datasets():
        cli("add", dataset.name, "--tagger", "gold")
    assert Workspace().training_support("litbank") is None


@pytest.mark.slow
def test_the_shipped_training_support_is_what_counting_gives(shared, workspace):
    shipped = json.loads(SHIPPED.read_text())["litbank"]
    counted = count_training(workspace, LITBANK, shared / "corpora")
    # Another processor may round a few tags the other way.
    assert counted == shipped | {"support": pytest.approx(shipped["support"], rel=0.002, abs=5)}


@pytest.mark.slow
def test_the_public_demo_downloads_each_file_once(shared, upstream, workspace, cli):
    asked = upstream(shared / "corpora")
    result = cli("demo", "--public")
    assert (result.returncode, result.stderr.count("CC BY 4.0")) == (0, 3)
    stored = {one.name: (one.documents, one.singletons) for one in workspace.datasets()[3:]}
    assert stored == {"litbank": (10, "keep"), "gum": (30, "keep"), "ontogum": (30, "drop")}
    assert {run.key for run in workspace.runs()} >= shipped_runs()
    assert all(map(workspace.training_support, stored))
    assert "(0 new)" in cli("demo", "--public").stdout
    assert len(asked) == len(set(asked)) == 70


@pytest.mark.slow
def test_another_tagger_counts_the_training_split_itself(shared, workspace, monkeypatch):
    monkeypatch.setattr(demo, "PUBLIC_CORPORA", public.PUBLIC_CORPORA[1:2])
    monkeypatch.setattr(demo, "SAMPLES", ())
    demo.load_demo(workspace, public=True, source=shared / "corpora", tagger="gold")
    names = (shared / "corpora/gum/splits/train.txt").read_text().split()
    annotated = sum((shared / f"corpora/gum/dep/{name}.conllu").read_text().count("-animal-") for name in names)
    support = {name.lower(): count for name, count in workspace.training_support("gum").items()}
    assert support["animal"] == pytest.approx(annotated, rel=0.02)


@pytest.mark.parametrize("fault", ["changed", "absent"])
def test_a_faulty_file_is_refused_from_either_source_and_a_retry_resumes(litbank_copy, upstream, tmp_path, fault):
    copy, file = litbank_copy
    content, asked = file.read_bytes(), upstream(copy)
    file.unlink()
    if fault == "changed":
        file.write_bytes(content.replace(b"meadow", b"field"))
    read = partial(public.read_split, LITBANK, "test", downloads=tmp_path / "downloads")
    for source in (copy, None):
        with pytest.raises(InputError, match=f"{file.name}: .*{'checksum' if fault == 'changed' else '--from'}"):
            read(source=source)
    file.write_bytes(content)
    assert len(read(source=None)) == 10
    assert len(asked) == 11
