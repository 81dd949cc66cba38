"""Matrices are stored in eight bits, with a scale for each row, and computed with in full precision."""

import hashlib
import json
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from cnercoref_core.errors import InputError
from cnercoref_core.tagging.builtin.network import Network, Size

_SCALE = ".scale"


def save_network(network: Network, folder: Path) -> None:
    tensors = {}
    for name, tensor in network.state_dict().items():
        tensor = tensor.float().cpu()
        if tensor.ndim == 2:
            scale = tensor.abs().amax(1, keepdim=True).clamp(min=1e-8) / 127
            tensors[name + _SCALE] = scale
            tensor = (tensor / scale).round().to(torch.int8)
        tensors[name] = tensor.contiguous()
    content = save(tensors)
    config = {"revision": hashlib.sha256(content).hexdigest()[:12], "size": network.size._asdict()}
    (folder / "weights.safetensors").write_bytes(content)
    (folder / "config.json").write_text(json.dumps(config, indent=1) + "\n", encoding="utf-8")


def load_network(folder: Path) -> Network:
    try:
        size = Size(**json.loads((folder / "config.json").read_text(encoding="utf-8"))["size"])
        tensors = load_file(folder / "weights.safetensors")
    except (OSError, ValueError, SafetensorError) as error:
        raise InputError(f"{folder}: the built-in tagger is missing or damaged. Reinstall cnercoref.") from error
    # The random weights that are about to be replaced must not move the caller's random state.
    with torch.random.fork_rng(devices=[]):
        network = Network(size)
    network.load_state_dict(
        {
            name: tensor * tensors[name + _SCALE] if tensor.ndim == 2 else tensor
            for name, tensor in tensors.items()
            if not name.endswith(_SCALE)
        }
    )
    return network.eval()
