"""Head matching, as the CRAC shared tasks score."""

from collections import defaultdict
from collections.abc import Iterable

from cnercoref_core.documents import Span, Syntax, is_placed
from cnercoref_core.mentions import tree_head
from cnercoref_core.metrics.matching import best_matching


def match_by_head(syntax: Syntax, gold: Iterable[Span], predicted: Iterable[Span]) -> dict[Span, Span]:
    """The gold mention that each inexact predicted mention stands for, one to one.

    Equal spans pair first. The rest pair within a head word, so as to cover the greatest share of the gold spans.
    """
    gold, predicted = set(gold), set(filter(is_placed, predicted))
    groups: defaultdict[int, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for side, spans in enumerate((gold - predicted, predicted - gold)):
        for span in sorted(spans):
            groups[tree_head(syntax, span)][side].append(span)
    matches = {}
    for wanted, offered in groups.values():
        if wanted and offered:
            weights = {
                row: {column: _share_covered(target, span) for column, span in enumerate(offered)}
                for row, target in enumerate(wanted)
            }
            matches.update({offered[column]: wanted[row] for row, column in best_matching(weights).items()})
    return matches


def _share_covered(target: Span, span: Span) -> float:
    return (min(target[1], span[1]) - max(target[0], span[0]) + 1) / (target[1] - target[0] + 1)
