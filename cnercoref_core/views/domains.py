"""In-domain against out-of-domain scores, and the class distributions behind the gap."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from cnercoref_core.diagnosis.domains import DomainScore, DomainScores
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.typed import THIN_SUPPORT
from cnercoref_core.tagging.inventory import meaning
from cnercoref_core.views import charts
from cnercoref_core.views.colors import GREY, INK, PALE_GREY, class_color
from cnercoref_core.views.figures import add_number_columns, bar_marker, whiskers
from cnercoref_core.views.study import Support

DOMAIN_SHARES = ("In-domain F1", "Out-of-domain F1", "Delta")
BARS_GUIDE = "Grey: in-domain. Colour: the mean over the other datasets. Dashed: the mean of each over its classes."
_ABSENT = DomainScore(None, None, 0, 0, (), None, None)
_OFFSET = 0.2  # Of each of a row's two bars from its middle.


def by_training_support(systems: Sequence[DomainScores], support: Support | None) -> list[str]:
    names = dict.fromkeys(name for system in systems for name in system.classes)
    mentions = support.mentions if support else {}
    return sorted(names, key=lambda name: (name == UNASSIGNED, -mentions.get(name, 0)))


def domain_bars(systems: Mapping[str, DomainScores], order: Sequence[str], title: str) -> go.Figure:
    """A panel a system: in-domain in grey above out-of-domain in colour, each with its mean as a dashed line."""
    layout = charts.panels(list(systems), {"range": [0, 101], "title": title, "dtick": 25, "showgrid": True}, 34)
    figure = charts.new_figure(
        charts.rows_height(len(order), 28) + 30,
        yaxis=charts.numbered_axis(order),
        barmode="overlay",
        showlegend=False,
        margin={"l": 8, "r": 8, "t": 62, "b": 44},
        **layout,
    )
    lines, labels = [], []
    for panel, (system, domains) in enumerate(systems.items(), 1):
        axis = charts.axis_name("x", panel)
        rows = [domains.classes.get(name, _ABSENT) for name in order]
        texts = [_describe(name, row, system) for name, row in zip(order, rows, strict=True)]
        sides = (
            (
                "in",
                -_OFFSET,
                [PALE_GREY] * len(order),
                [(row.in_domain, row.in_support, row.in_interval) for row in rows],
            ),
            (
                "out",
                _OFFSET,
                list(map(class_color, order)),
                [(row.out_of_domain, row.out_support, row.out_interval) for row in rows],
            ),
        )
        for side, offset, colors, bars in sides:
            places = [position + offset for position in range(len(order))]
            figure.add_bar(
                x=[charts.points(f1) for f1, _, _ in bars],
                y=places,
                width=1.8 * _OFFSET,
                orientation="h",
                name=charts.escape(f"{system}, {side}"),
                marker=bar_marker(colors, [support < THIN_SUPPORT for _, support, _ in bars]),
                hovertext=texts,
                hoverinfo="text",
                xaxis=axis,
            )
            figure.add_trace(whiskers(places, [interval for _, _, interval in bars], xaxis=axis, opacity=0.55))
        means = [("in", domains.in_domain_mean, GREY), ("out", domains.out_of_domain_mean, INK)]
        for level, (side, mean, color) in enumerate(means):
            if mean is not None:
                line, label = _mean_line(f"{side} {charts.percent(mean)}", 100 * mean, axis, color, level)
                lines.append(line)
                labels.append(label)
    return figure.update_layout(shapes=lines, annotations=None).update_layout(
        annotations=layout["annotations"] + labels
    )


def gap_bars(domains: DomainScores, order: Sequence[str], title: str) -> go.Figure:
    """Out-of-domain minus in-domain, for the classes that have both."""
    rows = {name: domains.classes[name] for name in order if domains.classes.get(name, _ABSENT).delta is not None}
    names = list(map(charts.escape, rows))
    figure = charts.new_figure(
        charts.rows_height(len(rows)),
        xaxis={"title": f"Δ {title}", "showgrid": True},
        shapes=[charts.ZERO_LINE],
        yaxis=charts.category_axis(names),
        bargap=0.28,
    )
    thin = [min(row.in_support, row.out_support) < THIN_SUPPORT for row in rows.values()]
    figure.add_bar(
        x=[charts.points(row.delta) for row in rows.values()],
        y=names,
        orientation="h",
        marker=bar_marker(list(map(class_color, rows)), thin),
        hovertext=[_describe(name, row) for name, row in rows.items()],
        hoverinfo="text",
        showlegend=False,
    )
    numbers = {
        "In": [charts.percent(row.in_domain) for row in rows.values()],
        "Out": [charts.percent(row.out_of_domain) for row in rows.values()],
        "Δ": [f"<b>{charts.percent(row.delta, signed=True)}</b>" for row in rows.values()],
    }
    add_number_columns(figure, names, numbers, share=0.34)
    return figure


def support_scatter(domains: DomainScores, support: Support, title: str) -> go.Figure:
    """Training support against out-of-domain F1. The axis is logarithmic, with a place for classes never seen."""
    rows = {name: row for name, row in domains.classes.items() if row.out_of_domain is not None and name != UNASSIGNED}
    counts = [support.mentions.get(name, 0) for name in rows]
    scores = [100 * (row.out_of_domain or 0) for row in rows.values()]
    ticks = [0, *(10**power for power in range(8))]
    figure = charts.new_figure(
        560,
        xaxis={
            "type": "log",
            "title": charts.escape(f"Gold mentions in {support.source}"),
            "tickvals": [tick + 1 for tick in ticks],
            "ticktext": [f"{tick:,}" for tick in ticks],
            "showgrid": True,
        },
        yaxis={"title": f"Out-of-domain {title}", "rangemode": "tozero"},
    )
    figure.add_scatter(
        x=[count + 1 for count in counts],
        y=scores,
        text=_point_labels(dict(zip(rows, zip(counts, scores, strict=True), strict=True))),
        mode="markers+text",
        textposition="middle right",
        textfont={"size": 10},
        cliponaxis=False,
        marker={
            "color": list(map(class_color, rows)),
            "size": 11,
            "symbol": ["circle-open" if row.out_support < THIN_SUPPORT else "circle" for row in rows.values()],
        },
        hovertext=[
            _describe(name, row, f"{count:,} mentions in {support.source}")
            for (name, row), count in zip(rows.items(), counts, strict=True)
        ],
        hoverinfo="text",
    )
    return figure.update_layout(margin={"r": 60})


def distribution_table(supports: Mapping[str, Mapping[str, int]]) -> pd.DataFrame:
    """Each class's count and share of every dataset's gold mentions."""
    counts = pd.DataFrame(supports).fillna(0).astype(int)
    shares = counts / counts.sum().clip(lower=1)
    order = sorted(counts.index, key=lambda name: (name == UNASSIGNED, -shares.loc[name].mean()))
    table = pd.concat([counts.add_suffix(": mentions"), shares.add_suffix(": share")], axis=1)
    return table.loc[order].rename_axis("Class").reset_index()


def distribution_bars(table: pd.DataFrame, datasets: Sequence[str]) -> go.Figure:
    """A panel a dataset, from `distribution_table`."""
    names = list(map(charts.escape, table["Class"]))
    widest = 100 * max(table[f"{dataset}: share"].max() for dataset in datasets)
    axis = {"range": [0, 1.2 * widest], "title": "% of gold mentions", "showgrid": True}
    figure = charts.new_figure(
        charts.rows_height(len(names), 22),
        yaxis=charts.category_axis(names),
        showlegend=False,
        **charts.panels(datasets, axis),
    )
    for panel, dataset in enumerate(datasets, 1):
        rows = list(zip(table["Class"], table[f"{dataset}: mentions"], table[f"{dataset}: share"], strict=True))
        figure.add_bar(
            x=[100 * share for _, _, share in rows],
            y=names,
            orientation="h",
            marker_color=list(map(class_color, table["Class"])),
            text=[charts.percent(share) if count else "" for _, count, share in rows],
            textposition="outside",
            hovertext=[charts.hover(name, meaning(name), f"{count:,} in {dataset}") for name, count, _ in rows],
            hoverinfo="text",
            xaxis=charts.axis_name("x", panel),
        )
    return figure


def domain_table(domains: DomainScores, order: Sequence[str], support: Support | None) -> pd.DataFrame:
    rows = {name: domains.classes[name] for name in order if name in domains.classes}
    table = pd.DataFrame(
        [
            (name, row.in_domain, row.out_of_domain, row.delta, row.in_support, row.out_support)
            for name, row in rows.items()
        ],
        columns=["Class", *DOMAIN_SHARES, "In-domain gold", "Out-of-domain gold"],
    )
    if support:
        table[f"Mentions in {support.source}"] = [support.mentions.get(name, 0) for name in rows]
    return table


def _point_labels(points: Mapping[str, tuple[int, float]]) -> list[str]:
    """A name stands to the right of its point, where no other point is in the way. The rest are named on hover."""
    ordered = sorted(points, key=points.__getitem__)

    def has_room(name: str) -> bool:
        count, f1 = points[name]
        ahead = (points[other] for other in ordered[ordered.index(name) + 1 :])
        return not any(more + 1 < 4 * (count + 1) and abs(score - f1) < 2 for more, score in ahead)

    return [charts.escape(name) if has_room(name) else "" for name in points]


def _mean_line(text: str, x: float, axis: str, color: str, level: int) -> tuple[dict[str, Any], dict[str, Any]]:
    line = {"type": "line", "xref": axis, "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
    label = {"xref": axis, "x": x, "yref": "paper", "y": 1, "yanchor": "bottom", "yshift": 14 * (1 - level)}
    style = {"line": {"color": color, "dash": "dash", "width": 1.5}}
    return line | style, label | {"text": text, "showarrow": False, "font": {"size": 11}}


def _describe(name: str, row: DomainScore, context: str = "") -> str:
    return charts.hover(
        name,
        meaning(name),
        context,
        f"In-domain {charts.percent(row.in_domain)}, on {row.in_support:,} gold items",
        f"Out-of-domain {charts.percent(row.out_of_domain)}, on {row.out_support:,} gold items",
        f"Mean over {', '.join(row.datasets)}" if row.datasets else "",
    )
