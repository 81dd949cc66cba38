"""The choices that several pages offer. Call them inside a horizontal container."""

from collections.abc import Iterable, Sequence
from typing import cast

from app import access, queries, selection
from app.widgets import NothingToShow
from cnercoref_core.diagnosis.resampling import Metric
from cnercoref_core.mentions import FORMS
from cnercoref_core.scoring import Scores
from cnercoref_core.scoring.settings import MODES
from cnercoref_core.views.charts import METRIC_NAMES
from cnercoref_core.views.figures import metrics_of
from cnercoref_core.views.study import home_of, is_sample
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
    return queries.workspace().dataset(_dataset_name(names))


def run() -> Run:
    """A dataset, one of its systems, and a mode in which that system ran."""
    runs = on_dataset(stored_runs())
    return in_mode(of_system(runs))[0]


def of_system(runs: Sequence[Run], label: str = "System") -> list[Run]:
    """Until one is chosen, a system that was trained on this dataset comes first."""
    at_home = next((run.system for run in runs if home_of(run) == run.dataset), None)
    system = selection.pick(label, "system", distinct(run.system for run in runs), default=at_home, width=220)
    return [run for run in runs if run.system == system]


def on_dataset(runs: Sequence[Run]) -> list[Run]:
    name = _dataset_name(run.dataset for run in runs)
    return [run for run in runs if run.dataset == name]


def in_mode(runs: Sequence[Run]) -> list[Run]:
    """Those of the runs that are in the chosen mode: no view mixes modes."""
    modes = [mode for mode in MODES if any(run.mode == mode for run in runs)]
    mode = selection.pick("Mode", "mode", modes, width=150, help="Which mentions the system was given.")
    return [run for run in runs if run.mode == mode]


def metric(mode: str) -> Metric:
    metrics = metrics_of(mode)
    return cast(Metric, selection.pick("Metric", "metric", metrics, format_func=METRIC_NAMES.__getitem__, buttons=True))


def documents(scores: Scores) -> tuple[str, str]:
    """A genre, where there are several, and a document in it. Either may be "", for all."""
    genres = sorted({document.genre for document in scores.documents} - {""})
    genre = selection.pick("Genre", "genre", genres, any_label="All", width=140) if len(genres) > 1 else ""
    keys = [document.key for document in scores.documents if genre in ("", document.genre)]
    return genre, selection.pick("Document", "doc", keys, any_label="All", width=180)


def form() -> str:
    about = "A link goes with its later mention."
    return selection.pick("Form", "form", FORMS, any_label="All", width=115, help=about)


def label(scores: Scores) -> str:
    """A class, or "" for all."""
    names = list(scores.mention.classes) if scores.has_classes else []
    return selection.pick("Class", "class", names, any_label="All", width=150)


def need_classes(scores: Scores) -> None:
    if not scores.has_classes:
        raise NothingToShow("This dataset has no tagger, and so no classes.", "Give it one on the Data page.")


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _dataset_name(names: Iterable[str]) -> str:
    return selection.pick("Dataset", "dataset", sorted(distinct(names), key=is_sample), width=180)


def _how_to_add() -> str:
    commands = "`cnercoref add GOLD PRED`, or load the sample with `cnercoref demo`."
    if access.read_only():
        return f"Whoever runs this server can store one with {commands}"
    return f"Upload a gold file and a prediction on the Data page, store them with {commands}"
