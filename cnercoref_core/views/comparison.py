"""Two systems side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from cnercoref_core.diagnosis.comparison import Difference, TypedDifferences
from cnercoref_core.diagnosis.curves import CurvePoint
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.typed import THIN_SUPPORT
from cnercoref_core.tagging.inventory import meaning
from cnercoref_core.views import charts
from cnercoref_core.views.colors import PALE_GREY
from cnercoref_core.views.figures import ALL, add_number_columns, add_track, bar_marker, row_color, whiskers

DIFFERENCE_SHARES = ("A", "B", "B − A", "Low", "High")
VERDICT_GUIDE = (
    "Verdicts come from a paired permutation test over documents, corrected for the number of classes. Whiskers are "
    "95% bootstrap intervals and are not corrected, so one can clear zero while its class could still be noise. "
    f"Hatched and †: under {THIN_SUPPORT} gold items, so no verdict."
)
_VERDICT_MARKS = {
    "better": "<b>▲ better</b>",
    "worse": "<b>▼ worse</b>",
    "could be noise": "noise?",
    "too few documents": "–",
    "too little support": "†",
}
_OFFSET = 0.2


def difference_rows(typed: TypedDifferences, by_change: bool = False) -> dict[str, Difference]:
    """Classes with gold support, by falling support or change; then UNASSIGNED, and all."""
    rows = {name: row for name, row in typed.classes.items() if row.delta is not None}
    order = sorted(
        rows, key=lambda name: (name == UNASSIGNED, -((rows[name].delta or 0) if by_change else rows[name].support))
    )
    return {name: rows[name] for name in order} | {ALL: typed.all}


def paired_bars(rows: Mapping[str, Difference], title: str) -> go.Figure:
    """A in grey above B in colour."""
    figure = charts.new_figure(
        charts.rows_height(len(rows), 26),
        xaxis={"range": [0, 101], "title": title, "dtick": 25, "showgrid": True},
        yaxis=charts.numbered_axis(list(rows)),
        barmode="overlay",
        showlegend=False,
    )
    add_track(figure, range(len(rows)), list(rows), _descriptions(rows))
    sides = {"A": [row.a for row in rows.values()], "B": [row.b for row in rows.values()]}
    for (side, values), offset, colors in zip(
        sides.items(), (-_OFFSET, _OFFSET), ([PALE_GREY] * len(rows), list(map(row_color, rows))), strict=True
    ):
        figure.add_bar(
            x=list(map(charts.points, values)),
            y=[place + offset for place in range(len(rows))],
            width=2 * _OFFSET,
            name=side,
            **_bar_style(rows, colors),
        )
    numbers = {side: list(map(charts.percent, values)) for side, values in sides.items()}
    add_number_columns(figure, range(len(rows)), numbers, share=0.25)
    return figure


def delta_bars(rows: Mapping[str, Difference], title: str) -> go.Figure:
    """B minus A, with intervals and verdicts."""
    names = list(map(charts.escape, rows))
    figure = charts.new_figure(
        charts.rows_height(len(rows), 26),
        xaxis={"title": f"Δ {title}", "showgrid": True},
        shapes=[charts.ZERO_LINE],
        yaxis=charts.category_axis(names),
        bargap=0.3,
        showlegend=False,
    )
    figure.add_bar(
        x=[charts.points(row.delta) for row in rows.values()], y=names, **_bar_style(rows, list(map(row_color, rows)))
    )
    spreads = [None if row.low is None or row.high is None else (row.low, row.high) for row in rows.values()]
    figure.add_trace(whiskers(names, spreads))
    numbers = {
        "B − A": [charts.percent(row.delta, signed=True) for row in rows.values()],
        "Verdict": [_VERDICT_MARKS[row.verdict] for row in rows.values()],
    }
    add_number_columns(figure, names, numbers, share=0.32)
    return figure


def difference_table(rows: Mapping[str, Difference]) -> pd.DataFrame:
    return pd.DataFrame(
        [(name, row.a, row.b, row.delta, row.low, row.high, row.support, row.verdict) for name, row in rows.items()],
        columns=["Class", *DIFFERENCE_SHARES, "Gold", "Verdict"],
    )


def verdict_line(difference: Difference) -> str:
    interval = f"{charts.percent(difference.low, True)} to {charts.percent(difference.high, True)}"
    return difference.verdict + ("" if difference.low is None else f" (95% interval {interval})")


def curve_table(curves: Mapping[str, Sequence[CurvePoint]]) -> pd.DataFrame:
    rows = [(name, *point) for name, points in curves.items() for point in points]
    return pd.DataFrame(rows, columns=["Class", "Checkpoint", "F1", "Low", "High"])


def _descriptions(rows: Mapping[str, Difference]) -> list[str]:
    return [
        charts.hover(
            name,
            meaning(name),
            f"A {charts.percent(row.a)}, B {charts.percent(row.b)}, on {row.support:,} gold items",
            f"{charts.percent(row.delta, signed=True)}: {verdict_line(row)}",
            "" if row.p_value is None else f"p = {row.p_value:.2g}",
        )
        for name, row in rows.items()
    ]


def _bar_style(rows: Mapping[str, Difference], colors: Sequence[str]) -> dict[str, Any]:
    texts = _descriptions(rows)
    marker = bar_marker(colors, [row.support < THIN_SUPPORT for row in rows.values()])
    return {"orientation": "h", "marker": marker, "customdata": list(rows), "hovertext": texts, "hoverinfo": "text"}
