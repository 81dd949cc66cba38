"""What the dashboard and the report both read from a workspace."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cnercoref_core.diagnosis.domains import RunScores
from cnercoref_core.diagnosis.findings import Finding, findings
from cnercoref_core.diagnosis.summary import Diagnosis, diagnose_evaluation
from cnercoref_core.hooks import Progress
from cnercoref_core.scoring import Scores
from cnercoref_core.workspace import Run, Workspace

STAND_INS = {"litbank": "sample-fiction", "ontogum": "sample-news", "gum": "sample-everyday"}
"""For each public corpus, the part of the bundled sample that is annotated under like guidelines."""

SAMPLE_NOTE = "The sample is model-written and model-labelled: a demonstration, not a benchmark."
STAND_IN_NOTE = (
    "No system was trained on the sample. Here, in-domain means the part of it that is annotated under guidelines "
    "like those of the system's training corpus."
)


FEWEST_CHECKPOINTS = 3
_NUMBER = re.compile(r"\d+")


class Support(NamedTuple):
    """Gold mentions by class, and the name of what they were counted in."""

    source: str
    mentions: dict[str, int]


def is_sample(dataset: str) -> bool:
    return dataset in STAND_INS.values()


def beside(runs: Iterable[Run], dataset: str) -> list[Run]:
    """The runs that may share a table or an average with this dataset: the sample is kept apart from real corpora."""
    return [run for run in runs if is_sample(run.dataset) == is_sample(dataset)]


def home_of(run: Run) -> str | None:
    """The dataset that counts as in-domain for this run's system."""
    return STAND_INS.get(run.trained_on or "", run.trained_on) if is_sample(run.dataset) else run.trained_on


def signatures(results: Iterable[Scores]) -> str:
    """One a line, for the export of a table that rests on several results."""
    return "\n".join(dict.fromkeys(str(scores.signature) for scores in results))


def with_domains(scores: Mapping[Run, Scores]) -> list[RunScores]:
    return [RunScores(run.system, run.dataset, home_of(run), result) for run, result in scores.items()]


def out_of_domain_pairs(runs: Sequence[Run], a: str, b: str) -> list[tuple[Run, Run]]:
    """Of runs in one mode, two systems' runs on each dataset that neither of them was trained on."""
    away = {(run.system, run.dataset): run for run in runs if home_of(run) not in (None, run.dataset)}
    return [(run, away[b, dataset]) for (system, dataset), run in away.items() if system == a and (b, dataset) in away]


def stored_diagnosis(workspace: Workspace, run: Run) -> Diagnosis:
    text = workspace.derived("diagnosis", [run], lambda: diagnose_evaluation(workspace.evaluation(run)).dumps())
    return Diagnosis.loads(text)


def diagnose_ahead(workspace: Workspace, progress: Progress) -> None:
    """Findings on a real corpus take about a second a run, which is better spent now than on a change of page."""
    runs = [run for run in workspace.runs() if run.dataset in STAND_INS]
    for done, run in enumerate(runs, 1):
        stored_diagnosis(workspace, run)
        progress("Diagnosing runs", done, len(runs))


def run_findings(workspace: Workspace, run: Run, among: Iterable[Run]) -> list[Finding]:
    """Findings speak of training, so no part of the sample stands in for a corpus here."""
    peers = [peer for peer in beside(among, run.dataset) if peer.mode == run.mode]
    scored = {
        peer: RunScores(peer.system, peer.dataset, peer.trained_on, scores)
        for peer, scores in zip(peers, workspace.all_scores(peers), strict=True)
    }
    if is_sample(run.dataset) and not is_sample(run.trained_on or ""):
        scored = {peer: one._replace(trained_on=None) for peer, one in scored.items()}
    return findings(scored[run], stored_diagnosis(workspace, run), list(scored.values()))


def training_support(workspace: Workspace, runs: Sequence[Run]) -> Support | None:
    """For one system's runs: its training split's support, or else that of its in-domain dataset."""
    trained_on = next((run.trained_on for run in runs if run.trained_on), None)
    if mentions := workspace.training_support(trained_on):
        return Support(f"the training split of {trained_on}", mentions)
    home = next((run.dataset for run in runs if home_of(run) == run.dataset), None)
    return Support(home, workspace.support(home)) if home else None


def trained_elsewhere(runs: Iterable[Run], run: Run, most: int = 2) -> list[str]:
    """Systems to set beside this run's: one for each other training dataset."""
    systems: dict[str, str] = {}
    for other in runs:
        if other.trained_on and other.trained_on != run.trained_on and other.system != run.system:
            systems.setdefault(other.trained_on, other.system)
    return list(systems.values())[:most]


def checkpoints_of(runs: Sequence[Run], run: Run) -> list[str]:
    """A guess at one system's checkpoints: names that differ only in their numbers, in the order of those."""
    stem = _NUMBER.sub("", run.system)
    numbered = [other.system for other in runs if _NUMBER.sub("", other.system) == stem]
    if len(numbered) >= FEWEST_CHECKPOINTS:
        return sorted(numbered, key=lambda name: list(map(int, _NUMBER.findall(name))))
    alike = [other.system for other in runs if other.trained_on == run.trained_on]
    return alike if len(alike) >= FEWEST_CHECKPOINTS else [other.system for other in runs]
