"""Load a token classifier without running any code of its own, and read one label a word from it."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer
from transformers.utils import logging

from cnercoref_core.errors import InputError
from cnercoref_core.tagging.batching import length_batches, windows
from cnercoref_core.tagging.int8 import quantise

_LONGEST_WINDOW = 512
# Pieces in a batch, and the share of padding allowed. A CPU is at full speed with few rows and pays for every pad.
_BATCHES = {"cpu": (512, 0.08), "cuda": (16_384, 1.0)}


class WordClassifier:
    def __init__(self, folder: Path, source: str, precision: str) -> None:
        self._device = "cuda" if precision == "fp32" and torch.cuda.is_available() else "cpu"
        with _quiet(), _explained(source):
            self._tokenizer = _load_tokenizer(folder, source)
            self._model = _load_model(folder, source).to(self._device).eval()
        if self._tokenizer.vocab_size > getattr(self._model.config, "vocab_size", self._tokenizer.vocab_size):
            raise InputError(f"{source}: the tokenizer has more pieces than the model; it belongs to another model.")
        if precision == "int8":
            quantise(self._model.base_model)
        self._before, self._after = _special_pieces(self._tokenizer)
        # RoBERTa and its kin keep two positions for padding.
        positions = getattr(self._model.config, "max_position_embeddings", None) or _LONGEST_WINDOW
        if hasattr(getattr(self._model.base_model, "embeddings", None), "padding_idx"):
            positions -= 2
        longest = min(positions, self._tokenizer.model_max_length, _LONGEST_WINDOW)
        self._limit = int(longest) - len(self._before) - len(self._after)

    def classify(self, words: Sequence[str], sentences: Sequence[tuple[int, int]]) -> list[int | None]:
        """The best output at each word's first piece; None for a word with no piece, such as a line break."""
        pieces = self._pieces(words)
        rows: list[list[int]] = []
        firsts: list[list[tuple[int, int]]] = []
        for window in windows([len(word) for word in pieces], sentences, self._limit):
            row = list(self._before)
            firsts.append([])
            for word in range(window.start, window.end):
                if pieces[word] and window.keep_start <= word < window.keep_end:
                    firsts[-1].append((word, len(row)))
                row += pieces[word]
            rows.append(row + self._after)
        found: list[int | None] = [None] * len(words)
        for batch in length_batches([len(row) for row in rows], *_BATCHES[self._device]):
            for index, best in zip(batch, self._best_outputs([rows[index] for index in batch]), strict=True):
                for word, position in firsts[index]:
                    found[word] = best[position]
        return found

    def _pieces(self, words: Sequence[str]) -> list[list[int]]:
        distinct = list(dict.fromkeys(words))
        if not distinct:
            return []
        encoded = self._tokenizer(
            [[word] for word in distinct], is_split_into_words=True, add_special_tokens=False, verbose=False
        )
        pieces = dict(zip(distinct, encoded["input_ids"], strict=True))
        return [pieces[word][: self._limit] if word.strip() else [] for word in words]

    @torch.inference_mode()
    def _best_outputs(self, rows: Sequence[list[int]]) -> list[list[int]]:
        width = max(map(len, rows))
        pad = self._tokenizer.pad_token_id or 0
        ids = torch.tensor([row + [pad] * (width - len(row)) for row in rows], device=self._device)
        mask = torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in rows], device=self._device)
        return self._model(input_ids=ids, attention_mask=mask).logits.argmax(-1).tolist()


def _load_tokenizer(folder: Path, source: str) -> Any:
    options = {"local_files_only": True, "trust_remote_code": False}
    tokenizer = AutoTokenizer.from_pretrained(folder, **options)
    if getattr(tokenizer, "add_prefix_space", True) is False:
        # Byte-level vocabularies mark a word's start by its space, which words split beforehand have lost.
        tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True, **options)
    # Given no vocabulary, transformers builds a tokenizer that reads every word as unknown.
    if not any(piece.lstrip("▁Ġ").isalpha() for piece in tokenizer.get_vocab()):
        raise InputError(f"{source}: the tokenizer's files are missing. Save the tokenizer beside the model.")
    return tokenizer


def _load_model(folder: Path, source: str) -> Any:
    model, loading = AutoModelForTokenClassification.from_pretrained(
        folder,
        local_files_only=True,
        trust_remote_code=False,
        weights_only=True,
        attn_implementation="eager",  # Left to the configuration, this could name a kernel to download and run.
        dtype=torch.float32,
        output_loading_info=True,
    )
    if loading["missing_keys"]:
        raise InputError(
            f"{source}: the weights lack {min(loading['missing_keys'])}, so its tags would be random. "
            "A tagger is a model that was fine-tuned for token classification."
        )
    return model


def _special_pieces(tokenizer: Any) -> tuple[list[int], list[int]]:
    """What the tokenizer puts before and after a text."""
    bare = tokenizer("a", add_special_tokens=False)["input_ids"]
    framed = tokenizer("a")["input_ids"]
    start = next(start for start in range(len(framed)) if framed[start : start + len(bare)] == bare)
    return framed[:start], framed[start + len(bare) :]


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence the loading report and its bar: what matters in them is checked here."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


@contextmanager
def _explained(source: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except pickle.UnpicklingError as error:
        raise InputError(
            f"{source}: pytorch_model.bin is damaged or holds more than weights, and such a file is never run. "
            "Save the model as safetensors."
        ) from error
    except Exception as error:  # Each library on the way has its own errors for a damaged file.
        cause = "it needs code of its own, which is never run" if "trust_remote_code" in str(error) else str(error)
        raise InputError(f"{source}: the model could not be loaded: {cause.strip().partition(chr(10))[0]}") from error
