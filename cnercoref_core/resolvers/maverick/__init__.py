"""Maverick (Martinelli et al., 2024), run through its own package."""

from importlib.util import find_spec

from cnercoref_core.errors import InputError
from cnercoref_core.resolvers.base import Resolver

HUB_CHECKPOINTS = tuple(f"sapienzanlp/maverick-mes-{corpus}" for corpus in ("ontonotes", "litbank", "preco"))


def load_maverick(name_or_path: str) -> Resolver:
    if find_spec("maverick") is None:
        raise InputError(
            f"{name_or_path} is a Maverick checkpoint, and needs the maverick extra: in the project's folder, run "
            "pip install '.[maverick]'. Maverick's licence is non-commercial (CC BY-NC-SA 4.0)."
        )
    from cnercoref_core.resolvers.maverick.resolver import MaverickResolver

    return MaverickResolver(name_or_path)
