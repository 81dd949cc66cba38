"""Maverick behind the resolver contract, with guards for what its package gets wrong."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from cnercoref_core.documents import Cluster, Document, Span, without_repeats
from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.maverick.checkpoint import Checkpoint, read_checkpoint

MOST_PIECES = 12_000
"""Maverick reads a document whole, in memory that grows with the square of its length."""

_EASY = Document("check", ("Mary", "lost", "her", "keys", ".", "She", "found", "them", "."), sentence_starts=(0, 5))
_log = logging.getLogger("cnercoref")


class MaverickResolver:
    def __init__(self, name_or_path: str) -> None:
        self.name = Path(name_or_path).name.removesuffix(".ckpt")
        path = Path(name_or_path) if name_or_path.endswith(".ckpt") else _download(name_or_path)
        self._maverick = _build(read_checkpoint(path), name_or_path)
        config = self._maverick.model.encoder_config
        absolute_positions = getattr(config, "position_biased_input", True)
        self._most_pieces = min(config.max_position_embeddings, MOST_PIECES) if absolute_positions else MOST_PIECES
        if not any(len(cluster) > 1 for cluster in self.resolve(_EASY)):
            _log.warning(
                f"warning: {name_or_path} links nothing in an easy sentence. It may be untrained, or may not suit the "
                "installed transformers: check its output before you report a score."
            )

    def resolve(self, document: Document) -> tuple[Cluster, ...]:
        return self._predict(document, None)

    def detect(self, document: Document) -> list[Span]:
        return sorted(span for cluster in self.resolve(document) for span in cluster)

    def link(self, document: Document, mentions: Sequence[Span]) -> tuple[Cluster, ...]:
        # Maverick can lose a given mention; it then stands alone.
        return without_repeats([*self._predict(document, list(mentions)), *([span] for span in mentions)])[0]

    def _predict(self, document: Document, mentions: list[Span] | None) -> tuple[Cluster, ...]:
        tokenizer = self._maverick.tokenizer
        # A word without pieces, such as a line break, has no place that a mention could start or end on.
        blank = {word for word in set(document.words) if not word.strip() or not tokenizer.tokenize(word)}
        words = ["-" if word in blank else word for word in document.words]
        speakers = [speaker or "-" for speaker in document.speakers] or ["-"] * len(words)
        turns = [speaker for at, speaker in enumerate(speakers) if at == 0 or speaker != speakers[at - 1]]
        pieces = len(tokenizer(words + turns, is_split_into_words=True, verbose=False)["input_ids"]) + 2 * len(turns)
        if pieces > self._most_pieces:
            raise InputError(
                f"document {document.key!r} has {pieces:,} word pieces, and {self.name} reads at most "
                f"{self._most_pieces:,} at once. Split the document, or use a SPLICE checkpoint, which has no limit."
            )
        ranges = document.sentence_ranges()
        output = self._maverick.predict(
            [words[start:end] for start, end in ranges],
            singletons=True,
            predefined_mentions=mentions,
            speakers=[speakers[start:end] for start, end in ranges],
        )
        clusters = output["clusters_token_offsets"]
        return without_repeats([(int(first), int(last)) for first, last in cluster] for cluster in clusters)[0]


def _download(repository: str) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(repository, "weights.ckpt"), str):
            return Path(cached)
        size = get_hf_file_metadata(hf_hub_url(repository, "weights.ckpt"), timeout=10).size or 0
        _log.warning(f"Downloading {repository}: {size / 1e6:,.0f} MB, under a non-commercial licence.")
        return Path(hf_hub_download(repository, "weights.ckpt"))
    except Exception as error:  # Its kind depends on the HTTP library of the installed huggingface_hub.
        raise InputError(
            f"{repository} could not be downloaded ({type(error).__name__}). "
            "Check the name and the network, or give the path of its weights.ckpt."
        ) from None


def _build(checkpoint: Checkpoint, source: str) -> Any:
    from maverick import Maverick, Maverick_mes
    from transformers import AutoConfig, AutoTokenizer, PretrainedConfig

    try:
        # Maverick passes the encoder's name on to transformers, which would offer to run the code that it points to.
        settings, _ = PretrainedConfig.get_config_dict(checkpoint.encoder)
        if any(name in ("auto_map", "quantization_config") or "implementation" in name for name in settings):
            raise InputError(f"{source}: refused, since its encoder {checkpoint.encoder} asks for code of its own.")
        AutoConfig.from_pretrained(checkpoint.encoder, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(checkpoint.encoder, add_prefix_space=True, trust_remote_code=False)
        model = Maverick_mes(
            huggingface_model_name=checkpoint.encoder,
            freeze_encoder=True,
            span_representation=checkpoint.span_representation,
        )
        model.float().load_state_dict(checkpoint.weights)
    except (OSError, ValueError, RuntimeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"{source}: it could not be built on its encoder {checkpoint.encoder}: {cause}") from None
    tokenizer.add_special_tokens({"additional_special_tokens": ["[SPEAKER_START]", "[SPEAKER_END]"]})
    model.register_forward_hook(_drop_spans_off_the_text, with_kwargs=True)

    maverick = Maverick.__new__(Maverick)  # Its constructor is the unsafe loader.
    maverick.device = "cuda" if torch.cuda.is_available() else "cpu"
    maverick.model, maverick.tokenizer = model.eval().to(maverick.device), tokenizer
    return maverick


def _drop_spans_off_the_text(model: Any, arguments: Any, inputs: dict[str, Any], output: dict[str, Any]) -> None:
    """A span that starts or ends on a speaker's marker makes Maverick raise TypeError."""
    words = inputs["new_token_map"][0]
    on_text = [token is not None and words[token] is not None for token in inputs["subtoken_map"][0]]
    found = output["pred_dict"]
    found["clusters"] = [[span for span in one if on_text[span[0]] and on_text[span[1]]] for one in found["clusters"]]
