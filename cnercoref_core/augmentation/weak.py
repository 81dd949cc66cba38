"""Which classes more training data should be about."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from cnercoref_core.augmentation import DEFAULT_TOP
from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.typed import THIN_SUPPORT, TypedScores
from cnercoref_core.scoring.layer import Layer
from cnercoref_core.scoring.scores import Scores
from cnercoref_core.scoring.settings import DEFAULT_TAU


class WeakClass(NamedTuple):
    name: str
    f1: float
    gold: int
    training: int | None  # Its mentions in the training data, where that is known.
    weight: float


def deciding_scores(scores: Scores) -> tuple[str, TypedScores]:
    """The metric's name and its scores. A system that was given the gold mentions can fail only at linking them."""
    return ("Mention", scores.mention) if scores.mode == "end-to-end" else ("Link", scores.link)


def weak_classes(scores: Scores, training: Mapping[str, int] | None = None, top: int = DEFAULT_TOP) -> list[WeakClass]:
    """Classes with enough support whose F1 is no better than the micro average, the heaviest first.

    A class weighs 1 - F1. With `training`, the training data's mentions by class, that is multiplied by g / (g + t),
    where g and t are its shares of the gold and of the training mentions: 1 for a class that training never showed,
    a half for one that it showed as often as the gold does.
    """
    if not scores.has_classes:
        raise InputError("Weak classes need a tagger, and these scores were made with none. Choose another tagger.")
    metric, typed = deciding_scores(scores)
    gold_mentions = {name: score.gold for name, score in scores.mention.classes.items()}
    weak = []
    for name, score in typed.classes.items():
        if name == UNASSIGNED or score.f1 is None or score.gold < THIN_SUPPORT:
            continue
        if score.f1 < 1 and score.f1 <= (typed.micro_f1 or 0):
            weight = 1 - score.f1
            if training:
                gold_share = gold_mentions[name] / sum(gold_mentions.values())
                weight *= gold_share / (gold_share + training.get(name, 0) / sum(training.values()))
            weak.append(WeakClass(name, score.f1, score.gold, training.get(name, 0) if training else None, weight))
    if not weak:
        raise InputError(
            f"No class is weak: none with at least {THIN_SUPPORT} gold {metric.lower()}s lags behind the micro "
            f"{metric} F1. A larger gold set, or one from another domain, may show some."
        )
    return sorted(weak, key=lambda one: (-one.weight, one.name))[:top]


def mentions_by_class(document: Document, layer: Layer, tau: float = DEFAULT_TAU) -> Counter[str]:
    counts: Counter[str] = Counter()
    for cluster in layer.label(document.key, tau, document.clusters)[0]:
        counts[cluster.label] += len(cluster.mentions)
    return counts
