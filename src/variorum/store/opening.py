"""From a path or a URL to a database that has today's schema."""

import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import Engine, create_engine, event, make_url
from sqlalchemy.exc import SQLAlchemyError

from variorum.errors import StorageError
from variorum.store import migrations
from variorum.store.backups import files, snapshots
from variorum.store.database import WAIT_FOR_WRITER, Database, storage_error

_POOL: dict[str, Any] = {
    "pool_size": 8,
    "max_overflow": 40,
    # The connection that was used last has the warmest cache.
    "pool_use_lifo": True,
    # Database begins and ends every transaction itself.
    "pool_reset_on_return": None,
    "isolation_level": "AUTOCOMMIT",
    "hide_parameters": True,
}
# Our statements walk indexes. Left alone, PostgreSQL plans a scan while a table is small, and keeps that plan
# as the table grows. It also takes a recursive walk for a large job, and spends long compiling it.
_INDEXES_ONLY = (
    "SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_hashjoin = off; "
    "SET enable_mergejoin = off; SET enable_material = off; SET jit = off"
)
_SESSION = (
    f"SET lock_timeout = '{WAIT_FOR_WRITER}s'; "
    # A server whose machine has vanished would otherwise hold its conversation's lock for two hours.
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3; "
    # With it off, PostgreSQL confirms a write that a crash can still take back.
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
)
# Left alone, libpq waits for minutes or hours when the database's machine has vanished. A URL may say otherwise.
_PATIENCE = {"connect_timeout": 10, "keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}


def open_database(location: Path | str, back_up: bool = True) -> Database:
    """A path opens SQLite, a string is a PostgreSQL URL. An older format is backed up, then migrated."""
    try:
        engine = _sqlite(location) if isinstance(location, Path) else _postgresql(location)
        try:
            migrations.bring_up_to_date(
                engine, before_migrating=partial(_back_up, engine) if back_up else None
            )
        except BaseException:
            engine.dispose()
            raise
    except (SQLAlchemyError, sqlite3.Error) as error:
        failure = storage_error(error)
        if isinstance(location, str):  # A URL can hold a password, so it is not quoted.
            raise failure from error
        raise StorageError(
            "The library at {path} cannot be opened: {cause}. Check the path, and that you may write there.",
            path=location,
            cause=failure.values["cause"],
        ) from error
    return Database(engine)


def _back_up(engine: Engine) -> None:
    snapshots.take(engine, snapshots.name_in(files.folder_for(engine), "before-migration"))


def _sqlite(path: Path) -> Engine:
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
    except OSError as error:
        raise StorageError(
            "The library cannot be made at {path}: {cause}. Choose another place.",
            path=path,
            cause=error.strerror,
        ) from error
    engine = create_engine(
        make_url("sqlite://").set(database=str(path)),
        connect_args={"timeout": WAIT_FOR_WRITER, "cached_statements": 512},
        paramstyle="named",
        **_POOL,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # Otherwise SQLite plans some statements anew for each value, at ten times the cost of running them.
        connection.setconfig(sqlite3.SQLITE_DBCONFIG_ENABLE_QPSG)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive's cache.
        connection.execute("PRAGMA foreign_keys = ON")
        # A commit that extends the log takes longer to sync than one that overwrites it, so the log wraps early.
        connection.execute("PRAGMA wal_autocheckpoint = 250")
        # Otherwise the write-ahead log stays as large as the largest import has made it.
        connection.execute(f"PRAGMA journal_size_limit = {64 * 2**20}")

    return engine


def _postgresql(url: str) -> Engine:
    try:
        given = make_url(url).set(drivername="postgresql+psycopg")
        patience = {name: value for name, value in _PATIENCE.items() if name not in given.query}
        engine = create_engine(
            given,
            client_encoding="utf8",
            connect_args={"application_name": "variorum", **patience},
            # PostgreSQL allows 100 connections by default, which this leaves room for four servers in.
            **_POOL | {"max_overflow": 16},
        )
    except ImportError as error:
        raise StorageError(
            "PostgreSQL needs its driver. In Variorum's folder, run: pip install '.[postgres]'"
        ) from error
    except ValueError as error:
        raise StorageError(
            "The database URL is malformed. Write postgresql://USER@HOST:PORT/NAME."
        ) from error

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(f"{_INDEXES_ONLY}; {_SESSION}")

    return engine
