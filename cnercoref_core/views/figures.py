"""One run's scores by class."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, Literal

import plotly.graph_objects as go

from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.typed import THIN_SUPPORT, ClassScore, TypedScores
from cnercoref_core.scoring import Scores
from cnercoref_core.tagging.inventory import meaning
from cnercoref_core.views import charts
from cnercoref_core.views.colors import GREY, GRID, INK, WHISKER, class_color, translucent

ALL = "all"
ORDERS = ("support", "F1", "precision", "recall", "name")
READING_GUIDE = (
    f"Whiskers: 95% bootstrap intervals, where there are enough documents. Hatched and †: under {THIN_SUPPORT} gold "
    "items. Macro and micro leave UNASSIGNED out."
)


def metrics_of(mode: str) -> list[Literal["mention", "link"]]:
    """Mention F1 means nothing where a system was given its mentions."""
    return ["mention", "link"] if mode == "end-to-end" else ["link"]


def averages_line(typed: TypedScores) -> str:
    return f"Macro {charts.percent(typed.macro_f1)} · micro {charts.percent(typed.micro_f1)}"


def metric_title(metric: str, mode: str) -> str:
    """Every Link F1 says which mode it is."""
    return charts.METRIC_NAMES[metric] + ("" if metric == "mention" else f" ({mode})")


def row_color(name: str) -> str:
    return INK if name == ALL else class_color(name)


def class_order(typed: TypedScores, by: str = "support") -> list[str]:
    """Classes by falling support, by name, or from the weakest up. UNASSIGNED stays last."""
    names = [name for name in typed.classes if name != UNASSIGNED]
    if by == "name":
        names.sort()
    elif by != "support":
        names.sort(key=lambda name: (not typed.classes[name].gold, getattr(typed.classes[name], by.lower()) or 0))
    return [*names, UNASSIGNED]


def bar_marker(colors: Sequence[str], thin: Sequence[bool]) -> dict[str, Any]:
    """Bars on thin support are hollow and hatched."""
    return {
        "color": list(colors),
        "line": {"color": list(colors), "width": [int(faint) for faint in thin]},
        "pattern": {"shape": ["/" if faint else "" for faint in thin], "size": 5, "solidity": 0.25},
    }


def add_track(figure: go.Figure, rows: Sequence[str | float], names: Sequence[str], texts: Sequence[str]) -> None:
    """A faint full-width bar under each row, so that a class with a score of 0 can be hovered and selected too."""
    figure.add_bar(
        x=[100] * len(rows),
        y=list(rows),
        orientation="h",
        marker_color=translucent(GREY, 0.1),
        customdata=list(names),
        hovertext=list(texts),
        hoverinfo="text",
        showlegend=False,
    )


def whiskers(
    rows: Sequence[str | float], intervals: Sequence[tuple[float, float] | None], **settings: Any
) -> go.Scatter:
    """Intervals drawn from end to end, since a percentile interval need not hold its estimate."""
    drawn = [(row, interval) for row, interval in zip(rows, intervals, strict=True) if interval]
    return go.Scatter(
        x=[x for _, (low, high) in drawn for x in (100 * low, 100 * high, None)],
        y=[y for row, _ in drawn for y in (row, row, None)],
        mode="lines+markers",
        line={"color": WHISKER, "width": 1.1},
        marker={"symbol": "line-ns-open", "size": 5, "color": WHISKER},
        name="95% interval",
        hoverinfo="skip",
        showlegend=False,
        **settings,
    )


def add_number_columns(
    figure: go.Figure, rows: Sequence[str | float], columns: Mapping[str, Sequence[str]], share: float = 0.4
) -> None:
    """Set (escaped) text in columns to the right of the bars, in this share of the width."""
    # Each column is as wide as its longest text: a novel's link counts run to eight digits.
    lengths = ([len(re.sub("</?b>", "", cell)) for cell in (name, *cells)] for name, cells in columns.items())
    edges = list(accumulate(max(column) + 2 for column in lengths))
    figure.add_scatter(
        x=[edge for edge in edges for _ in rows],
        y=list(rows) * len(columns),
        text=[cell for cells in columns.values() for cell in cells],
        mode="text",
        textposition="middle left",
        xaxis="x2",
        hoverinfo="skip",
        showlegend=False,
        cliponaxis=False,
    )
    hidden = {"visible": False, "domain": [1 - share, 1], "range": [0, edges[-1]], "anchor": "y"}
    head = {"xref": "x2", "y": 1, "yref": "paper", "xanchor": "right", "yanchor": "bottom", "showarrow": False}
    heads = [head | {"x": edge, "text": f"<b>{name}</b>"} for edge, name in zip(edges, columns, strict=True)]
    figure.update_layout(xaxis={"domain": [0, 1 - share]}, xaxis2=hidden)
    figure.layout.annotations += tuple(map(go.layout.Annotation, heads))


def class_bars(
    scores: Scores,
    metric: str,
    intervals: Mapping[str, tuple[float, float]] | None = None,
    order: Sequence[str] | None = None,
    reliability: Mapping[str, str] | None = None,
) -> go.Figure:
    """F1 by class, beside precision, recall and gold support. `reliability` adds a line to each class's hover text."""
    typed: TypedScores = getattr(scores, metric)
    names = [*(order or typed.classes), ALL]
    results = [typed.classes.get(name, ClassScore(0, None, None, 0, 0)) for name in names[:-1]] + [typed.all]
    thin = [0 < result.gold < THIN_SUPPORT for result in results]
    rows = list(map(charts.escape, names))
    spreads = [(intervals or {}).get(name) for name in names]
    figure = charts.new_figure(
        charts.rows_height(len(rows)),
        xaxis={"range": [0, 101], "title": metric_title(metric, scores.mode), "showgrid": True, "dtick": 25},
        yaxis=charts.category_axis(rows),
        bargap=0.28,
        barmode="overlay",
        shapes=[_rule_above(len(rows) - 2)],
    )
    texts = [
        _describe(name, result, spread, (reliability or {}).get(name, ""))
        for name, result, spread in zip(names, results, spreads, strict=True)
    ]
    add_track(figure, rows, names, texts)
    figure.add_bar(
        x=[charts.points(result.f1) for result in results],
        y=rows,
        orientation="h",
        name=charts.METRIC_NAMES[metric],
        marker=bar_marker(list(map(row_color, names)), thin),
        customdata=names,
        hovertext=texts,
        hoverinfo="text",
        showlegend=False,
    )
    if intervals:
        figure.add_trace(whiskers(rows, spreads))
    numbers = {
        "F1": [f"<b>{charts.percent(result.f1)}</b>" for result in results],
        "P": [charts.percent(result.precision if result.gold or result.predicted else None) for result in results],
        "R": [charts.percent(result.recall) for result in results],
        "Gold": [f"{'† ' * faint}{result.gold:,}" for result, faint in zip(results, thin, strict=True)],
    }
    add_number_columns(figure, rows, numbers, share=0.42)
    return figure


def _rule_above(row: int) -> dict[str, Any]:
    place = {"xref": "paper", "x0": 0, "x1": 1, "y0": row - 0.5, "y1": row - 0.5}
    return {"type": "line", "line": {"color": GRID, "width": 2}, **place}


def _describe(name: str, score: ClassScore, interval: tuple[float, float] | None, reliability: str) -> str:
    about = {UNASSIGNED: "Clusters that got no class", ALL: "Every cluster, whatever its class"}.get(name)
    spread = f" (95% interval {charts.percent(interval[0])} to {charts.percent(interval[1])})" if interval else ""
    return charts.hover(
        name,
        about or meaning(name),
        f"F1 {charts.percent(score.f1)}{spread}",
        f"Precision {charts.percent(score.precision)}, recall {charts.percent(score.recall)}",
        f"{score.gold:,} gold, {score.predicted:,} predicted",
        f"Thin support: under {THIN_SUPPORT} gold items" if score.gold < THIN_SUPPORT else "",
        reliability,
    )
