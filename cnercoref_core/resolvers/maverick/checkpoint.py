"""Read a Maverick checkpoint without running anything that it names.

Maverick's own loader unpickles the file and lets Hydra call its `_target_`. Here the configuration's classes become
inert stand-ins, and the target is only compared with the one class that we build.
"""

import pickle
import re
from pathlib import Path
from typing import Any, NamedTuple

import torch

from cnercoref_core.errors import InputError

_TARGETS = ("models.model_mes.Maverick_mes", "maverick.models.model_mes.Maverick_mes", "maverick.Maverick_mes")
_CONFIGURATION_CLASSES = re.compile(
    r"omegaconf\.\w+\.\w+|typing\.Any|collections\.defaultdict|builtins\.(dict|list|int|str|float|bool)"
)


class Checkpoint(NamedTuple):
    encoder: str
    span_representation: str
    weights: dict[str, Any]


class _StandIn:
    """Takes the place of a configuration class, and only remembers its state."""

    state: Any = None

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        self.state = state


def read_checkpoint(path: Path) -> Checkpoint:
    content = _unpickle(path)
    try:
        model = _unwrapped(_unwrapped(content["hyper_parameters"])["model"])
        target, encoder, representation = (
            _unwrapped(model.get(name)) for name in ("_target_", "huggingface_model_name", "span_representation")
        )
        if target not in _TARGETS:
            raise InputError(
                f"{path}: refused, since its _target_ is {str(target)[:80]!r}. Only Maverick_mes checkpoints are run."
            )
        weights = {
            name.removeprefix("model."): value.float()
            for name, value in content["state_dict"].items()
            if name.startswith("model.") and not name.endswith("position_ids")
        }
    except (KeyError, TypeError, AttributeError, IndexError):
        raise InputError(f"{path}: not a Maverick checkpoint: it lacks the model's settings or weights.") from None
    if not isinstance(encoder, str) or representation != "concat_start_end":
        raise InputError(f"{path}: its settings name no encoder, or a span representation that Maverick_mes lacks.")
    return Checkpoint(encoder, representation, weights)


def _unpickle(path: Path) -> Any:
    if not path.is_file():
        raise InputError(f"{path}: no such file.")
    try:
        names = torch.serialization.get_unsafe_globals_in_checkpoint(path)
        if foreign := sorted(name for name in names if not _CONFIGURATION_CLASSES.fullmatch(name)):
            raise InputError(f"{path}: refused, since loading it would call {foreign[0]}, which no checkpoint needs.")
        with torch.serialization.safe_globals([(type("StandIn", (_StandIn,), {}), name) for name in names]):
            return torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    except (pickle.UnpicklingError, RuntimeError, ValueError, EOFError):
        raise InputError(f"{path}: not a checkpoint that can be read safely. Is the file whole?") from None


def _unwrapped(node: Any) -> Any:
    """What an OmegaConf container or value holds."""
    return node.state.get("_content", node.state.get("_val")) if isinstance(node, _StandIn) else node
