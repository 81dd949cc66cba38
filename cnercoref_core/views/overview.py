"""Systems by datasets, and the findings above them. HTML, in which every user's string is escaped."""

from collections.abc import Callable, Mapping, Sequence
from html import escape

import pandas as pd

from cnercoref_core.diagnosis.findings import Evidence, Finding
from cnercoref_core.scoring import Scores
from cnercoref_core.views import charts
from cnercoref_core.views.colors import BLUE, translucent
from cnercoref_core.views.figures import metrics_of
from cnercoref_core.views.study import home_of
from cnercoref_core.workspace import Run

AVERAGES = ("macro", "micro")
GRID_GUIDE = "Boxed: in-domain. Bold: the best of its column."
_STATUS_MEANINGS = {
    "clear": "It holds when the documents are resampled.",
    "could be noise": "Other documents might well give another answer.",
    "descriptive": "It describes these documents only: no verdict is given.",
}


def headline_scores(scores: Scores, average: str) -> dict[str, float | None]:
    """By column title. Mention F1 is left out where the system was given its mentions."""
    typed = {
        f"{average.title()} {charts.METRIC_NAMES[metric]}": getattr(getattr(scores, metric), f"{average}_f1")
        for metric in metrics_of(scores.mode)
    }
    return {"CoNLL F1": scores.conll_f1, **typed}


def _trained_on(results: Mapping[Run, Scores], system: str) -> str:
    """A system that saw several corpora can have another of them marked on each of its runs."""
    return ", ".join(dict.fromkeys(run.trained_on for run in results if run.system == system and run.trained_on))


def overview_table(results: Mapping[Run, Scores], average: str) -> pd.DataFrame:
    """A row a system and a column for each score and dataset, in percent."""
    rows: dict[str, dict[str, object]] = {}
    for title in _titles(results, average):
        for run, scores in results.items():
            trained_on = _trained_on(results, run.system) or None
            row = rows.setdefault(run.system, {"System": run.system, "Trained on": trained_on, "Mode": run.mode})
            row[f"{title}: {run.dataset}"] = charts.points(headline_scores(scores, average)[title])
    return pd.DataFrame(rows.values())


def score_grid(
    results: Mapping[Run, Scores], average: str, address: Callable[[Run], str | None], selected: Run | None = None
) -> str:
    """Runs of one mode. In-domain cells are boxed, and each column's best is bold."""
    systems = dict.fromkeys(run.system for run in results)
    datasets = list(dict.fromkeys(run.dataset for run in results))
    runs = {(run.system, run.dataset): run for run in results}
    values = {run: headline_scores(scores, average) for run, scores in results.items()}
    titles = _titles(results, average)

    def cell(run: Run | None, title: str) -> str:
        if run is None or (value := values[run][title]) is None:
            return '<td class="absent">–</td>'
        rivals = [values[other][title] or 0 for other in results if other.dataset == run.dataset]
        styles = {"home": home_of(run) == run.dataset, "best": len(rivals) > 1 and value == max(rivals)}
        names = " ".join(name for name, wanted in styles.items() if wanted)
        about = f"{run}, {len(results[run].documents):,} documents{', in-domain' * styles['home']}"
        target = f' href="{escape(href)}"' if (href := address(run)) else ""
        return (
            f'<td class="{names}" style="background:{translucent(BLUE, 0.5 * value**2)}">'
            f'<a{target} title="{escape(about)}">{100 * value:.2f}</a></td>'
        )

    def row(system: str) -> str:
        cells = "".join(
            '<td class="gap"></td>' + "".join(cell(runs.get((system, dataset)), title) for dataset in datasets)
            for title in titles
        )
        trained = f" <small>trained on {escape(names)}</small>" if (names := _trained_on(results, system)) else ""
        style = ' class="selected"' if selected and selected.system == system else ""
        return f'<tr{style}><th scope="row">{escape(system)}{trained}</th>{cells}</tr>'

    groups = "".join(f'<td></td><th class="group" colspan="{len(datasets)}">{title}</th>' for title in titles)
    names = ("<td></td>" + "".join(f"<th>{escape(dataset)}</th>" for dataset in datasets)) * len(titles)
    body = "".join(map(row, systems))
    head = f"<tr><td></td>{groups}</tr><tr><td></td>{names}</tr>"
    return f'<div class="scroll"><table class="grid"><thead>{head}</thead><tbody>{body}</tbody></table></div>'


def unlike_results(results: Mapping[Run, Scores]) -> list[str]:
    """What must be said before a column is read from top to bottom."""
    first: dict[str, Run] = {}
    warnings = []
    for run, scores in results.items():
        other = first.setdefault(run.dataset, run)
        if differences := scores.signature.differences(results[other].signature):
            warnings.append(f"On {run.dataset}, {run.system} and {other.system} differ in {', '.join(differences)}.")
    return warnings


def findings_list(findings: Sequence[Finding], address: Callable[[Evidence], str | None]) -> str:
    def item(finding: Finding) -> str:
        href = address(finding.evidence)
        target = f' href="{escape(href)}"' if href else ""
        onward = f'<span class="onward">{finding.evidence.topic.title()} →</span>' if href else ""
        status = (
            f'<span class="status {finding.status.split()[-1]}" title="{_STATUS_MEANINGS[finding.status]}">'
            f"{finding.status}</span>"
        )
        return f"<li><a{target}>{status}<span>{escape(finding.text)}</span>{onward}</a></li>"

    return f'<ul class="findings">{"".join(map(item, findings))}</ul>'


def _titles(results: Mapping[Run, Scores], average: str) -> list[str]:
    if not any(scores.has_classes for scores in results.values()):
        return ["CoNLL F1"]
    return list(headline_scores(next(iter(results.values())), average))
