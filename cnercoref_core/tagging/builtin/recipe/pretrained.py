"""A pretrained BERT model, as the network's starting point."""

from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from cnercoref_core.tagging.builtin.network import MAX_PIECES, Network, Size


def write_vocabulary(source: str, path: Path) -> None:
    ids = AutoTokenizer.from_pretrained(source).get_vocab()
    path.write_text("".join(f"{piece}\n" for piece in sorted(ids, key=ids.get)), encoding="utf-8", newline="\n")


@torch.no_grad()
def first_layers(source: str, layers: int) -> Network:
    bert = AutoModel.from_pretrained(source, dtype=torch.float32)
    config, embeddings = bert.config, bert.embeddings
    size = Size(config.vocab_size, config.hidden_size, config.intermediate_size, layers, config.num_attention_heads)
    network = Network(size)
    encoder = network.encoder
    encoder.pieces.copy_(embeddings.word_embeddings.weight)
    encoder.positions.copy_(embeddings.position_embeddings.weight[:MAX_PIECES])
    encoder.shapes.copy_(embeddings.token_type_embeddings.weight[0])
    encoder.norm.load_state_dict(embeddings.LayerNorm.state_dict())
    for layer, given in zip(encoder.layers, bert.encoder.layer, strict=False):
        parts = (given.attention.self.query, given.attention.self.key, given.attention.self.value)
        layer.query_key_value.weight.copy_(torch.cat([part.weight for part in parts]))
        layer.query_key_value.bias.copy_(torch.cat([part.bias for part in parts]))
        layer.mix.load_state_dict(given.attention.output.dense.state_dict())
        layer.mix_norm.load_state_dict(given.attention.output.LayerNorm.state_dict())
        layer.up.load_state_dict(given.intermediate.dense.state_dict())
        layer.down.load_state_dict(given.output.dense.state_dict())
        layer.down_norm.load_state_dict(given.output.LayerNorm.state_dict())
    return network
