"""Maverick through its real package, on a tiny checkpoint. The refusals need no extra."""

import json
import os
from importlib.util import find_spec

import pytest
import torch

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.base import predict
from cnercoref_core.resolvers.loading import load_resolver
from cnercoref_core.resolvers.maverick.checkpoint import read_checkpoint

WORDS = ("Ann", "sang", ".", "\n", "I", "heard", "her", ".")
GOLD = Document("d", WORDS, (((0, 0), (6, 6)), ((3, 4),)), (0, 3), speakers=("Bo",) * 3 + ("Cy",) * 5)


@pytest.mark.skipif(find_spec("maverick") is not None, reason="the extra is installed")
def test_without_the_extra_the_message_says_how_to_get_it():
    with pytest.raises(InputError, match=r"pip install '\.\[maverick\]'.*non-commercial"):
        load_resolver("sapienzanlp/maverick-mes-litbank")


def test_a_pickle_that_calls_a_function_is_refused_and_runs_nothing(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"hyper_parameters": MakesFolder()}, tmp_path / "x.ckpt")
    with pytest.raises(InputError, match=r"refused.*mkdir"):
        read_checkpoint(tmp_path / "x.ckpt")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("content", [b"", b"not a checkpoint", b"PK\x03\x04cut short"])
def test_a_broken_file_is_named(tmp_path, content):
    (tmp_path / "x.ckpt").write_bytes(content)
    with pytest.raises(InputError, match=r"x\.ckpt"):
        read_checkpoint(tmp_path / "x.ckpt")


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A checkpoint as Maverick's trainer saves one, whose head takes every span for a mention."""
    from maverick.models.pl_modules import BasePLModule
    from omegaconf import OmegaConf
    from pytorch_lightning import Trainer
    from transformers import BertTokenizer, DebertaV2Config, DebertaV2Model

    folder = tmp_path_factory.mktemp("maverick")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "ann", "sang", ".", "i", "heard", "her", "bo", "cy", "-"]
    BertTokenizer(vocab={piece: at for at, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = DebertaV2Config(vocab_size=len(pieces), relative_attention=True, position_biased_input=False, **sizes)
    DebertaV2Model(config).save_pretrained(folder)
    settings = {
        "_target_": "models.model_mes.Maverick_mes",
        "huggingface_model_name": str(folder),
        "freeze_encoder": False,
        "span_representation": "concat_start_end",
    }
    whole = OmegaConf.create({"model": settings, "opt": {"lr": 1e-5, "betas": [0.9, 0.99]}})
    module = BasePLModule(model=whole.model, opt=whole.opt)
    for head in (module.model.start_token_classifier, module.model.start_end_classifier):
        head.layer.dense.bias.data.fill_(20)
    trainer = Trainer(accelerator="cpu", logger=False, enable_checkpointing=False)
    trainer.strategy.connect(module.half())
    trainer.save_checkpoint(folder / "tiny.ckpt")
    return folder / "tiny.ckpt"


@pytest.mark.maverick
def test_both_modes_run_and_speakers_reach_the_model(tiny):
    resolver = load_resolver(tiny)
    seen = []
    resolver._maverick.model.register_forward_pre_hook(
        lambda _, __, inputs: seen.extend(inputs["input_ids"][0].tolist()), with_kwargs=True
    )
    found = predict(resolver, GOLD).mentions
    assert {(0, 0), (0, 2), (4, 6)} <= set(found)
    assert len(found) == len(set(found))
    assert all(0 <= first <= last < len(WORDS) for first, last in found)
    assert {"bo", "cy"} <= set(resolver._maverick.tokenizer.convert_ids_to_tokens(seen))
    assert sorted(predict(resolver, GOLD, "gold-mentions").mentions) == sorted(GOLD.mentions)


@pytest.mark.maverick
def test_the_command_writes_a_prediction_that_scores(tiny, cli, tmp_path):
    gold, out = tmp_path / "gold.jsonl", tmp_path / "out.jsonl"
    gold.write_text(json.dumps({"doc_key": "d", "sentences": [WORDS], "clusters": GOLD.clusters}))
    out.write_text(cli("predict", gold, "--model", tiny, "--mode", "gold-mentions").stdout)
    assert json.loads(cli("score", gold, out, "--tagger", "none", "--json").stdout)["standard"]["mentions"]["f1"] == 1


@pytest.mark.maverick
def test_a_document_too_long_to_read_whole_is_refused(tiny):
    with pytest.raises(InputError, match="word pieces"):
        predict(load_resolver(tiny), Document("long", WORDS * 2000))


@pytest.mark.maverick
def test_another_target_is_refused_and_runs_nothing(tiny, tmp_path):
    from omegaconf import OmegaConf

    content = torch.load(tiny, weights_only=False)
    content["hyper_parameters"]["model"] = OmegaConf.create({"_target_": "os.mkdir", "path": str(tmp_path / "ran")})
    torch.save(content, tmp_path / "other.ckpt")
    with pytest.raises(InputError, match=r"refused.*os\.mkdir"):
        load_resolver(tmp_path / "other.ckpt")
    assert not (tmp_path / "ran").exists()
