"""Export and import, and the formats that later versions must still open."""

import gzip
import json
from pathlib import Path

import duckdb
import pytest

from cnercoref_core.workspace import Workspace

FORMAT_1 = Path(__file__).parent / "format-1"


def everything(workspace):
    names = [dataset.name for dataset in workspace.datasets()]
    return (
        workspace.datasets(),
        [(workspace.gold(name), workspace.corrections(name), workspace.verdicts(name)) for name in names],
        [(run, workspace.prediction(run), workspace.scores(run).to_dict()) for run in workspace.runs()],
    )


@pytest.fixture
def export(filled, files, cli, tmp_path):
    cli("add", "pets", files.only_a, "--common-docs", "--system", "../a/b: é")
    filled.set_corrections("pets", {"a": {(3, 3): "PER"}})
    filled.set_verdicts("pets", {"b": {(0, 0): "LOC"}})
    assert cli("workspace", "export", tmp_path / "export").returncode == 0
    return tmp_path / "export"


def test_an_export_imports_equal_and_exports_the_same_bytes(filled, export, cli, tmp_path, contents):
    other = tmp_path / "other"
    for _ in range(2):
        assert cli("workspace", "import", export, "--workspace", other).returncode == 0
    assert everything(Workspace(other)) == everything(filled)
    assert len(Workspace(other).runs()) == 2
    (tmp_path / "second").mkdir()
    cli("workspace", "export", tmp_path / "second", "--workspace", other)
    assert contents(tmp_path / "second") == contents(export)


def test_an_export_overwrites_nothing(export, cli, contents):
    before = contents(export)
    assert cli("workspace", "export", export).returncode == 2
    assert contents(export) == before


def test_a_conflict_imports_nothing(filled, export, cli):
    filled.remove_runs(filled.runs())
    filled.set_corrections("pets", {"a": {(3, 3): "FOOD"}})
    result = cli("workspace", "import", export)
    assert (result.returncode, "different class" in result.stderr) == (2, True)
    assert (filled.runs(), filled.corrections("pets")) == ([], {"a": {(3, 3): "FOOD"}})


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("workspace.json", '"format": 1', '"format": 2', "newer version"),
        ("workspace.json", '"runs": [', '"runs": ', "not a valid export"),
        ("workspace.json", '"common_docs": true', '"common_docs": "no"', "not a valid export"),
        ("workspace.json", '"name": "pets"', '"name": "cats"', "not listed"),
        ("workspace.json", '"001.', '"../export/001.', "lacks its file"),
        ("001.pets.gold.jsonl", "Rex", "Max", "changed or cut short"),
    ],
)
def test_a_faulty_export_is_refused(export, cli, tmp_path, file, old, new, cause):
    (export / file).write_text((export / file).read_text().replace(old, new))
    result = cli("workspace", "import", export, "--workspace", tmp_path / "other")
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "other").exists()


def test_a_workspace_from_a_newer_version_is_refused_untouched(filled, export, files, cli, contents):
    with duckdb.connect(filled.directory / "workspace.duckdb") as connection:
        connection.execute("UPDATE format SET version = 2; ALTER TABLE runs RENAME TO outputs")
    before = contents(filled.directory)
    for command in (
        ["runs"],
        ["demo"],
        ["add", files.gold, files.perfect],
        ["remove", "--dataset", "pets"],
        ["workspace", "import", export],
        ["workspace", "clear-cache"],
    ):
        result = cli(*command)
        assert (result.returncode, "newer version" in result.stderr) == (2, True), command
    assert contents(filled.directory) == before


@pytest.mark.parametrize("kind", ["database", "export"])
def test_format_1_opens(workspace, files, cli, kind):
    """Never remake these files: they stand for what users of the first release have on their disks."""
    if kind == "export":
        assert cli("workspace", "import", FORMAT_1 / "export").returncode == 0
    else:
        database = gzip.decompress((FORMAT_1 / "workspace.duckdb.gz").read_bytes())
        (workspace.directory / "workspace.duckdb").write_bytes(database)
    listed = [(run["system"], run["trained_on"], run["conll_f1"]) for run in json.loads(cli("runs", "--json").stdout)]
    assert listed == [("no-dog", "pets", pytest.approx(files.no_dog_f1)), ("only-a", None, 1)]
    assert workspace.support("pets") == {"PER": 4, "LOC": 2, "FOOD": 1, "UNASSIGNED": 0}
    assert workspace.training_support("pets") == {"ANIMAL": 2, "PER": 2, "FOOD": 1, "UNASSIGNED": 0}
    assert workspace.support("tagged") == {"PET": 2, "UNASSIGNED": 5}
    assert workspace.verdicts("pets") == {"b": {(0, 0): "LOC"}}
    assert cli("add", files.gold, files.perfect).returncode == 0
    assert len(workspace.runs(dataset="pets")) == 3
