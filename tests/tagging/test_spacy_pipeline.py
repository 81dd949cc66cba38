import pytest

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.tagging.registry import resolve_tagger

TEXT = Document("d", ("Ann", "Lee", "saw", "Rome", ".", "", "Rome", "slept"), sentence_starts=(0, 5))


def save_pipeline(folder, *components):
    import spacy

    pipeline = spacy.blank("en")
    for name in components:
        pipeline.add_pipe(name)
    if components:
        patterns = [{"label": "PERSON", "pattern": "Ann Lee"}, {"label": "GPE", "pattern": "Rome"}]
        pipeline.get_pipe("entity_ruler").add_patterns(patterns)
    folder.parent.mkdir(exist_ok=True)
    pipeline.to_disk(folder)
    return pipeline


@pytest.mark.parametrize("components", [("entity_ruler",), ("entity_ruler", "merge_entities")])
def test_a_folder_tags_our_words(tmp_path, components):
    save_pipeline(tmp_path / "rules", *components)
    choice = resolve_tagger(str(tmp_path / "rules"))
    assert choice.tagger.tag([TEXT]) == [((0, 1, "PERSON"), (3, 3, "GPE"), (6, 6, "GPE"))]
    assert choice.tagger.classes == ("GPE", "PERSON")
    assert resolve_tagger(choice.name).tagger.identity == choice.tagger.identity


def test_an_installed_pipeline_is_found_by_name(tmp_path, monkeypatch):
    package = tmp_path / "en_tiny_rules"
    save_pipeline(package / "en_tiny_rules-1.0.0", "entity_ruler")
    (package / "__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    choice = resolve_tagger("en_tiny_rules")
    assert choice.name == "spacy:en_tiny_rules"
    assert len(choice.tagger.tag([TEXT])[0]) == 3


def test_a_pipeline_that_finds_no_entities_is_refused(tmp_path):
    save_pipeline(tmp_path / "blank")
    with pytest.raises(InputError, match="no component that finds entities"):
        resolve_tagger(str(tmp_path / "blank")).tagger.tag([TEXT])
