"""The class support of the public training splits under the built-in tagger, shipped so that a demo need not tag them.

`python -m cnercoref_core.workspace.count_training [DIR]` remakes the file, from DIR as for `demo --from`.
"""

import json
from functools import cache
from typing import Any

from cnercoref_core.resources import ASSETS
from cnercoref_core.workspace.basis import Basis

SHIPPED = ASSETS / "public" / "training-support.json"


def shipped_support(name: str, basis: Basis) -> dict[str, int] | None:
    """None unless it was counted with this very tagger and labeling, and by the corpus's own singleton policy."""
    entry = _shipped().get(name)
    if not entry or not basis.tagger or entry["labels"] != labels_of(basis):
        return None
    if basis.dataset.name == name and basis.dataset.singletons != entry["singletons"]:
        return None
    return dict(entry["support"])


def labels_of(basis: Basis) -> dict[str, Any]:
    tagger = basis.tagger.identity if basis.tagger else None
    return {"tagger": tagger, "labeling": basis.dataset.labeling, "tau": basis.dataset.tau}


@cache
def _shipped() -> dict[str, Any]:
    return json.loads(SHIPPED.read_bytes()) if SHIPPED.exists() else {}
