"""The best labels in which every `I-` continues a span of its own class.

Labels are numbered as `bio_labels` lists them: `O` is 0, a class's `B-` is odd, and its `I-` follows it.
"""

import numpy as np


def best_valid_labels(scores: np.ndarray) -> list[int]:
    """Viterbi's path through one sentence's scores, by word and label."""
    labels: list[int] = scores.argmax(1).tolist()
    if all(map(_may_follow, [0, *labels], labels)):
        return labels
    best = scores.astype(np.float64)
    best[0, 2::2] = -np.inf
    for word in range(1, len(best)):
        before = best[word - 1]
        reached = np.full_like(before, before.max())
        reached[2::2] = np.maximum(before[1::2], before[2::2])
        best[word] += reached
    label = 0
    for word in reversed(range(len(best))):
        first, stop = (label - 1, label + 1) if _is_inside(label) else (0, None)
        labels[word] = label = first + int(best[word, first:stop].argmax())
    return labels


def _is_inside(label: int) -> bool:
    return label > 0 and label % 2 == 0


def _may_follow(before: int, label: int) -> bool:
    return not _is_inside(label) or before in (label - 1, label)
