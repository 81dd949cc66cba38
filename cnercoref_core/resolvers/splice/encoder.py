"""Words to vectors, by any Hugging Face encoder run over overlapping windows."""

import json
import math
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from torch import nn

from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.splice.segments import SHAPES, Segment, Segmenter

# Through these, a configuration could name code to fetch, or paths of the machine that wrote it.
_UNWANTED = ("auto_map", "implementation", "quantization", "name_or_path", "dtype")
_ATTENTION_DROPOUTS = ("attention_probs_dropout_prob", "attention_dropout")


def plain_config(config: dict[str, Any]) -> dict[str, Any]:
    return {
        key: plain_config(value) if isinstance(value, dict) else value
        for key, value in config.items()
        if not any(part in key for part in _UNWANTED)
    }


def download_encoder(name: str) -> tuple[nn.Module, Tokenizer, dict[str, Any], int]:
    """A pretrained encoder with its tokenizer, its configuration and the pieces that it reads at once."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if not torch.cuda.is_available():  # The CPU's fast attention has no dropout.
            config.update({key: 0.0 for key in _ATTENTION_DROPOUTS if hasattr(config, key)})
        model = transformers.AutoModel.from_pretrained(
            name, config=config, trust_remote_code=False, dtype=torch.float32, attn_implementation=None
        )
        backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    except (OSError, ValueError, AttributeError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"--encoder {name}: no folder or hub model of this name can be loaded ({cause})") from error
    if model.config.is_encoder_decoder:
        raise InputError(f"{name!r} is an encoder-decoder; give an encoder such as BERT, RoBERTa or DeBERTa")
    # RoBERTa and its kin count positions from 2.
    reserved = 2 if hasattr(getattr(model, "embeddings", None), "padding_idx") else 0
    window = min(512, getattr(model.config, "max_position_embeddings", 514) - reserved)
    return model, backend, plain_config(json.loads(model.config.to_json_string(use_diff=False))), window


def empty_encoder(config: dict[str, Any]) -> nn.Module:
    """An encoder of a kind that transformers itself defines, awaiting its weights."""
    transformers.logging.set_verbosity_error()
    return transformers.AutoModel.from_config(
        transformers.AutoConfig.for_model(**plain_config(config)), trust_remote_code=False
    )


class WordEncoder(nn.Module):
    def __init__(self, transformer: Any, segmenter: Segmenter, window: int) -> None:
        super().__init__()
        if getattr(transformer, "pooler", None) is not None:
            transformer.pooler = None
        # A small corpus would move only the vectors of its own words, away from all the others.
        transformer.get_input_embeddings().requires_grad_(False)
        self.transformer = transformer
        self.size: int = transformer.config.hidden_size
        self.width = window - len(segmenter.prefix) - len(segmenter.suffix)
        self.register_buffer("prefix", torch.tensor(segmenter.prefix, dtype=torch.long), persistent=False)
        self.register_buffer("suffix", torch.tensor(segmenter.suffix, dtype=torch.long), persistent=False)
        self.shape = nn.Embedding(SHAPES, self.size)
        self.quoted = nn.Embedding(2, self.size)
        nn.init.zeros_(self.shape.weight)
        nn.init.zeros_(self.quoted.weight)
        self.norm = nn.LayerNorm(self.size)
        self.dropout = nn.Dropout(0.2)

    def forward(self, segment: Segment) -> torch.Tensor:
        pieces, words = self._piece_vectors(segment.pieces), segment.words
        vectors = (pieces[words.first_piece] + pieces[words.last_piece]) / 2
        return self.dropout(self.norm(vectors) + self.shape(words.shape) + self.quoted((words.quotation > 0).long()))

    def _piece_vectors(self, pieces: torch.Tensor) -> torch.Tensor:
        """Each piece is read from a window that has text on both sides of it. Windows are full, so none is padded."""
        count, device = len(pieces), pieces.device
        width, before, after, shift = self._layout(count, device)
        stride = width - before - after
        windows = math.ceil((count + shift - before - after) / stride)
        starts = (torch.arange(windows, device=device) * stride - shift).clamp(0, count - width)
        body = pieces[starts[:, None] + torch.arange(width, device=device)]
        ids = torch.cat([self.prefix.expand(windows, -1), body, self.suffix.expand(windows, -1)], dim=1)
        batches = ids.split(2 if device.type == "cpu" else 32)
        hidden = torch.cat([self.transformer(input_ids=batch).last_hidden_state for batch in batches])
        place = torch.arange(count, device=device)
        window = ((place + shift - before) // stride).clamp(0, windows - 1)
        return hidden[window, place - starts[window] + len(self.prefix)]

    def _layout(self, count: int, device: torch.device) -> tuple[int, int, int, int]:
        """The windows' width, the pieces at either end that are only context, and how far left all are moved."""
        if count <= self.width or (self.training and device.type == "cpu"):
            # On a CPU, overlap would make a training step half as long again.
            return math.ceil(count / math.ceil(count / self.width)), 0, 0, 0
        before, after = self.width // 5, self.width // 16
        shift = int(torch.randint(self.width - before - after, ())) if self.training else 0
        return self.width, before, after, shift
