"""The choices that several pages offer. Call them inside a horizontal container."""

from collections.abc import Iterable, Sequence

from app import access, queries, selection
from app.widgets import NothingToShow
from cnercoref_core.scoring import Scores
from cnercoref_core.scoring.settings import MODES
from cnercoref_core.views.charts import METRIC_NAMES
from cnercoref_core.workspace import Dataset, Run


def stored_runs() -> list[Run]:
    """Every run, or an empty state."""
    if runs := queries.runs():
        return runs
    raise NothingToShow("This workspace holds no run yet.", _how_to_add())


def dataset() -> Dataset:
    """Any dataset, with or without runs."""
    names = [dataset.name for dataset in queries.datasets()]
    if not names:
        raise NothingToShow("This workspace holds no dataset yet.", _how_to_add())
    return queries.workspace().dataset(selection.pick("Dataset", "dataset", names, width=200))


def run() -> Run:
    """A dataset, one of its systems, and a mode in which that system ran."""
    runs = on_dataset(stored_runs())
    system = selection.pick("System", "system", distinct(run.system for run in runs), width=240)
    return in_mode([run for run in runs if run.system == system])[0]


def on_dataset(runs: Sequence[Run]) -> list[Run]:
    name = selection.pick("Dataset", "dataset", distinct(run.dataset for run in runs), width=200)
    return [run for run in runs if run.dataset == name]


def in_mode(runs: Sequence[Run]) -> list[Run]:
    """Those of the runs that are in the chosen mode: no view mixes modes."""
    modes = [mode for mode in MODES if any(run.mode == mode for run in runs)]
    mode = selection.pick("Mode", "mode", modes, width=160, help="Which mentions the system was given.")
    return [run for run in runs if run.mode == mode]


def metric(mode: str) -> str:
    """Mention F1 means nothing where a system was given its mentions."""
    metrics = ["mention", "link"] if mode == "end-to-end" else ["link"]
    return selection.pick("Metric", "metric", metrics, format_func=METRIC_NAMES.__getitem__, buttons=True)


def need_classes(scores: Scores) -> None:
    if not scores.has_classes:
        raise NothingToShow("This dataset has no tagger, and so no classes.", "Give it one on the Data page.")


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _how_to_add() -> str:
    commands = "`cnercoref add GOLD PRED`, or load the sample with `cnercoref demo`."
    if access.read_only():
        return f"Whoever runs this server can store one with {commands}"
    return f"Upload a gold file and a prediction on the Data page, store them with {commands}"
