"""Tags, counts and whatever else can be recomputed, in a file of their own."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from cnercoref_core.workspace.database import Database, StorageError, insert, workspace_directory

_FILE = "cache-1.duckdb"  # Another layout takes another name, so releases can share a folder.
_SCHEMA = "CREATE TABLE entries (producer VARCHAR NOT NULL, key VARCHAR NOT NULL, value VARCHAR NOT NULL)"
_CHOSEN = """producer = ? AND key IN (SELECT unnest(from_json(?, '["VARCHAR"]')))"""


class WorkspaceCache:
    """A cache that fails only costs time: it warns once, and then keeps new entries in memory."""

    def __init__(self, directory: Path) -> None:
        self._database = Database(directory / _FILE, _SCHEMA, "`cnercoref workspace clear-cache` starts a new one.")
        self._unsaved: dict[str, dict[str, str]] = {}
        self.problem = ""

    def load(self, producer: str, keys: Sequence[str]) -> dict[str, str]:
        unsaved = self._unsaved.get(producer, {})
        found = {key: unsaved[key] for key in keys if key in unsaved}
        try:
            if len(found) < len(keys) and self._database.exists():
                found.update(self._read(producer, keys))
        except StorageError as error:
            self._warn(error)
        return found

    def save(self, producer: str, entries: Mapping[str, str]) -> None:
        if entries and not self.problem:
            try:
                with self._database.turn(write=True), self._database.transaction() as connection:
                    connection.execute(f"DELETE FROM entries WHERE {_CHOSEN}", [producer, json.dumps(list(entries))])
                    insert(connection, "entries", [(producer, key, value) for key, value in entries.items()])
                return
            except StorageError as error:
                self._warn(error)
        self._unsaved.setdefault(producer, {}).update(entries)

    def clear(self) -> int:
        """Delete the file, which also mends a damaged one, and return its size in bytes."""
        self._unsaved.clear()
        self.problem = ""
        if not self._database.exists():
            return 0
        with self._database.turn(write=True):
            size = self._database.path.stat().st_size if self._database.exists() else 0
            self._database.delete()
        return size

    def _read(self, producer: str, keys: Sequence[str]) -> list[tuple[str, str]]:
        with self._database.turn():
            if not self._database.exists():  # It was cleared while this waited for its turn.
                return []
            with self._database.reader() as connection:
                query = f"SELECT key, value FROM entries WHERE {_CHOSEN}"
                return connection.execute(query, [producer, json.dumps(list(keys))]).fetchall()

    def _warn(self, error: StorageError) -> None:
        import logging

        if not self.problem:
            self.problem = f"Working without the cache, which only costs time. {error}"
            logging.getLogger("cnercoref").warning("warning: %s", self.problem)


def open_cache(directory: Path | None = None) -> WorkspaceCache:
    """Nothing is opened or created until an entry is wanted or saved."""
    return WorkspaceCache(workspace_directory(directory))
