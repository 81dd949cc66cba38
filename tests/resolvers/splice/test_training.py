import json
from dataclasses import replace

import pytest
import transformers

from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.base import predict
from cnercoref_core.resolvers.loading import load_resolver
from cnercoref_core.resolvers.splice import training
from cnercoref_core.resolvers.splice.plan import Plan
from cnercoref_core.resolvers.splice.selection import dev_score
from cnercoref_core.resolvers.splice.training import train

TINY = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32, "vocab_size": 64}


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    """Only there is a run repeatable to the bit."""
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)


def make_encoder(checkpoint, folder, kind="bert", positions=64):
    transformers.set_seed(0)
    config = transformers.AutoConfig.for_model(kind, max_position_embeddings=positions, **TINY)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_file=str(checkpoint / "tokenizer.json")).save_pretrained(folder)
    return str(folder)


def stop_at(step, signal):
    def progress(task, done, total):
        if done == step:
            raise signal

    return progress


def test_it_learns_and_saves_the_model_that_it_selected(checkpoint, stories, tmp_path):
    plan = Plan(encoder=make_encoder(checkpoint, tmp_path / "encoder"), epochs=40)
    train(stories.documents, stories, tmp_path / "model", plan)
    saved = load_resolver(tmp_path / "model")
    (record,) = saved.manifest.training
    assert record["dev_conll_f1_by_epoch"][0] < 0.3 and max(record["dev_conll_f1_by_epoch"]) > 0.9
    assert dev_score(saved, stories) == record["dev_conll_f1"] >= max(record["dev_conll_f1_by_epoch"])
    assert {path.suffix for path in (tmp_path / "model").iterdir()} == {".json", ".safetensors"}


def test_the_best_epoch_is_kept_and_not_the_last(checkpoint, stories, monkeypatch):
    scores, weights = iter([0.2, 0.9, 0.1]), []

    def scripted(resolver, dev):
        weights.append(resolver.model.detector.width.detach().half().clone())
        return next(scores)

    monkeypatch.setattr(training, "dev_score", scripted)
    kept = train(stories.documents, stories, None, Plan(init=checkpoint, epochs=3)).model.detector.width.half()
    assert [kept.equal(epoch) for epoch in weights] == [False, True, False]


@pytest.mark.parametrize("kind", ["roberta", "distilbert", "deberta-v2"])
def test_other_encoders_read_texts_longer_than_their_positions(checkpoint, stories, tmp_path, kind):
    plan = Plan(encoder=make_encoder(checkpoint, tmp_path / "encoder", kind, positions=20), epochs=1)
    trained, document = train(stories.documents, None, tmp_path / "model", plan), stories.documents[0]
    loaded = load_resolver(tmp_path / "model")
    assert predict(loaded, document, "gold-mentions") == predict(trained, document, "gold-mentions")


@pytest.mark.parametrize("signal", [KeyboardInterrupt, SystemExit])
def test_a_stopped_run_ends_with_the_same_weights(checkpoint, stories, tmp_path, monkeypatch, signal):
    if signal is SystemExit:  # As after a kill, only the periodic save is left.
        monkeypatch.setattr(training, "SAVE_EVERY_SECONDS", 0)
    plan, stopped, lines = Plan(init=checkpoint, epochs=3), tmp_path / "stopped", []
    train(stories.documents, stories, tmp_path / "whole", plan)
    with pytest.raises(signal):
        train(stories.documents, stories, stopped, plan, stop_at(5, signal))
    with pytest.raises(InputError, match="training was stopped"):
        load_resolver(stopped)
    with pytest.raises(InputError, match=r"other settings or data \(seed\)"):
        train(stories.documents, stories, stopped, replace(plan, seed=1))
    train(stories.documents, stories, stopped, plan, report=lines.append)
    assert lines[0] == f"Resuming at step {5 if signal is KeyboardInterrupt else 4} of 9."
    assert {path.name: path.read_bytes() for path in stopped.iterdir()} == {
        path.name: path.read_bytes() for path in (tmp_path / "whole").iterdir()
    }


def test_the_command_continues_a_checkpoint_on_several_files(cli, checkpoint, stories_file, tmp_path):
    (tmp_path / "more.txt").write_text("# doc: dog\n[Bob]b likes [his]b boat .\n")
    (tmp_path / "dev.ids").write_text("boat\n")
    arguments = (
        "train",
        stories_file,
        tmp_path / "more.txt",
        "--dev-split",
        tmp_path / "dev.ids",
        "--init",
        checkpoint,
    )
    for seed in "01":
        done = cli(*arguments, "--epochs", 2, "--seed", seed, "--output", tmp_path / seed)
        assert done.returncode == 0 and "Epoch 2: dev CoNLL F1" in done.stderr and "Training: 6 of 6" in done.stderr
    first, second = json.loads((tmp_path / "0/splice.json").read_text())["training"]
    assert (second["from"], second["documents"]) == ("checkpoint-v1", 3) and first["steps"] > second["steps"]
    assert (tmp_path / "0/model.safetensors").read_bytes() != (tmp_path / "1/model.safetensors").read_bytes()


def test_the_command_refuses_before_it_trains(cli, checkpoint, stories_file, tmp_path):
    (tmp_path / "bare.jsonl").write_text('{"doc_key": "d", "clusters": [[[0, 0], [2, 2]]]}\n')
    new = ("--output", tmp_path / "new")
    for arguments, cause in [
        ((stories_file, "--output", checkpoint), "already holds a checkpoint"),
        ((stories_file, "--output", tmp_path), "not an empty folder"),
        ((stories_file, "--dev", stories_file, *new), "every training document"),
        ((stories_file, "--init", checkpoint, "--encoder", "x", *new), "not both"),
        ((stories_file, "--epochs", 0, *new), "at least one epoch"),
        ((tmp_path / "bare.jsonl", *new), "no words"),
    ]:
        done = cli("train", *arguments)
        assert done.returncode == 2 and cause in done.stderr
    assert not (tmp_path / "new").exists()
