"""How training labels are made, on worked examples and a WordNet of a dozen nouns."""

import bz2
import shutil

import pytest

from cnercoref_core.errors import InputError
from cnercoref_core.formats.inline import parse_inline
from cnercoref_core.tagging.builtin.recipe import sources, wordnet
from cnercoref_core.tagging.builtin.recipe.agreement import agreement
from cnercoref_core.tagging.builtin.recipe.conventions import Conventions, join_phrases
from cnercoref_core.tagging.builtin.recipe.drafts import Draft, Phrase
from cnercoref_core.tagging.builtin.recipe.examples import without
from cnercoref_core.tagging.builtin.recipe.mentions import TypedDocument
from cnercoref_core.tagging.builtin.recipe.prose import read_wikipedia
from cnercoref_core.tagging.builtin.recipe.quantities import add_quantities

NOUNS = [
    ("person", None),
    ("artifact", None),
    ("structure", "artifact"),
    ("animal", None),
    ("pilot", "person"),
    ("diesel", "artifact"),
    ("generator", "artifact"),
    ("airport", "structure"),
    ("crane", "artifact"),
    ("crane", "animal"),
]


@pytest.fixture
def conventions(tmp_path, monkeypatch):
    offsets = {lemma: number for number, (lemma, _) in enumerate(NOUNS)}
    files = {
        "data.noun": [
            f"{number:08} 03 n 01 {lemma} 0 001 {f'@ {offsets[parent]:08} n 0000' if parent else ''} | a gloss"
            for number, (lemma, parent) in enumerate(NOUNS)
        ],
        "index.sense": [f"{lemma}%1:03:{at:02}:: {at:08} {at} 5" for at, (lemma, _) in enumerate(NOUNS)],
        "data.adj": ["00000001 01 a 01 Danish 0 000 | of Denmark"],
        "noun.exc": [],
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines))
    anchors = {"PER": "person", "ANIMAL": "animal", "STRUCT": "structure", "ARTIFACT": "artifact"}
    monkeypatch.setattr(wordnet, "ANCHORS", anchors)
    function_words = ["the", "a", "saw", "at", "'s"] * 50
    return Conventions(wordnet.WordNet(tmp_path), [Draft(function_words, [False] * len(function_words))])


def draft_of(text, *phrases):
    return Draft(text.split(), [None] * len(text.split()), list(phrases))


def phrases(draft):
    ordered = sorted(draft.phrases, key=lambda phrase: phrase.first)
    return [(draft.text(phrase.first, phrase.last), *phrase.classes) for phrase in ordered]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("3 June 1921", "DATETIME"),
        ("June 3 , 1921", "DATETIME"),
        ("the late 1950s", "DATETIME"),
        ("more than forty years", "DATETIME"),
        ("the next morning", "DATETIME"),
        ("about $ 3 million", "MONEY"),
        ("twelve euros", "MONEY"),
        ("40 km / h", "MEASURE"),
        ("twenty-first", "MEASURE"),
        ("7th", "MEASURE"),
    ],
)
def test_a_quantity_is_one_phrase(text, name):
    draft = draft_of(f"so , {text} !")
    add_quantities(draft)
    assert phrases(draft) == [(text, name)]


def test_roles_compounds_peoples_and_possessives(conventions):
    draft = draft_of("the Danish pilot Eva Holm 's diesel generators", Phrase(3, 4, ("PER",), "name"))
    conventions.add_phrases(draft)
    join_phrases(draft)
    assert phrases(draft) == [("Danish", "GROUP"), ("pilot Eva Holm 's", "PER"), ("diesel generators", "ARTIFACT")]


def test_an_unsure_word_allows_each_of_its_classes(conventions):
    draft = draft_of("the crane")
    conventions.add_phrases(draft)
    assert draft.example().labels == [{"O"}, {"B-ARTIFACT", "B-ANIMAL"}]


def test_gold_types_choose_the_sense_and_name_the_pronouns(conventions):
    (text,) = parse_inline("[they]p:person saw [a crane]c:animal at [Aalborg Airport]:place", "example")
    (draft,) = TypedDocument(text, conventions).drafts()
    assert phrases(draft) == [("crane", "ANIMAL"), ("Aalborg Airport", "STRUCT")]
    assert draft.pronouns == {0: ("GROUP",)}


def test_wikipedia_loses_its_markup_and_keeps_its_titles(tmp_path):
    page = "== Life ==\nShe wrote ''[[Salt (novel)|The Salt Road]]'' in [[Peru]].&lt;ref&gt;x&lt;/ref&gt;{{cn}}"
    (tmp_path / "dump").write_bytes(bz2.compress(f"<text>{page}</text>".encode()))
    (draft,) = read_wikipedia(tmp_path / "dump")
    assert " ".join(draft.words) == "She wrote The Salt Road in Peru ."
    assert phrases(draft) == [("The Salt Road", "MEDIA")]


def test_a_sentence_kept_for_measuring_is_not_trained_on():
    reserved, other = draft_of("a b c d e f g h i j k"), draft_of("a b c d e x g h i j k")
    assert without([reserved.example(), other.example()], [["So", "A", ",", *reserved.words[1:]]]) == [other.example()]


def test_agreement_needs_the_same_span_and_class():
    ours = [((0, 0, "PER"), (2, 3, "ORG"), (5, 5, "LOC")), ((0, 0, "FOOD"),)]
    theirs = [((0, 0, "PER"), (2, 3, "GROUP"), (5, 6, "LOC")), ((1, 1, "PER"), (3, 3, "PER"))]
    figures = agreement(ours, theirs)
    assert (figures["micro"]["precision"], figures["micro"]["recall"]) == (1 / 4, 1 / 5)
    assert figures["macro_f1"] == pytest.approx((0.5 + 0 + 0) / 3, abs=1e-4)
    assert {name: row for name, row in figures["confusion"].items() if row} == {"PER": {"PER": 1}, "ORG": {"GROUP": 1}}


def test_a_missing_source_is_fetched_and_a_failed_fetch_leaves_nothing(tmp_path, monkeypatch):
    (tmp_path / "upstream" / "CrossNER-main").mkdir(parents=True)
    (tmp_path / "upstream" / "CrossNER-main" / "LICENSE").write_text("MIT")

    def retrieve(address, known_hash, path):
        if "CrossNER" not in address:
            raise ConnectionError("no route")
        return shutil.make_archive(f"{path}/download", "zip", tmp_path / "upstream")

    monkeypatch.setattr("pooch.retrieve", retrieve)
    data = sources.Sources(tmp_path / "data")
    assert (data.path("crossner") / "LICENSE").read_text() == "MIT"
    with pytest.raises(InputError, match="semcor is missing"):
        data.path("semcor")
    assert [path.name for path in data.folder.iterdir()] == ["crossner"]
