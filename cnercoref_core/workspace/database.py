"""Short, locked connections to a DuckDB file, and its failures in plain words."""

import errno
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from cnercoref_core.errors import InputError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection as Connection

_WAIT_SECONDS = 300
_ROWS_A_STATEMENT = 200
_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "threads": 1,
    "storage_compatibility_version": "v1.0.0",  # The file does not depend on which DuckDB wrote it.
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
}
_CANNOT_WRITE = (errno.EACCES, errno.EPERM, errno.EROFS)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class StorageError(InputError):
    """The fault lies with the workspace's files, not with what the user asked for."""


def workspace_directory(directory: Path | str | None) -> Path:
    chosen = directory or os.environ.get("CNERCOREF_WORKSPACE")
    if not chosen:
        from platformdirs import user_data_path

        chosen = user_data_path("cnercoref", appauthor=False)
    return Path(chosen).expanduser().absolute()


class Database:
    """DuckDB admits one writing process, so threads and processes take turns: connect only inside `turn`."""

    def __init__(self, path: Path, schema: str, if_damaged: str, *, is_users: bool = False) -> None:
        self.path = path
        self._schema = schema
        self._if_damaged = if_damaged
        self._kept = "Nothing stored was changed. " if is_users else ""

    def exists(self) -> bool:
        try:
            self.path.stat()
        except FileNotFoundError:
            return False
        except OSError as error:
            raise StorageError(self._explain(error)) from error
        return True

    @contextmanager
    def turn(self, *, write: bool = False) -> Iterator[None]:
        import duckdb
        from filelock import FileLock

        lock = FileLock(self.path.with_suffix(".lock"))
        try:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                lock.acquire(timeout=_WAIT_SECONDS, poll_interval=0.01)
            except OSError as error:
                # Where not even a lock can be written, the data can still be read.
                if write or error.errno not in _CANNOT_WRITE + _NO_ROOM:
                    raise
            yield
        except (duckdb.Error, OSError, UnicodeError) as error:
            raise StorageError(self._explain(error)) from error
        finally:
            lock.release()

    def reader(self) -> "Connection":
        import duckdb

        return duckdb.connect(self.path, read_only=True, config=_CONFIG)

    @contextmanager
    def transaction(self) -> Iterator["Connection"]:
        import duckdb

        if not self.exists():
            self._create()
        with duckdb.connect(self.path, config=_CONFIG) as connection:
            connection.begin()
            yield connection
            connection.commit()

    def delete(self) -> None:
        _delete(self.path)

    def damaged(self, cause: str) -> str:
        return f"{self.path}: the database is damaged ({cause}). It was left as it is. {self._if_damaged}"

    def _create(self) -> None:
        """Built under another name, since a kill half way leaves a file that DuckDB refuses for good."""
        import duckdb

        draft = self.path.with_suffix(".new")
        _delete(draft)
        with duckdb.connect(draft, config=_CONFIG) as connection:
            connection.execute(f"{self._schema}; CHECKPOINT")
        if _log_of(self.path).exists():  # It belongs to a database that was moved away, and DuckDB would drop it.
            _log_of(self.path).replace(self.path.with_suffix(f".{os.urandom(4).hex()}.old-wal"))
        draft.replace(self.path)

    def _explain(self, error: Exception) -> str:
        folder, text = self.path.parent, str(error)
        if any(os.strerror(code) in text for code in _NO_ROOM):
            return f"{folder}: the disk is full. {self._kept}Free some space and try again."
        if any(os.strerror(code) in text for code in _CANNOT_WRITE):
            return (
                f"{folder}: the workspace is read-only, or not yours to open. {self._kept}"
                "Change its permissions, or choose another folder with --workspace."
            )
        if isinstance(error, NotADirectoryError | FileExistsError):
            return f"{folder}: not a folder. Give --workspace a folder."
        if isinstance(error, TimeoutError) or "lock on file" in text:
            return f"{self.path}: another program holds the database open. Close it and try again."
        if "version number" in text or "newer version" in text:
            return f"{self.path}: written by a newer DuckDB, and left as it is. Upgrade CNER-Coref and DuckDB."
        cause = text.partition("\n")[0][:200]
        if isinstance(error, OSError) or "Out of Memory" in text:
            return f"{folder}: the workspace cannot be used ({cause})."
        return self.damaged(cause)


def insert(connection: "Connection", table: str, rows: Sequence[Sequence[object]]) -> None:
    """Many rows a statement: `executemany` is a hundred times slower, and Arrow takes long to import."""
    for start in range(0, len(rows), _ROWS_A_STATEMENT):
        batch = rows[start : start + _ROWS_A_STATEMENT]
        places = ", ".join([f"({', '.join('?' * len(batch[0]))})"] * len(batch))
        connection.execute(f"INSERT INTO {table} VALUES {places}", list(chain.from_iterable(batch)))


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.wal")


def _delete(path: Path) -> None:
    _log_of(path).unlink(missing_ok=True)
    path.unlink(missing_ok=True)
