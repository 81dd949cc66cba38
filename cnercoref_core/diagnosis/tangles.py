"""A document's errors, in groups that cannot affect one another.

The counts of MUC, B-cubed and CEAF-e are sums over the groups of clusters that share mentions, and no correction
reaches from one group into another. So a correction needs only its own group scored again.
"""

from collections import defaultdict
from typing import NamedTuple

from cnercoref_core.diagnosis.errors import DocumentErrors, Error, Part
from cnercoref_core.documents import Cluster


class Tangle(NamedTuple):
    gold: list[Cluster]
    parts: list[Part]
    errors: list[Error]


def tangles(found: DocumentErrors) -> list[Tangle]:
    """Those that hold an error. A gold cluster is the node (index, -1), and a predicted one (-1, index)."""
    parent: dict[Part, Part] = {}

    def root(part: Part) -> Part:
        node = (part[0], -1) if part[0] >= 0 else part
        while node in parent:
            parent[node] = parent.get(parent[node], parent[node])
            node = parent[node]
        return node

    for row, column in found.parts:
        gold, predicted = root((row, column)), root((-1, column))
        if gold != predicted:
            parent[predicted] = gold
    groups: defaultdict[Part, Tangle] = defaultdict(lambda: Tangle([], [], []))
    for row, cluster in enumerate(found.scored.gold):
        groups[root((row, -1))].gold.append(cluster.mentions)
    for part in found.parts:
        groups[root(part)].parts.append(part)
    for error in found.errors:
        groups[root(error.part)].errors.append(error)
    return [tangle for tangle in groups.values() if tangle.errors]
