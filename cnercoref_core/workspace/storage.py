"""The file of the user's own data. Every change is one transaction, so it is whole or absent."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path

from cnercoref_core.errors import InputError
from cnercoref_core.workspace.catalog import FORMAT_VERSION, Catalog, Dataset, Run, check_format
from cnercoref_core.workspace.database import Database, StorageError, insert
from cnercoref_core.workspace.memo import Memo
from cnercoref_core.workspace.records import Records

_SCHEMA = f"""
CREATE TABLE format (version INTEGER NOT NULL);
INSERT INTO format VALUES ({FORMAT_VERSION});
CREATE TABLE datasets (position INTEGER NOT NULL, entry VARCHAR NOT NULL);
CREATE TABLE runs (position INTEGER NOT NULL, entry VARCHAR NOT NULL);
CREATE TABLE labels (kind VARCHAR, dataset VARCHAR, doc_key VARCHAR, first INTEGER, last INTEGER, label VARCHAR);
CREATE TABLE records (digest VARCHAR NOT NULL, position INTEGER NOT NULL, record VARCHAR NOT NULL)
"""
_IF_DAMAGED = "Restore it from a backup, or import an export into another folder."

_catalogs: Memo[Catalog] = Memo(4)


class JustRemoved(InputError):
    """Another process or session removed the records after this one had read the catalog."""


class Storage:
    def __init__(self, directory: Path) -> None:
        self._database = Database(directory / "workspace.duckdb", _SCHEMA, _IF_DAMAGED, is_users=True)
        self._stamp = directory / "workspace.stamp"

    def catalog(self) -> Catalog:
        """The present catalog, not to be changed. The database is opened only if it was written to since last time."""
        if not self._database.exists():
            return Catalog()
        if known := _catalogs.find(self._state()):
            return known
        with self._database.turn():
            return _catalogs.get(self._state(), self._read_catalog)

    def records(self, digest: str) -> Records:
        with self._database.turn(), self._database.reader() as connection:
            query = "SELECT position, record FROM records WHERE digest = ?"
            rows = sorted(connection.execute(query, [digest]).fetchall())
        records = Records.of_lines(line for _, line in rows)
        if records.digest == digest:
            return records
        if digest in self.catalog().digests():
            raise StorageError(self._database.damaged(f"the records {digest} differ from those stored"))
        raise JustRemoved("that dataset or run has just been removed from the workspace.")

    def check_writable(self) -> None:
        """Fail before long work rather than after it."""
        self.catalog()
        with self._database.turn(write=True):
            self._stamp.open("ab").close()

    @contextmanager
    def editing(self, offered: Iterable[Records] = ()) -> Iterator[Catalog]:
        """Change the catalog in place. It is then stored, with those of the offered records that it names."""
        self.catalog()  # Refuses a newer or damaged workspace before anything in its folder is touched.
        with self._database.turn(write=True):
            catalog = (
                deepcopy(_catalogs.get(self._state(), self._read_catalog)) if self._database.exists() else Catalog()
            )
            before, stored = _tables(catalog), catalog.digests()
            yield catalog
            changed = {table: rows for table, rows in _tables(catalog).items() if rows != before[table]}
            if not changed:
                return
            lines = dict(offered)
            self._stamp.write_bytes(os.urandom(8).hex().encode())
            with self._database.transaction() as connection:
                for table, rows in changed.items():
                    connection.execute(f"DELETE FROM {table}")
                    insert(connection, table, rows)
                for digest in stored - catalog.digests():
                    connection.execute("DELETE FROM records WHERE digest = ?", [digest])
                for digest in sorted(catalog.digests() - stored):
                    insert(connection, "records", [(digest, *numbered) for numbered in enumerate(lines[digest])])
            _catalogs.keep(self._state(), catalog)

    def _state(self) -> tuple[object, ...]:
        """Changes with every write. File times alone are too coarse on some disks, so writers also leave a stamp."""
        status = self._database.path.stat()
        try:
            stamp = self._stamp.read_bytes()
        except OSError:
            stamp = b""
        return self._database.path, status.st_ino, status.st_mtime_ns, status.st_size, stamp

    def _read_catalog(self) -> Catalog:
        catalog = Catalog()
        with self._database.reader() as connection:

            def entries(table: str) -> list[dict[str, object]]:
                return [json.loads(text) for _, text in sorted(connection.execute(f"FROM {table}").fetchall())]

            try:
                [(version,)] = connection.execute("SELECT version FROM format").fetchall()
                check_format(version, self._database.path)
                catalog.datasets = {dataset.name: dataset for dataset in map(Dataset.of, entries("datasets"))}
                catalog.runs = {run.key: run for run in map(Run.of, entries("runs"))}
                for kind, dataset, key, *rest in connection.execute("FROM labels").fetchall():
                    catalog.put_label(kind, dataset, key, *rest)
            except (ValueError, TypeError, AttributeError) as error:
                raise StorageError(self._database.damaged(str(error))) from error
        return catalog


def _tables(catalog: Catalog) -> dict[str, list[tuple[object, ...]]]:
    return {
        "datasets": [(position, dataset.dumps()) for position, dataset in enumerate(catalog.datasets.values())],
        "runs": [(position, run.dumps()) for position, run in enumerate(catalog.runs.values())],
        "labels": [*catalog.label_rows()],
    }
