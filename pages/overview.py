"""Findings on one run, above every system's scores on every dataset."""

import streamlit as st

from app import pickers, queries, selection, widgets
from cnercoref_core.diagnosis.findings import Evidence, Finding
from cnercoref_core.views import overview, study
from cnercoref_core.workspace import Run


@queries.cached
def findings_on(run: Run) -> list[Finding]:
    return study.run_findings(queries.workspace(), run, queries.runs())


def evidence_address(evidence: Evidence) -> str:
    values = {"class": evidence.label, "cause": evidence.cause, "metric": evidence.metric}
    values |= {"against": evidence.other_system, "sort": "F1" if evidence.topic == "classes" else ""}
    values["view"] = "gap" if evidence.topic == "domains" else ""
    return selection.address(evidence.topic, {name: value for name, value in values.items() if value})


def run_address(run: Run) -> str:
    return selection.address("classes", {"dataset": run.dataset, "system": run.system})


widgets.heading("Overview", "How good each system is, and where to look first.")
with st.container(horizontal=True):
    run = pickers.run()
    about = "Macro: every class weighs the same. Micro: every mention or link does. Both leave UNASSIGNED out."
    average = selection.pick("Average", "average", overview.AVERAGES, buttons=True, help=about)
results = queries.all_scores(tuple(study.beside(queries.runs(mode=run.mode), run.dataset)))
widgets.signature_line({str(one): scores.signature for one, scores in results.items()})
on_sample = study.is_sample(run.dataset)

widgets.section(f"Findings on {run.system}, {run.dataset}", study.SAMPLE_NOTE if on_sample else "")
place_of_findings = st.container()

guide = f"{overview.GRID_GUIDE} Select a score to see its classes. Mode: {run.mode}."
widgets.section("Systems by datasets", guide)
selection.follow(widgets.highlighted(overview.score_grid(results, average, run_address, run), key="grid"))
widgets.table_exports(overview.overview_table(results, average), "overview", study.signatures(results.values()))
if on_sample and any(study.home_of(one) != one.trained_on for one in results):
    st.caption(study.STAND_IN_NOTE)
widgets.warnings([*overview.unlike_results(results), *results[run].warnings])

with place_of_findings:  # Last, since a new run must first be diagnosed.
    selection.follow(widgets.highlighted(overview.findings_list(findings_on(run), evidence_address), key="findings"))
widgets.preload_charts()
