"""The two pretrained encoders: the teacher as it is, and the student cut down to size."""

from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from cnercoref_core.tagging.builtin.network import MAX_PIECES, Heads, Network, Size
from cnercoref_core.tagging.builtin.pieces import MAX_PIECES_A_WORD, normalized
from cnercoref_core.tagging.builtin.recipe.tensors import Batch


class Teacher(nn.Module):
    def __init__(self, source: str) -> None:
        super().__init__()
        self._tokenizer = AutoTokenizer.from_pretrained(source)
        self.start: int = self._tokenizer.cls_token_id
        self.encoder = AutoModel.from_pretrained(source, add_pooling_layer=False, dtype=torch.float32)
        self.heads = Heads(self.encoder.config.hidden_size)
        self.encode = cache(self._encode)

    def _encode(self, word: str) -> tuple[list[int], list[int]]:
        encoding = self._tokenizer.backend_tokenizer.encode(" " + normalized(word), add_special_tokens=False)
        pieces = encoding.ids[:MAX_PIECES_A_WORD]
        return pieces, [0] * len(pieces)

    def forward(self, batch: Batch) -> Tensor:
        return self.encoder(input_ids=batch.pieces, attention_mask=batch.is_piece).last_hidden_state


def write_vocabulary(source: str, path: Path) -> None:
    ids = AutoTokenizer.from_pretrained(source).get_vocab()
    path.write_text("".join(f"{piece}\n" for piece in sorted(ids, key=ids.get)), encoding="utf-8", newline="\n")


def student_network(source: str, layers: int, inner_width: int) -> Network:
    """A BERT model's first layers, each with the feed-forward units that have the largest weights."""
    bert = AutoModel.from_pretrained(source, dtype=torch.float32)
    config, embeddings = bert.config, bert.embeddings
    network = Network(Size(config.vocab_size, config.hidden_size, inner_width, layers, config.num_attention_heads))
    encoder = network.encoder
    with torch.no_grad():
        encoder.pieces.copy_(embeddings.word_embeddings.weight)
        encoder.positions.copy_(embeddings.position_embeddings.weight[:MAX_PIECES])
        encoder.shapes.copy_(embeddings.token_type_embeddings.weight[0])
        encoder.norm.load_state_dict(embeddings.LayerNorm.state_dict())
        for layer, given in zip(encoder.layers, bert.encoder.layer, strict=False):
            attention, up, down = given.attention.self, given.intermediate.dense, given.output.dense
            parts = (attention.query, attention.key, attention.value)
            layer.query_key_value.weight.copy_(torch.cat([part.weight for part in parts]))
            layer.query_key_value.bias.copy_(torch.cat([part.bias for part in parts]))
            layer.mix.load_state_dict(given.attention.output.dense.state_dict())
            layer.mix_norm.load_state_dict(given.attention.output.LayerNorm.state_dict())
            kept = (up.weight.norm(dim=1) * down.weight.norm(dim=0)).topk(inner_width).indices
            layer.up.load_state_dict({"weight": up.weight[kept], "bias": up.bias[kept]})
            layer.down.load_state_dict({"weight": down.weight[:, kept], "bias": down.bias})
            layer.down_norm.load_state_dict(given.output.LayerNorm.state_dict())
    return network
