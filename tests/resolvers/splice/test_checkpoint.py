import json
import shutil

import pytest

from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.base import predict
from cnercoref_core.resolvers.loading import load_resolver


@pytest.fixture
def copy(checkpoint, tmp_path):
    return shutil.copytree(checkpoint, tmp_path / "model")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "splice.json").read_text())
    change(manifest)
    (folder / "splice.json").write_text(json.dumps(manifest))


def test_the_first_format_still_predicts_what_it_learned(resolver, stories):
    for document in stories:
        assert set(predict(resolver, document).clusters) == set(document.clusters)


def test_a_newer_format_is_refused(copy):
    edit_manifest(copy, lambda manifest: manifest.update(format_version=2, architecture="unheard of"))
    with pytest.raises(InputError, match=r"format 2 is newer.*upgrade"):
        load_resolver(copy)


@pytest.mark.parametrize("name", ["splice.json", "model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize("damage", ["cut", "missing"])
def test_a_damaged_file_is_named(copy, name, damage):
    if damage == "cut":
        (copy / name).write_bytes((copy / name).read_bytes()[:-40])
    else:
        (copy / name).unlink()
    with pytest.raises(InputError, match=name):
        load_resolver(copy)


def test_weights_of_another_shape_are_refused(copy):
    edit_manifest(copy, lambda manifest: manifest["architecture"].update(max_width=5))
    with pytest.raises(InputError, match=r"model\.safetensors"):
        load_resolver(copy)


def test_a_checkpoint_cannot_name_code(copy, tmp_path):
    witness = tmp_path / "ran"
    (copy / "own.py").write_text(f"open({str(witness)!r}, 'w')")
    code = {"auto_map": {"AutoModel": "own.Model"}, "_name_or_path": str(copy), "attn_implementation": str(copy)}
    edit_manifest(copy, lambda manifest: manifest["encoder"].update(code))
    assert type(load_resolver(copy).model.encoder.transformer).__name__ == "BertModel"
    edit_manifest(copy, lambda manifest: manifest["encoder"].update(model_type="own"))
    with pytest.raises(InputError, match="cannot build"):
        load_resolver(copy)
    assert not witness.exists()


def test_an_unknown_name_lists_the_kinds_of_model():
    with pytest.raises(InputError, match=r"no such checkpoint.*\.ckpt.*baseline"):
        load_resolver("nothing-of-this-name")
