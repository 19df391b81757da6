"""A backup of a whole library is a SQLite library, whichever database it was taken from."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, NullPool, create_engine, make_url

from variorum.errors import StorageError
from variorum.store import migrations
from variorum.store.backups import files
from variorum.store.database import Database, Transaction

SUFFIX = ".db"
_FORMAT = migrations.format_table.name
_log = logging.getLogger(__name__)


def name_in(folder: Path, kind: str) -> Path:
    return folder / f"{kind}-{files.stamp()}{SUFFIX}"


def take(engine: Engine, path: Path) -> Path:
    """One consistent view, while others go on writing."""
    with _drafting(path) as draft:
        if engine.name == "sqlite":
            copy_file(Path(engine.url.database or ""), draft)
        else:
            with Database(engine).read() as db:
                _from_postgresql(db, draft)
    return path


def take_within(db: Transaction, path: Path) -> Path:
    """Of PostgreSQL, as a transaction sees it."""
    with _drafting(path) as draft:
        _from_postgresql(db, draft)
    return path


@contextmanager
def _drafting(path: Path) -> Iterator[Path]:
    with files.drafting(path, make_folders=True) as draft:
        try:
            yield draft
            with connect(draft) as copy:
                # A file with a write-ahead log could not be read from a read-only disk.
                copy.execute("PRAGMA journal_mode = DELETE")
                verdict = check(copy, "quick_check")
        except sqlite3.Error as error:
            raise files.unwritable(path, str(error)) from error
        if verdict != "ok":
            raise StorageError(
                "The library is damaged, so no backup was kept: {cause}. Run `variorum verify`.",
                cause=verdict,
            )


def check(copy: sqlite3.Connection, pragma: str) -> str:
    """SQLite's verdict on a copy. Damage to the search index alone is mended, since that follows from the texts."""
    if (verdict := _verdict(copy, f"{pragma}(1)")) == "ok":
        return verdict
    tables = [name for (name,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    others = [name for name in tables if not name.startswith("search_")]
    if others == tables or any(_verdict(copy, f'{pragma}("{name}")') != "ok" for name in others):
        return verdict
    _log.warning("The search index is damaged, so its copy starts empty. Run `variorum reindex`.")
    _empty_index(copy)
    return _verdict(copy, f"{pragma}(1)")


def _empty_index(copy: sqlite3.Connection) -> None:
    """Every text then waits to be taken in, so a search of the copy still finds all."""
    # FTS5 makes the tables that are named after its own.
    definitions = copy.execute(
        "SELECT sql FROM sqlite_master WHERE tbl_name GLOB 'search_*' AND tbl_name NOT GLOB 'search_entries_*'"
        " AND sql IS NOT NULL ORDER BY rowid"
    ).fetchall()
    # Dropping a table would read its damaged pages.
    copy.executescript(
        "PRAGMA writable_schema = ON; DELETE FROM sqlite_master WHERE tbl_name GLOB 'search_*';"
        "PRAGMA writable_schema = RESET; VACUUM"
    )
    for (definition,) in definitions:
        copy.execute(definition)
    copy.execute("INSERT INTO search_state VALUES (0)")


def _verdict(copy: sqlite3.Connection, pragma: str) -> str:
    try:
        return str(copy.execute(f"PRAGMA {pragma}").fetchone()[0])
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_CORRUPT:
            raise
        return str(error)


def connect(path: Path, mode: str = "rw", timeout: float = 60) -> closing[sqlite3.Connection]:
    uri = f"{path.absolute().as_uri()}?mode={mode}"
    return closing(sqlite3.connect(uri, timeout=timeout, isolation_level=None, uri=True))


def copy_file(source: Path, target: Path) -> None:
    with connect(source, "ro") as original, connect(target) as copy:
        original.backup(copy)


def columns_of(copy: sqlite3.Connection, table: str) -> list[str]:
    return [row[1] for row in copy.execute(f'PRAGMA table_info("{table}")')]


def quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def sequence_of(db: Transaction, table: str) -> tuple[str, int]:
    """The PostgreSQL sequence of a table's ids, and the last one that it gave."""
    found: tuple[str, int] = db.cursor.execute(
        "SELECT name, coalesce(pg_sequence_last_value(name), 0) FROM pg_get_serial_sequence(%s, 'id') AS name",
        [table],
    ).fetchone()
    return found


def _from_postgresql(db: Transaction, draft: Path) -> None:
    """In the format that the library has, which before a migration is an older one. Restoring builds the index."""
    source: Any = db.cursor
    engine = create_engine(
        make_url("sqlite://").set(database=str(draft)),
        poolclass=NullPool,
        isolation_level="AUTOCOMMIT",
        paramstyle="named",
    )
    migrations.bring_up_to_date(engine, source.execute(f"SELECT version_num FROM {_FORMAT}").fetchone()[0])
    with connect(draft) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        copy.execute("BEGIN")
        for table, definition in copy.execute(
            "SELECT name, sql FROM sqlite_master WHERE type = 'table'"
        ).fetchall():
            if table == _FORMAT or table.startswith(("search_", "sqlite_")):
                continue
            names = columns_of(copy, table)
            with closing(source.stream(f'SELECT {quoted(names)} FROM "{table}"')) as rows:
                places = ", ".join("?" * len(names))
                copy.executemany(f'INSERT INTO "{table}" ({quoted(names)}) VALUES ({places})', rows)
            if "AUTOINCREMENT" in definition:  # Links hold the ids of rows that are gone.
                copy.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table])
                copy.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, sequence_of(db, table)[1]])
        copy.execute("COMMIT")
