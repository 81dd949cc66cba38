"""The audit and the corrections, as tables and as text to judge."""

from collections.abc import Iterable, Sequence
from itertools import chain

import pandas as pd

from cnercoref_core.documents import Span
from cnercoref_core.labeling.audit import AuditReport, GoldCluster, Verdicts
from cnercoref_core.labeling.clusters import Corrections
from cnercoref_core.labeling.corrections import PLACE_COLUMNS
from cnercoref_core.mentions import is_pronoun
from cnercoref_core.views import highlight

QUALITY_SHARES = tuple(f"{name}{end}" for name in ("Precision", "Recall", "F1") for end in ("", " low", " high"))
_MENTIONS_SHOWN = 3
_LEAST_WORDS = 12


def sample_sheet(sample: Iterable[GoldCluster], verdicts: Verdicts) -> pd.DataFrame:
    """A row for each cluster, with a column for the user to fill in."""
    rows = [
        (*_describe(cluster), _context(cluster), cluster.label, cluster.class_in(verdicts) or "") for cluster in sample
    ]
    return pd.DataFrame(rows, columns=[*PLACE_COLUMNS, "mentions", "context", "label", "verdict"])


def corrections_sheet(clusters: Iterable[GoldCluster], corrections: Corrections) -> pd.DataFrame:
    """`label` is what the cluster has without its correction. One that is no longer scored keeps a row."""
    scored = {(cluster.document.key, cluster.first): cluster for cluster in clusters}
    rows = [
        (*_describe(cluster), cluster.label, name)
        if (cluster := scored.get((key, span)))
        else (key, *span, "", "", name)
        for key, spans in sorted(corrections.items())
        for span, name in sorted(spans.items())
    ]
    return pd.DataFrame(rows, columns=[*PLACE_COLUMNS, "mentions", "label", "correction"])


def quality_table(report: AuditReport) -> pd.DataFrame:
    rows = [
        (name, one.expected, one.labeled, one.right, *chain(*(each or [None] * 3 for each in one.estimates.values())))
        for name, one in [("all", report.overall), *report.classes.items()]
    ]
    columns = ["Class", "By verdict", "By label", "Right", *QUALITY_SHARES]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(QUALITY_SHARES, float))


def confusion_table(report: AuditReport) -> pd.DataFrame:
    """The wrong labels, the commonest first."""
    rows = [(label, truth, count) for label, row in report.confusion.items() for truth, count in row.items()]
    wrong = sorted((row for row in rows if row[0] != row[1]), key=lambda row: (-row[2], row))
    return pd.DataFrame(wrong, columns=["Label", "Verdict", "Clusters"])


def cluster_card(cluster: GoldCluster, label: str) -> str:
    """A few of a cluster's mentions in their sentences, under the class `label`."""
    document, mentions = cluster.document, cluster.labeled.mentions
    marks = [highlight.Mark(span, label, side="gold") for span in mentions]
    body = "".join(highlight.passage(document, marks, window) for window in _windows(cluster))
    size = f"{len(mentions):,} mentions" if len(mentions) > 1 else "one mention"
    title = shortened(document.text(_telling_mentions(cluster)[0]))
    return highlight.card(title, f"{document.key}, {size}", body, label)


def wordings(cluster: GoldCluster) -> str:
    return " | ".join(map(shortened, cluster.wordings()))


def shortened(text: str, width: int = 80) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _telling_mentions(cluster: GoldCluster) -> Sequence[Span]:
    """The first few, with pronouns last."""
    words = cluster.document.words
    return sorted(cluster.labeled.mentions, key=lambda span: is_pronoun(words, span))[:_MENTIONS_SHOWN]


def _windows(cluster: GoldCluster) -> list[highlight.Window]:
    """The sentences of its telling mentions, joined where they overlap. A very short one gets words before it."""
    windows: list[highlight.Window] = []
    for span in sorted(_telling_mentions(cluster)):
        start, end = highlight.window_around(cluster.document, span)
        start = max(0, min(start, end - _LEAST_WORDS))
        if windows and start <= windows[-1][1]:
            earlier = windows.pop()
            start, end = min(start, earlier[0]), max(end, earlier[1])
        windows.append((start, end))
    return windows


def _describe(cluster: GoldCluster) -> tuple[str, int, int, str]:
    return cluster.document.key, *cluster.first, wordings(cluster)


def _context(cluster: GoldCluster) -> str:
    document, span = cluster.document, _telling_mentions(cluster)[0]
    start, end = highlight.window_around(document, span, reach=15)
    return " ".join([*document.words[start : span[0]], f"[{document.text(span)}]", *document.words[span[1] + 1 : end]])
