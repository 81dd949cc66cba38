"""What the reports share."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cnercoref_core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def frame(rows: Mapping[str, Any], index: str, columns: Mapping[str, str]) -> "pd.DataFrame":
    """A row for each record, and a column of the given type for each of its attributes named in `columns`."""
    import pandas as pd

    cells = [[getattr(row, column) for column in columns] for row in rows.values()]
    return pd.DataFrame(cells, pd.Index(list(rows), name=index), list(columns)).astype(dict(columns))


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
