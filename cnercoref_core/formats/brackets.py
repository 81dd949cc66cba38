"""Coreference as brackets on words, which CoNLL-2012 and CoNLL-U share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from cnercoref_core.documents import Cluster, Span
from cnercoref_core.errors import InputError
from cnercoref_core.formats import limits
from cnercoref_core.formats.tally import quoted

Bracket = tuple[bool, str, bool]
"""Whether it opens, what it says, and whether it closes."""

_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)")
_CELL = re.compile(r"(?:(?:\([^()|]++\)?+|[^()|]++\))\|?+)++")


def split_brackets(cell: str) -> list[Bracket] | None:
    """The brackets of a cell such as `(1|(2)` or `(1(2)`, left to right; None if it is anything else."""
    if not _CELL.fullmatch(cell):
        return None
    return [(opens == "(", body, closes == ")") for opens, body, closes in _BRACKET.findall(cell)]


class OpenMentions:
    """Pairs each closing bracket with the latest opening one of its id."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._stacks: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
        self._depth = 0

    def open(self, name: str, word: int, line: int, label: str = "") -> None:
        self._stacks[name].append((word, line, label))
        self._depth += 1
        if self._depth > limits.MAX_NESTING:
            raise limits.too_deep(f"{self._file}, line {line}")

    def close(self, name: str, line: int) -> tuple[int, str]:
        """The first word and the label of the mention that ends here."""
        if not (stack := self._stacks[name]):
            raise InputError(
                f"{self._file}, line {line}: a mention of cluster {quoted(name)} closes, but none is open. "
                "Add its opening bracket or remove this one."
            )
        self._depth -= 1
        word, _, label = stack.pop()
        return word, label

    def check_all_closed(self) -> None:
        if self._depth:
            line, name = min((stack[0][1], name) for name, stack in self._stacks.items() if stack)
            raise InputError(
                f"{self._file}, line {line}: unclosed bracket: a mention of cluster {quoted(name)} opens and never "
                "closes. Add its closing bracket, or check whether the file was cut short."
            )


def without_crossing(spans: Iterable[Span], *, may_touch: bool = False) -> tuple[list[Span], list[Span]]:
    """The spans that nest, outermost first, and those that cross an earlier one.

    With `may_touch`, a span may start on the last word of another.
    """
    kept: list[Span] = []
    crossing: list[Span] = []
    ends: list[int] = []
    for first, last in sorted(spans, key=lambda span: (span[0], -span[1])):
        while ends and (ends[-1] < first or (may_touch and ends[-1] == first < last)):
            ends.pop()
        if ends and ends[-1] < last:
            crossing.append((first, last))
        else:
            kept.append((first, last))
            ends.append(last)
    return kept, crossing


def brackets_by_word(clusters: Sequence[Cluster]) -> dict[int, list[tuple[bool, int, Span, bool]]]:
    """For each word, its brackets in writing order: whether it opens, the cluster, the span, whether it closes."""
    ranked = defaultdict(list)
    for number, cluster in enumerate(clusters):
        for span in cluster:
            first, last = span
            ranked[first].append((-last, number, span, True))
            if first < last:
                ranked[last].append((-first, number, span, False))
    cells = {}
    for word, entries in ranked.items():
        entries.sort()
        opening = [(True, number, span, span[1] == word) for _, number, span, opens in entries if opens]
        closing = [(False, number, span, True) for _, number, span, opens in entries if not opens]
        # Without bars, "(1" followed by "2)" would read as "(12)".
        cells[word] = closing + opening if opening and not opening[0][3] else opening + closing
    return cells
