"""Mentions given as character offsets in a string, as fastcoref writes them."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import pairwise

from cnercoref_core.documents import Document, Span
from cnercoref_core.formats import limits
from cnercoref_core.formats.json_fields import GOLD_FIELDS, PREDICTED_FIELDS, Record
from cnercoref_core.formats.layouts import restating_ends
from cnercoref_core.formats.plain_text import tokenise
from cnercoref_core.formats.tally import quoted

_LOOSE_PUNCTUATION = re.compile(r"\s[.,!?](?!\S)")
_ATTACHED_PUNCTUATION = re.compile(r"\w[.,!?](?!\S)")


def read_characters(record: Record, text: str) -> Document:
    """Cut the text into words so that every mention starts and ends at a cut. Alignment then finds the gold's words."""
    clusters = record.clusters(record.cluster_field("clusters"), record.pairs(len(text), "character"))
    spans = [span for cluster in clusters for span in cluster]
    if not record.collector.ends:
        _refuse_inclusive_ends(record, text, spans)
    _check_against_strings(record, text, spans)
    cuts = sorted({edge for first, last in spans for edge in (first, last + 1)})
    # A gold's words are what taggers and users see, so raw text is worth a real tokeniser there.
    is_raw = len(_ATTACHED_PUNCTUATION.findall(text)) > len(_LOOSE_PUNCTUATION.findall(text))
    if is_raw and record.collector.role == "gold":
        tokens = tokenise(text)
    else:
        tokens = ((*match.span(), False) for match in re.finditer(r"\S+", text))
    starts: list[int] = []
    ends: list[int] = []
    sentence_starts = {0}
    for start, end, opens_sentence in tokens:
        if opens_sentence:
            sentence_starts.add(len(starts))
        for left, right in pairwise([start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]):
            starts.append(left)
            ends.append(right)
        if len(starts) > limits.MAX_DOCUMENT_WORDS:
            raise limits.too_long(record.place)

    def in_words(span: Span) -> Span:
        first, last = bisect_left(starts, span[0]), bisect_right(ends, span[1] + 1) - 1
        if first > last:
            raise record.fault(
                f"the mention at character {span[0]} holds only whitespace",
                'Offsets count the characters of "text". If they count words, save the words as a list under "tokens".',
            )
        return first, last

    record.collector.note("offsets count characters")
    words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    document = record.document([words], tuple(tuple(map(in_words, cluster)) for cluster in clusters))
    return replace(document, sentence_starts=tuple(sorted(sentence_starts)) if words else ())


def _check_against_strings(record: Record, text: str, spans: list[Span]) -> None:
    """fastcoref saves each mention's text too, which shows whether `text` was changed after the offsets were taken."""
    groups = record.fields.get("clusters_strings")
    if not isinstance(groups, list) or record.first_of(*PREDICTED_FIELDS, *GOLD_FIELDS):
        return
    strings = {item.strip() for group in groups if isinstance(group, list) for item in group if isinstance(item, str)}
    for first, last in spans if strings else ():
        if (found := text[first : last + 1].strip()) not in strings:
            raise record.fault(
                f'the mention at character {first} is {quoted(found)}, which "clusters_strings" does not hold',
                'Save "text" exactly as the system read it, and the offsets as it gave them.',
            )


def _refuse_inclusive_ends(record: Record, text: str, spans: list[Span]) -> None:
    def ends_word(last: int) -> bool:
        return not (text[last : last + 2].isalnum() and last + 1 < len(text))

    one_short = sum(not ends_word(last) and ends_word(last + 1) for _, last in spans)
    if one_short >= 2 and one_short > 0.7 * len(spans):
        raise record.fault(
            f"{one_short} of {len(spans)} mentions stop one character before the end of a word",
            restating_ends(record.layout, "inclusive", record.collector.role)
            + f" If they are right, state it with --format {record.layout}:exclusive.",
        )
