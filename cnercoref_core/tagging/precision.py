"""Which arithmetic a hub tagger uses. It is part of the tagger's identity, so it is settled without importing torch."""

import ctypes
import os
import platform
from functools import cache

from cnercoref_core.errors import InputError

VARIABLE = "CNERCOREF_PRECISION"
_LAST_TORCH_FOR_INT8 = (2, 13)  # Its quantised operators are deprecated, and a later release may lack them.


def choose_precision(model_type: str) -> str:
    """`int8` for BERT on an x86 CPU, where its labels have been compared with fp32's. Otherwise `fp32`."""
    wanted = os.environ.get(VARIABLE) or "auto"
    if wanted not in ("auto", "fp32"):
        raise InputError(f"{VARIABLE} must be auto or fp32, not {wanted!r}.")
    return "int8" if wanted == "auto" and model_type == "bert" and _can_run_int8() and not _has_gpu() else "fp32"


@cache
def _can_run_int8() -> bool:
    from importlib.metadata import version

    release = tuple(map(int, version("torch").split(".")[:2]))
    return platform.machine().lower() in ("x86_64", "amd64") and release <= _LAST_TORCH_FOR_INT8


def _has_gpu() -> bool:
    """By the driver alone. If torch then finds no GPU, fp32 runs on the CPU, and the identity is still true."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False
    return True
