"""Mistakes in their context, and whole passages of the gold beside predictions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape

import pandas as pd

from cnercoref_core.diagnosis import listing
from cnercoref_core.diagnosis.listing import Mistake
from cnercoref_core.documents import Document, Span, is_placed
from cnercoref_core.mentions import mention_form
from cnercoref_core.scoring import Evaluation, ScoredDocument
from cnercoref_core.views import highlight
from cnercoref_core.views.highlight import Mark, Window

GOLD = "Gold"
PART_WORDS = 400
"""A document is drawn a part at a time, so a novel costs the browser no more than a news item."""

_ROW_WORDS = 30
_CONTEXT_WORDS = 20
_FLAGS = {
    listing.MISSED_MENTION: "missed",
    listing.SPURIOUS_MENTION: "spurious",
    listing.MISSING_LINK: "link missing",
    listing.WRONG_LINK: "wrong link",
}
_OF_THE_GOLD = (listing.MISSED_MENTION, listing.MISSING_LINK)
_LINKS = (listing.MISSING_LINK, listing.WRONG_LINK)
KIND_GROUPS: dict[str, tuple[str, ...]] = {
    "mentions": (listing.MISSED_MENTION, listing.SPURIOUS_MENTION),
    "links": _LINKS,
    **{kind: (kind,) for kind in listing.KINDS},
}


@dataclass(frozen=True)
class Filter:
    """An empty field lets everything through. `words` is looked for in the mentions, whatever the case.

    With a cause, the class is the one that the diagnosis charges the error to, and else the one whose score it lowers.
    """

    label: str = ""
    kind: str = ""  # One of KIND_GROUPS.
    cause: str = ""
    genre: str = ""
    key: str = ""
    form: str = ""
    words: str = ""

    def apply(self, mistakes: Iterable[Mistake], evaluation: Evaluation) -> list[Mistake]:
        return [one for one in mistakes if self._passes(one, evaluation.by_key[one.key].document)]

    def _passes(self, mistake: Mistake, document: Document) -> bool:
        return (
            self.label in ("", mistake.harms if self.cause else mistake.label)
            and mistake.kind in KIND_GROUPS.get(self.kind, listing.KINDS)
            and self.cause in ("", mistake.cause, mistake.detail)
            and self.genre in ("", document.genre)
            and self.key in ("", mistake.key)
            and (not self.form or self.form == mention_form(document, mistake.span))
            and (
                not self.words
                or any(self.words.casefold() in document.text(span).casefold() for span in _spans(mistake))
            )
        )


def mistake_cards(
    mistakes: Iterable[Mistake],
    systems: Mapping[str, Evaluation],
    culprit: str,
    address: Callable[[Mistake], str] | None = None,
) -> str:
    """Each of the `culprit` system's mistakes, under the gold and under every system, by column title."""

    @cache
    def sides(key: str) -> dict[str, list[Mark]]:
        return _sides({title: evaluation.by_key[key] for title, evaluation in systems.items()})

    def card(mistake: Mistake) -> str:
        document = systems[culprit].by_key[mistake.key].document
        flagged = GOLD if mistake.kind in _OF_THE_GOLD else culprit
        if not document.words:
            body = _remark(f"Words {mistake.span[0]} to {mistake.span[1]}. The files hold no words to show.")
        elif not all(map(is_placed, _spans(mistake))):
            body = _remark("A predicted mention could not be placed on the gold's words, so there is no text to show.")
        else:
            rows = [
                [
                    highlight.passage(document, _in_focus(marks, window, mistake, title == flagged), window)
                    for title, marks in sides(mistake.key).items()
                ]
                for window in _context(document, _spans(mistake))
            ]
            body = highlight.columns(list(sides(mistake.key)), rows)
        title = f"{mistake.kind.capitalize()}: {_quoted(document, mistake)}"
        cause = mistake.cause + (f" ({mistake.detail})" if mistake.detail not in (None, "other") else "")
        href = address(mistake) if address and document.words and is_placed(mistake.span) else ""
        return highlight.card(title, cause, body, mistake.label, (mistake.key, href))

    return "".join(map(card, mistakes))


def side_by_side(systems: Mapping[str, ScoredDocument], part: Window, label: str = "", at: int | None = None) -> str:
    """A part of a document under the gold and each system. `label` fades the rest; `at` lights a word's mention."""
    document = next(iter(systems.values())).document
    sides = {title: _touching(marks, part) for title, marks in _sides(systems).items()}
    spans = {title: {mark.span for mark in marks} for title, marks in sides.items()}
    sought = min((span for found in spans.values() for span in found if span[0] == at), default=None)

    def shown(mark: Mark, title: str) -> Mark:
        flag = "" if mark.span in spans[GOLD] else "spurious"
        lacking = [system for system in systems if mark.span not in spans[system]]
        if title == GOLD and lacking:
            flag = "missed" if len(lacking) == len(systems) else f"missed by {lacking[0].partition(':')[0]}"
        faint = label not in ("", mark.label)
        return mark._replace(flag="" if faint else flag, faint=faint, lit=mark.span == sought)

    marked = [[shown(mark, title) for mark in marks] for title, marks in sides.items()]
    rows = [
        [highlight.passage(document, marks, window) for marks in marked]
        for window in highlight.split_windows(document, _ROW_WORDS, part)
    ]
    return highlight.card("", "", highlight.columns(list(sides), rows))


def mistake_table(mistakes: Iterable[Mistake], evaluation: Evaluation) -> pd.DataFrame:
    def row(mistake: Mistake) -> tuple[object, ...]:
        text = evaluation.by_key[mistake.key].document.text
        first, last = mistake.span if is_placed(mistake.span) else (None, None)
        other = text(mistake.other) if mistake.other else ""
        return mistake.kind, mistake.label, mistake.cause, mistake.key, first, last, text(mistake.span), other

    columns = ["Kind", "Class", "Cause", "Document", "First", "Last", "Mention", "Other mention"]
    return pd.DataFrame(map(row, mistakes), columns=columns).astype({"First": "Int64", "Last": "Int64"})


def _sides(systems: Mapping[str, ScoredDocument]) -> dict[str, list[Mark]]:
    gold = highlight.cluster_marks(next(iter(systems.values())).gold, "gold")
    return {GOLD: gold} | {
        title: highlight.cluster_marks(scored.predicted, str(place), like=gold)
        for place, (title, scored) in enumerate(systems.items())
    }


def _spans(mistake: Mistake) -> list[Span]:
    return [mistake.span, mistake.other] if mistake.other else [mistake.span]


def _touching(marks: Iterable[Mark], window: Window) -> list[Mark]:
    return [mark for mark in marks if mark.span[0] < window[1] and mark.span[1] >= window[0]]


def _in_focus(marks: Sequence[Mark], window: Window, mistake: Mistake, flagged: bool) -> Iterator[Mark]:
    for mark in _touching(marks, window):
        flag = _FLAGS[mistake.kind] if flagged and mark.span == mistake.span else ""
        yield mark._replace(flag=flag, faint=mark.span not in (mistake.span, mistake.other))


def _context(document: Document, spans: Sequence[Span]) -> list[Window]:
    """A window for each span, or one for both where they meet."""
    windows = sorted(highlight.window_around(document, span, _CONTEXT_WORDS) for span in spans)
    if windows[-1][0] <= windows[0][1]:
        return [(windows[0][0], max(end for _, end in windows))]
    return windows


def _quoted(document: Document, mistake: Mistake) -> str:
    def quote(span: Span) -> str:
        text = document.text(span) or (f"{span[0]}–{span[1]}" if is_placed(span) else "?")
        return f"“{text if len(text) <= 48 else text[:47] + '…'}”"

    return quote(mistake.span) + (f" → {quote(mistake.other)}" if mistake.other and mistake.kind in _LINKS else "")


def _remark(text: str) -> str:
    return f'<p class="passage">{escape(text)}</p>'
