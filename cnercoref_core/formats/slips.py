"""Notice offsets that are all off by one, which would otherwise pass for a bad system."""

from collections.abc import Sequence

from cnercoref_core.documents import Document
from cnercoref_core.errors import InputError
from cnercoref_core.formats.layouts import EXCLUSIVE_LAYOUTS, OFFSET_LAYOUTS, restating_ends
from cnercoref_core.formats.tally import Tally

_SLIPS = {
    (0, -1): "their ends move one word back",
    (0, 1): "their ends move one word on",
    (-1, -1): "they move one word back, as if offsets counted from 1",
    (1, 1): "they move one word on",
    (-1, -2): "they are read as counting from 1, with exclusive ends",
}
_FAR_MORE = 2
_TELLING_SHARE = 0.1
_SURE_FROM = 5
_ENOUGH_TO_JUDGE = 20


def check_for_slips(pairs: Sequence[tuple[Document, Document]], source: str, layout: str) -> list[str]:
    """Refuse a slip where the layout leaves room for one and the user has not stated the ends; else return warnings."""
    sides = [(set(gold.mentions), predicted.mentions) for gold, predicted in pairs]
    total = sum(len(spans) for _, spans in sides)
    as_read, tally = 0, Tally()
    for (document, _), (gold, spans) in zip(pairs, sides, strict=True):
        hits, possible = len(gold.intersection(spans)), min(len(gold), len(spans))
        as_read += hits
        # Offsets for another document or tokenisation match next to nothing, but so may a very bad system.
        if possible >= _ENOUGH_TO_JUDGE and hits < _TELLING_SHARE * possible:
            tally.add("documents in which almost no mention matches; check what their offsets count", document.key)
    doubts = list(tally.warnings(source))
    if _FAR_MORE * as_read >= total:
        return doubts

    def matches(slip: tuple[int, int]) -> int:
        return sum((first + slip[0], last + slip[1]) in gold for gold, spans in sides for first, last in spans)

    shifted, slip = max(((matches(slip), slip) for slip in _SLIPS), key=lambda entry: entry[0])
    found = f"{source}: {as_read:,} of {total:,} predicted mentions match the gold"
    if shifted < 2 or shifted <= _FAR_MORE * as_read or shifted - as_read < _TELLING_SHARE * total:
        return doubts
    found += f", but {shifted:,} do if {_SLIPS[slip]}."
    layouts = layout.split(", ")
    if not all(name in OFFSET_LAYOUTS for name in layouts) or (shifted < _SURE_FROM and shifted < total):
        return [f"{found} It was scored as it stands."]
    layout = layouts[0]
    usual, other = ("exclusive", "inclusive") if layout in EXCLUSIVE_LAYOUTS else ("inclusive", "exclusive")
    if slip == (0, 1 if usual == "exclusive" else -1):
        remedy = restating_ends(layout, other)
    elif slip == (0, 1):
        remedy = "If the gold's ends are exclusive, rewrite it with `cnercoref convert --format exclusive`."
    else:
        remedy = "Count words from 0 in both files, with no special token before the first."
    raise InputError(f"{found} {remedy} To score the file as it stands, pass --format {layout}:{usual}.")
