"""Coreference evaluation by semantic class.

The names in `__all__` are the public API, and keep working from release to release. Submodules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cnercoref_core.errors import InputError
from cnercoref_core.version import __version__

if TYPE_CHECKING:
    from cnercoref_core.api.comparison import compare
    from cnercoref_core.api.diagnosis import diagnose
    from cnercoref_core.api.evaluation import Report, evaluate

__all__ = ["InputError", "Report", "__version__", "compare", "diagnose", "evaluate"]

# Loaded on first use, so that a command's --help imports no engine.
_HOMES = {"evaluate": "evaluation", "Report": "evaluation", "compare": "comparison", "diagnose": "diagnosis"}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"cnercoref_core.api.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
