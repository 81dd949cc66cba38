"""The user's word on gold clusters, as corrections or as verdicts: checked, and read from a sheet."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator

from cnercoref_core.documents import Span
from cnercoref_core.errors import InputError
from cnercoref_core.formats.decoding import Text
from cnercoref_core.formats.tally import quoted
from cnercoref_core.labeling.audit import GoldCluster, Verdicts
from cnercoref_core.labeling.clusters import UNASSIGNED, Corrections

PLACE_COLUMNS = ("doc_key", "first", "last")
AGREES = "ok"
NO_CLASS = "none"

Classes = dict[str, dict[Span, str]]
"""By document key: the first mention of a gold cluster, and a class."""


class ClusterFinder:
    """Finds a gold cluster by any of its mentions."""

    def __init__(self, clusters: Iterable[GoldCluster]) -> None:
        self._homes: dict[str, dict[Span, GoldCluster]] = {}
        for cluster in clusters:
            self._homes.setdefault(cluster.document.key, {}).update(dict.fromkeys(cluster.labeled.mentions, cluster))

    def find(self, key: str, span: Span) -> GoldCluster:
        homes = self._homes.get(key) or self._homes.get(_unguarded(key))
        if homes is None:
            example = f" Its first is {quoted(next(iter(self._homes)))}." if self._homes else ""
            raise InputError(f"the dataset has no document {quoted(key)} with gold clusters.{example}")
        if span not in homes:
            near = min(homes, key=lambda other: abs(other[0] - span[0]) + abs(other[1] - span[1]))
            raise InputError(
                f"no scored gold mention of {quoted(key)} runs from word {span[0]} to {span[1]}. The nearest is "
                f"{near[0]} to {near[1]}, {quoted(homes[near].document.text(near))}."
            )
        return homes[span]


def known_class(typed: str, classes: Collection[str]) -> str:
    """The class that the user means, in whatever case it was typed. A slip must not become a class of its own."""
    spellings = {NO_CLASS: UNASSIGNED} | {name.casefold(): name for name in (*classes, UNASSIGNED)}
    for spelling in (typed.strip(), _unguarded(typed.strip())):
        if found := spelling if spelling in classes else spellings.get(spelling.casefold()):
            return found
    raise InputError(f"{quoted(typed)} is not a class here. Choose from {', '.join(classes)}, or {NO_CLASS}.")


def corrections_for(clusters: Iterable[GoldCluster], verdicts: Verdicts, corrections: Corrections) -> Classes:
    """The corrections that would give every checked cluster the class of its verdict."""
    needed: Classes = {}
    for cluster in clusters:
        truth = cluster.class_in(verdicts)
        if truth and truth != (cluster.class_in(corrections) or cluster.label):
            needed.setdefault(cluster.document.key, {})[cluster.first] = truth
    return needed


def read_sheet(name: str, data: bytes, column: str, finder: ClusterFinder, classes: Collection[str]) -> Classes:
    """The classes in one column of a CSV file. An empty cell is skipped, and `ok` stands for the row's `label`."""
    text = Text(name, data)
    found: Classes = {}
    for line, row in _rows(text, (*PLACE_COLUMNS, column)):
        typed = row.get(column, "").strip()
        if not typed:
            continue
        try:
            cluster = finder.find(row.get("doc_key", ""), _span(row))
            agrees = typed.casefold() == AGREES and row.get("label")
            given = known_class(row["label"] if agrees else typed, classes)
            if found.setdefault(cluster.document.key, {}).setdefault(cluster.first, given) != given:
                raise InputError("an earlier row gives this cluster another class. Keep one of the two.")
        except InputError as error:
            raise InputError(f"{text.name}, line {line}: {error}") from None
    if not found:
        raise InputError(f"{text.name}: the column {column!r} is empty in every row. Fill it in and save as CSV.")
    return found


def _rows(text: Text, needed: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Spreadsheets choose their own separator, and may name it in a first line; people add titles above the header."""
    content = "" if text.is_binary else text.whole()
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(content), delimiter=separator, skipinitialspace=True)
        header: list[str] = []
        try:
            for cells in reader:
                names = [cell.strip().casefold() for cell in cells]
                if set(needed) <= set(names):
                    header = names
                elif header:
                    yield reader.line_num, dict(zip(header, cells, strict=False))
        except csv.Error as error:
            raise InputError(f"{text.name}, line {reader.line_num}: broken CSV ({error}).") from None
        if header:
            return
    raise InputError(f"{text.name}: expected a CSV file with the columns {', '.join(needed)}.")


def _span(row: dict[str, str]) -> Span:
    try:
        first, last = (int(row.get(end, "").strip().removesuffix(".0")) for end in ("first", "last"))
    except ValueError:
        raise InputError("first and last must be whole numbers: the offsets of a mention's words.") from None
    return first, last


def _unguarded(cell: str) -> str:
    """An export puts an apostrophe before text that a spreadsheet would run."""
    return cell[1:] if cell.startswith("'") else cell.strip()
