"""Puts the backup of a whole library in the place of a library, and keeps the one that was there."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from variorum.errors import Conflict, Invalid, StorageError
from variorum.store import migrations
from variorum.store.backups import files, snapshots
from variorum.store.database import Database, Transaction
from variorum.store.opening import open_database
from variorum.store.schema import metadata
from variorum.store.search import index

KEPT = "before-restore"
_OTHER_CLIENTS = (
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    " AND application_name = 'variorum'"
)
# A token that was revoked since the backup must not come back with it.
_SURVIVORS = "SELECT digest FROM credentials"
_FOUNDED = "SELECT created FROM users ORDER BY id LIMIT 1"


def replace(backup: Path, location: Path | str) -> Path | None:
    """Returns where the old library is now, if there was one."""
    if isinstance(location, Path):
        return _replace_sqlite(backup, location.resolve())
    with closing(open_database(location)) as database:
        folder = files.folder_for(database.engine)
        with files.scratch_in(folder) as scratch:
            _prepare(backup, draft := scratch / "draft")
            with snapshots.connect(draft) as copy:
                return _replace_postgresql(copy, database, folder)


def _prepare(backup: Path, draft: Path) -> None:
    """A checked copy in today's format. The backup itself is only read."""
    try:
        draft.touch(mode=0o600)
        snapshots.copy_file(backup, draft)
        with snapshots.connect(draft) as copy:
            copy.execute(f"SELECT version_num FROM {migrations.format_table.name}")
            sound = snapshots.check(copy, "integrity_check") == "ok"
            if not sound or copy.execute("PRAGMA foreign_key_check").fetchall():
                raise sqlite3.DatabaseError("its tables do not fit together")
    except sqlite3.Error as error:
        raise Invalid(
            "{path} is damaged, or is no backup of a library: {cause}. Nothing was changed. Use another backup.",
            path=backup,
            cause=str(error),
        ) from error
    open_database(draft, back_up=False).close()


def _drop_revoked(copy: sqlite3.Connection, old: sqlite3.Cursor) -> None:
    if old.execute(_FOUNDED).fetchall() == copy.execute(_FOUNDED).fetchall():
        revoked = set(copy.execute(_SURVIVORS).fetchall()) - set(old.execute(_SURVIVORS).fetchall())
        copy.executemany("DELETE FROM credentials WHERE digest = ?", revoked)


def _in_use() -> Conflict:
    return Conflict(
        "The library is in use. Stop the server and other programs that have it open, then try again."
    )


def check_unused(location: Path | str) -> None:
    if isinstance(location, Path):
        with _unused(location):
            return
    with closing(open_database(location)) as database, database.read() as db:
        _check_alone(db)


def _check_alone(db: Transaction) -> None:
    # A connection that has just been closed stays on the list for a moment.
    for _ in range(10):
        db.cursor.execute("SELECT pg_stat_clear_snapshot()")
        if not db.cursor.execute(_OTHER_CLIENTS).fetchone()[0]:
            return
        time.sleep(0.1)
    raise _in_use()


def _replace_sqlite(backup: Path, path: Path) -> Path | None:
    kept = snapshots.name_in(path.parent, f"{path.stem}-{KEPT}") if path.exists() else None
    with files.drafting(path, make_folders=True) as draft:
        _prepare(backup, draft)
        with closing(open_database(draft, back_up=False)) as database, database.write() as db:
            index.build(db)
        if kept:
            with _unused(path) as old, snapshots.connect(draft) as copy, suppress(sqlite3.DatabaseError):
                _drop_revoked(copy, old.cursor())
        # A log that was left beside the new file would be played into it.
        for ending in ("-wal", "-shm", "-journal", ""):
            with suppress(FileNotFoundError):
                aside = kept or snapshots.name_in(path.parent, f"{path.stem}-{KEPT}")
                Path(f"{path}{ending}").rename(f"{aside}{ending}")
    return kept


@contextmanager
def _unused(path: Path) -> Iterator[sqlite3.Connection]:
    with snapshots.connect(path, timeout=0) as old:
        try:
            old.execute("PRAGMA journal_mode = DELETE")  # SQLite refuses this while anyone else has it open.
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                raise _in_use() from None
        yield old


def _replace_postgresql(copy: sqlite3.Connection, database: Database, folder: Path) -> Path | None:
    tables = snapshots.quoted([table.name for table in metadata.sorted_tables])
    with database.write() as db:
        _check_alone(db)
        db.cursor.execute(f"LOCK TABLE {tables} IN ACCESS EXCLUSIVE MODE")
        was_there = db.cursor.execute(_FOUNDED).fetchall()
        kept = snapshots.take_within(db, snapshots.name_in(folder, KEPT)) if was_there else None
        _drop_revoked(copy, db.cursor)
        db.cursor.execute(f"TRUNCATE {tables} CASCADE")
        try:
            for table in metadata.sorted_tables:
                _fill(db, copy, table.name, table.c.keys())
        except sqlite3.Error as error:
            raise StorageError(
                "The backup cannot be read: {cause}. Use another backup.", cause=str(error)
            ) from error
        index.build(db)
    return kept


def _fill(db: Transaction, copy: sqlite3.Connection, table: str, names: list[str]) -> None:
    # In one statement, so that a row may point to a later one of its table.
    with db.cursor.copy(f'COPY "{table}" ({snapshots.quoted(names)}) FROM STDIN') as target:
        for row in copy.execute(f'SELECT {snapshots.quoted(names)} FROM "{table}"'):
            target.write_row(row)
    if "id" in names:
        sequence, last = snapshots.sequence_of(db, table)
        (used,) = copy.execute(
            f'SELECT max(id) FROM (SELECT id FROM "{table}" UNION ALL SELECT seq FROM sqlite_sequence WHERE name = ?)',
            [table],
        ).fetchone()
        db.cursor.execute("SELECT setval(%s, %s)", [sequence, max(last, used or 0, 1)])
