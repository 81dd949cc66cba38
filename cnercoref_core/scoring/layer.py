"""A semantic layer over one gold corpus. Every system scored on that corpus shares it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cnercoref_core.documents import Cluster, Document, Tags
from cnercoref_core.hooks import Cache, Progress, no_progress
from cnercoref_core.labeling.assignment import TagIndex
from cnercoref_core.labeling.clusters import Corrections, Extension, LabeledCluster, label_cluster

if TYPE_CHECKING:
    from cnercoref_core.tagging.base import Tagger


@dataclass(frozen=True)
class Layer:
    """`tags` and `extensions` go by document key. `labeling` is `paper`, or `extended` with its model's revision."""

    name: str
    identity: str
    classes: tuple[str, ...]
    tags: Mapping[str, Tags]
    labeling: str = "paper"
    extensions: Mapping[str, Extension] = field(default_factory=dict)
    corrections: Corrections = field(default_factory=dict)

    def label(self, key: str, tau: float, *sides: Sequence[Cluster]) -> list[list[LabeledCluster]]:
        """Label each side's clusters of one document by the same steps. Corrections are not applied."""
        index, extension = TagIndex(self.tags[key], tau), self.extensions.get(key)
        done: dict[Cluster, LabeledCluster] = {}
        for side in sides:
            for cluster in side:
                if cluster not in done:
                    done[cluster] = label_cluster(cluster, index, extension)
        return [[done[cluster] for cluster in side] for side in sides]


def labeling_identity(labeling: str) -> str:
    if labeling == "paper":
        return labeling
    from cnercoref_core.labeling.extended import identity

    return f"{labeling}({identity()})"


def build_layer(
    documents: Sequence[Document],
    tagger: "Tagger",
    *,
    labeling: str = "paper",
    corrections: Corrections | None = None,
    cache: Cache | None = None,
    progress: Progress = no_progress,
) -> Layer:
    """Tag the documents, or find their tags in the cache."""
    from cnercoref_core.tagging.cached import tag_documents

    keys = [document.key for document in documents]
    tags = dict(zip(keys, tag_documents(tagger, documents, cache, progress), strict=True))
    classes = tuple(tagger.classes) or tuple(sorted({tag[2] for found in tags.values() for tag in found}))
    extensions: dict[str, Extension] = {}
    if labeling == "extended":
        from cnercoref_core.labeling.extended import extensions_for

        extensions = dict(zip(keys, extensions_for(documents, classes, cache, progress), strict=True))
    return Layer(
        tagger.name, tagger.identity, classes, tags, labeling_identity(labeling), extensions, corrections or {}
    )
