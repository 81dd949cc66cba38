"""Small evaluations, written in the inline notation."""

import pytest

from cnercoref_core.documents import Corpus
from cnercoref_core.formats.inline import parse_inline
from cnercoref_core.scoring import Settings, build_layer, score_corpus
from cnercoref_core.tagging.gold import GoldTagger


def inline(texts):
    texts = [texts] if isinstance(texts, str) else texts
    return "".join(f"# doc: d{number:02}\n{text}\n" for number, text in enumerate(texts))


@pytest.fixture
def evaluated():
    """Score one text, or a list of documents, with the gold's own classes."""

    def evaluate(gold, predicted, **settings):
        gold, predicted = (Corpus(tuple(parse_inline(inline(side), "test"))) for side in (gold, predicted))
        layer = build_layer(gold.documents, GoldTagger())
        return score_corpus(gold, predicted, Settings(**{"mode": "end-to-end"} | settings), layer)

    return evaluate


@pytest.fixture
def written(tmp_path):
    def write(name, texts):
        (tmp_path / name).write_text(inline(texts))
        return tmp_path / name

    return write


@pytest.fixture
def story():
    """A document with five people and five meals, less the mentions that a system misses."""

    def tell(missed_people=0, missed_food=0):
        people = ["[Ann]a:PER"] * (5 - missed_people) + ["Ann"] * missed_people
        food = ["[soup]b:FOOD"] * (5 - missed_food) + ["soup"] * missed_food
        return "\n".join(f"{person} ate {meal} ." for person, meal in zip(people, food, strict=True))

    return tell
