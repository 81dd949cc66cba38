"""The entity types that the gold file itself carries, as a semantic layer."""

from collections.abc import Sequence

from cnercoref_core.documents import Document, Tags
from cnercoref_core.errors import InputError
from cnercoref_core.tagging.base import GivenTags


class GoldTagger(GivenTags):
    name = "gold"
    identity = "gold"
    classes: tuple[str, ...] = ()

    def tag(self, documents: Sequence[Document]) -> list[Tags]:
        if any(document.clusters for document in documents) and not any(
            document.entity_types for document in documents
        ):
            raise InputError(
                "--tagger gold needs entity types in the gold file, as CorefUD and the inline notation can carry, "
                "and this one has none. Choose another tagger, such as --tagger builtin."
            )
        return [tuple(sorted(set(document.entity_types))) for document in documents]
