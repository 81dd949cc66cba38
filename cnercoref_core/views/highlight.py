"""Text with its mentions marked, as HTML for the dashboard and the report. Every user's string is escaped here."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from cnercoref_core.documents import Document, Span, is_placed
from cnercoref_core.labeling.clusters import UNASSIGNED, LabeledCluster
from cnercoref_core.resources import ASSETS
from cnercoref_core.views.colors import class_color

STYLE = "".join((ASSETS / "theme" / name).read_text(encoding="utf-8") for name in ("text.css", "overview.css"))
SCRIPT = (ASSETS / "theme" / "text.js").read_text(encoding="utf-8")

Window = tuple[int, int]
"""A first word and an exclusive end."""


class Mark(NamedTuple):
    """A span to draw. Marks of one `side` with the same `cluster` number light up together."""

    span: Span
    label: str = UNASSIGNED
    cluster: int | None = None
    flag: str = ""  # A word shown on the mark, such as "missed". It also gets a strong outline.
    note: str = ""  # Shown on hover.
    side: str = ""
    faint: bool = False
    lit: bool = False  # The dashboard scrolls to it.


def cluster_marks(clusters: Sequence[LabeledCluster], side: str = "", like: Sequence[Mark] = ()) -> list[Mark]:
    """A mark for each mention. Clusters of several mentions are numbered in the order of the text.

    With `like`, the marks of the gold, a cluster takes the number of the gold cluster that it matches best.
    """
    ordered = sorted(clusters, key=lambda cluster: cluster.mentions[0])
    numbers = _numbers(ordered, like)
    marks = []
    for place, cluster in enumerate(ordered):
        number = numbers.get(place)
        note = f"cluster {number}, {len(cluster.mentions):,} mentions" if number else "singleton"
        marks += [Mark(span, cluster.label, number, "", note, side) for span in cluster.mentions if is_placed(span)]
    return marks


def _numbers(clusters: Sequence[LabeledCluster], like: Sequence[Mark]) -> dict[int, int]:
    chains = {place: cluster.mentions for place, cluster in enumerate(clusters) if len(cluster.mentions) > 1}
    theirs = {mark.span: mark.cluster for mark in like if mark.cluster}
    shared = Counter((place, theirs[span]) for place, spans in chains.items() for span in spans if span in theirs)
    numbers: dict[int, int] = {}
    free = set(theirs.values())
    for (place, number), _ in shared.most_common():
        if place not in numbers and number in free:
            numbers[place] = number
            free.remove(number)
    unmatched = [place for place in chains if place not in numbers]
    return numbers | {place: number for number, place in enumerate(unmatched, max(theirs.values(), default=0) + 1)}


def passage(document: Document, marks: Iterable[Mark], window: Window | None = None) -> str:
    """The words of the window with the marks that touch it.

    Nested marks are boxes within boxes. One that crosses another, or the window's edge, is drawn in open-ended parts.
    """
    start, end = window or (0, len(document.words))
    end = min(end, len(document.words))
    opening: defaultdict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        if mark.span[0] < end and mark.span[1] >= start:
            opening[max(mark.span[0], start)].append(mark)
    parts: list[str] = []
    stack: list[Mark] = []
    for position in range(start, end):
        for mark in sorted(opening.get(position, ()), key=lambda mark: -mark.span[1]):
            stack.append(mark)
            parts.append(_open(mark, position))
        # A line break can be a word, and all that two mentions differ by.
        parts.append(escape(document.words[position].replace("\n", "↵")))
        interrupted = []
        while any(mark.span[1] == position or position == end - 1 for mark in stack):
            mark = stack.pop()
            parts.append(_close(mark, position))
            if position not in (mark.span[1], end - 1):
                interrupted.append(mark)
        parts.append(" ")
        for mark in reversed(interrupted):
            stack.append(mark)
            parts.append(_open(mark, position + 1))
    edges = {0, len(document.words), *document.sentence_starts}
    cuts = " cut-start" * (start not in edges) + " cut-end" * (end not in edges)
    return f'<p class="passage{cuts}" dir="auto">{"".join(parts)}</p>'


def _open(mark: Mark, position: int) -> str:
    styles = {"mention": True, "flagged": mark.flag, "faint": mark.faint, "lit": mark.lit}
    styles["resumed"] = position > mark.span[0]
    group = f"{mark.side}:{mark.span if mark.cluster is None else mark.cluster}"
    title = ", ".join(filter(None, (mark.label, mark.note, mark.flag)))
    return (
        f'<span class="{" ".join(name for name, wanted in styles.items() if wanted)}" tabindex="0"'
        f' style="--color:{class_color(mark.label)}" title="{escape(title)}"'
        f' data-cluster="{escape(group)}" data-span="{mark.span[0]}-{mark.span[1]}">'
    )


def _close(mark: Mark, position: int) -> str:
    name = "" if mark.label == UNASSIGNED else escape(mark.label)
    tag = f"{name} {'' if mark.cluster is None else mark.cluster}".strip()
    if position < mark.span[1]:
        return f'<small class="tag continues">{tag}…</small></span>'
    flag = f'<small class="flag">{escape(mark.flag)}</small>' if mark.flag else ""
    return (f'<small class="tag">{tag}</small>' if tag else "") + f"{flag}</span>"


def columns(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Passages side by side, row by row, so that the same words stay level."""
    heads = "".join(f'<div class="head">{escape(title)}</div>' for title in titles)
    cells = "".join(f"<div>{cell}</div>" for row in rows for cell in row)
    return f'<div class="columns" style="--columns:{len(titles)}">{heads}{cells}</div>'


def card(title: str, detail: str, body: str, label: str = "", source: tuple[str, str] = ("", "")) -> str:
    """A frame around passages, within which a selected mention lights its cluster.

    `body` is HTML from this module, and `source` the name of the document with an address for it, if it has one.
    """
    name, href = map(escape, source)
    link = f' · <a href="{href}" title="Open in the document">{name} →</a>' if href else f" · {name}" * bool(name)
    chip = f'<span class="chip" style="--color:{class_color(label)}">{escape(label)}</span>' if label else ""
    header = f"<header>{chip}<b>{escape(title)}</b><span>{escape(detail)}{link}</span></header>"
    return f'<section class="card">{header if title or detail else ""}{body}</section>'


def window_around(document: Document, span: Span, reach: int = 25) -> Window:
    """The sentence of a span, cut to `reach` words on either side."""
    starts = document.sentence_starts
    before, after = bisect_right(starts, span[0]), bisect_right(starts, span[1])
    start = starts[before - 1] if before else 0
    end = starts[after] if after < len(starts) else len(document.words)
    return max(start, span[0] - reach), min(end, span[1] + 1 + reach)


def split_windows(document: Document, size: int, within: Window | None = None) -> list[Window]:
    """Consecutive windows of about `size` words, which end with a sentence where one ends soon enough."""
    start, end = within or (0, len(document.words))
    starts = document.sentence_starts
    windows = []
    while start < end:
        following = bisect_left(starts, start + size)
        stop = starts[following] if following < len(starts) else end
        stop = min(end, stop if stop <= start + 2 * size else start + size)
        windows.append((start, stop))
        start = stop
    return windows
