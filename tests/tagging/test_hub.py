"""Hub taggers, on a tiny DeBERTa-v2 made here (the official model's kind) and on a published model."""

import json
import shutil

import pytest

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.tagging import precision
from cnercoref_core.tagging.bio import bio_labels, labels_from_spans, spans_from_labels
from cnercoref_core.tagging.inventory import CNER_CLASSES
from cnercoref_core.tagging.registry import resolve_tagger

LABELS = bio_labels(CNER_CLASSES)
SENTENCES = [text.split() for text in ("Ann sang in Rome .", "She left the unheard choir at noon .", "Dogs bark .")]


def document_of(sentences):
    starts = [sum(map(len, sentences[:index])) for index in range(len(sentences))]
    return Document("d", tuple(word for sentence in sentences for word in sentence), sentence_starts=tuple(starts))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    import torch
    from transformers import DebertaV2Config, DebertaV2ForTokenClassification, DebertaV2Tokenizer

    pieces = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]", "▁", "▁the", "▁Ann", "▁."]
    pieces += sorted({letter for sentence in SENTENCES for word in sentence for letter in word})
    tokenizer = DebertaV2Tokenizer(vocab=[(piece, -1.0) for piece in pieces])
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = DebertaV2Config(
        vocab_size=len(tokenizer),
        max_position_embeddings=48,
        relative_attention=True,
        initializer_range=0.5,
        id2label=dict(enumerate(label.replace("-PER", "-PERSON") for label in LABELS)),
        **sizes,
    )
    model = DebertaV2ForTokenClassification(config).eval()
    folder = tmp_path_factory.mktemp("tiny")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder, tokenizer, model


@pytest.fixture
def copy(tiny, tmp_path):
    return shutil.copytree(tiny[0], tmp_path / "model")


def tag(folder, document=None):
    return resolve_tagger(str(folder)).tagger.tag([document or document_of(SENTENCES)])[0]


def test_tags_equal_the_first_pieces_of_one_sentence_at_a_time(tiny):
    folder, tokenizer, model = tiny
    expected, offset = [], 0
    for words in SENTENCES:
        encoded = tokenizer(words, is_split_into_words=True, return_tensors="pt")
        best = model(**encoded).logits[0].argmax(-1)
        expected += spans_from_labels([LABELS[best[encoded.word_ids().index(i)]] for i in range(len(words))], offset)
        offset += len(words)
    assert len({name for _, _, name in expected}) > 3
    assert list(tag(folder)) == expected
    assert resolve_tagger(str(folder)).tagger.classes == tuple(sorted(CNER_CLASSES))


def test_no_word_of_a_long_sentence_is_dropped(tiny, copy):
    import torch

    model = type(tiny[2]).from_pretrained(copy)
    with torch.no_grad():
        model.classifier.bias[LABELS.index("B-FOOD")] = 1e4
    model.save_pretrained(copy)
    words = ("unheard", "Ann", "n" * 200, "-LRB-", "\n", "", "\ud800") * 20
    expected = ["B-FOOD" if word.strip() else "O" for word in words]
    assert labels_from_spans(tag(copy, Document("d", words)), len(words)) == expected


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_pickled_weights_load_but_pickled_code_does_not_run(tiny, copy, tmp_path):
    import torch

    (copy / "model.safetensors").unlink()
    torch.save(tiny[2].state_dict(), copy / "pytorch_model.bin")
    assert tag(copy) == tag(tiny[0])
    torch.save({"weights": Touches(tmp_path / "ran")}, copy / "pytorch_model.bin")
    with pytest.raises(InputError, match="never run"):
        tag(copy)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"architectures": ["DebertaV2ForSequenceClassification"]}, "fine-tuned for token classification"),
        ({"id2label": {"0": "LABEL_0", "1": "LABEL_1"}}, "names no classes"),
        ({"id2label": {"7": "O"}}, "damaged"),
        ({"num_hidden_layers": 2}, "would be random"),
        ({"quantization_config": {"quant_method": "fp8"}}, "quantised"),
        (
            {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModelForTokenClassification": "own.M"}},
            "code of its own",
        ),
    ],
)
def test_a_model_that_is_no_tagger_is_refused(copy, tmp_path, change, message):
    (copy / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((copy / "config.json").read_text())
    (copy / "config.json").write_text(json.dumps(config | change))
    with pytest.raises(InputError, match=message):
        tag(copy)
    assert not (tmp_path / "ran").exists()


def test_missing_or_damaged_files_are_refused(copy):
    (copy / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="could not be loaded"):
        tag(copy)
    for path in copy.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(InputError, match="tokenizer"):
        tag(copy)


@pytest.mark.slow
def test_a_published_model():
    try:
        tagger = resolve_tagger("dslim/bert-base-NER").tagger
    except InputError as error:
        pytest.skip(str(error))
    sentences = [["Angela", "Merkel", "flew", "to", "New", "York", "."], ["She", "met", "Siemens", "there", "."]]
    assert tagger.tag([document_of(sentences)]) == [((0, 1, "PER"), (4, 5, "LOC"), (9, 9, "ORG"))]
    assert tagger.classes == ("LOC", "MISC", "ORG", "PER")
    long = Document("d", ("we", "saw", "Paris", "and") * 200)
    assert tagger.tag([long]) == [tuple((word, word, "LOC") for word in range(2, 800, 4))]


def test_precision_is_in_the_identity(copy, monkeypatch):
    monkeypatch.setattr(precision, "_can_run_int8", lambda: True)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert resolve_tagger(str(copy)).tagger.identity.endswith("/fp32")
    config = json.loads((copy / "config.json").read_text())
    (copy / "config.json").write_text(json.dumps(config | {"model_type": "bert"}))
    assert resolve_tagger(str(copy)).tagger.identity.endswith("/int8")
    monkeypatch.setenv(precision.VARIABLE, "fp32")
    assert resolve_tagger(str(copy)).tagger.identity.endswith("/fp32")


@pytest.mark.skipif(not precision._can_run_int8(), reason="int8 is not used on this machine")
def test_int8_stays_close_beside_a_very_large_feature():
    import torch

    from cnercoref_core.tagging.int8 import quantise

    torch.manual_seed(0)
    model, inputs = torch.nn.Sequential(torch.nn.Linear(96, 32)), torch.randn(2, 9, 96)
    inputs[..., 5] *= 300
    with torch.inference_mode():
        exact = model(inputs)
        quantise(model)
        assert 0 < (model(inputs) - exact).abs().max() < 0.05
