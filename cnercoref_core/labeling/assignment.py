"""Mention assignment: a mention takes the class of the tagged span that it overlaps most."""

from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple

from cnercoref_core.documents import Span, Tag, Tags, is_placed


class Assignment(NamedTuple):
    """A mention's own class, with the two sides of its Jaccard overlap, so that ties can be settled exactly."""

    label: str
    shared: int
    union: int


class TagIndex:
    """One document's tags, ready for look-up. They may nest, as a corpus's own entity types do."""

    def __init__(self, tags: Tags, tau: float) -> None:
        self._tags = sorted(tags)
        self._starts = [tag[0] for tag in self._tags]
        self._reach = list(accumulate([tag[1] for tag in self._tags], max))  # The furthest end so far.
        self._tau = tau
        self._assigned: dict[Span, Assignment | None] = {}

    def assign(self, span: Span) -> Assignment | None:
        """The tag with the highest word-level Jaccard overlap, if that is at least tau. The later tag wins a tie."""
        if span in self._assigned:
            return self._assigned[span]
        first, last = span
        best: Assignment | None = None
        needed = self._tau
        for start, end, label in self._near(first, last):
            if end >= first:
                shared = (end if end < last else last) - (start if start > first else first) + 1
                union = (end - start) + (last - first) + 2 - shared
                if shared / union >= needed:
                    best, needed = Assignment(label, shared, union), shared / union
        self._assigned[span] = best
        return best

    def assign_by_head(self, span: Span, head: int) -> Assignment | None:
        """The shortest tag that holds the mention's head word."""
        holding = [tag for tag in self._near(head, head) if tag[1] >= head]
        if not holding or not is_placed(span):
            return None
        start, end, label = min(holding, key=lambda tag: tag[1] - tag[0])
        shared = min(end, span[1]) - max(start, span[0]) + 1
        return Assignment(label, shared, max(end, span[1]) - min(start, span[0]) + 1)

    def _near(self, first: int, last: int) -> list[Tag]:
        return self._tags[bisect_left(self._reach, first) : bisect_right(self._starts, last)]
