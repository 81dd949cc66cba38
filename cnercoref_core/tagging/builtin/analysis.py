"""What the built-in model says of a text beyond its tags. It depends on the words alone, so it can be cached."""

import json
from typing import NamedTuple


class Analysis(NamedTuple):
    parents: list[int]  # Each word's likeliest dependency parent. A root is its own.
    confidences: list[int]  # The chance of that parent, in percent.
    pronouns: dict[int, dict[str, int]]  # By a pronoun's offset: its likely classes, in percent.

    def to_json(self) -> str:
        return json.dumps([self.parents, self.confidences, sorted(self.pronouns.items())], separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Analysis":
        parents, confidences, pronouns = json.loads(text)
        return cls(parents, confidences, dict(pronouns))
