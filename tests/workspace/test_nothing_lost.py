"""Kills, crowds, full disks, read-only folders and damage, met by real processes."""

import json
import os
import random
import resource
import subprocess
import sys
import time
from pathlib import Path

import pytest

from cnercoref_core.tagging import registry
from cnercoref_core.workspace import Workspace
from tests.workspace.capitals import Capitals

DOCUMENTS, WORDS = 4, 1200


def launch(commands, workspace):
    process = subprocess.Popen(
        [sys.executable, Path(__file__).with_name("capitals.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"CNERCOREF_WORKSPACE": str(workspace)},
    )
    with process.stdin:
        process.stdin.writelines(json.dumps(list(map(str, command))) + "\n" for command in commands)
    return process


def run_process(*arguments, prefix=(), **options):
    command = [*prefix, sys.executable, "-m", "cnercoref_core", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def new_corpus(folder, name):
    """Text that no cache has seen. Each mention is a capitalised word."""
    words = [f"Word{len(name)}" if at % 4 == 0 else name for at in range(WORDS)]
    clusters = [[[at, at], [at + 4, at + 4]] for at in range(0, WORDS, 8)]
    records = ({"doc_key": f"d{n}", "sentences": [[*words, str(n)]], "clusters": clusters} for n in range(DOCUMENTS))
    (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    return folder / f"{name}.jsonl"


def stamp(directory):
    path = directory / "workspace.stamp"
    return path.read_bytes() if path.exists() else b""


def assert_whole(workspace, name):
    [run] = workspace.runs(dataset=name)
    assert len(workspace.prediction(run)) == len(workspace.gold(name)) == DOCUMENTS
    for scores in (workspace.scores(run), workspace.evaluation(run).scores):
        assert (scores.conll_f1, scores.mention.classes["NAME"].gold) == (1, DOCUMENTS * WORDS // 4)
    assert not workspace.cache.problem


def assert_one_message(result, cause):
    assert (result.returncode, result.stderr.count("error: "), "Traceback" in result.stderr) == (2, 1, False)
    assert cause in result.stderr


@pytest.mark.slow
def test_fifty_kills_leave_each_run_whole_or_absent(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_from_elsewhere", Capitals().resolve)
    chance, outcomes = random.Random(0), set()
    for kill in range(50):
        if kill % 3 == 0:  # Kills must also fall while a workspace is being created.
            directory, present = tmp_path / f"workspace{kill}", set()
        corpora = [new_corpus(tmp_path, f"text{kill}x{number}") for number in range(6)]
        commands = [[verb, path, path, "--tagger", "capitals"] for path in corpora for verb in ("add", "score")]
        old_stamp = stamp(directory)
        with launch(commands, directory) as process:
            assert process.stdout.readline() == "ready\n"
            said, started = [], time.monotonic()
            if kill % 5 == 1:  # During the `score` that follows the first `add`.
                said.append(next(line for line in process.stdout if line.startswith("finished")))
            elif kill % 5 > 2:  # A write is too short to be hit often by chance, so wait for one to begin.
                while stamp(directory) == old_stamp and process.poll() is None:
                    time.sleep(0.001)
            # After a wait, the delay goes by the work's own pace, so that a slow machine is hit in the same places.
            pace = 0.6 if kill % 5 in (0, 2) else (time.monotonic() - started) / 2
            time.sleep(chance.uniform(0, pace))
            process.kill()
            said += process.stdout.readlines()
        assert process.returncode == -9, said

        workspace = Workspace(directory)
        names = {dataset.name for dataset in workspace.datasets()}
        confirmed = {path.stem for number, path in enumerate(corpora) if f"finished {2 * number}\n" in said}
        assert names >= present | confirmed
        for name in names - present:
            assert_whole(workspace, name)
        outcomes.add(corpora[0].stem in names)
        present = names
    assert outcomes == {True, False}


@pytest.mark.slow
def test_commands_at_once_all_succeed_on_a_new_workspace(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_from_elsewhere", Capitals().resolve)
    common, processes = new_corpus(tmp_path, "common"), []
    for worker in range(5):
        own = [new_corpus(tmp_path, f"text{worker}x{number}") for number in range(3)]
        commands = [["add", path, path, "--tagger", "capitals"] for path in [common, *own]]
        commands += [["runs"], ["workspace", "clear-cache"], ["remove", "--dataset", own[0].stem], ["runs"]]
        processes.append(launch([*commands, ["score", common, common, "--tagger", "capitals"]], workspace.directory))
    for process in processes:
        with process:
            said = process.stdout.read()
        assert (process.returncode, "warning" in said) == (0, False), said
    assert len(workspace.datasets()) == 11
    for dataset in workspace.datasets():
        assert_whole(workspace, dataset.name)


@pytest.mark.slow
@pytest.mark.parametrize("room", [0, 2_000, 40_000])
def test_a_full_disk_gets_a_message_and_loses_nothing(filled, tmp_path, room):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    path = new_corpus(tmp_path, "large")
    for directory in (filled.directory, tmp_path / "new"):
        before = Workspace(directory).revision()
        command = ("add", path, path, "--tagger", "none", "--workspace", directory)
        assert_one_message(run_process(*command, preexec_fn=fill_disk), "disk is full")
        assert Workspace(directory).revision() == before
        assert run_process(*command).returncode == 0
    assert [run.system for run in filled.runs()] == ["no-dog", "large"]


@pytest.mark.slow
def test_a_read_only_folder_is_read_and_not_written(filled, files, contents):
    # Root ignores permissions unless it gives up that right.
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    filled.clear_cache()
    before = contents(filled.directory)
    for path in (*filled.directory.iterdir(), filled.directory):
        path.chmod(0o555)
    try:
        for command in (["add", "pets", files.perfect], ["remove", "--system", "no-dog"]):
            assert_one_message(run_process(*command, prefix=prefix), "read-only")
        listing = run_process("runs", prefix=prefix)
    finally:
        filled.directory.chmod(0o755)
    assert (listing.returncode, "83.02" in listing.stdout, "without the cache" in listing.stderr) == (0, True, True)
    assert contents(filled.directory) == before


DAMAGE = {
    "emptied": lambda data: b"",
    "another file": lambda data: b"not a database\n" * 1000,
    "cut short": lambda data: data[:20_000],
    "overwritten inside": lambda data: data[:12_288] + bytes(byte ^ 0x55 for byte in data[12_288:]),
}


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_gets_a_message_and_is_not_overwritten(filled, files, contents, damage):
    database = filled.directory / "workspace.duckdb"
    database.write_bytes(DAMAGE[damage](database.read_bytes()))
    before = contents(filled.directory)
    for command in (["runs"], ["add", files.gold, files.perfect, "--tagger", "gold"], ["demo"]):
        assert_one_message(run_process(*command), "workspace.duckdb: the database is damaged")
    assert contents(filled.directory) == before


@pytest.mark.parametrize("fault", ["damaged", "not a folder"])
def test_score_only_warns_of_a_cache_that_it_cannot_use(workspace, files, tmp_path, cli, fault):
    directory = files.gold if fault == "not a folder" else workspace.directory
    (workspace.directory / "cache-1.duckdb").write_text("damaged")
    command = ["score", files.gold, files.no_dog, "--tagger", "capitals"]
    with launch([command], directory) as process:
        said = process.stdout.read()
    assert (process.returncode, said.count("without the cache"), fault in said, "83.02" in said) == (0, 1, True, True)


def test_clearing_the_cache_mends_a_damaged_one(filled, cli):
    (filled.directory / "cache-1.duckdb").write_text("damaged")
    assert cli("workspace", "clear-cache").returncode == 0
    filled.cache.save("producer", {"key": "value"})
    assert Workspace().cache.load("producer", ["key"]) == {"key": "value"}
