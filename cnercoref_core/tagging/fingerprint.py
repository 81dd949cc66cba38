"""A revision for a model that lies in a folder."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path


def fingerprint(folder: Path, files: Iterable[Path]) -> str:
    """A hash of the files' names and contents: the same for a copy, and another after any change."""
    digest = hashlib.sha256()
    for path in sorted(files):
        status = path.stat()
        digest.update(path.relative_to(folder).as_posix().encode("utf-8", "surrogateescape"))
        digest.update(_content_hash(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return digest.hexdigest()[:12]


@lru_cache(maxsize=256)
def _content_hash(path: Path, *status: int) -> bytes:
    """`status` only keys the memo, which spares the dashboard reading the weights at every page draw."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
