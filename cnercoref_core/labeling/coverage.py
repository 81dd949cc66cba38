"""Coverage: the share of mentions labelled directly, labelled through their cluster, and left unassigned."""

from collections import Counter
from collections.abc import Mapping, Sequence

from cnercoref_core.labeling.clusters import LabeledCluster
from cnercoref_core.mentions import is_pronoun_word

STAGES = {
    "direct": ("overlap", "head"),
    "propagated": ("propagation", "pronouns", "correction"),
    "unassigned": ("none",),
}


def count_sources(clusters: Sequence[LabeledCluster]) -> dict[str, int]:
    return dict(Counter([source for cluster in clusters for source in cluster.sources]))


def count_pronoun_sources(clusters: Sequence[LabeledCluster], words: Sequence[str]) -> dict[str, int]:
    size = len(words)
    sources = [
        source
        for cluster in clusters
        for (first, last), source in zip(cluster.mentions, cluster.sources, strict=True)
        if 0 <= first == last < size and is_pronoun_word(words[first])
    ]
    return dict(Counter(sources))


def coverage_shares(sources: Mapping[str, int]) -> dict[str, float]:
    """The three shares add up to 1, or are all 0 where there is no mention."""
    total = sum(sources.values()) or 1
    return {stage: sum(sources.get(source, 0) for source in members) / total for stage, members in STAGES.items()}
