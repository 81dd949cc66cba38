"""The choices that a score depends on."""

from dataclasses import dataclass

from cnercoref_core.documents import Corpus
from cnercoref_core.errors import InputError

LABELINGS = ("paper", "extended")
SINGLETON_POLICIES = ("keep", "drop", "auto")
MATCHES = ("exact", "head")
MODES = ("end-to-end", "gold-mentions", "oracle")
DEFAULT_TAU = 0.5

# Corpora whose guidelines leave singletons out still hold a stray one or two.
_STRAY_SINGLETON_SHARE = 0.01


@dataclass(frozen=True)
class Settings:
    labeling: str = "paper"
    tau: float = DEFAULT_TAU
    singletons: str = "keep"
    match: str = "exact"
    mode: str | None = None  # None: tell it from the mentions.
    common_docs: bool = False

    def __post_init__(self) -> None:
        for name, value, choices in (
            ("labeling", self.labeling, LABELINGS),
            ("singletons", self.singletons, SINGLETON_POLICIES),
            ("match", self.match, MATCHES),
            ("mode", MODES[0] if self.mode is None else self.mode, MODES),
        ):
            if value not in choices:
                raise InputError(f"--{name} must be one of {', '.join(choices)}, not {value!r}.")
        if not 0 < self.tau <= 1:
            raise InputError(f"--tau must be above 0 and at most 1, not {self.tau}.")


def singleton_share(corpus: Corpus) -> float:
    sizes = [len(cluster) for document in corpus for cluster in document.clusters]
    return sizes.count(1) / len(sizes) if sizes else 0.0


def settle_singletons(policy: str, gold: Corpus) -> str:
    """`keep` or `drop`. `auto` drops singletons where the whole gold has next to none."""
    if policy != "auto":
        return policy
    return "drop" if singleton_share(gold) < _STRAY_SINGLETON_SHARE else "keep"
