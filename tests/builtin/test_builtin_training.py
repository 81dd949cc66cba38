"""The recipe's training, from a tiny BERT made here."""

import random

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from cnercoref_core.documents import Document
from cnercoref_core.tagging.builtin import BuiltinTagger, load_model
from cnercoref_core.tagging.builtin.pieces import Vocabulary
from cnercoref_core.tagging.builtin.recipe.drafts import Draft, Phrase
from cnercoref_core.tagging.builtin.recipe.pretrained import first_layers, write_vocabulary
from cnercoref_core.tagging.builtin.recipe.training import LAYERS, train

pytestmark = pytest.mark.slow

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "she", "saw", "a", "sea", "lion", "##s"]


@pytest.fixture
def bert(tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2, "num_hidden_layers": LAYERS}
    model = BertModel(BertConfig(vocab_size=len(PIECES), initializer_range=0.2, **sizes)).eval()
    model.save_pretrained(tmp_path / "bert")
    BertTokenizer({piece: index for index, piece in enumerate(PIECES)}).save_pretrained(tmp_path / "bert")
    return model, str(tmp_path / "bert")


@torch.no_grad()
def test_the_encoder_computes_what_transformers_does(bert, tmp_path):
    model, folder = bert
    write_vocabulary(folder, tmp_path / "vocab.txt")
    row = Vocabulary(tmp_path / "vocab.txt").lay_out([["She", "saw"], ["Lions", "saw", "a", "sea"]])
    short, long = (model(torch.tensor([ids])).last_hidden_state[0] for ids in ([2, 5, 6], [2, 9, 10, 6, 7, 8]))
    expected = torch.cat([short[[1, 2]], long[[1, 3, 4, 5]]])
    torch.testing.assert_close(first_layers(folder, LAYERS).encoder(row), expected, atol=1e-4, rtol=0)


def test_all_three_heads_learn_and_survive_saving(bert, tmp_path):
    words = ["She", "saw", "a", "sea", "lion"]
    draft = Draft(words, [None] * 5, [Phrase(3, 4, ("ANIMAL",), "noun")], [1, 1, 4, 4, 1], {0: ("PER",)})
    train([draft.example()] * 2000, tmp_path / "model", random.Random(0), bert[1])
    document = Document("d", tuple(words))
    assert BuiltinTagger(tmp_path / "model").tag([document]) == [((3, 4, "ANIMAL"),)]
    analysis = load_model(tmp_path / "model").analyze(document)
    assert analysis.parents == draft.parents
    assert analysis.pronouns[0]["PER"] > 50
