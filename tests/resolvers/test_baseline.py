import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnercoref_core.documents import Document
from cnercoref_core.formats import read_corpus
from cnercoref_core.formats.inline import parse_inline
from cnercoref_core.resolvers.base import predict
from cnercoref_core.resolvers.baseline import Baseline
from cnercoref_core.resources import ASSETS

SAMPLE = ASSETS / "sample"


@pytest.mark.parametrize(
    ("pronouns", "expected"),
    [
        (
            True,
            "[Mrs. Bell]1 saw [an old dog]2 and [two cats]3 .\n[She]1 fed [them]3  as [the dog]2 licked [itself]2 .",
        ),
        (False, "[Mrs. Bell]1 saw [an old dog]2 .\n[She] said [the dog]2 was with [Bell]1 and [a dog] ."),
        (True, "[Tom]1 said [he]1 met [Ann]2 , and [she]2 told [him]1 that [I]3 hurt [myself]3 ."),
    ],
)
def test_worked_examples(pronouns, expected):
    [document] = parse_inline(expected)
    assert predict(Baseline(pronouns), document).clusters == tuple(sorted(document.clusters))


@given(st.lists(st.sampled_from(["the", "dog", "Ann", "she", "it", "of", ",", "that", ""]), min_size=1), st.data())
def test_each_given_mention_lands_in_one_cluster(words, data):
    offsets = st.integers(0, len(words) - 1)
    mentions = sorted({tuple(sorted(pair)) for pair in data.draw(st.lists(st.tuples(offsets, offsets)))})
    clusters = Baseline().link(Document("d", tuple(words)), mentions)
    assert sorted(span for cluster in clusters for span in cluster) == mentions


@pytest.mark.parametrize("resolver", [Baseline(pronouns=True), Baseline(pronouns=False)], ids=lambda one: one.name)
def test_the_shipped_predictions_are_current(resolver):
    shipped = read_corpus(SAMPLE / f"news.{resolver.name}.jsonl", role="predicted")
    made = [predict(resolver, document) for document in read_corpus(SAMPLE / "news.txt")]
    assert [(one.words, one.clusters) for one in shipped] == [(one.words, one.clusters) for one in made]
