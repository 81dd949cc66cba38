"""All that a stopped training run needs in order to go on, in one safetensors file."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.splice.checkpoint import write_whole


@dataclass
class TrainingState:
    model: torch.nn.Module
    optimizer: torch.optim.Optimizer
    run: dict[str, Any]  # The data and the settings, which must be the same when the run goes on.
    step: int = 0
    dev_scores: list[float] = field(default_factory=list)
    best_weights: dict[str, torch.Tensor] = field(default_factory=dict)

    def save(self, path: Path) -> None:
        tensors = {f"model/{name}": tensor for name, tensor in self.model.state_dict().items()}
        tensors |= {f"best/{name}": tensor for name, tensor in self.best_weights.items()}
        for number, moments in self.optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{number}/{name}": tensor for name, tensor in moments.items()}
        header = json.dumps({"run": self.run, "step": self.step, "dev_scores": self.dev_scores})
        write_whole(path, lambda partial: save_file(tensors, partial, metadata={"training": header}))

    def restore(self, path: Path) -> None:
        try:
            with safe_open(path, framework="pt") as file:
                header = json.loads(file.metadata()["training"])
            if changed := [name for name, value in self.run.items() if header["run"].get(name) != value]:
                raise InputError(
                    f"{path.parent} holds a stopped run with other settings or data ({', '.join(changed)}). "
                    "Repeat its command to finish it, or choose another --output"
                )
            parts: dict[str, dict[str, torch.Tensor]] = {"model": {}, "best": {}, "optimizer": {}}
            for key, tensor in load_file(path).items():
                part, name = key.split("/", 1)
                parts[part][name] = tensor.clone()
            moments: dict[int, dict[str, torch.Tensor]] = {}
            for key, tensor in parts["optimizer"].items():
                number, name = key.split("/")
                moments.setdefault(int(number), {})[name] = tensor
            self.model.load_state_dict(parts["model"])
            self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
            self.step, self.dev_scores, self.best_weights = header["step"], header["dev_scores"], parts["best"]
        except (SafetensorError, ValueError, KeyError, TypeError, RuntimeError) as error:
            raise InputError(f"{path}: damaged ({str(error)[:200]}). Delete it to start the training afresh") from error
