"""From what the user names to a resolver."""

from pathlib import Path

from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.base import Resolver

_BASELINES = {"baseline": True, "baseline-strings": False}
_MAVERICK_PREFIX = "sapienzanlp/maverick-"


def load_resolver(name_or_path: str | Path) -> Resolver:
    """A baseline's name, a folder that `cnercoref train` wrote, a Maverick `.ckpt` file or a Maverick hub id."""
    name, path = str(name_or_path), Path(name_or_path).expanduser()
    if name in _BASELINES:
        from cnercoref_core.resolvers.baseline import Baseline

        return Baseline(pronouns=_BASELINES[name])
    if path.is_dir():
        from cnercoref_core.resolvers.splice.manifest import read_manifest

        read_manifest(path)  # Refuse a wrong folder before torch takes its seconds to load.
        from cnercoref_core.resolvers.splice.checkpoint import load_checkpoint

        return load_checkpoint(path)
    if path.suffix == ".ckpt" or name.startswith(_MAVERICK_PREFIX):
        from cnercoref_core.resolvers.maverick import load_maverick

        return load_maverick(str(path) if path.suffix == ".ckpt" else name)
    raise InputError(
        f"{name}: {'not a checkpoint' if path.exists() else 'no such checkpoint'}. Give a folder written by "
        f"`cnercoref train`, a Maverick .ckpt file, a {_MAVERICK_PREFIX}* id, or one of: {', '.join(_BASELINES)}"
    )
