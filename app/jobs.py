"""Long work, in threads that belong to the server: it goes on through a change of page or a closed tab."""

import logging
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Literal, NamedTuple
from uuid import uuid4

import streamlit as st

from app import access, queries, widgets
from cnercoref_core.errors import InputError
from cnercoref_core.hooks import Progress
from cnercoref_core.workspace import Workspace

_SECONDS_BETWEEN_DRAWS = 0.7


class Outcome(NamedTuple):
    """Plain text."""

    message: str
    warnings: tuple[str, ...] = ()


Work = Callable[[Workspace, Progress], Outcome]
"""Runs outside any session, so it must not call Streamlit. It is cancelled at its next report of progress."""


class _Cancelled(BaseException):
    """Not an Exception, which a library on the way might swallow."""


@dataclass
class Job:
    title: str
    directory: Path
    key: Hashable
    id: str = field(default_factory=lambda: uuid4().hex)
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    step: tuple[str, int, int] = ("Starting", 0, 0)
    outcome: Outcome = field(default=Outcome(""))
    cancelling: Event = field(default_factory=Event)
    finished: Event = field(default_factory=Event)

    def run(self, work: Work) -> None:
        try:
            self.outcome, self.state = work(Workspace(self.directory), self._report), "done"
        except _Cancelled:
            self.outcome, self.state = Outcome(f"Cancelled: {self.title}. Tags made so far are kept."), "cancelled"
        except (InputError, OSError) as error:
            self.outcome, self.state = Outcome(f"{self.title} failed: {error}"), "failed"
        except Exception as error:
            logging.getLogger("cnercoref").exception("%s failed", self.title)
            message = f"{self.title} failed with {type(error).__name__}. The server's log has the details."
            self.outcome, self.state = Outcome(message), "failed"
        finally:
            self.finished.set()

    def forget(self) -> None:
        _jobs.pop(self.id, None)

    def _report(self, task: str, done: int, total: int) -> None:
        if self.cancelling.is_set():
            raise _Cancelled
        self.step = task, done, total


_jobs: dict[str, Job] = {}
_lock = Lock()


def start(title: str, work: Work, key: Hashable = None) -> Job:
    """While a job with this key (by default, this title) is running, starting it again gives that job."""
    if access.read_only():
        raise InputError("This dashboard is read-only.")
    job = Job(title, queries.workspace().directory, key or title)
    with _lock:
        for other in _listed():
            if other.state != "running":
                if other.key == job.key or other.state == "done":
                    other.forget()
            elif other.key == job.key:
                return other
        _jobs[job.id] = job
    Thread(target=job.run, args=(work,), name=title, daemon=True).start()
    return job


def show(*, outcomes: bool) -> None:
    """Progress at the top of a page. What has ended stays until dismissed, or without `outcomes` gets a toast."""
    jobs = [] if access.read_only() else _listed()
    running = [job for job in jobs if job.state == "running"]
    watched = st.session_state.get("watched jobs", ())
    st.session_state["watched jobs"] = {job.id for job in running}
    with st.container():
        if running:
            st.session_state["jobs drawn"] = False  # A rerun from within the page's own draw would lose its clicks.
            _show_progress(running)
        for job in jobs:
            if outcomes and job not in running:
                _show_outcome(job)
            elif job.id in watched and job not in running:
                st.toast(widgets.plain(job.outcome.message), duration="long")


def _listed() -> list[Job]:
    return [job for job in list(_jobs.values()) if job.directory == queries.workspace().directory]


@st.fragment(run_every=_SECONDS_BETWEEN_DRAWS)
def _show_progress(running: list[Job]) -> None:
    if any(job.state != "running" for job in running) and st.session_state["jobs drawn"]:
        st.rerun()  # The whole page, whose data has changed.
    st.session_state["jobs drawn"] = True
    for job in running:
        task, done, total = job.step
        step = "Cancelling" if job.cancelling.is_set() else f"{task}: {done:,} of {total:,}" if total else task
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.progress(min(done / max(total, 1), 1.0), widgets.plain(f"{job.title} · {step}"))
            st.button("Cancel", key=f"cancel-{job.id}", on_click=job.cancelling.set, disabled=job.cancelling.is_set())


def _show_outcome(job: Job) -> None:
    tell = {"done": st.success, "failed": st.error, "cancelled": st.info}[job.state]
    with st.container(horizontal=True, vertical_alignment="center"):
        tell(widgets.plain(job.outcome.message))
        st.button("Dismiss", key=f"dismiss-{job.id}", on_click=job.forget, type="tertiary")
    widgets.warnings(job.outcome.warnings)
