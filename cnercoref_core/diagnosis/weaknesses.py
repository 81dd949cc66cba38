"""Classes ranked twice: by the points at stake, which favour the largest, and by how far their F1 falls short."""

from typing import Literal, NamedTuple

from cnercoref_core.diagnosis.gains import Gain
from cnercoref_core.diagnosis.intervals import Interval, score_intervals
from cnercoref_core.diagnosis.resampling import MIN_DOCUMENTS, Metric
from cnercoref_core.diagnosis.summary import Diagnosis
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.typed import THIN_SUPPORT
from cnercoref_core.scoring.scores import Scores

Status = Literal["clear", "could be noise", "descriptive"]


class Weakness(NamedTuple):
    """`shortfall` is the F1 over all mentions or links, less the class's. Ranks start at 1."""

    label: str
    gain: float
    stake_rank: int
    f1: float
    shortfall: float
    shortfall_rank: int
    support: int
    stake_status: Status
    shortfall_status: Status
    metric: Metric


def telling_metric(scores: Scores) -> Metric:
    """Mention F1 says nothing of a system that was given its mentions."""
    return "mention" if scores.mode == "end-to-end" else "link"


def gain_status(gain: Gain, documents: int) -> Status:
    if documents < MIN_DOCUMENTS:
        return "descriptive"
    return "clear" if gain.documents >= MIN_DOCUMENTS and gain.low is not None and gain.low > 0 else "could be noise"


def gap_status(lower: Interval | None, higher: Interval | None, documents: int) -> Status:
    """A gap is clear only where the two intervals do not even meet."""
    if documents < MIN_DOCUMENTS:
        return "descriptive"
    return "clear" if lower and higher and lower.high < higher.low else "could be noise"


def documents_with(scores: Scores, metric: Metric, label: str) -> int:
    tables = (getattr(document, metric) for document in scores.documents)
    return sum(label in table and table[label].gold > 0 for table in tables)


def rank_weaknesses(scores: Scores, diagnosis: Diagnosis, metric: Metric | None = None) -> list[Weakness]:
    """The classes with gold support, by falling points at stake. By shortfall, thin classes rank after the others."""
    metric = metric or telling_metric(scores)
    typed, intervals = getattr(scores, metric), score_intervals(scores, metric=metric)
    classes = {label: score for label, score in typed.classes.items() if score.gold and label != UNASSIGNED}
    gains = {label: diagnosis.classes.get(label, Gain()) for label in classes}
    by_shortfall = sorted(classes, key=lambda label: (classes[label].gold < THIN_SUPPORT, classes[label].f1))
    weaknesses = []
    for rank, label in enumerate(sorted(classes, key=lambda label: -gains[label].gain), 1):
        score = classes[label]
        enough = score.gold >= THIN_SUPPORT and documents_with(scores, metric, label) >= MIN_DOCUMENTS
        weaknesses.append(
            Weakness(
                label,
                gains[label].gain,
                rank,
                score.f1,
                typed.all.f1 - score.f1,
                by_shortfall.index(label) + 1,
                score.gold,
                gain_status(gains[label], diagnosis.documents),
                gap_status(intervals.classes.get(label) if enough else None, intervals.all, diagnosis.documents),
                metric,
            )
        )
    return weaknesses
