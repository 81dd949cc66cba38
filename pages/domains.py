"""A system on the dataset it was trained on, against the same system on the others."""

import streamlit as st

from app import pickers, queries, selection, widgets
from cnercoref_core.diagnosis.domains import DomainScores, RunScores, domain_scores, split_domains
from cnercoref_core.diagnosis.resampling import Metric
from cnercoref_core.metrics.typed import THIN_SUPPORT
from cnercoref_core.views import domains, figures, study
from cnercoref_core.workspace import Run

VIEWS = {"sides": "In and out", "gap": "The gap", "distribution": "Class distribution"}
THIN = f"Hatched: under {THIN_SUPPORT} gold items."


def runs_of(system: str) -> tuple[Run, ...]:
    return tuple(one for one in peers if one.system == system)


def scored(runs: tuple[Run, ...]) -> list[RunScores]:
    return study.with_domains(queries.all_scores(runs))


@queries.cached
def scores_by_domain(runs: tuple[Run, ...], metric: Metric) -> DomainScores:
    return domain_scores(scored(runs), metric)


@queries.cached
def support_in_training(runs: tuple[Run, ...]) -> study.Support | None:
    return study.training_support(queries.workspace(), runs)


def sign(runs: tuple[Run, ...]) -> None:
    widgets.signature_line({str(one): scores.signature for one, scores in queries.all_scores(runs).items()})


def show_distribution() -> None:
    names = pickers.distinct(one.dataset for one in peers if queries.scores(one).has_classes)
    widgets.signature_line({name: queries.workspace().gold_scores(name).signature for name in names})
    table = domains.distribution_table({name: queries.workspace().support(name) for name in names})
    widgets.section("What each dataset is about", "The share of its gold mentions in each class, after propagation.")
    widgets.figure(domains.distribution_bars(table, names), "class-distribution")
    with st.expander("As a table"):
        widgets.table(table, "class-distribution", percent=[f"{name}: share" for name in names])


def show_domains() -> None:
    own = runs_of(run.system)
    home, away = split_domains(scored(own))
    if not away:
        sign(own)
        raise widgets.NothingToShow(
            f"{widgets.plain(run.system)} has no out-of-domain run.",
            "Choose another system, or mark what this one was trained on (Data page) and add a run on another dataset.",
        )
    result, support = scores_by_domain(own, metric), support_in_training(own)
    title = figures.metric_title(metric, run.mode)
    if not home:
        widgets.empty_state("There is no in-domain run.", "Add one on the dataset that this system was trained on.")
    if view == "sides":
        show_sides(support, title)
    else:
        sign(own)
        show_gap(result, support, title, [one.dataset for one in away])
    notes = [study.STAND_IN_NOTE] if study.home_of(run) != run.trained_on else []
    st.caption(widgets.plain(" ".join([*notes, *result.warnings])))
    with st.expander(f"{widgets.plain(run.system)} as a table"):
        table = domains.domain_table(result, domains.by_training_support([result], support), support)
        signatures = study.signatures(queries.all_scores(own).values())
        widgets.table(table, f"domains-{metric}", percent=domains.DOMAIN_SHARES, signature=signatures)


def show_sides(support: study.Support | None, title: str) -> None:
    others = pickers.distinct(one.system for one in peers if one.trained_on and one.system != run.system)
    with bar:
        beside = selection.pick_several(
            "Beside", "beside", others, study.trained_elsewhere(peers, run), max_selections=3
        )
    systems = {system: scores_by_domain(runs_of(system), metric) for system in [run.system, *beside]}
    sign(tuple(one for system in systems for one in runs_of(system)))
    ordered = f"Classes run by their mentions in {support.source}. " if support else ""
    guide = f"{domains.BARS_GUIDE} {ordered}{THIN}"
    widgets.section(f"{title}, in and out of domain", guide)
    order = domains.by_training_support(list(systems.values()), support)
    widgets.figure(domains.domain_bars(systems, order, title), f"domains-{metric}")


def show_gap(result: DomainScores, support: study.Support | None, title: str, away: list[str]) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        widgets.section("Out-of-domain minus in-domain", f"Out of domain: {', '.join(away)}. {THIN}")
        widgets.figure(domains.gap_bars(result, domains.by_training_support([result], support), title), "domain-gap")
    with right:
        widgets.section(
            "Does training support explain it?",
            f"Hollow: under {THIN_SUPPORT} gold items out of domain. Crowded points are named on hover.",
        )
        if support:
            widgets.figure(domains.support_scatter(result, support, title), "training-support")
        else:
            widgets.empty_state("The training data is not stored.", "Add the dataset that this system was trained on.")


widgets.heading("Domains", "What a system loses away from the data it was trained on.")
with st.container(horizontal=True):
    run = pickers.run()
peers = study.beside(queries.runs(mode=run.mode), run.dataset)
first_view = "sides" if any(one.trained_on for one in peers) else "distribution"
bar = st.container(horizontal=True)
with bar:
    view = selection.pick("View", "view", list(VIEWS), default=first_view, format_func=VIEWS.__getitem__, buttons=True)
    metric = pickers.metric(run.mode)
pickers.need_classes(queries.scores(run))
if view == "distribution":
    show_distribution()
else:
    show_domains()
