import json
from itertools import chain

import pytest

from cnercoref_core.formats import read_corpus
from cnercoref_core.resources import ASSETS

WRITTEN = ASSETS / "augmentation" / "documents.txt"
STORY = """# doc: story
# written: by a test
# labelled: by the same test
[Ann]ann:PER left [[her]ann cart]:VEH at [the mill]:fac .
[I]me gave [her]ann [a spade]spade:ARTIFACT , and [it]spade broke [that] .
"""


@pytest.fixture
def story(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text(STORY)
    return path


def texts(path):
    return [
        [document.text(span) for span in cluster] for document in read_corpus(path) for cluster in document.clusters
    ]


def test_both_versions_are_counted_by_class(cli, story):
    result = cli("augment", "check", story, "--tagger", "none")
    rows = [" ".join(line.split()) for line in result.stdout.splitlines()[1:]]
    assert rows == ["ARTIFACT 3 1", "PER 3 3", "STRUCT 1 1", "UNASSIGNED 2 1", "all 9 6"]
    assert "Clusters without a class: 2" in result.stderr


def test_export_restricts_to_litbanks_types_and_keeps_the_record(cli, story, tmp_path):
    folder = tmp_path / "added"
    assert cli("augment", "export", story, "-o", folder, "--tagger", "none").returncode == 0
    assert texts(folder / "unrestricted.jsonl") == texts(story)
    assert texts(folder / "restricted.jsonl") == [["Ann", "her", "her"], ["her cart"], ["the mill"], ["I"]]
    record = json.loads((folder / "restricted.jsonl").read_text())
    assert record["written"] == "by a test" and record["labelled"].startswith("by the same test; then restricted")
    assert "not an empty folder" in cli("augment", "export", story, "-o", folder, "--tagger", "none").stderr


def test_mavericks_files_lose_no_mention_and_no_part_is_too_long(cli, tmp_path):
    result = cli("augment", "export", WRITTEN, "-o", tmp_path / "added")
    assert result.returncode == 0 and "warning" not in result.stderr
    path = tmp_path / "added" / "unrestricted.maverick-litbank.jsonl"
    parts = [json.loads(line) for line in path.read_text().splitlines()]
    assert [sum(map(len, part["sentences"])) for part in parts] == [pytest.approx(1000, abs=60)] * 6
    assert all(list(map(len, part["speakers"])) == list(map(len, part["sentences"])) for part in parts)
    assert sorted(chain(*texts(path))) == sorted(chain(*texts(WRITTEN)))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[Ann]ann:PER", "[Ann", "line 4: unclosed bracket"),
        (":VEH", ":CART", "'her cart' has the unknown class CART"),
        ("[it]spade", "[it]spade:FOOD", "'a spade' is ARTIFACT and 'it' is FOOD"),
        (STORY, "# doc: plain\nNothing is marked .", "no mention is marked"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(cli, story, tmp_path, old, new, cause):
    story.write_text(STORY.replace(old, new))
    result = cli("augment", "export", story, "-o", tmp_path / "added", "--tagger", "none")
    assert result.returncode == 2 and cause in result.stderr
    assert not (tmp_path / "added").exists()


def test_likely_slips_are_warned_of(cli, story):
    story.write_text("[Ann]:PER left early. [Bo]:PER stayed .")
    warnings = cli("augment", "check", story).stderr
    assert all(slip in warnings for slip in ("how it was written", "how it was labelled", "no link", "'early.'"))


def test_plain_text_is_drafted_for_correction(cli, tmp_path):
    text, draft = tmp_path / "reply.txt", tmp_path / "draft.txt"
    text.write_text("# doc: owls\n# written: model-written by tiny\nThe owl was [sic] here.\nIt left.", "utf-16")
    assert cli("augment", "annotate", text, "-o", draft, "--tagger", "none").returncode == 0
    assert draft.read_text().splitlines() == [
        "# doc: owls",
        "# written: model-written by tiny",
        "# labelled: by the resolver baseline, uncorrected",
        r"[The owl]1 was \[ sic \] here .",
        "[It]1 left .",
    ]
    assert "a resolver's own" in cli("augment", "check", draft, "--tagger", "none").stderr
    assert "annotated already" in cli("augment", "annotate", draft).stderr


def test_the_tagger_classes_only_clusters_that_name_no_class(cli, story, tmp_path):
    story.write_text("# doc: d\n[The doctor]:SUPER met [the farmer]f , and [the farmer]f ate [bread] .")
    cli("augment", "export", story, "-o", tmp_path / "added", "--tagger", "builtin")
    assert texts(tmp_path / "added" / "restricted.jsonl") == [["The doctor"], ["the farmer", "the farmer"]]
    assert "3 mentions classed by the tagger builtin" in (tmp_path / "added" / "restricted.jsonl").read_text()
