"""Tokens that change whenever a result could."""

import hashlib
from functools import cache
from pathlib import Path

from cnercoref_core.version import __version__

_PACKAGE = Path(__file__).resolve().parents[1]
SCORING_CODE = ("documents.py", "mentions.py", "tagging/*.py", "labeling/*.py", "metrics/*.py", "scoring/*.py")
DIAGNOSIS_CODE = ("diagnosis/**/*.py",)


def token(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


@cache
def code_revision(patterns: tuple[str, ...]) -> str:
    """The source counts as well as the version, which stays the same between two commits of a checkout."""
    digest = hashlib.sha256(__version__.encode())
    for path in sorted(path for pattern in patterns for path in _PACKAGE.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()
