"""How many mentions have a class and how they got it; and one layer beside another."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from cnercoref_core.diagnosis.layers import LayerComparison
from cnercoref_core.labeling.clusters import LabeledCluster
from cnercoref_core.labeling.coverage import STAGES, coverage_shares
from cnercoref_core.scoring import Layer, ScoredDocument, Scores
from cnercoref_core.views import charts, highlight
from cnercoref_core.views.colors import BLUE, GREY, ORANGE, class_color

Sources = Mapping[str, int]
"""Mentions by how they got their class."""

COVERAGE_SHARES = ("Direct", "Propagated", "Labelled", "Unassigned")
CLASS_SHARES = tuple(charts.METRIC_NAMES.values())
STEPS = {
    "Tags": "The tagger marks spans in the words. It does not see the mentions.",
    "Mentions": "The mentions, numbered by cluster. They have no class yet.",
    "Assignment": "A mention takes the class of the tag that it overlaps most, if the overlap is at least tau.",
    "Propagation": "A cluster takes the class that most of its mentions have, counted over the whole document.",
}

# Opaque, so that Plotly can choose a legible ink for the text inside a bar in either theme.
_STAGE_COLORS = {"direct": BLUE, "propagated": ORANGE, "unassigned": GREY}
_SOURCE_NAMES = {
    "overlap": "by overlap with a tag",
    "head": "by its head word",
    "propagation": "from its cluster",
    "pronouns": "by the pronoun classifier",
    "correction": "by a correction",
    "none": "without a class",
}


def coverage_bars(rows: Mapping[str, Sources], title: str = "Mentions (%)") -> go.Figure:
    """For each row, the shares of mentions that are direct, propagated and unassigned."""
    names = list(map(charts.escape, rows))
    figure = _stacked(names, title, row_height=34)
    for stage, members in STAGES.items():
        shares = [coverage_shares(sources)[stage] for sources in rows.values()]
        figure.add_bar(
            x=[100 * share for share in shares],
            y=names,
            orientation="h",
            name=stage.title(),
            marker={"color": _STAGE_COLORS[stage]},
            text=[charts.percent(share) if share >= 0.045 else "" for share in shares],
            hovertext=[
                charts.hover(
                    name,
                    f"{stage.title()}: {share:.1%} of {sum(sources.values()):,}",
                    *(f"{sources[member]:,} {_SOURCE_NAMES[member]}" for member in members if sources.get(member)),
                )
                for (name, sources), share in zip(rows.items(), shares, strict=True)
            ],
        )
    for name, sources in zip(names, rows.values(), strict=True):
        if not sum(sources.values()):
            figure.add_annotation(x=50, y=name, text="none", showarrow=False)
    return figure.update_traces(hoverinfo="text", textposition="inside", insidetextanchor="middle", textangle=0)


def coverage_table(rows: Mapping[str, Scores], heading: str, side: str = "gold") -> pd.DataFrame:
    records = []
    for group, title in ((side, "all"), (f"{side}_pronouns", "pronouns")):
        for name, scores in rows.items():
            count, shares = scores.sources(group).total(), scores.coverage(group)
            direct, propagated, unassigned = (shares[stage] for stage in STAGES)
            values = (direct, propagated, direct + propagated, unassigned)
            records.append((name, title, count, *(value if count else None for value in values)))
    return pd.DataFrame(records, columns=[heading, "Mentions", "Count", *COVERAGE_SHARES])


def layer_table(comparison: LayerComparison, scores: Scores) -> pd.DataFrame:
    metrics = [charts.METRIC_NAMES[metric] for metric in comparison.metrics]
    rows = [(name, support, *f1) for name, support, f1 in comparison.class_rows(scores)]
    frame = pd.DataFrame(rows, columns=["Class", "Support", *metrics])
    return frame.astype({"Support": "Int64"} | dict.fromkeys(metrics, float))


def split_bars(splits: Mapping[str, Mapping[str, int]], under: str) -> go.Figure:
    """A bar for each class of one layer, cut into the classes that its mentions have under the other."""
    names = [f"{charts.escape(name)} ({sum(row.values()):,})" for name, row in splits.items()]
    parts = [
        (label, name, part, count, count / sum(row.values()))
        for label, (name, row) in zip(names, splits.items(), strict=True)
        for part, count in row.items()
    ]
    figure = _stacked(names, f"Share of the class's gold mentions under {charts.escape(under)} (%)", row_height=30)
    figure.add_bar(
        x=[100 * share for *_, share in parts],
        y=[label for label, *_ in parts],
        orientation="h",
        marker={"color": [class_color(part) for _, _, part, *_ in parts], "line": {"color": "white", "width": 0.7}},
        text=[
            f"{charts.escape(part)} {share:.0%}" if share >= 0.08 else charts.escape(part)
            for _, _, part, _, share in parts
        ],
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        hovertext=[
            charts.hover(f"{name} → {part}", f"{count:,} mentions, {share:.1%}")
            for _, name, part, count, share in parts
        ],
        hoverinfo="text",
    )
    return figure.update_layout(showlegend=False, uniformtext={"mode": "hide", "minsize": 11}, margin={"t": 8})


def split_table(splits: Mapping[str, Mapping[str, int]], names: tuple[str, str]) -> pd.DataFrame:
    rows = [(name, part, count) for name, row in splits.items() for part, count in row.items()]
    return pd.DataFrame(rows, columns=[f"Class under {names[0]}", f"Split under {names[1]}", "Mentions"])


def step_cards(scored: ScoredDocument, side: str, layer: Layer, window: highlight.Window) -> str:
    """One passage four times: its tags, its mentions, their own classes, and their clusters' classes."""
    document = scored.document
    clusters: Sequence[LabeledCluster] = getattr(scored, side)
    final = highlight.cluster_marks(clusters, side)
    own = {
        span: (label, source)
        for cluster in clusters
        for span, label, source in zip(cluster.mentions, cluster.own_labels, cluster.sources, strict=True)
    }
    final = [mark for mark in final if mark.span[0] < window[1] and mark.span[1] >= window[0]]
    bare = [highlight.Mark(mark.span, cluster=mark.cluster, note=mark.note, side=side) for mark in final]
    steps = [
        [highlight.Mark((first, last), name, side="tags") for first, last, name in layer.tags[document.key]],
        bare,
        [_assigned(mark, *own[mark.span]) for mark in bare],
        [_propagated(mark, *own[mark.span]) for mark in final],
    ]
    return "".join(
        highlight.card(f"{number}. {title}", detail, highlight.passage(document, marks, window))
        for number, ((title, detail), marks) in enumerate(zip(STEPS.items(), steps, strict=True), 1)
    )


def _assigned(mark: highlight.Mark, own_label: str | None, source: str) -> highlight.Mark:
    return mark._replace(label=own_label, flag="by head" if source == "head" else "") if own_label else mark


def _propagated(mark: highlight.Mark, own_label: str | None, source: str) -> highlight.Mark:
    outvoted = f"was {own_label}" if own_label and own_label != mark.label else ""
    flag = {"correction": "corrected", "pronouns": "by pronouns"}.get(source, outvoted)
    return mark._replace(flag=flag, note=f"{mark.note}, {_SOURCE_NAMES[source]}")


def _stacked(names: list[str], title: str, row_height: int) -> go.Figure:
    return charts.new_figure(
        charts.rows_height(len(names), row_height),
        xaxis={"range": [0, 101.5], "title": title, "dtick": 25},
        yaxis=charts.category_axis(names),
        barmode="stack",
        bargap=0.25,
        barcornerradius=0,
    )
