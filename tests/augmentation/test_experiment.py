import json

import pytest

from benchmarks import augmentation
from benchmarks.augmentation_tables import print_tables
from cnercoref_core.resources import ROOT

DEMO = augmentation.DEMO


def test_the_demo_shows_no_gum_arm_as_out_of_domain():
    runs = json.loads((DEMO / "augmentation.json").read_bytes())
    assert len(runs) == 20 and all((DEMO / run["file"]).is_file() for run in runs)
    assert all((run["trained_on"] == run["dataset"]) == ("-gum-" in run["system"]) for run in runs)


def test_no_arm_was_given_a_dev_or_test_document(shared):
    chosen = json.loads((DEMO / "augmentation" / "choices.json").read_bytes())["documents"]
    training = set((shared / "corpora" / "gum" / "splits" / "train.txt").read_text().split())
    assert len(chosen) == 6 and all(set(keys) <= training for keys in chosen.values())


@pytest.mark.slow
def test_the_manual_has_the_figures_of_the_shipped_predictions(shared, capsys):
    print_tables(augmentation.score_arms(shared / "corpora", DEMO))
    rows = {line for line in capsys.readouterr().out.splitlines() if line.startswith("|")}
    assert len(rows) > 30
    assert not rows - set((ROOT / "docs" / "augmentation.md").read_text(encoding="utf-8").splitlines())
