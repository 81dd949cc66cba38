"""Small multiples: each class's F1 over the checkpoints of one system."""

from collections.abc import Mapping, Sequence
from math import ceil

import plotly.graph_objects as go

from cnercoref_core.diagnosis.curves import CurvePoint
from cnercoref_core.metrics.typed import THIN_SUPPORT, TypedScores
from cnercoref_core.views import charts
from cnercoref_core.views.colors import class_color, translucent

_COLUMNS = 5


def curve_grid(curves: Mapping[str, Sequence[CurvePoint]], title: str, support: TypedScores | None = None) -> go.Figure:
    """A panel a class, all on one scale, with the 95% interval as a band. `support` marks the thin classes."""
    thin = {name for name, score in support.classes.items() if score.gold < THIN_SUPPORT} if support else set()
    columns = max(1, min(_COLUMNS, len(curves)))
    rows = max(1, ceil(len(curves) / columns))
    names = list(dict.fromkeys(point.checkpoint for points in curves.values() for point in points))
    key = [f"{number}: {charts.escape(name)}" for number, name in enumerate(names, 1)]
    if thin & curves.keys():
        key.append(f"† Under {THIN_SUPPORT} gold items")
    below = 10 + 18 * len(key)
    figure = charts.new_figure(34 + 160 * rows + below, showlegend=False, margin={"l": 8, "r": 8, "t": 34, "b": below})
    corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "showarrow": False}
    figure.add_annotation(text="<br>".join(key), x=0, y=0, yanchor="top", align="left", **corner)
    for place, (label, points) in enumerate(curves.items()):
        row, column = divmod(place, columns)
        suffix = str(place + 1) if place else ""
        axes = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        left, top = column / columns, 1 - row / rows
        figure.layout[f"xaxis{suffix}"] = {
            "domain": [left, left + 0.92 / columns],
            "anchor": axes["yaxis"],
            "range": [0.8, len(names) + 0.2],
            "dtick": ceil(len(names) / 8),
            "showgrid": False,
        }
        figure.layout[f"yaxis{suffix}"] = {
            "domain": [top - 0.68 / rows, top],
            "anchor": axes["xaxis"],
            "range": [-3, 103],
            "dtick": 50,
            "showticklabels": not column,
            "title": charts.escape(title) if place == 0 else None,
        }
        heading = f"<b>{charts.escape(label)}</b>{' †' * (label in thin)}"
        figure.add_annotation(text=heading, x=left, y=top, yanchor="bottom", **corner)
        figure.add_traces([trace.update(axes) for trace in _curve(label, points, names)])
    return figure


def _curve(label: str, points: Sequence[CurvePoint], names: Sequence[str]) -> list[go.Scatter]:
    places, color = [names.index(point.checkpoint) + 1 for point in points], class_color(label)
    line = go.Scatter(
        x=places,
        y=[100 * point.f1 for point in points],
        name=charts.escape(label),
        mode="lines+markers",
        line={"color": color},
        hovertext=[charts.hover(label, point.checkpoint, f"F1 {charts.percent(point.f1)}") for point in points],
        hoverinfo="text",
    )
    if any(point.low is None for point in points):
        return [line]
    band = go.Scatter(
        x=[*places, *reversed(places)],
        y=[charts.points(end) for end in (*(one.low for one in points), *(one.high for one in reversed(points)))],
        fill="toself",
        fillcolor=translucent(color, 0.2),
        mode="none",
        hoverinfo="skip",
    )
    return [band, line]
