"""Three to five plain sentences on one run, each with the place of its evidence."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from cnercoref_core.diagnosis.comparison import compare_scores
from cnercoref_core.diagnosis.domains import RunScores, domain_scores, split_domains
from cnercoref_core.diagnosis.gains import Gain
from cnercoref_core.diagnosis.intervals import conll_interval
from cnercoref_core.diagnosis.link_recall import recall_by
from cnercoref_core.diagnosis.resampling import MIN_DOCUMENTS
from cnercoref_core.diagnosis.summary import Diagnosis
from cnercoref_core.diagnosis.weaknesses import (
    Status,
    Weakness,
    documents_with,
    gain_status,
    gap_status,
    rank_weaknesses,
    telling_metric,
)
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.typed import THIN_SUPPORT

_MOST = 5
_METRIC_NAMES = {"mention": "Mention F1", "link": "Link F1"}

Topic = Literal["classes", "causes", "errors", "domains", "compare"]


class Evidence(NamedTuple):
    topic: Topic
    system: str
    dataset: str
    mode: str
    label: str | None = None
    cause: str | None = None
    metric: str | None = None
    other_system: str | None = None


class Finding(NamedTuple):
    """`text` is plain text that holds the user's own names. It does not repeat `status`: show the two together."""

    text: str
    status: Status
    evidence: Evidence


def findings(run: RunScores, diagnosis: Diagnosis, runs: Sequence[RunScores] = ()) -> list[Finding]:
    """`runs` may hold other systems and datasets to set this one against. A run with no error has less to be said."""
    weaknesses = rank_weaknesses(run.scores, diagnosis)
    peers = [other for other in runs if other.scores.mode == run.scores.mode]
    candidates = (
        _most_at_stake(run, diagnosis, weaknesses),
        _furthest_short(run, weaknesses),
        _costliest_cause(run, diagnosis),
        _domain_gap(run, peers),
        _closest_rival(run, peers),
        _hardest_form(run, diagnosis),
        _overall(run),
    )
    return list(islice((finding for candidate in candidates for finding in candidate), _MOST))


def _evidence(topic: Topic, run: RunScores) -> Evidence:
    return Evidence(topic, run.system, run.dataset, run.scores.mode)


def _points(share: float) -> str:
    return f"{100 * share:.1f}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _close_call(first: Gain, second: Gain) -> str:
    overlap = first.low is not None and second.high is not None and first.low <= second.high
    return "; their order could be noise" if overlap else ""


def _most_at_stake(run: RunScores, diagnosis: Diagnosis, weaknesses: Sequence[Weakness]) -> Iterator[Finding]:
    if not weaknesses or weaknesses[0].gain <= 0:
        return
    first, *rest = weaknesses
    text = (
        f"Of the classes, {first.label} has the most at stake: correcting its "
        f"{_counted(diagnosis.classes[first.label].count, 'error')} would add {_points(first.gain)} points of CoNLL F1"
    )
    if rest and rest[0].gain > 0:
        text += f", and {rest[0].label} comes next with {_points(rest[0].gain)}"
        text += _close_call(diagnosis.classes[first.label], diagnosis.classes[rest[0].label])
    text += "."
    unassigned = diagnosis.classes.get(UNASSIGNED)
    if unassigned and unassigned.gain > first.gain:
        text += f" Errors in clusters with no class are worth more: {_points(unassigned.gain)}."
    yield Finding(text, first.stake_status, _evidence("errors", run)._replace(label=first.label))


def _furthest_short(run: RunScores, weaknesses: Sequence[Weakness]) -> Iterator[Finding]:
    short = sorted((one for one in weaknesses if one.shortfall > 0), key=lambda one: one.shortfall_rank)
    if not short:
        return
    worst = short[0]
    scope = (
        f"Of the classes with {THIN_SUPPORT} gold {worst.metric}s or more, " if worst.support >= THIN_SUPPORT else ""
    )
    text = (
        f"{scope}{worst.label} falls furthest short: its {_METRIC_NAMES[worst.metric]} is {_points(worst.f1)} on "
        f"{_counted(worst.support, f'gold {worst.metric}')}, against {_points(worst.f1 + worst.shortfall)} overall."
    )
    clear = [one.label for one in short[1:] if one.shortfall_status == "clear"]
    if clear:
        text += f" Clearly below the overall figure: {', '.join(clear[:3])}{' and more' if clear[3:] else ''}."
    evidence = _evidence("classes", run)._replace(label=worst.label, metric=worst.metric)
    yield Finding(text, worst.shortfall_status, evidence)


def _costliest_cause(run: RunScores, diagnosis: Diagnosis) -> Iterator[Finding]:
    (cause, gain), (next_cause, next_gain), *_ = sorted(diagnosis.causes.items(), key=lambda item: -item[1].gain)
    if gain.gain > 0:
        text = (
            f"The costliest cause is “{cause}”: correcting its {_counted(gain.count, 'case')} would take CoNLL F1 "
            f"from {_points(diagnosis.conll_f1)} to {_points(diagnosis.conll_f1 + gain.gain)}."
        )
        if next_gain.gain > 0 and (doubt := _close_call(gain, next_gain)):
            text += f" “{next_cause.capitalize()}” comes next{doubt}."
        yield Finding(text, gain_status(gain, diagnosis.documents), _evidence("causes", run)._replace(cause=cause))


def _domain_gap(run: RunScores, peers: Sequence[RunScores]) -> Iterator[Finding]:
    own = [other for other in peers if other.system == run.system and other.scores.has_classes]
    home, others = split_domains(own)
    if not home or not others:
        return
    metric = telling_metric(run.scores)
    domains = domain_scores(own, metric)
    drops = {label: row for label, row in domains.classes.items() if label != UNASSIGNED and (row.delta or 0) < 0}
    supported = {label: row for label, row in drops.items() if min(row.in_support, row.out_support) >= THIN_SUPPORT}
    if not drops:
        return
    label, row = min((supported or drops).items(), key=lambda item: item[1].delta or 0)
    sides = [home], others
    spread = min(sum(documents_with(one.scores, metric, label) for one in side) for side in sides)
    documents = min(sum(len(one.scores.documents) for one in side) for side in sides)
    status = gap_status(row.out_interval if supported and spread >= MIN_DOCUMENTS else None, row.in_interval, documents)
    text = (
        f"Away from {home.dataset}, where {run.system} was trained, {label} falls furthest"
        f"{' among the classes with enough support' if supported else ''}: its {_METRIC_NAMES[metric]} "
        f"goes from {_points(row.in_domain or 0)} to {_points(row.out_of_domain or 0)} on {' and '.join(row.datasets)}."
    )
    yield Finding(
        " ".join([text, *domains.warnings]), status, _evidence("domains", run)._replace(label=label, metric=metric)
    )


def _closest_rival(run: RunScores, peers: Sequence[RunScores]) -> Iterator[Finding]:
    rivals = [one for one in peers if one.system != run.system and one.scores.signature == run.scores.signature]
    rivals = [one for one in rivals if one.dataset == run.dataset]
    if not rivals:
        return
    rival = max(rivals, key=lambda one: one.scores.conll_f1)
    difference = compare_scores(rival.scores, run.scores).conll_f1
    delta = difference.delta or 0
    standing = f"{_points(abs(delta))} points of CoNLL F1 {'ahead of' if delta > 0 else 'behind'}"
    text = (
        f"{run.system} is {standing if delta else 'level with'} {rival.system}, the best other system on {run.dataset}."
    )
    status: Status = "clear" if difference.significant else "could be noise"
    evidence = _evidence("compare", run)._replace(other_system=rival.system)
    yield Finding(text, "descriptive" if difference.significant is None else status, evidence)


def _hardest_form(run: RunScores, diagnosis: Diagnosis) -> Iterator[Finding]:
    forms = sorted(recall_by(diagnosis.link_recall, "form").items(), key=lambda item: item[1].recall)
    if forms and forms[0][1].recall < forms[-1][1].recall:
        (worst, low), (best, high) = forms[0], forms[-1]
        text = (
            f"Links from {worst}s are the hardest: {low.recall:.0%} are found, against {high.recall:.0%} from {best}s."
        )
        yield Finding(text, "descriptive", _evidence("causes", run))


def _overall(run: RunScores) -> Iterator[Finding]:
    interval = conll_interval(run.scores)
    text = f"CoNLL F1 is {_points(run.scores.conll_f1)} on {_counted(len(run.scores.documents), 'document')}"
    if interval:
        text += f", with a 95% interval from {_points(interval.low)} to {_points(interval.high)}"
    yield Finding(f"{text}.", "clear" if interval else "descriptive", _evidence("classes", run))
