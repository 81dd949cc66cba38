"""One label a word to spans, and back."""

from collections.abc import Iterable, Sequence

from cnercoref_core.documents import Tag

OUTSIDE = "O"
_OPENS = frozenset("BSU")
_CLOSES = frozenset("ELSU")


def split_label(label: str) -> tuple[str, str]:
    """The position and the class: `B-PER` is ("B", "PER"), a bare `PER` is ("I", "PER"), and `O` is ("O", "")."""
    if label == OUTSIDE:
        return OUTSIDE, ""
    if len(label) > 2 and label[0] in "BIESLU" and label[1] in "-_":
        return label[0], label[2:]
    return "I", label


def bio_labels(classes: Iterable[str]) -> list[str]:
    """`O`, then each class's `B-` and `I-`."""
    return [OUTSIDE, *(f"{position}-{name}" for name in classes for position in "BI")]


def spans_from_labels(labels: Iterable[str], offset: int = 0) -> list[Tag]:
    """Read BIO, IO, BIOES or BILOU. As in conlleval, an `I-` that continues nothing starts a span."""
    spans: list[Tag] = []
    open_class = ""
    for word, label in enumerate(labels, offset):
        position, name = split_label(label)
        if name and name == open_class and position not in _OPENS:
            spans[-1] = (spans[-1][0], word, name)
        elif name:
            spans.append((word, word, name))
        open_class = "" if position in _CLOSES else name
    return spans


def labels_from_spans(spans: Sequence[Tag], length: int) -> list[str]:
    """BIO labels for flat spans."""
    labels = [OUTSIDE] * length
    for first, last, name in spans:
        labels[first : last + 1] = [f"B-{name}", *[f"I-{name}"] * (last - first)]
    return labels
