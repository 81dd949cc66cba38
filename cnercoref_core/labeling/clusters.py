"""Labelled clusters, in which each mention remembers how it got its class."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from cnercoref_core.documents import Cluster, Span, is_placed
from cnercoref_core.labeling.assignment import TagIndex
from cnercoref_core.labeling.propagation import majority_label

UNASSIGNED = "UNASSIGNED"

Source = Literal["overlap", "head", "propagation", "pronouns", "correction", "none"]
"""By overlap or head word, a mention has a class of its own. The next three reach it through its cluster."""

Corrections = Mapping[str, Mapping[Span, str]]
"""By document key: the first mention of a gold cluster, and the class that the user gave that cluster."""


class Extension(Protocol):
    """What extended labeling knows of one document."""

    def head(self, span: Span) -> int: ...

    def classify_pronouns(self, cluster: Cluster) -> str | None:
        """The class of a cluster that holds pronouns alone. None for any other cluster, and when unsure."""


class LabeledCluster(NamedTuple):
    label: str
    mentions: Cluster
    sources: tuple[Source, ...]
    own_labels: tuple[str | None, ...]  # Each mention's class before propagation.


def unlabeled(cluster: Cluster) -> LabeledCluster:
    return _labeled_whole(cluster, UNASSIGNED, "none")


def _labeled_whole(cluster: Cluster, label: str, source: Source) -> LabeledCluster:
    return LabeledCluster(label, cluster, (source,) * len(cluster), (None,) * len(cluster))


def label_cluster(cluster: Cluster, index: TagIndex, extension: Extension | None = None) -> LabeledCluster:
    by_overlap = list(map(index.assign, cluster))
    assigned = by_overlap
    if extension:
        assigned = [
            found or (index.assign_by_head(span, extension.head(span)) if is_placed(span) else None)
            for span, found in zip(cluster, by_overlap, strict=True)
        ]
    label = majority_label(assigned)
    if label:
        sources: list[Source] = [
            "overlap" if direct else "head" if found else "propagation"
            for direct, found in zip(by_overlap, assigned, strict=True)
        ]
        own_labels = [found.label if found else None for found in assigned]
        return LabeledCluster(label, cluster, tuple(sources), tuple(own_labels))
    if extension and all(map(is_placed, cluster)) and (label := extension.classify_pronouns(cluster)):
        return _labeled_whole(cluster, label, "pronouns")
    return unlabeled(cluster)


def apply_corrections(
    gold: Sequence[LabeledCluster], predicted: Sequence[LabeledCluster], corrections: Mapping[Span, str]
) -> tuple[list[LabeledCluster], list[LabeledCluster]]:
    """Give corrected gold clusters their class. A predicted cluster with over half its mentions in one follows it."""
    corrected = {
        span: cluster.mentions[0] for cluster in gold if cluster.mentions[0] in corrections for span in cluster.mentions
    }

    def follow(cluster: LabeledCluster) -> LabeledCluster:
        homes = Counter(corrected[span] for span in cluster.mentions if span in corrected)
        for home, count in homes.most_common(1):
            if 2 * count > len(cluster.mentions):
                return _relabeled(cluster, corrections[home])
        return cluster

    return list(map(follow, gold)), list(map(follow, predicted))


def _relabeled(cluster: LabeledCluster, label: str) -> LabeledCluster:
    if label == cluster.label:
        return cluster
    source: Source = "none" if label == UNASSIGNED else "correction"
    return cluster._replace(label=label, sources=(source,) * len(cluster.mentions))
