"""Predicted mentions that stand for a gold mention, but with the wrong edges."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from cnercoref_core.diagnosis.phrases import has_text, head_word
from cnercoref_core.documents import Document, Span

# A head word that a file gives hundreds of spans must not cost their square.
_MOST_CANDIDATES = 20


def pair_span_errors(document: Document, gold: Mapping[Span, int], predicted: Mapping[Span, int]) -> dict[Span, Span]:
    """For each spurious mention that shares its head word with a missed one, that gold mention, one to one.

    Both sides map a mention to its cluster. Where several share a head, those whose clusters already agree pair
    first, and then those that differ by the fewest words.
    """
    by_head: defaultdict[int, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for side, spans in enumerate((gold.keys() - predicted.keys(), predicted.keys() - gold.keys())):
        for span in sorted(spans):
            if has_text(document, span):
                by_head[head_word(document, span)][side].append(span)
    agreeing = Counter((gold[span], predicted[span]) for span in gold.keys() & predicted.keys())
    paired: dict[Span, Span] = {}
    for missed, spurious in by_head.values():
        candidates = sorted(
            (not agreeing[gold[wanted], predicted[span]], _words_apart(wanted, span), span, wanted)
            for wanted in missed[:_MOST_CANDIDATES]
            for span in spurious[:_MOST_CANDIDATES]
        )
        taken = set()
        for *_, span, wanted in candidates:
            if span not in paired and wanted not in taken:
                paired[span] = wanted
                taken.add(wanted)
    return paired


def _words_apart(first: Span, second: Span) -> int:
    return abs(first[0] - second[0]) + abs(first[1] - second[1])
