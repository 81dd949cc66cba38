"""Category propagation: a cluster takes the class that most of its assigned mentions have."""

from collections.abc import Iterable

from cnercoref_core.labeling.assignment import Assignment


def majority_label(assignments: Iterable[Assignment | None]) -> str | None:
    """Ties go to the highest mean overlap, then to the alphabetically first class."""
    votes: dict[str, list[Assignment]] = {}
    for assignment in assignments:
        if assignment:
            votes.setdefault(assignment.label, []).append(assignment)
    if len(votes) < 2:
        return next(iter(votes), None)

    from fractions import Fraction  # Rounding must not settle a tie.

    most = max(map(len, votes.values()))
    tied = sorted(label for label, voters in votes.items() if len(voters) == most)
    if len(tied) == 1:
        return tied[0]
    return max(tied, key=lambda label: sum(Fraction(vote.shared, vote.union) for vote in votes[label]))
