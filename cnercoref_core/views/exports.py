"""Tables as CSV and LaTeX, in which a user's text stays text."""

import csv
import io
import re
from collections.abc import Collection
from numbers import Integral, Real

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # After a row's \\, a bracket or a star would be read as its argument.
    "*": "{*}",
    "†": r"\dag{}",
    "−": "$-$",
    "–": "--",
    "Δ": r"$\Delta$",
    "→": r"$\rightarrow$",
    "·": r"$\cdot$",
}


def in_percent(frame: pd.DataFrame, columns: Collection[str]) -> pd.DataFrame:
    """Scale those of the columns that the frame has from shares to percent."""
    scaled = frame.copy()
    for name in set(columns) & set(frame.columns):
        scaled[name] = 100 * frame[name].astype(float)
    return scaled


def to_csv(frame: pd.DataFrame, signature: str = "") -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. The index is not written."""

    def cell(value: object) -> object:
        if isinstance(value, str):
            return f"'{value}" if _FORMULA.match(value) else value
        return "" if pd.isna(value) else value

    signed = frame.assign(Signature=" ".join(signature.splitlines())) if signature else frame
    output = io.StringIO()
    rows = [signed.columns, *signed.itertuples(index=False)]
    csv.writer(output).writerows([cell(value) for value in row] for row in rows)
    return output.getvalue()


def to_latex(frame: pd.DataFrame, signature: str = "") -> str:
    """A booktabs tabular. The index is not written."""
    alignment = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in frame.dtypes)
    header, *rows = (
        " & ".join(_latex_text(format_cell(value)) for value in row) + r" \\"
        for row in [frame.columns, *frame.itertuples(index=False)]
    )
    comments = [f"% {line}" for line in signature.splitlines()]
    table = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([r"% Needs \usepackage{booktabs}", *comments, *table, r"\end{tabular}", ""])


def format_cell(value: object) -> str:
    if pd.isna(value):
        return "–"
    if pd.api.types.is_bool(value):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{value:,}"
    return f"{value:.2f}".replace("-", "−") if isinstance(value, Real) else str(value)


def _latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))


FORMATS = (("CSV", "csv", to_csv), ("LaTeX", "tex", to_latex))
"""Each with its name, its file suffix and its writer."""
