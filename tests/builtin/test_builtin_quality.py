"""What the model card promises, measured on the outside corpora."""

import pytest

from benchmarks.builtin_labels import head_accuracy, label_quality
from cnercoref_core.tagging.builtin import BuiltinTagger, reliability
from cnercoref_core.tagging.builtin.recipe.agreement import agreement, read_reference
from cnercoref_core.tagging.builtin.recipe.sources import OPEN_GUM_GENRES, Sources
from cnercoref_core.workspace import open_cache


def test_the_shipped_agreement_is_what_the_weights_give(shared):
    held_out = [each for each in read_reference(shared / "tagger-data" / "cner-reference.jsonl") if each.held_out]
    figures = agreement(BuiltinTagger().tag([each.document for each in held_out]), [each.tags for each in held_out])
    assert figures["micro"]["f1"] >= 0.66
    assert figures["macro_f1"] >= 0.55
    assert figures["micro"] == pytest.approx(reliability()["micro"], rel=0.003)


@pytest.mark.slow
def test_extended_labeling_on_the_test_splits(shared, tmp_path):
    sources, cache = Sources(shared / "corpora"), open_cache(tmp_path)
    gum = sources.gum("test")
    for documents, least_fit in ((sources.litbank("test"), 0.91), (gum, 0.82)):
        quality = label_quality(documents, "extended", cache)
        assert quality["labelled"] >= 0.95
        assert quality["fit"] >= least_fit
    assert head_accuracy(gum, cache) >= 0.9


@pytest.mark.slow
def test_training_takes_no_held_out_or_restricted_document(shared):
    sources = Sources(shared / "corpora")
    for name, documents in (("gum", sources.gum("train")), ("litbank", sources.litbank("train"))):
        splits = shared / "corpora" / name / "splits"
        held_out = (splits / "dev.txt").read_text().split() + (splits / "test.txt").read_text().split()
        assert len(documents) >= 80
        assert not [document.key for document in documents if document.key.startswith(tuple(held_out))]
    assert not {"essay", "fiction", "letter", "podcast", "whow", "reddit"} & set(OPEN_GUM_GENRES)
