"""What callers hand to long work, so that the engine needs to know no terminal, page or database."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the units done and the units in all. It may raise to cancel the work."""


def no_progress(task: str, done: int, total: int) -> None:
    """Report nothing."""


class Cache(Protocol):
    """Keeps text that can be recomputed. `producer` names everything but the input that the text depends on."""

    def load(self, producer: str, keys: Sequence[str]) -> dict[str, str]:
        """Return the entries that are present."""

    def save(self, producer: str, entries: Mapping[str, str]) -> None:
        """Keep all of the entries, or none."""
