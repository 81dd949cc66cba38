"""Warnings are given once a kind, with a count and an example."""

import reprlib
from collections import Counter


class Tally:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def add(self, kind: str, example: str, count: int = 1) -> None:
        if count:
            self._counts[kind] += count
            self._examples.setdefault(kind, example)

    def warnings(self, source: str) -> tuple[str, ...]:
        prefix = f"{source}: " if source else ""
        return tuple(f"{prefix}{kind}: {n:,} (first: {self._examples[kind]})" for kind, n in self._counts.items())


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(value: object, width: int = 60) -> str:
    """A user's value, short and on one line."""
    text = repr(value[:width]) if isinstance(value, str) else reprlib.repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."
