"""A diagnosis, a comparison and a sensitivity study as plain text."""

from collections.abc import Mapping, Sequence

from cnercoref_core.diagnosis.comparison import Comparison, Difference, TypedDifferences
from cnercoref_core.diagnosis.curves import CurvePoint
from cnercoref_core.diagnosis.findings import Finding
from cnercoref_core.diagnosis.gains import Gain
from cnercoref_core.diagnosis.label_noise import LabelEffect, Shift
from cnercoref_core.diagnosis.link_recall import recall_bands
from cnercoref_core.diagnosis.sensitivity import AXES, Sensitivity
from cnercoref_core.diagnosis.summary import Diagnosis
from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.typed import THIN_SUPPORT
from cnercoref_core.views.text_table import percent, table

Curves = Mapping[str, Mapping[str, Sequence[CurvePoint]]]
"""By metric, then by class."""

_CONFLATIONS_SHOWN = 8


def format_diagnosis(diagnosis: Diagnosis, findings: Sequence[Finding], effect: LabelEffect | None) -> str:
    blocks = [
        f"CoNLL F1 {percent(diagnosis.conll_f1)} on {_documents(diagnosis.documents)}; "
        f"{percent(diagnosis.conll_f1_all_fixed)} with every error corrected",
        "\n".join(f"- {finding.text} ({finding.status})" for finding in findings),
        _gain_table("Cause", diagnosis.causes),
        _gain_table("Kind of mention error", diagnosis.details),
        _class_table(diagnosis),
        "A gain is the rise in CoNLL F1 when only those errors are corrected. Gains do not add up.",
        _conflation_table(diagnosis),
        _recall_table(diagnosis),
        _label_table(effect) if effect else "",
        f"Signature: {diagnosis.signature}",
    ]
    return "\n\n".join(filter(None, blocks))


def format_comparison(comparison: Comparison, names: Sequence[str], curves: Curves) -> str:
    """`names` are those of all the checkpoints; the last two are A and B."""
    mode = " against ".join(dict.fromkeys(comparison.modes))
    titles = {"conll_f1": "CoNLL F1", "mention": "Mention F1", "link": f"Link F1 ({mode})"}
    blocks = []
    if curves:
        blocks.append("\n".join(f"#{number}: {name}" for number, name in enumerate(names, 1)))
        blocks += [_curve_table(titles[metric], by_class, names) for metric, by_class in curves.items()]
    blocks.append(f"A: {names[-2]}\nB: {names[-1]}\nB minus A on {_documents(comparison.documents)}")
    blocks.append(_difference_table("", [("CoNLL F1", comparison.conll_f1)]))
    if comparison.mention and comparison.link:
        blocks += [_typed_table(titles["mention"], comparison.mention), _typed_table(titles["link"], comparison.link)]
        blocks.append(
            "Verdicts come from a paired permutation test over documents; a class's p is corrected for the number of\n"
            f"classes, and its interval is not. A class needs {THIN_SUPPORT} gold items, in more than one document."
        )
    blocks.append("\n".join(f"Signature: {signature}" for signature in dict.fromkeys(comparison.signatures)))
    return "\n\n".join(blocks)


def format_sensitivity(study: Sensitivity) -> str:
    blocks = [f"{study.resolver} on {study.dataset}, {_documents(study.documents)}"]
    for axis, title in zip(AXES, ("Spurious mentions removed", "Missed mentions added"), strict=True):
        points = getattr(study, axis)
        rows = [
            (
                f"{point.corrected:.0%}",
                f"{point.mentions:,}",
                *map(percent, (point.precision, point.recall, point.conll_f1)),
                _signed(point.conll_f1 - points[0].conll_f1),
            )
            for point in points
        ]
        blocks.append(table([(title.ljust(25), "Mentions", "Precision", "Recall", "CoNLL F1", "Gain"), *rows]))
    return "\n\n".join([*blocks, f"Signature: {study.signature}"])


def _documents(count: int) -> str:
    return f"{count:,} document{'s' * (count != 1)}"


def _signed(share: float | None, digits: int = 2) -> str:
    return "-" if share is None else f"{round(100 * share, digits) + 0.0:+.{digits}f}"


def _interval(low: float | None, high: float | None) -> str:
    return "-" if low is None else f"{_signed(low, 1)} to {_signed(high, 1)}"


def _gain_cells(gain: Gain) -> tuple[str, ...]:
    return f"{gain.count:,}", _signed(gain.gain), _interval(gain.low, gain.high)


def _gain_table(title: str, gains: Mapping[str, Gain]) -> str:
    rows = [(name, *_gain_cells(gain)) for name, gain in gains.items()]
    return table([(title, "Errors", "Gain", "95% interval"), *rows]) if rows else ""


def _class_table(diagnosis: Diagnosis) -> str:
    def costliest(label: str) -> str:
        return next((f"{cause} {_signed(gain.gain)}" for cause, gain in diagnosis.cells[label].items()), "-")

    rows = [(label, *_gain_cells(gain), costliest(label)) for label, gain in diagnosis.classes.items()]
    return table([("Class", "Errors", "Gain", "95% interval", "Costliest cause"), *rows]) if rows else ""


def _conflation_table(diagnosis: Diagnosis) -> str:
    commonest = diagnosis.commonest_conflations()[:_CONFLATIONS_SHOWN]
    rows = [(f"{guest} into {host}", f"{count:,}") for guest, host, count in commonest]
    return table([("Commonest conflations", "Errors"), *rows]) if rows else ""


def _recall_table(diagnosis: Diagnosis) -> str:
    bands = recall_bands(diagnosis.link_recall)
    rows = [(name, f"{found.gold:,}", percent(found.recall, 1)) for name, found in bands.items()]
    return table([("Links", "Gold", "Recall"), *rows]) if rows else ""


def _label_table(effect: LabelEffect) -> str:
    def cells(shift: Shift | None) -> tuple[str, str]:
        if shift is None:
            return "-", "-"
        return percent(shift.f1, 1), f"{percent(shift.low, 1)} to {percent(shift.high, 1)}"

    rows = [
        (label, *cells(shift), *cells(effect.link.get(label)), shift.rates or "none")
        for label, shift in effect.mention.items()
    ]
    return table([("With wrong labels", "Mention F1", "relabelled", "Link F1", "relabelled", "Rates"), *rows])


def _difference_table(title: str, differences: Sequence[tuple[str, Difference]]) -> str:
    rows = [
        (
            name,
            f"{one.support:,}",
            percent(one.a),
            percent(one.b),
            _signed(one.delta),
            _interval(one.low, one.high),
            "-" if one.p_value is None else "<0.001" if one.p_value < 0.001 else f"{one.p_value:.3f}",
            one.verdict,
        )
        for name, one in differences
    ]
    return table([(title, "Gold", "A", "B", "Delta", "95% interval", "p", "Verdict"), *rows])


def _typed_table(title: str, typed: TypedDifferences) -> str:
    classes = [(name, one) for name, one in typed.classes.items() if one.delta is not None or name == UNASSIGNED]
    return _difference_table(title, [*classes, ("macro", typed.macro), ("micro", typed.micro), ("all", typed.all)])


def _curve_table(title: str, curves: Mapping[str, Sequence[CurvePoint]], names: Sequence[str]) -> str:
    rows = [[title, *(f"#{number}" for number in range(1, len(names) + 1))]]
    for label, points in curves.items():
        f1_at = {point.checkpoint: point.f1 for point in points}
        rows.append([label, *(percent(f1_at.get(name), 1) for name in names)])
    return table(rows)
