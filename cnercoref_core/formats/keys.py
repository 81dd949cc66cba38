"""Document ids: the several spellings of one id, and stand-ins for files that give none."""

import re
from pathlib import PurePosixPath

from cnercoref_core.documents import Document

NAMED_BY = "named_by"
"""The metadata entry of a document that had no id: "file" when it is alone in its file, else "position"."""

_CONLL_NAME = re.compile(r"\((.*)\)(?: ?;)?(?: ?part ?(\d{1,9}))?|(.*?) ?; ?part ?(\d{1,9})", re.IGNORECASE)
_PART = re.compile(r"(?:/part_|_part_|_)(\d{1,9})$")
_PACKED = (".gz", ".bz2", ".xz", ".zip")
_GENRE = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)/|GUM_([a-z]+)_")


def split_conll_name(text: str) -> tuple[str, int]:
    """The name and part of `(name); part 000`, either of which may be missing."""
    text = " ".join(text.split())
    if match := _CONLL_NAME.fullmatch(text):
        return (match[1] or match[3] or "").strip(), int(match[2] or match[4] or 0)
    return text.rstrip("; "), 0


def canonical_key(key: str) -> str:
    """One spelling for `d`, `d_0`, `d/part_0` and `(d); part 000`, and one for `d_1` and `(d); part 001`."""
    name, part = split_conll_name(key)
    for _ in range(3):  # A name that itself ends in _0 gains another when a tool adds the part.
        if not part and (match := _PART.search(name, 1)):
            name, part = name[: match.start()], int(match[1])
    return f"{name}_{part}" if part else name


def without_part(key: str) -> str:
    return _PART.sub("", key)


def file_stem(name: str) -> str:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.suffix.lower() in _PACKED:
        path = PurePosixPath(path.stem)
    return path.stem


def has_id(document: Document) -> bool:
    return NAMED_BY not in document.metadata


def has_name(document: Document) -> bool:
    """Whether the key, be it an id or a file's name, could name the same document elsewhere."""
    return document.metadata.get(NAMED_BY) != "position"


def genre_in_key(key: str) -> str:
    """OntoNotes and GUM write the genre into the id."""
    match = _GENRE.match(key)
    return match[1] or match[2] if match else ""
