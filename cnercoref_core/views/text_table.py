"""Tables in plain text."""

from collections.abc import Sequence


def percent(share: float | None, digits: int = 2) -> str:
    return "-" if share is None else f"{100 * share:.{digits}f}"


def table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """Plain aligned columns, which survive being pasted into a message. Numbers align to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
