import gzip
import json

import pytest


def test_tag_writes_what_tags_reads(cli, farm):
    written = cli("tag", farm.gold, "--tagger", "gold").stdout
    assert json.loads(written)["spans"][:3] == [[0, 0, "ANIMAL"], [2, 2, "PER"], [4, 4, "ANIMAL"]]
    farm.tags.write_text(written)
    assert cli("label", farm.gold, "--tags", farm.tags).stdout == cli("label", farm.gold, "--tagger", "gold").stdout


def test_label(cli, farm):
    result = cli("label", farm.gold, "--tags", farm.tags)
    clusters = json.loads(result.stdout)["clusters"]
    assert [cluster["label"] for cluster in clusters] == ["PER", "PER", "LOC", "UNASSIGNED", "FOOD"]
    assert clusters[0] == {"label": "PER", "mentions": [[0, 0], [4, 4]], "sources": ["overlap", "propagation"]}
    assert "7 mentions: 57.1% direct, 28.6% propagated, 14.3% unassigned" in result.stderr
    strict = json.loads(cli("label", farm.gold, "--tags", farm.tags, "--tau", 0.6).stdout)["clusters"]
    assert strict[-1]["label"] == "UNASSIGNED"
    assert len(json.loads(cli("label", farm.gold, "--tags", farm.tags, "--singletons", "drop").stdout)["clusters"]) == 2


def test_a_tag_file_is_known_by_its_spans(cli, farm):
    def signature():
        return json.loads(cli("score", farm.gold, farm.predicted, "--tags", farm.tags, "--json").stdout)["signature"]

    plain, text = signature(), farm.tags.read_text()
    farm.tags.write_bytes(gzip.compress(text.replace("farm", "farm_0").encode("utf-16")))
    assert signature() == plain
    farm.tags.write_text(text.replace("FOOD", "PART"))
    assert signature() != plain


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ('{"doc_key": "farm", "clusters": []}', "line 1: expected"),
        ('{"doc_key": "other", "spans": []}', "no line for document 'farm'"),
        ('{"doc_key": "farm", "spans": []}\n' * 2, "line 2: document 'farm' has a line already"),
        ('{"doc_key": "farm", "spans": [[3, 2, "X"]]}', "not a span"),
        ('{"doc_key": "farm", "spans": [[0, true, "X"]]}', "not a span"),
        ('{"doc_key": "farm", "spans": [[18, 19, "X"]]}', "past the text's 19 words"),
        ('{"doc_key": "farm", "spans": [[0, 0, "UNASSIGNED"]]}', "cannot be named"),
    ],
)
def test_a_faulty_tag_file_is_refused(cli, farm, content, message):
    farm.tags.write_text(content)
    result = cli("label", farm.gold, "--tags", farm.tags)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert farm.tags.name in result.stderr


def test_a_file_without_words_takes_given_spans_but_no_model(cli, farm):
    assert "no words to tag" in cli("tag", farm.predicted, "--tagger", "builtin").stderr
    assert json.loads(cli("label", farm.predicted, "--tags", farm.tags).stdout)["clusters"][0]["label"] == "PER"


def test_layers(cli, farm):
    arguments = ("layers", farm.gold, farm.predicted, "--tagger", "gold", "--against", farm.tags)
    result = json.loads(cli(*arguments, "--json").stdout)
    assert result["splits"] == {
        "PER": {"ANIMAL": 2, "PER": 2},
        "FOOD": {"FOOD": 1},
        "LOC": {"LOC": 1},
        "UNASSIGNED": {"EVENT": 1},
    }
    assert result["b"]["pronoun_coverage"] == pytest.approx({"direct": 0, "propagated": 2 / 3, "unassigned": 1 / 3})
    # The cluster that wrongly holds Rome is PER by the gold's types. By the tags it is a tie, which goes to LOC.
    assert [result[side]["link"]["classes"]["PER"]["f1"] for side in "ab"] == [0.5, 1.0]
    assert "ANIMAL 50.0%, PER 50.0%" in cli(*arguments).stdout


def test_layers_without_a_prediction_have_no_scores(cli, farm):
    arguments = ("layers", farm.gold, "--tags", farm.tags, "--against", "gold")
    assert "link" not in json.loads(cli(*arguments, "--json").stdout)["a"]
    assert "F1" not in cli(*arguments).stdout


def test_a_second_layer_that_cannot_be_had_is_blamed_on_its_own_option(cli, farm):
    refused = cli("layers", farm.gold, "--tagger", "gold", "--against", "no such layer")
    assert refused.returncode == 2
    assert refused.stderr.startswith("error: --against no such layer: unknown tagger")


def test_the_command_that_an_audit_without_a_tagger_suggests_works(cli, farm):
    cli("add", farm.gold, "--dataset", "bare", "--tagger", "none")
    _, *suggested = cli("audit", "sample", "bare").stderr.split("`")[1].split()
    assert "tagger builtin" in cli(*suggested).stdout
