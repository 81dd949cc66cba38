"""How far each class's labels can be trusted, in a line to show on hover."""

from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.workspace import Workspace
from cnercoref_core.workspace.auditing import audit_confusion


def reliability_notes(workspace: Workspace, dataset: str, classes: tuple[str, ...]) -> dict[str, str]:
    """From the built-in tagger's measured agreement and the user's audit. Without either, the line says so."""
    tagger = workspace.dataset(dataset).tagger
    sources = [_agreement() if tagger == "builtin" else {}, _audited(workspace, dataset)]
    unmeasured = "Label reliability has not been measured: audit some labels on the Labels page."
    if tagger == "gold":
        unmeasured = "Labels are the gold's own entity types."
    return {
        name: " ".join(notes[name] for notes in sources if name in notes) or unmeasured
        for name in classes
        if name != UNASSIGNED
    }


def _agreement() -> dict[str, str]:
    from cnercoref_core.tagging.builtin import reliability

    return {
        name: f"Against the official CNER model, the tagger has precision {agreed['precision']:.0%} and recall "
        f"{agreed['recall']:.0%} for this class ({agreed['support']:,} spans)."
        for name, agreed in reliability()["classes"].items()
        if agreed["support"]
    }


def _audited(workspace: Workspace, dataset: str) -> dict[str, str]:
    return {
        name: f"In the audit, {truths.get(name, 0)} of {sum(truths.values())} such labels were right."
        for name, truths in audit_confusion(workspace, dataset).items()
    }
