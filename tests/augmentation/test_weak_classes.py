"""A worked example: 20 mentions each of PER, FOOD and PLANT, and 2 of LAW."""

import json
import re
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnercoref_core.api.inputs import Options, evaluate_all
from cnercoref_core.augmentation.selection import coverage, random_documents, select_documents
from cnercoref_core.augmentation.weak import weak_classes
from cnercoref_core.documents import Document
from cnercoref_core.formats import read_corpus
from cnercoref_core.tagging.inventory import CNER_CLASSES


@pytest.fixture
def pair(tmp_path):
    """The system finds every person, 5 of the foods, no plant and no law."""
    gold, predicted = tmp_path / "gold.txt", tmp_path / "predicted.txt"
    gold.write_text("# doc: d\n" + "[Ann]a:PER ate [soup]s:FOOD under [ivy]i:PLANT .\n" * 20 + "[Acts]:LAW [Bills]:LAW")
    predicted.write_text(
        "# doc: d\n" + "[Ann]a ate [soup]s under ivy .\n" * 5 + "[Ann]a ate soup under ivy .\n" * 15 + "Acts Bills"
    )
    return gold, predicted


def named(prompt):
    return [word for word in re.findall(r"\w+", prompt) if word in CNER_CLASSES]


@pytest.mark.parametrize("more", [[], ["--annotated"]])
def test_the_prompt_names_just_the_weak_classes(cli, pair, more):
    result = cli("augment", "prompt", *pair, "--tagger", "gold", "--words", 1500, "--style", "a fable", *more)
    assert named(result.stdout) == ["PLANT", "FOOD"]
    assert all(part in result.stdout for part in (CNER_CLASSES["FOOD"], "1,500 words", "Style: a fable."))


def test_training_support_changes_the_ranking(pair):
    [evaluation] = evaluate_all(pair[0], [pair[1]], Options(tagger="gold"))
    assert [(one.name, one.weight) for one in weak_classes(evaluation.scores)] == [("PLANT", 1), ("FOOD", 0.6)]
    weak = weak_classes(evaluation.scores, {"PLANT": 20, "PER": 42})
    assert [(one.name, one.weight, one.training) for one in weak] == [("FOOD", 0.6, 0), ("PLANT", 0.5, 20)]


def test_a_run_that_was_given_its_mentions_is_judged_by_links(cli, pair):
    gold, predicted = pair
    predicted.write_text(gold.read_text().replace("[soup]s", "[soup]"))
    result = cli("augment", "prompt", gold, predicted, "--tagger", "gold")
    assert named(result.stdout) == ["FOOD"] and "Link F1" in result.stderr


def test_there_is_no_prompt_without_weak_classes(cli, pair):
    gold, predicted = pair
    assert "No class is weak" in cli("augment", "prompt", gold, gold, "--tagger", "gold").stderr
    assert "need a tagger" in cli("augment", "prompt", gold, predicted, "--tagger", "none").stderr
    assert cli("augment", "prompt", gold).returncode == 2


def test_a_stored_run_takes_support_and_style_from_its_training_data(pair, tmp_path):
    from cnercoref_core.api.augmentation import needs_of_run
    from cnercoref_core.formats import align
    from cnercoref_core.workspace import Workspace, adding

    (tmp_path / "train.txt").write_text("# doc: t\n[Moss]m:PLANT grew where [it]m could .")
    workspace, gold = Workspace(), read_corpus(pair[0])
    draft = adding.draft_dataset(workspace, "garden", gold, tagger="gold")
    draft = draft.with_training(read_corpus(tmp_path / "train.txt").documents)
    run = adding.draft_run("garden", align(gold, read_corpus(pair[1], role="predicted")), "mine", trained_on="garden")
    adding.add(workspace, draft, [run])
    needs = needs_of_run(workspace, workspace.run("mine", "garden"), top=12)
    assert [(one.name, one.training) for one in needs.weak] == [("FOOD", 0), ("PLANT", 2)]
    assert needs.excerpt == "Moss grew where it could ."


def test_select_covers_both_weak_classes_and_passes_over_the_gold(cli, pair, tmp_path):
    pool = tmp_path / "pool.txt"
    texts = {"people": "[Bo]:PER " * 4, "oaks": "[oak]:PLANT " * 4, "elms": "[elm]:PLANT " * 3 + "grew"}
    texts["pies"] = "[pie]:FOOD " * 3 + "cooled"
    pool.write_text(pair[0].read_text() + "".join(f"\n# doc: {key}\n{text}" for key, text in texts.items()))
    arguments = "augment", "select", *pair, "--pool", pool, "--tagger", "gold", "--words"
    result = cli(*arguments, 9, "-o", tmp_path / "chosen.jsonl")
    lines = (tmp_path / "chosen.jsonl").read_text().splitlines()
    assert [json.loads(line)["doc_key"] for line in lines] == ["oaks", "pies"]
    assert result.stdout.splitlines()[-1].split() == ["all", "8", "4", "3"]
    assert "1 of the pool's documents are in the gold" in result.stderr
    assert "shortest document has 4" in cli(*arguments, 3).stderr


@given(st.lists(st.tuples(st.integers(1, 10), st.integers(1, 9), st.integers(0, 9)), min_size=1, max_size=7))
def test_selection_keeps_to_the_budget_and_near_the_best_choice(sizes):
    pool = [Document(str(n), ("w",) * words, (((0, 0),),)) for n, (words, _, _) in enumerate(sizes)]
    counts = {str(n): Counter(A=a, B=b) for n, (_, a, b) in enumerate(sizes)}
    weights, budget = {"A": 1.0, "B": 0.5}, 12

    def worth(documents):
        fits = sum(len(one.words) for one in documents) <= budget
        return fits * coverage(sum((counts[one.key] for one in documents), Counter()), weights)

    best = max(worth(subset) for size in range(len(pool) + 1) for subset in combinations(pool, size))
    assert worth(select_documents(pool, counts, weights, budget)) >= best / 2
    assert worth(random_documents(pool, budget, seed=1)) > 0
