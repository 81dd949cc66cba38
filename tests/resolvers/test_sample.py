"""The sample follows the guidelines that it claims to."""

from cnercoref_core.formats import read_corpus
from cnercoref_core.resources import ASSETS
from cnercoref_core.tagging.inventory import CNER_CLASSES

SAMPLES = {name: read_corpus(ASSETS / "sample" / f"{name}.txt") for name in ("fiction", "news", "everyday")}


def classes(name):
    return {tag[2] for document in SAMPLES[name] for tag in document.entity_types}


def test_each_dataset_keeps_to_its_guidelines():
    singletons = {name: any(len(c) == 1 for one in corpus for c in one.clusters) for name, corpus in SAMPLES.items()}
    assert singletons == {"fiction": True, "news": False, "everyday": True}
    assert classes("fiction") == {"PER", "GROUP", "ORG", "LOC", "STRUCT", "ARTIFACT"}
    assert classes("news") | classes("everyday") == set(CNER_CLASSES)


def test_every_document_is_fully_classed_and_says_who_made_it():
    for corpus in SAMPLES.values():
        assert len(corpus) == 5 and not corpus.warnings
        for document in corpus:
            assert len(document.entity_types) == len(document.mentions)
            assert document.metadata["written"].startswith("model-written")
            assert document.metadata["labelled"].startswith("model-labelled")
