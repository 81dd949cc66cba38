"""The parts of a self-contained HTML page. Arguments named `body` are HTML; all others are text, and escaped."""

from base64 import b64encode
from collections.abc import Collection, Iterable
from html import escape

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from cnercoref_core.resources import ASSETS
from cnercoref_core.views import exports, highlight

_POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"


def page(title: str, body: str) -> str:
    """Everything is inside the file, and the browser is told to fetch nothing."""
    style, save, draw = (
        (ASSETS / "theme" / name).read_text(encoding="utf-8") for name in ("report.css", "save_figure.js", "report.js")
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        f"<style>{style}{highlight.STYLE}</style></head>\n<body><h1>{escape(title)}</h1>{body}\n"
        f"<script>{get_plotlyjs()}</script>\n<script>{highlight.SCRIPT}{save}{draw}</script></body></html>\n"
    )


def heading(title: str, level: int = 3) -> str:
    return f"<h{level}>{escape(title)}</h{level}>"


def paragraphs(lines: Iterable[object], style: str = "note") -> str:
    return "".join(f'<p class="{style}">{escape(line)}</p>' for line in dict.fromkeys(map(str, lines)))


def section(title: str, body: str, anchor: str, is_open: bool = False) -> str:
    return f'\n<details id="{escape(anchor)}"{" open" * is_open}><summary>{escape(title)}</summary>{body}</details>'


def abreast(bodies: Iterable[str]) -> str:
    return f'<div class="pair">{"".join(f"<div>{body}</div>" for body in bodies)}</div>'


def figure(chart: go.Figure, name: str) -> str:
    """It is drawn when the `section` that holds it opens."""
    buttons = '<div class="exports"><button value="svg">↓ SVG</button><button value="png">↓ PNG</button></div>'
    return (
        f'<figure data-name="{escape(name)}" data-spec="{escape(chart.to_json())}">'
        f'<div class="chart" style="height:{chart.layout.height}px"></div>{buttons}</figure>'
    )


def table(frame: pd.DataFrame, name: str, percent: Collection[str] = (), signature: object = "") -> str:
    shown = exports.in_percent(frame, percent)
    head = "".join(f"<th>{escape(str(column))}</th>" for column in shown.columns)
    rows = "".join(
        f"<tr>{''.join(f'<td>{escape(exports.format_cell(value))}</td>' for value in row)}</tr>"
        for row in shown.itertuples(index=False)
    )
    return f'<table class="plain"><tr>{head}</tr>{rows}</table>{downloads(shown, name, signature=signature)}'


def downloads(frame: pd.DataFrame, name: str, percent: Collection[str] = (), signature: object = "") -> str:
    shown = exports.in_percent(frame, percent)
    links = []
    for label, suffix, write in exports.FORMATS:
        content = b64encode(write(shown, str(signature)).encode(errors="replace")).decode()
        links.append(f'<a download="{escape(name)}.{suffix}" href="data:text/plain;base64,{content}">↓ {label}</a>')
    return f'<div class="exports">{"".join(links)}</div>'
