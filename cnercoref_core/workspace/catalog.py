"""What a workspace holds, without the documents themselves.

The fields of `Dataset` and `Run` are stored by name. A new one needs a default and a higher FORMAT_VERSION.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from cnercoref_core.documents import Span
from cnercoref_core.errors import InputError
from cnercoref_core.scoring.settings import DEFAULT_TAU, MODES, Settings

FORMAT_VERSION = 1
MAX_NAME_LENGTH = 100

Labels = dict[str, dict[Span, str]]
"""By document key: the first mention of a gold cluster, and a class."""

LABEL_KINDS = ("corrections", "verdicts")


class _Entry:
    def dumps(self) -> str:
        return json.dumps(vars(self))

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        values = {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
        for name, value in values.items():
            kind = cls.__annotations__.get(name, object)
            if not isinstance(value, tuple if kind == tuple[str, ...] else int | float if kind is float else kind):
                raise TypeError(f"{name} cannot be {value!r}")
        return cls(**values)


@dataclass(frozen=True)
class Dataset(_Entry):
    """`gold`, `training` and `tags` are digests of stored records. The last two may be empty."""

    name: str
    gold: str
    documents: int
    words: int
    mentions: int
    tagger: str
    singletons: str
    labeling: str = "paper"
    tau: float = DEFAULT_TAU
    match: str = "exact"
    training: str = ""  # The corpus's training split, for its class support.
    tags: str = ""  # Spans that the user gave in place of a tagger.
    about: str = ""  # Where it comes from, and under which licence.
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_name("dataset", self.name)
        Settings(self.labeling, self.tau, self.singletons, self.match)

    @property
    def summary(self) -> str:
        size = f"{self.documents:,} document{'s' * (self.documents != 1)}, {self.mentions:,} mentions"
        settings = f"tagger {self.tagger}, singletons {self.singletons}, labeling {self.labeling}"
        return f"{size}; {settings}, tau {self.tau}, match {self.match}"


@dataclass(frozen=True)
class Run(_Entry):
    """One system's output on one dataset in one mode. `prediction` is the digest of its stored records."""

    system: str
    dataset: str
    mode: str
    prediction: str
    documents: int
    trained_on: str | None = None
    mode_declared: bool = True
    common_docs: bool = False
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_name("system", self.system)
        if self.trained_on is not None:
            check_name("training dataset", self.trained_on)
        if self.mode not in MODES:
            raise InputError(f"--mode must be one of {', '.join(MODES)}, not {self.mode!r}.")

    @property
    def key(self) -> tuple[str, str, str]:
        """No two runs of a workspace share it."""
        return self.system, self.dataset, self.mode

    @property
    def in_domain(self) -> bool:
        return self.trained_on == self.dataset

    def extent(self, dataset: Dataset) -> str:
        """Which of the gold's documents its scores are over."""
        if self.documents == dataset.documents:
            return f"{dataset.documents:,}"
        if self.common_docs:
            return f"{self.documents:,} of {dataset.documents:,}"
        return f"{dataset.documents:,} ({dataset.documents - self.documents:,} missing)"

    def __str__(self) -> str:
        return f"{self.system} on {self.dataset} ({self.mode})"


@dataclass
class Catalog:
    """Everything stored but the records, in the order it came. `labels` goes by kind and dataset."""

    datasets: dict[str, Dataset] = field(default_factory=dict)
    runs: dict[tuple[str, str, str], Run] = field(default_factory=dict)
    labels: dict[tuple[str, str], Labels] = field(default_factory=dict)

    def dataset(self, name: str) -> Dataset:
        if name not in self.datasets:
            known = f"It has: {', '.join(self.datasets)}." if self.datasets else "It is empty."
            raise InputError(f"the workspace has no dataset {name!r}. {known}")
        return self.datasets[name]

    def run(self, key: tuple[str, str, str]) -> Run:
        if key not in self.runs:
            raise InputError("the workspace has no {2} run of {0!r} on {1!r}.".format(*key))
        return self.runs[key]

    def digests(self) -> set[str]:
        parts = [part for dataset in self.datasets.values() for part in (dataset.gold, dataset.training, dataset.tags)]
        return {*parts, *(run.prediction for run in self.runs.values())} - {""}

    def label_rows(self) -> list[tuple[str, str, str, int, int, str]]:
        return sorted(
            (kind, dataset, key, *span, label)
            for (kind, dataset), labels in self.labels.items()
            for key, spans in labels.items()
            for span, label in spans.items()
        )

    def put_label(self, kind: str, dataset: str, key: str, first: int, last: int, label: str) -> None:
        self.labels.setdefault((kind, dataset), {}).setdefault(key, {})[first, last] = label


def check_name(what: str, name: str) -> None:
    if not name.strip() or len(name) > MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"a {what}'s name is one line of 1 to {MAX_NAME_LENGTH} characters, and {name!r} is not.")


def check_format(version: int, place: object) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"{place}: written by a newer version of cnercoref (format {version}; this one reads up to "
            f"{FORMAT_VERSION}), and left as it is. Upgrade CNER-Coref."
        )
