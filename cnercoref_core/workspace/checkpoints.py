"""Running a resolver on a stored dataset, and the resolvers that a page may offer."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from cnercoref_core.documents import Corpus
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.resolvers.base import Resolver, predict_documents
from cnercoref_core.resolvers.maverick import HUB_CHECKPOINTS
from cnercoref_core.resolvers.splice.manifest import MANIFEST
from cnercoref_core.workspace.adding import DatasetDraft, RunDraft, draft_run

BASELINES = ("baseline", "baseline-strings")
RUN_MODES = ("end-to-end", "gold-mentions")
CHECKPOINT_FOLDER = "checkpoints"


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


def offered_resolvers(directory: Path) -> dict[str, str]:
    """By the name to show, what `load_resolver` takes: the workspace's checkpoints, then those that need no file."""
    folder = directory / CHECKPOINT_FOLDER
    paths = sorted([*(manifest.parent for manifest in folder.glob(f"*/{MANIFEST}")), *folder.glob("*.ckpt")])
    offered = {path.name: str(path) for path in paths}
    if find_spec("maverick"):
        offered |= {name.partition("/")[2]: name for name in HUB_CHECKPOINTS}
    return offered | {name: name for name in BASELINES if name not in offered}
