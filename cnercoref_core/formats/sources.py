"""From paths, uploads and archives to named bytes, within the limits."""

import io
import os
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from cnercoref_core.errors import InputError
from cnercoref_core.formats import limits

_COMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh91AY&SY": "bz2", b"\xfd7zXZ\x00": "lzma"}
_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", "__pycache__"}


class File(NamedTuple):
    name: str
    data: bytes
    among_others: bool = False  # Found in a folder or archive, where a stray README is no fault.


def list_folder(folder: Path) -> list[Path]:
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_refuse_unreadable):
        folders[:] = [name for name in folders if not _is_clutter(name)]
        paths += [Path(parent, name) for name in names if not _is_clutter(name)]
        _check_file_count(str(folder), len(paths))
    return sorted(path for path in paths if path.is_file() or not path.exists())


class Unpacker:
    """Counts the bytes of one side against the limit, before it holds them."""

    def __init__(self) -> None:
        self._room = limits.MAX_BYTES
        self._files = 0

    def from_path(self, path: Path, among_others: bool = False) -> Iterator[File]:
        try:
            if path.stat().st_size > self._room:
                raise limits.too_large(str(path))
            if path.is_file():
                data = path.read_bytes()
            else:  # A pipe, such as <(command), has no size to ask for.
                with path.open("rb") as stream:
                    data = _read_at_most(stream, self._room + 1)
        except FileNotFoundError:
            raise InputError(f"{path}: no such file or folder.") from None
        except OSError as error:
            _refuse_unreadable(error)
        return self.from_bytes(File(str(path), data, among_others))

    def from_bytes(self, file: File, depth: int = 0) -> Iterator[File]:
        data = file.data
        compressor = next((module for mark, module in _COMPRESSORS.items() if data.startswith(mark)), "")
        is_zip, is_tar = data.startswith(_ZIP_MARKS), data[257:263] in (b"ustar\0", b"ustar ")
        if not (compressor or is_zip or is_tar):
            self._room -= len(data)
            self._files += 1
            _check_file_count(file.name, self._files)
            if self._room < 0:
                raise limits.too_large(file.name)
            yield file._replace(name=file.name.encode(errors="replace").decode())
            return
        if depth >= limits.MAX_ARCHIVE_DEPTH:
            raise limits.exceeded(file.name, f"{limits.MAX_ARCHIVE_DEPTH} nested archives", "Unpack it first.")
        for member in self._members(file, compressor, is_zip):
            yield from self.from_bytes(member, depth + 1)

    def _members(self, file: File, compressor: str, is_zip: bool) -> Iterator[File]:
        try:
            if compressor:
                module = import_module(compressor)
                yield file._replace(data=self._inflate(file, lambda: module.open(io.BytesIO(file.data))))
            else:
                yield from self._archive_members(file, _zip_entries(file) if is_zip else _tar_entries(file))
        except InputError:
            raise
        except Exception as error:  # Each library has its own many errors for a damaged archive.
            raise InputError(f"{file.name}: cannot be unpacked ({error}). Pack or download it again.") from None

    def _archive_members(self, file: File, entries: list["_Entry"]) -> Iterator[File]:
        _check_file_count(file.name, len(entries))
        entries = [entry for entry in entries if not any(map(_is_clutter, PurePosixPath(entry.name).parts))]
        if not entries:
            raise InputError(f"{file.name}: the archive is empty.")
        _check_unpacked_size(file, sum(entry.size for entry in entries), self._room)
        for entry in sorted(entries, key=lambda entry: entry.name):
            with entry.open() as stream:
                data = _read_at_most(stream, entry.size)
            yield File(f"{file.name}/{entry.name}", data, file.among_others or len(entries) > 1)

    def _inflate(self, file: File, opener: Callable[[], IO[bytes]]) -> bytes:
        with opener() as stream:
            data = _read_at_most(stream, min(limits.RATIO_APPLIES_FROM, self._room) + 1)
            size = len(data)
            while chunk := stream.read(limits.MIB):  # Measure a large file before holding it.
                size += len(chunk)
                _check_unpacked_size(file, size, self._room)
        if size == len(data):
            return data
        with opener() as stream:
            return stream.read(size)


def check_zlib_size(file: File) -> None:
    """Measure a zlib stream that another library is about to unpack whole. Raises `zlib.error` if it is none."""
    inflater, rest, size = zlib.decompressobj(), file.data, 0
    while chunk := inflater.decompress(rest, 16 * limits.MIB):
        rest, size = inflater.unconsumed_tail, size + len(chunk)
        _check_unpacked_size(file, size, limits.MAX_BYTES)


class _Entry(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]]


def _zip_entries(file: File) -> list[_Entry]:
    import zipfile

    archive = zipfile.ZipFile(io.BytesIO(file.data))
    files = [info for info in archive.infolist() if not info.is_dir()]
    # Python unpacks a member of the other methods in one piece, whatever size it declares.
    if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in files):
        raise InputError(f"{file.name}: uses a rare zip method. Unpack it first, or zip it with the default method.")
    return [_Entry(info.filename, info.file_size, partial(archive.open, info)) for info in files]


def _tar_entries(file: File) -> list[_Entry]:
    import tarfile

    archive = tarfile.TarFile(fileobj=io.BytesIO(file.data))
    files = [info for info in archive if info.isfile()]
    return [_Entry(info.name, info.size, partial(archive.fileobject, archive, info)) for info in files]


def _read_at_most(stream: IO[bytes], size: int) -> bytes:
    buffer = io.BytesIO()
    while chunk := stream.read(min(limits.MIB, size - buffer.tell())):
        buffer.write(chunk)
    return buffer.getvalue()


def _check_unpacked_size(file: File, size: int, room: int) -> None:
    if size > room:
        raise limits.too_large(file.name)
    if size > max(limits.RATIO_APPLIES_FROM, limits.MAX_PACKING_RATIO * len(file.data)):
        limit = f"{limits.MAX_PACKING_RATIO} unpacked bytes for each packed one"
        raise limits.exceeded(file.name, limit, "If it really is a corpus, unpack it first.")


def _check_file_count(name: str, count: int) -> None:
    if count > limits.MAX_FILES:
        raise limits.exceeded(name, f"{limits.MAX_FILES:,} files", "Join them into fewer files.")


def _is_clutter(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name.endswith("~") or name.lower() in _CLUTTER


def _refuse_unreadable(error: OSError) -> None:
    raise InputError(f"{error.filename}: cannot be read ({error.strerror}).") from None
