"""What every suite shares: seeded properties, a throwaway workspace, and the outside corpora."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.dashboard_fixtures"]

settings.register_profile(
    "quick", max_examples=60, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the corpora and reference results in ../shared are absent")
    return SHARED


@pytest.fixture(autouse=True)
def throwaway_workspace(tmp_path_factory, monkeypatch):
    """No test touches the user's own workspace."""
    monkeypatch.setenv("CNERCOREF_WORKSPACE", str(tmp_path_factory.mktemp("workspace")))


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run `cnercoref` in this process, which spares each test the import of torch."""
    from cnercoref_core.cli.main import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["cnercoref", *map(str, arguments)])
        capsys.readouterr()
        status = 0
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
        return subprocess.CompletedProcess(arguments, status, *capsys.readouterr())

    return run
