"""A workspace's results as one HTML file that opens offline."""

from collections.abc import Iterator, Mapping, Sequence

from cnercoref_core.diagnosis.comparison import compare_scores
from cnercoref_core.diagnosis.domains import domain_scores, split_domains
from cnercoref_core.diagnosis.intervals import score_intervals
from cnercoref_core.diagnosis.listing import Mistake, list_mistakes
from cnercoref_core.hooks import Progress, no_progress
from cnercoref_core.scoring import Scores
from cnercoref_core.version import __version__
from cnercoref_core.views import charts, comparison, domains, figures, mistakes, overview, study, tables
from cnercoref_core.views import html_page as html
from cnercoref_core.views.reliability import reliability_notes
from cnercoref_core.workspace import Run, Workspace

_EXAMPLES = 8


def write_report(
    workspace: Workspace, runs: Sequence[Run], against: str | None = None, progress: Progress = no_progress
) -> str:
    """Only these runs appear in it. Each is compared with the system `against`, where that has a run to match."""
    results = dict(zip(runs, workspace.all_scores(runs, progress=progress), strict=True))
    anchors = {run: f"run-{number}" for number, run in enumerate(runs, 1)}
    groups: dict[tuple[bool, str], dict[Run, Scores]] = {}
    for run, scores in results.items():
        groups.setdefault((study.is_sample(run.dataset), run.mode), {})[run] = scores
    parts = [html.paragraphs([f"Written by cnercoref {__version__}. Scores are in percent.", figures.READING_GUIDE])]
    done = 0
    for (on_sample, mode), group in sorted(groups.items()):
        parts.append(html.heading(f"{'The sample' if on_sample else 'Systems by datasets'}: {mode}", 2))
        parts.append(_overview(group, anchors, on_sample))
        parts.extend(_domain_sections(workspace, group, anchors))
        for run in group:
            body = _run_section(workspace, run, list(group), against)
            parts.append(html.section(str(run), body, anchors[run], is_open=not done))
            done += 1
            progress("Writing the report", done, len(runs))
    return html.page("Coreference by semantic class", "".join(parts))


def _overview(group: Mapping[Run, Scores], anchors: Mapping[Run, str], on_sample: bool) -> str:
    notes = [f"{overview.GRID_GUIDE} Select a score to open its run."]
    notes += [study.SAMPLE_NOTE] * on_sample
    notes += [study.STAND_IN_NOTE for run in group if study.home_of(run) != run.trained_on]
    signatures = study.signatures(group.values())
    return (
        html.paragraphs(notes)
        + overview.score_grid(group, "macro", lambda run: f"#{anchors[run]}")
        + html.downloads(overview.overview_table(group, "macro"), "overview", signature=signatures)
        + html.paragraphs(overview.unlike_results(group), "warning")
    )


def _domain_sections(workspace: Workspace, group: Mapping[Run, Scores], anchors: Mapping[Run, str]) -> Iterator[str]:
    for system in dict.fromkeys(run.system for run in group):
        own = {run: scores for run, scores in group.items() if run.system == system and scores.has_classes}
        if not all(split_domains(scored := study.with_domains(own))):
            continue
        first, support = next(iter(own)), study.training_support(workspace, list(own))
        panels = []
        for metric in figures.metrics_of(first.mode):
            result = domain_scores(scored, metric)
            order = domains.by_training_support([result], support)
            bars = domains.domain_bars({system: result}, order, figures.metric_title(metric, first.mode))
            table = domains.domain_table(result, order, support)
            exports = html.downloads(table, f"domains-{metric}", domains.DOMAIN_SHARES, study.signatures(own.values()))
            panels.append(html.figure(bars, f"domains-{metric}") + exports)
        body = html.paragraphs([domains.BARS_GUIDE, *result.warnings]) + html.abreast(panels)
        yield html.section(f"{system}, in and out of domain", body, f"domains-{anchors[first]}")


def _run_section(workspace: Workspace, run: Run, group: Sequence[Run], against: str | None) -> str:
    scores = workspace.scores(run)
    parts = [
        html.paragraphs([scores.signature], "signature"),
        html.paragraphs(scores.warnings, "warning"),
        overview.findings_list(study.run_findings(workspace, run, group), lambda evidence: None),
    ]
    if scores.has_classes:
        parts.append(html.abreast(_class_panels(workspace, run, scores)))
    standard = html.table(tables.standard_table(scores), "standard-scores", tables.CLASS_SHARES, scores.signature)
    parts += [html.heading("Standard scores"), standard]
    for rival in workspace.runs(system=against, dataset=run.dataset, mode=run.mode) if against else ():
        parts += _comparison(rival, workspace.scores(rival), scores) if rival != run else []
    evaluation = workspace.evaluation(run)
    if examples := _examples(list_mistakes(evaluation.documents)):
        parts.append(html.heading("Examples: the first mistake of each class with the most"))
        parts.append(mistakes.mistake_cards(examples, {"Prediction": evaluation}, "Prediction"))
    return "".join(parts)


def _class_panels(workspace: Workspace, run: Run, scores: Scores) -> Iterator[str]:
    reliability = reliability_notes(workspace, run.dataset, tuple(scores.mention.classes))
    for metric in figures.metrics_of(run.mode):
        intervals = tables.class_intervals(score_intervals(scores, metric=metric))
        bars = figures.class_bars(scores, metric, intervals, list(scores.mention.classes), reliability)
        table = tables.class_table(scores, metric, intervals).reset_index()
        yield (
            html.heading(figures.metric_title(metric, run.mode))
            + html.paragraphs([figures.averages_line(getattr(scores, metric))])
            + html.figure(bars, f"{metric}-f1")
            + html.downloads(table, f"{metric}-scores", tables.CLASS_SHARES, scores.signature)
        )


def _comparison(rival: Run, theirs: Scores, ours: Scores) -> list[str]:
    result = compare_scores(theirs, ours)
    change = (
        f"CoNLL F1 {charts.percent(result.conll_f1.delta, signed=True)}: {comparison.verdict_line(result.conll_f1)}."
    )
    panels = [
        html.figure(
            comparison.delta_bars(comparison.difference_rows(typed), figures.metric_title(metric, ours.mode)),
            f"deltas-{metric}",
        )
        for metric in figures.metrics_of(ours.mode)
        if (typed := getattr(result, metric))
    ]
    return [
        html.heading(f"This run (B) against {rival.system} (A)"),
        html.paragraphs([change, comparison.VERDICT_GUIDE]),
        html.paragraphs(result.warnings, "warning"),
        html.abreast(panels),
    ]


def _examples(found: Sequence[Mistake]) -> list[Mistake]:
    by_class: dict[str, list[Mistake]] = {}
    for mistake in found:
        by_class.setdefault(mistake.label, []).append(mistake)
    return [group[0] for group in sorted(by_class.values(), key=len, reverse=True)[:_EXAMPLES]]
