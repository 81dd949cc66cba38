"""What pages ask of the workspace. Answers are shared between visitors, so a page never changes one."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from cnercoref_core.scoring import Evaluation, Scores
from cnercoref_core.workspace import Dataset, Run, Workspace
from cnercoref_core.workspace.memo import Memo

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

_ANSWERS_KEPT = 32
_memos: dict[tuple[str, str], Memo[Any]] = {}


def begin() -> None:
    """A draw gets its own Workspace, which looks each tagger up once."""
    st.session_state["workspace"] = Workspace()


def workspace() -> Workspace:
    return st.session_state["workspace"]


def cached(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """Keep a function's latest answers until anything in the workspace changes. Its arguments must be hashable."""
    # A page's functions are defined anew at every draw, so they are known by where they stand.
    memo = _memos.setdefault((function.__code__.co_filename, function.__qualname__), Memo(_ANSWERS_KEPT))

    @wraps(function)
    def remembering(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
        revision = workspace().revision()
        key = (workspace().directory, revision, args, tuple(kwargs.items()))
        if found := memo.find(key):
            return found[0]
        with st.spinner("Working it out…", show_time=True):
            answer = function(*args, **kwargs)
        if workspace().revision() == revision:
            memo.keep(key, (answer,))
        return answer

    return remembering


def datasets() -> list[Dataset]:
    return workspace().datasets()


def runs(*, system: str | None = None, dataset: str | None = None, mode: str | None = None) -> list[Run]:
    return workspace().runs(system=system, dataset=dataset, mode=mode)


@cached
def scores(run: Run) -> Scores:
    return workspace().scores(run)


@cached
def all_scores(wanted: tuple[Run, ...]) -> dict[Run, Scores]:
    return dict(zip(wanted, workspace().all_scores(wanted), strict=True))


def evaluation(run: Run) -> Evaluation:
    """The workspace keeps the last few itself; they are too large to keep twice."""
    with st.spinner("Reading the documents…", show_time=True):
        return workspace().evaluation(run)
