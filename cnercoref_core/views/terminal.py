"""Scores as plain text, to be read in a terminal or pasted into a message."""

from cnercoref_core.labeling.clusters import UNASSIGNED
from cnercoref_core.metrics.counts import Counts
from cnercoref_core.metrics.standard import METRIC_NAMES
from cnercoref_core.metrics.typed import THIN_SUPPORT, ClassScore
from cnercoref_core.scoring import Scores
from cnercoref_core.views.text_table import percent, table

_ABSENT = ClassScore.of(Counts())


def format_scores(scores: Scores) -> str:
    documents = len(scores.documents)
    blocks = [
        f"CoNLL F1 {percent(scores.conll_f1)} on {documents:,} document{'s' * (documents != 1)}",
        table(
            [("Metric", "P", "R", "F1")]
            + [(title, *map(percent, scores.standard[name])) for name, title in METRIC_NAMES.items()]
        ),
    ]
    if scores.has_classes:
        blocks += [_class_table(scores), _footnotes(scores)]
    return "\n\n".join([*blocks, f"Signature: {scores.signature}"])


def _class_table(scores: Scores) -> str:
    mention, link, common = scores.mention, scores.link, scores.common_link

    def row(name: str, by_mention: ClassScore, by_link: ClassScore, by_common: ClassScore) -> list[str]:
        return [name, *_cells(by_mention), *_cells(by_link), percent(by_common.f1, 1)]

    def class_row(name: str) -> list[str]:
        return row(name, *(typed.classes.get(name, _ABSENT) for typed in (mention, link, common)))

    macro = [percent(typed.macro_f1, 1) for typed in (mention, link, common)]
    rows = [
        ["Class", "Mentions ", "P", "R", "F1", "Links ", "P", "R", "F1", "Common"],
        *(class_row(name) for name in mention.classes if name != UNASSIGNED),
        ["macro", "", "", "", macro[0], "", "", "", macro[1], macro[2]],
        row("micro", mention.micro, link.micro, common.micro),
        class_row(UNASSIGNED),
        row("all", mention.all, link.all, common.all),
    ]
    lines = table([row[:-1] for row in rows] if scores.mode == "gold-mentions" else rows).split("\n")
    return "\n".join([*lines[:-4], "-" * len(lines[0]), *lines[-4:]])


def _cells(score: ClassScore) -> list[str]:
    support = f"{score.gold:,}{'*' if 0 < score.gold < THIN_SUPPORT else ' '}"
    precision = score.precision if score.gold or score.predicted else None
    return [support, *(percent(share, 1) for share in (precision, score.recall, score.f1))]


def _footnotes(scores: Scores) -> str:
    lines = [f"Mentions and Links count the gold's. * Fewer than {THIN_SUPPORT}: too few to rely on."]
    common = "" if scores.mode == "gold-mentions" else " Common is Link F1 over the mentions that both sides have."
    lines.append(f"Link scores are of mode {scores.mode}.{common}")
    for side in ("gold", "predicted"):
        shares = ", ".join(f"{percent(share, 1)}% {stage}" for stage, share in scores.coverage(side).items())
        lines.append(f"Coverage of {side} mentions: {shares}.")
    return "\n".join(lines)
