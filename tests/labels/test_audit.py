import csv
import io
import json
import random

import pytest

from cnercoref_core.documents import Document
from cnercoref_core.labeling.audit import Estimate, GoldCluster, LabelQuality, draw_sample
from cnercoref_core.labeling.clusters import unlabeled
from cnercoref_core.workspace import Workspace
from cnercoref_core.workspace.auditing import audit_confusion

TRUTH = {"0": "animal", "2": "ok", "7": "OK", "11": "EVENT", "15": "ok"}


def filled_sheet(cli, path, verdicts=TRUTH, encoding="utf-8", **dialect):
    rows = list(csv.DictReader(io.StringIO(cli("audit", "sample", "farm").stdout)))
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(row | {"verdict": verdicts.get(row["first"], "")} for row in rows)
    return path


def report(cli):
    return json.loads(cli("audit", "report", "farm", "--json").stdout)


def scores():
    workspace = Workspace()
    return workspace.scores(workspace.runs()[0])


@pytest.mark.parametrize(("hits", "trials"), [(81, 263), (0, 20), (29, 29), (1, 1)])
def test_intervals_equal_scipy(hits, trials):
    from scipy.stats import binomtest

    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert Estimate.wilson(hits, trials) == pytest.approx((hits / trials, *expected))


@pytest.mark.parametrize("shares", [(0.85, 0.1, 0.01, 0.04), (0.5, 0.1, 0.05, 0.35)])
def test_the_f1_interval_holds_the_truth_in_simulated_audits(shares):
    """The shares are of clusters that are right, wrong, labelled without need, and left unassigned."""

    def quality(right, wrong, needless, missed):
        return LabelQuality(right + wrong + needless, right + wrong + missed, right)

    truth, chance = 2 * shares[0] / sum(quality(*shares)[:2]), random.Random(0)
    audits = [chance.choices(range(4), shares, k=100) for _ in range(1000)]
    intervals = [quality(*map(audit.count, range(4))).f1 for audit in audits]
    assert 0.94 <= sum(one.low <= truth <= one.high for one in intervals) / 1000 <= 0.99


def test_a_sample_goes_by_its_seed_alone():
    clusters = [GoldCluster(Document("d"), unlabeled(((word, word),))) for word in range(200)]
    relabeled = [one._replace(labeled=one.labeled._replace(label="PER")) for one in reversed(clusters)]
    drawn = [one.first for one in draw_sample(clusters, 20, seed=1)]
    assert drawn == [one.first for one in draw_sample(relabeled, 50, seed=1)][:20]
    assert drawn != [one.first for one in draw_sample(clusters, 20, seed=2)]


@pytest.mark.parametrize(
    "saved_as", [{}, {"encoding": "utf-8-sig", "delimiter": ";"}, {"encoding": "utf-16", "delimiter": "\t"}]
)
def test_an_audit_by_sheet(cli, stored_farm, tmp_path, saved_as):
    sheet = filled_sheet(cli, tmp_path / "sheet.csv", **saved_as)
    assert cli("audit", "record", "farm", sheet).stdout == "Verdicts stored: 5.\n"
    assert [report(cli)[name]["value"] for name in ("precision", "recall", "f1")] == pytest.approx(
        [3 / 4, 3 / 5, 2 / 3]
    )
    assert audit_confusion(Workspace(), "farm")["PER"] == {"ANIMAL": 1, "PER": 1}
    assert "75.0 [30.1,  95.4]" in cli("audit", "report", "farm").stdout


def test_an_audit_ignores_corrections_and_survives_another_tagger(cli, stored_farm, tmp_path):
    cli("audit", "record", "farm", filled_sheet(cli, tmp_path / "sheet.csv"), "--correct")
    assert Workspace().corrections("farm") == {"farm": {(0, 0): "ANIMAL", (11, 11): "EVENT"}}
    assert report(cli)["right"] == 3
    cli("add", "farm", "--tagger", "gold")
    assert report(cli)["right"] == 5


def test_verdicts_of_another_inventory_are_flagged(cli, stored_farm, tmp_path):
    cli("audit", "record", "farm", filled_sheet(cli, tmp_path / "sheet.csv"))
    stored_farm.tags.write_text(json.dumps({"doc_key": "farm", "spans": [[0, 0, "MISC"]]}))
    cli("add", "farm", "--tags", stored_farm.tags, "--singletons", "drop")
    foreign, left_out = report(cli)["warnings"]
    assert "ANIMAL, PER" in foreign
    assert left_out.endswith(": 3.")
    assert audit_confusion(Workspace(), "farm") == {}


@pytest.mark.parametrize(("verdicts", "message"), [({"0": "ok", "2": "PRE"}, "'PRE' is not a class"), ({}, "empty")])
def test_a_faulty_sheet_stores_nothing(cli, stored_farm, tmp_path, verdicts, message):
    result = cli("audit", "record", "farm", filled_sheet(cli, tmp_path / "sheet.csv", verdicts))
    assert result.returncode == 2
    assert message in result.stderr
    assert "no verdicts" in cli("audit", "report", "farm").stderr


def test_a_correction_counts_survives_and_can_be_undone(cli, stored_farm, tmp_path):
    before = scores()
    assert cli("audit", "correct", "farm", "farm", 4, 4, "animal").stdout == "Now ANIMAL (labelled PER): Rex | He\n"
    cli("workspace", "clear-cache")
    assert scores().link.classes["ANIMAL"] == (1, 1, 1, 1, 1)
    assert scores().signature.corrections.startswith("1@")

    (tmp_path / "kept.csv").write_text(cli("audit", "export", "farm").stdout)
    corrected = scores()
    assert cli("audit", "undo", "farm", "farm", 4, 4).returncode == 0
    assert scores() == before
    cli("audit", "import", "farm", tmp_path / "kept.csv")
    assert scores() == corrected

    cli("add", "farm", "--tagger", "gold")
    assert scores().signature.corrections == corrected.signature.corrections
    cli("audit", "undo", "farm", "--all")
    assert scores().signature.corrections == "0"


def test_a_wrong_place_names_the_nearest_mention(cli, stored_farm):
    assert "15 to 16, 'the bone'" in cli("audit", "correct", "farm", "farm", 16, 16, "PART").stderr
    assert "no document 'barn'" in cli("audit", "correct", "farm", "barn", 0, 0, "PART").stderr


def test_formulas_stay_text_in_a_sheet_and_come_back(cli, farm, tmp_path):
    farm.gold.write_text(farm.gold.read_text().replace("farm", "=1+1").replace("[Rex]", "[@SUM(A1)]"))
    cli("add", farm.gold, "--tagger", "gold")
    sheet = filled_sheet(cli, tmp_path / "sheet.csv")
    assert "'=1+1,0,0,'@SUM(A1)" in sheet.read_text()
    cli("audit", "record", "farm", sheet)
    assert Workspace().verdicts("farm")["=1+1"][0, 0] == "ANIMAL"


def test_stored_corrections_reach_files_on_request(cli, stored_farm):
    cli("audit", "correct", "farm", "farm", 4, 4, "ANIMAL")
    options = "--tags", stored_farm.tags, "--corrections", "farm"
    result = json.loads(cli("score", stored_farm.gold, stored_farm.predicted, *options, "--json").stdout)
    assert result["link"]["classes"]["ANIMAL"]["f1"] == 1
    assert "corrections:1@" in result["signature"]
    assert json.loads(cli("label", stored_farm.gold, *options).stdout)["clusters"][0]["label"] == "ANIMAL"
    stored_farm.gold.write_text(stored_farm.gold.read_text().replace("[He]rex", "[He]other"))
    assert "none of these documents" in cli("label", stored_farm.gold, *options).stderr
