"""Running a resolver on a stored dataset, and the resolvers that a page may offer."""

from collections.abc import Sequence

from cnercoref_core.documents import Corpus
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.resolvers.base import Resolver, predict_documents
from cnercoref_core.workspace.adding import DatasetDraft, RunDraft, draft_run

BASELINES = ("baseline", "baseline-strings")
RUN_MODES = ("end-to-end", "gold-mentions")


def draft_predictions(
    resolver: Resolver,
    draft: DatasetDraft,
    system: str,
    *,
    trained_on: str | None = None,
    modes: Sequence[str] = RUN_MODES,
    progress: Progress = no_progress,
) -> list[RunDraft]:
    return [
        draft_run(draft.dataset.name, Corpus(tuple(documents), system), system, trained_on=trained_on, mode=mode)
        for mode, documents in predict_documents(resolver, draft.gold.documents, modes, progress).items()
    ]
