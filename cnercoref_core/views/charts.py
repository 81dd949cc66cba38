"""What all figures share. They set no text or background colour of their own, so they suit either theme."""

import html
import textwrap
from typing import Any

import plotly.graph_objects as go

from cnercoref_core.views.colors import GRID, INK

METRIC_NAMES = {"mention": "Mention F1", "link": "Link F1", "common_link": "Link F1 on shared mentions"}

_AXIS = {"gridcolor": GRID, "zerolinecolor": INK, "zerolinewidth": 1, "automargin": True}
_TEMPLATE = {
    "layout": {
        "font": {"family": "Source Sans, Helvetica, Arial, sans-serif", "size": 13},
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}


def new_figure(height: int, **layout: Any) -> go.Figure:
    """An empty figure in the house style, with its legend above the plot."""
    defaults = {
        "template": _TEMPLATE,
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 34, "b": 44},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "dragmode": False,
        "barcornerradius": 2,
    }
    return go.Figure(layout=defaults | layout)


def rows_height(rows: int, row_height: int = 24) -> int:
    return 90 + row_height * max(rows, 2)


def category_axis(names: list[str]) -> dict[str, Any]:
    """A vertical axis that lists all of these (escaped) names from the top, whether or not they have a bar."""
    return {
        "type": "category",
        "categoryorder": "array",
        "categoryarray": names,
        "range": [len(names) - 0.5, -0.5],
        "dtick": 1,
        "showgrid": False,
        "ticklabelstandoff": 6,
    }


def escape(text: str) -> str:
    """Plotly reads tags and links in every label; this keeps a user's text as text."""
    return html.escape(text, quote=False)


def hover(*lines: str) -> str:
    """A `hovertext`: the first line in bold, long lines wrapped, empty ones left out, and all escaped."""
    first, *rest = (escape(part) for line in lines for part in textwrap.wrap(line, 64))
    return "<br>".join([f"<b>{first}</b>", *rest])


def points(share: float | None) -> float | None:
    return None if share is None else 100 * share


def percent(share: float | None, signed: bool = False) -> str:
    if share is None:
        return "–"
    return f"{100 * share:+.1f}".replace("-", "−") if signed else f"{100 * share:.1f}"
