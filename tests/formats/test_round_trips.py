"""Random documents, written in every layout, come back with the same clusters."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings

from cnercoref_core.documents import Corpus
from cnercoref_core.formats import WRITABLE_LAYOUTS, align, read_files
from cnercoref_core.formats.records import from_record, to_record
from cnercoref_core.formats.tally import Tally
from cnercoref_core.formats.writing import format_corpus
from tests.formats import writers
from tests.formats.samples import CONLL, CONLLU, grouping, only, read

WORDLESS = (writers.offsets_only, writers.fast_coref)


def written(documents, layout):
    tally = Tally()
    return "".join(format_corpus(Corpus(tuple(documents)), layout, tally)), tally.warnings("")


def check_comes_back(corpus, files, layout, has_words=True):
    for stated in (None, layout):
        predicted = read_files(files, role="predicted", layout=stated)
        assert predicted.layout == layout
        assert [d.words for d in predicted] == [d.words if has_words else () for d in corpus]
        assert list(map(grouping, align(Corpus(corpus), predicted))) == list(map(grouping, corpus))


@settings(max_examples=40)
@given(writers.corpora(), writers.corpora(within_sentences=True))
def test_the_layouts_that_systems_write(corpus, within_sentences):
    for write, layout in writers.RECORD_WRITERS.items():
        documents = within_sentences if write in writers.IN_SENTENCES else corpus
        check_comes_back(documents, writers.one_record_each(write)(documents), layout, write not in WORDLESS)
    check_comes_back(corpus, writers.s2e(corpus), "s2e", has_words=False)
    check_comes_back(corpus, writers.booknlp(corpus), "booknlp")


@settings(max_examples=15)
@given(writers.corpora())
def test_docbin(corpus):
    check_comes_back(corpus, writers.docbin(corpus), "docbin")


@pytest.mark.parametrize(
    ("layout", "crossing"),
    [("jsonlines", "any"), ("conll2012", "between clusters"), ("conllu", "between clusters"), ("inline", "none")],
)
def test_the_layouts_that_we_write(layout, crossing):
    @given(writers.corpora(crossing=crossing))
    def check(corpus):
        text, warnings = written(corpus, layout)
        assert warnings == ()
        for before, after in zip(corpus, read(text), strict=True):
            assert grouping(after) == grouping(before)
            assert replace(after, clusters=()) == replace(before, clusters=())

    check()


@given(writers.documents())
def test_a_writer_never_invents_a_mention_and_counts_those_it_drops(document):
    for layout in WRITABLE_LAYOUTS:
        text, warnings = written([document], layout)
        after = only(text)
        assert all(any(set(new) <= set(old) for old in document.clusters) for new in after.clusters)
        lost = len(document.mentions) - len(after.mentions)
        assert [f"brackets cannot show: {lost} " in warning for warning in warnings] == [True] * bool(lost)


@pytest.mark.parametrize(("text", "layout"), [(CONLL, "conll2012"), (CONLLU, "conllu")])
def test_trees_speakers_and_types_survive_their_own_layout_and_storage(text, layout):
    document = only(text)
    assert only(written([document], layout)[0]) == document
    assert from_record(json.loads(json.dumps(to_record(document)))) == document
