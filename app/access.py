"""What visitors may do. `cnercoref serve` decides it; started any other way, the dashboard only reads."""

import os

from cnercoref_core.cli.serve import ACCESS_VARIABLE


def read_only() -> bool:
    """Nothing may be stored, changed or deleted."""
    return os.environ.get(ACCESS_VARIABLE) not in ("local", "writable")


def local() -> bool:
    """The visitor is at this machine. Only then may a page take a server path or a model name."""
    return os.environ.get(ACCESS_VARIABLE) == "local"
