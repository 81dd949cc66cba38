"""Small multiples: each class's F1 over the checkpoints of one system."""

from collections.abc import Mapping, Sequence
from math import ceil

import plotly.graph_objects as go

from cnercoref_core.diagnosis.curves import CurvePoint
from cnercoref_core.views import charts
from cnercoref_core.views.colors import class_color, translucent

_COLUMNS = 5


def curve_grid(curves: Mapping[str, Sequence[CurvePoint]], title: str) -> go.Figure:
    """A panel a class, all on one scale, with the 95% interval as a band. `title` names the score."""
    columns = max(1, min(_COLUMNS, len(curves)))
    rows = max(1, ceil(len(curves) / columns))
    height = 130 + 150 * rows
    figure = charts.new_figure(height, showlegend=False)
    gap = 45 / height
    for place, (label, points) in enumerate(curves.items()):
        row, column = divmod(place, columns)
        suffix = str(place + 1) if place else ""
        axes = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        left, top = column / columns, 1 - row / rows
        figure.layout[f"xaxis{suffix}"] = {
            "domain": [left, left + 0.92 / columns],
            "anchor": axes["yaxis"],
            "type": "category",
            "showticklabels": place + columns >= len(curves),
            "showgrid": False,
        }
        figure.layout[f"yaxis{suffix}"] = {
            "domain": [max(0, top - 1 / rows + gap * (row < rows - 1)), top],
            "anchor": axes["xaxis"],
            "range": [-3, 103],
            "dtick": 50,
            "showticklabels": not column,
            "title": charts.escape(title) if place == 0 else None,
        }
        heading = {"x": left, "y": top, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
        figure.add_annotation(text=f"<b>{charts.escape(label)}</b>", showarrow=False, **heading)
        figure.add_traces([trace.update(axes) for trace in _curve(label, points)])
    return figure


def _curve(label: str, points: Sequence[CurvePoint]) -> list[go.Scatter]:
    names, color = [charts.escape(point.checkpoint) for point in points], class_color(label)
    line = go.Scatter(
        x=names,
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
        x=[*names, *reversed(names)],
        y=[charts.points(end) for end in (*(one.low for one in points), *(one.high for one in reversed(points)))],
        fill="toself",
        fillcolor=translucent(color, 0.2),
        mode="none",
        hoverinfo="skip",
    )
    return [band, line]
