"""Uploaded predictions: which files are one system's, and how a few of their mentions read."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import NamedTuple

from cnercoref_core.documents import Corpus, Document, Span, is_placed
from cnercoref_core.errors import InputError
from cnercoref_core.formats import align, read_files
from cnercoref_core.workspace.adding import name_from_file

Upload = tuple[str, bytes]


class Reading(NamedTuple):
    """One system's files on the gold's words, or else why they cannot be."""

    source: str
    suggested_name: str
    aligned: Corpus | None
    error: str = ""


def suggest_name(file_names: Sequence[str]) -> str:
    """What the names begin with, which may be nothing."""
    return commonprefix(list(map(name_from_file, file_names))).strip("_-. ")  # noqa: RUF071


def read_prediction(gold: Corpus, files: Sequence[Upload], layout: str | None = None) -> Reading:
    names = [name for name, _ in files]
    source = names[0] + (f" and {len(names) - 1} more" if names[1:] else "")
    suggestion = suggest_name(names) or "system"
    try:
        return Reading(source, suggestion, align(gold, read_files(files, role="predicted", layout=layout)))
    except InputError as error:
        return Reading(source, suggestion, None, str(error))


def look_like_one_system(readings: Sequence[Reading]) -> bool:
    """Files that were read one by one are parts of one output if no two share a document, or if they are BookNLP's."""
    if any(reading.source.endswith(".entities") for reading in readings):
        return True
    parts = [reading.aligned for reading in readings if reading.aligned]
    keys = [document.key for part in parts for document in part]
    return len(parts) > 1 and len(keys) == len(set(keys))


def sample_mentions(corpus: Corpus, count: int = 3) -> list[tuple[Document, Span]]:
    """Spread from the first mention to the last: an offset that drifts shows only late in a document."""
    mentions = [(one, span) for one in corpus if one.words for span in sorted(one.mentions) if is_placed(span)]
    if len(mentions) <= count:
        return mentions
    return [mentions[step * (len(mentions) - 1) // (count - 1)] for step in range(count)]
