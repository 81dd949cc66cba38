"""A checkpoint is a folder of safetensors and JSON, which holds all that prediction needs and can run no code."""

from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.splice.encoder import WordEncoder, download_encoder, empty_encoder
from cnercoref_core.resolvers.splice.manifest import MANIFEST, TOKENIZER, WEIGHTS, Architecture, Manifest, read_manifest
from cnercoref_core.resolvers.splice.model import SpliceModel
from cnercoref_core.resolvers.splice.resolver import SpliceResolver
from cnercoref_core.resolvers.splice.segments import Segmenter


def assemble(name: str, transformer: torch.nn.Module, tokenizer: Tokenizer, manifest: Manifest) -> SpliceResolver:
    segmenter = Segmenter(tokenizer)
    encoder = WordEncoder(transformer, segmenter, manifest.architecture.window)
    return SpliceResolver(name, SpliceModel(encoder, manifest.architecture), segmenter, manifest)


def untrained(name: str, encoder: str) -> SpliceResolver:
    transformer, tokenizer, config, window = download_encoder(encoder)
    size = max(transformer.config.hidden_size, 384)
    architecture = Architecture(window=window, detector_size=size // 3, mention_size=2 * size // 3)
    return assemble(name, transformer, tokenizer, Manifest(config, architecture))


def load_checkpoint(folder: Path) -> SpliceResolver:
    manifest = read_manifest(folder)
    try:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # tokenizers raises no narrower class.
        raise InputError(f"{folder / TOKENIZER}: missing or damaged: {error}") from error
    try:
        resolver = assemble(folder.resolve().name, empty_encoder(manifest.encoder), tokenizer, manifest)
    except Exception as error:  # Each kind of encoder checks its settings in its own way.
        raise InputError(f"{folder / MANIFEST}: cannot build the model it describes: {str(error)[:200]}") from error
    try:
        resolver.model.load_state_dict(load_file(folder / WEIGHTS))
    except Exception as error:
        raise InputError(f"{folder / WEIGHTS}: missing, damaged or another model's: {str(error)[:200]}") from error
    return resolver


def stored_weights(model: SpliceModel) -> dict[str, torch.Tensor]:
    """A copy in half precision, as a checkpoint keeps them."""
    return {
        name: (tensor.half() if tensor.is_floating_point() else tensor).clone().contiguous()
        for name, tensor in model.state_dict().items()
    }


def save_checkpoint(resolver: SpliceResolver, folder: Path) -> None:
    """The manifest goes last, so a folder that has one is whole."""
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / WEIGHTS, lambda path: save_file(stored_weights(resolver.model), path))
    write_whole(folder / TOKENIZER, lambda path: path.write_text(resolver.segmenter.tokenizer.to_str(), "utf-8"))
    write_whole(folder / MANIFEST, lambda path: path.write_text(resolver.manifest.to_json(), "utf-8"))


def write_whole(path: Path, write: Callable[[Path], object]) -> None:
    partial = path.with_name(path.name + ".partial")
    try:
        partial.touch()
        usual_mode = partial.stat().st_mode
        write(partial)
        partial.chmod(usual_mode)  # safetensors leaves its files readable by their owner alone.
        partial.replace(path)
    except Exception as error:  # safetensors reports a full disk with an error of its own.
        raise InputError(f"{path}: cannot be written: {error}") from error
    finally:
        partial.unlink(missing_ok=True)
