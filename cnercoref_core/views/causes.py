"""Figures of a diagnosis."""

from collections import Counter
from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from cnercoref_core.diagnosis.errors import CAUSES
from cnercoref_core.diagnosis.gains import Gain
from cnercoref_core.diagnosis.label_noise import Shift
from cnercoref_core.diagnosis.link_recall import LinkCell, recall_by
from cnercoref_core.diagnosis.sensitivity import AXES, Sensitivity
from cnercoref_core.diagnosis.summary import Diagnosis
from cnercoref_core.mentions import FORMS
from cnercoref_core.metrics.typed import THIN_SUPPORT
from cnercoref_core.tagging.inventory import meaning
from cnercoref_core.views import charts
from cnercoref_core.views.colors import BLUE, INK, ORANGE, class_color, series_color, translucent
from cnercoref_core.views.figures import add_number_columns, whiskers

_SYMBOLS = ("circle", "square", "diamond")


def gain_bars(gains: Mapping[str, Gain], by_class: bool = False, color: str = INK) -> go.Figure:
    """Points at stake, beside the number of errors."""
    rows = list(map(charts.escape, gains))
    figure = charts.new_figure(
        charts.rows_height(len(rows), 24 if by_class else 30),
        xaxis={"title": "Gain in CoNLL F1", "showgrid": True, "rangemode": "tozero"},
        yaxis=charts.category_axis(rows),
        bargap=0.28,
    )
    figure.add_bar(
        x=[100 * gain.gain for gain in gains.values()],
        y=rows,
        orientation="h",
        marker_color=list(map(class_color, gains)) if by_class else translucent(color, 0.6),
        customdata=list(gains),
        hovertext=[
            charts.hover(name, meaning(name) if by_class else CAUSES.get(name, ""), *_describe(gain))
            for name, gain in gains.items()
        ],
        hoverinfo="text",
        showlegend=False,
    )
    spreads = [None if gain.low is None or gain.high is None else (gain.low, gain.high) for gain in gains.values()]
    figure.add_trace(whiskers(rows, spreads))
    numbers = {
        "Gain": [f"<b>{_signed(gain.gain)}</b>" for gain in gains.values()],
        "Errors": [f"{gain.count:,}" for gain in gains.values()],
    }
    add_number_columns(figure, rows, numbers, share=0.28)
    return figure


def class_cause_grid(diagnosis: Diagnosis, labels: Sequence[str]) -> go.Figure:
    """The gain of each cause within each class, in the rows of `gain_bars`."""
    cells = [[diagnosis.cells[label].get(cause) for cause in CAUSES] for label in labels]
    hover = [
        [
            charts.hover(f"{label}, {cause}", *_describe(gain)) if gain else ""
            for cause, gain in zip(CAUSES, row, strict=True)
        ]
        for label, row in zip(labels, cells, strict=True)
    ]
    figure = _grid(
        labels,
        [cause.replace(" ", "<br>") for cause in CAUSES],
        [[gain and 100 * gain.gain for gain in row] for row in cells],
        [[_signed(gain.gain) if gain else "" for gain in row] for row in cells],
        hover,
    )
    return figure.update_layout(xaxis={"tickangle": 0, "tickfont_size": 12})


def conflation_matrix(diagnosis: Diagnosis, most: int = 10) -> go.Figure:
    """Of the classes that take part in the most conflations, which is taken into which."""
    involved: Counter[str] = Counter()
    for guest, host, count in diagnosis.commonest_conflations():
        involved.update(dict.fromkeys((guest, host), count))
    names = [name for name, _ in involved.most_common(most)]
    counts = [[diagnosis.conflations.get(guest, {}).get(host) for host in names] for guest in names]
    figure = _grid(
        names,
        list(map(charts.escape, names)),
        counts,
        [[f"{count:,}" if count else "" for count in row] for row in counts],
        [
            [
                charts.hover(f"{guest} into {host}", f"Conflations: {count}")
                for host, count in zip(names, row, strict=True)
            ]
            for guest, row in zip(names, counts, strict=True)
        ],
    )
    return figure.update_layout(
        height=400, xaxis_tickangle=-35, xaxis_title="put in a cluster of", yaxis_title="Mentions of"
    )


def recall_curves(cells: Sequence[LinkCell], mode: str) -> go.Figure:
    """Link recall by distance, a line for each form of the later mention. Points on thin support are hollow."""
    distances = list(recall_by(cells, "distance"))
    figure = charts.new_figure(
        400,
        xaxis={"title": "Words between the two mentions", "type": "category", "categoryarray": distances},
        yaxis={"title": f"Link recall ({mode})", "range": [-3, 103]},
        showlegend=True,
    )
    for form, total in recall_by(cells, "form").items():
        place = FORMS.index(form)
        bands = recall_by((cell for cell in cells if cell.form == form), "distance")
        figure.add_scatter(
            x=list(bands),
            y=[100 * band.recall for band in bands.values()],
            name=f"{form} ({charts.percent(total.recall)})",
            mode="lines+markers",
            line_color=series_color(place),
            marker={
                "size": 9,
                "symbol": [_SYMBOLS[place] + "-open" * (one.gold < THIN_SUPPORT) for one in bands.values()],
            },
            hovertext=[
                charts.hover(f"From a {form}, {name} words", f"{band.recalled:,} of {band.gold:,} links found")
                for name, band in bands.items()
            ],
            hoverinfo="text",
        )
    return figure


def label_ranges(shifts: Mapping[str, Shift], title: str) -> go.Figure:
    """Each class's F1 as scored, and the range that it has under relabelling."""
    rows = list(map(charts.escape, shifts))
    figure = charts.new_figure(
        charts.rows_height(len(rows)),
        xaxis={"range": [-2, 102], "title": title, "showgrid": True, "dtick": 25},
        yaxis=charts.category_axis(rows),
    )
    figure.add_trace(whiskers(rows, [(shift.low, shift.high) for shift in shifts.values()]))
    figure.add_scatter(
        x=[100 * shift.f1 for shift in shifts.values()],
        y=rows,
        mode="markers",
        marker={"size": 10, "color": list(map(class_color, shifts))},
        hovertext=[
            charts.hover(name, f"Relabelled: {charts.percent(shift.low)} to {charts.percent(shift.high)}")
            for name, shift in shifts.items()
        ],
        hoverinfo="text",
        showlegend=False,
    )
    numbers = {
        "F1": [f"<b>{charts.percent(shift.f1)}</b>" for shift in shifts.values()],
        "Mean shift": [_signed(shift.mean - shift.f1, 1) for shift in shifts.values()],
        "Rates": [shift.rates or "none" for shift in shifts.values()],
    }
    add_number_columns(figure, rows, numbers, share=0.42)
    return figure


def sensitivity_curves(study: Sensitivity) -> go.Figure:
    """The figure of SPLICE's section 5.3.2, with both curves on one scale."""
    figure = charts.new_figure(380, xaxis_title="Precision or recall of the mentions given", yaxis_title="CoNLL F1")
    for place, axis in enumerate(AXES):
        points = getattr(study, axis)
        figure.add_scatter(
            x=[100 * getattr(point, axis) for point in points],
            y=[100 * point.conll_f1 for point in points],
            name=f"Raising {axis}",
            mode="lines+markers",
            line_color=series_color(place),
            marker={"size": 9, "symbol": _SYMBOLS[place]},
            hovertemplate=f"Mention {axis} %{{x:.1f}}<br>CoNLL F1 %{{y:.1f}}<extra></extra>",
        )
    return figure


def _grid(
    rows: Sequence[str],
    columns: Sequence[str],
    values: Sequence[Sequence[object]],
    texts: Sequence[Sequence[str]],
    hover: Sequence[Sequence[str]],
) -> go.Figure:
    names = list(map(charts.escape, rows))
    figure = charts.new_figure(
        charts.rows_height(len(rows)),
        xaxis={"type": "category", "showgrid": False, "dtick": 1},
        yaxis=charts.category_axis(names),
    )
    figure.add_heatmap(
        x=columns,
        y=names,
        z=values,
        zmid=0,
        colorscale=[(0, translucent(ORANGE, 0.7)), (0.5, translucent(INK, 0.06)), (1, translucent(BLUE, 0.7))],
        showscale=False,
        xgap=2,
        ygap=2,
        hovertext=hover,
        hoverinfo="text",
        hoverongaps=False,
    )
    # A heat map's own text picks its colour as if the cells were opaque.
    return figure.add_scatter(
        x=list(columns) * len(names),
        y=[name for name in names for _ in columns],
        text=[text for row in texts for text in row],
        mode="text",
        hoverinfo="skip",
        showlegend=False,
    ).update_xaxes(range=[-0.5, len(columns) - 0.5])


def _signed(share: float | None, digits: int = 2) -> str:
    return "–" if share is None else f"{round(100 * share, digits) + 0.0:+.{digits}f}".replace("-", "−")


def _describe(gain: Gain) -> tuple[str, str]:
    spread = "" if gain.low is None else f" (95% interval {_signed(gain.low)} to {_signed(gain.high)})"
    return f"Gain {_signed(gain.gain)}{spread}", f"Errors: {gain.count:,}; documents: {gain.documents:,}"
