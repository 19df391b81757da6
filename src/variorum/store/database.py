"""Transactions on SQLite or PostgreSQL."""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, Self

from sqlalchemy import Connection, Dialect, Engine, PoolProxiedConnection, Table
from sqlalchemy.exc import SQLAlchemyError

from variorum.errors import Busy, Invalid, StorageError
from variorum.rules.times import to_micros
from variorum.store.statements import Row, Statement, deleting, inserting, updating

_BEGIN_READ = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}
_BEGIN_WRITE = {"sqlite": "BEGIN IMMEDIATE", "postgresql": "BEGIN ISOLATION LEVEL READ COMMITTED"}
# A round through the pool costs as much as a short read, so the last few connections are not given back to it.
_KEPT_OUT = 4
WAIT_FOR_WRITER = 60  # seconds


class Transaction:
    """A block that joins it enters it.

    A failure of the database ends it, even if the caller goes on. A full disk makes SQLite roll all of it back, and
    later writes would be stored without the earlier ones. PostgreSQL answers COMMIT after a failure by rolling back,
    with no error.
    """

    def __init__(self, cursor: Any, dialect: Dialect, writes: bool) -> None:
        self.cursor = cursor
        self.dialect = dialect
        self.writes = writes
        self.callbacks: list[Callable[[], None]] = []
        self.failure: StorageError | None = None
        self.known: dict[tuple[object, ...], Any] = {}
        """Rows that several steps of one read ask for. A transaction that writes must not use it."""
        self.is_block = False
        """Whether a program's own code runs in it, which may await."""

    def __enter__(self) -> Self:
        if self.failure:
            raise self.failure
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if error is not None and isinstance(error, self.dialect.loaded_dbapi.Error):
            self.failure = storage_error(error)
            raise self.failure from error

    @staticmethod
    def joining(connection: Connection) -> Transaction:
        """The one that a migration runs in."""
        return Transaction(connection.connection.cursor(), connection.dialect, writes=True)

    def all(self, statement: Statement, /, **values: Any) -> list[Row]:
        rows: list[Row] = self.cursor.execute(*statement.prepare(self.dialect, values)).fetchall()
        return rows

    def one(self, statement: Statement, /, **values: Any) -> Row | None:
        rows = self.all(statement, **values)
        return rows[0] if rows else None

    def value(self, statement: Statement, /, **values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.all(statement, **values)
        return rows[0][0] if rows else None

    def column(self, statement: Statement, /, **values: Any) -> list[Any]:
        return [row[0] for row in self.all(statement, **values)]

    def run(self, statement: Statement, /, **values: Any) -> int:
        """Returns how many rows it changed."""
        return int(self.cursor.execute(*statement.prepare(self.dialect, values)).rowcount)

    def run_many(self, statement: Statement, rows: Iterable[Mapping[str, Any]]) -> None:
        if prepared := [statement.prepare(self.dialect, values) for values in rows]:
            self.cursor.executemany(prepared[0][0], [values for _, values in prepared])

    def insert(self, table: Table, /, **values: Any) -> int:
        """Returns the new row's id."""
        returning = self.dialect.name != "sqlite"  # There, RETURNING would fill a temporary table.
        cursor = self.cursor.execute(
            *inserting(table, tuple(values), returning).prepare(self.dialect, values)
        )
        return int(cursor.fetchone()[0] if returning else cursor.lastrowid)

    def update(self, table: Table, id: int, /, **values: Any) -> None:
        self.run(updating(table, tuple(values)), id=id, **values)

    def delete(self, table: Table, id: int, /) -> None:
        self.run(deleting(table), id=id)

    def after_commit(self, callback: Callable[[], None]) -> None:
        self.callbacks.append(callback)


_blocks: ContextVar[tuple[Transaction, ...]] = ContextVar("blocks", default=())
"""Those that this asyncio task is inside."""


class _Open(threading.local):
    transaction: Transaction | None = None
    waits = True


class Database:
    """Safe to share between threads. A thread's nested blocks join its outermost transaction."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._open = _Open()
        # SQLite's own waiting sleeps and polls. This lets the writers of one process queue instead.
        self._queue = threading.Lock() if engine.name == "sqlite" else None
        self._driver_error = engine.dialect.loaded_dbapi.Error
        self._begin_read, self._begin_write = _BEGIN_READ[engine.name], _BEGIN_WRITE[engine.name]
        self._idle: list[PoolProxiedConnection] = []

    @property
    def in_transaction(self) -> bool:
        return self._open.transaction is not None

    def read(self) -> AbstractContextManager[Transaction]:
        """One consistent view of the library."""
        return self._open.transaction or self._transaction(writes=False)

    def write(self) -> AbstractContextManager[Transaction]:
        """All of the block is stored, or none of it."""
        outer = self._open.transaction
        return self._savepoint(outer) if outer else self._transaction(writes=True)

    @contextmanager
    def block(self) -> Iterator[None]:
        """As `write`. If it awaits, no other task may join it: its failure would take their texts."""
        around = _blocks.get()
        with self.write() as db:
            was_block, db.is_block = db.is_block, True
            _blocks.set((*around, db))
            try:
                yield
            finally:
                db.is_block = was_block
                _blocks.set(around)

    @contextmanager
    def at_once(self) -> Iterator[None]:
        """The block's first write raises Busy rather than wait for another. PostgreSQL is always a wait away."""
        if self.engine.name != "sqlite":
            raise Busy
        self._open.waits = False
        try:
            yield
        finally:
            self._open.waits = True

    def started(self) -> int:
        """When the database's server last started, in microseconds since 1970. SQLite has none, and gives 0."""
        if self.engine.name == "sqlite":
            return 0
        with self.read() as db:
            return to_micros(db.cursor.execute("SELECT pg_postmaster_start_time()").fetchone()[0])

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self.engine.dispose()

    @contextmanager
    def _transaction(self, writes: bool) -> Iterator[Transaction]:
        queue = self._queue if writes else None
        if queue and not queue.acquire(blocking=self._open.waits):
            raise Busy
        try:
            connection, cursor = self._begin(writes)
            try:
                self._open.transaction = db = Transaction(cursor, self.engine.dialect, writes)
                yield db
                if db.failure:
                    raise db.failure
                cursor.execute("COMMIT")
            except BaseException as error:
                self._abandon(connection, is_sound=not isinstance(error, StorageError | self._driver_error))
                raise
            finally:
                self._open.transaction = None
            self._keep(connection)
        except (self._driver_error, SQLAlchemyError) as error:
            raise storage_error(error) from error
        finally:
            if queue:
                queue.release()
        for callback in db.callbacks:
            callback()

    def _begin(self, writes: bool) -> tuple[PoolProxiedConnection, Any]:
        if not writes or self._open.waits:
            return self.connect(self._begin_write if writes else self._begin_read)
        connection, cursor = self.connect("PRAGMA busy_timeout = 0")
        try:
            cursor.execute(self._begin_write)
        except self._driver_error as error:  # If it is more than a lock, the write that waits will report it.
            connection.invalidate()
            raise Busy from error
        cursor.execute(f"PRAGMA busy_timeout = {WAIT_FOR_WRITER * 1000}")
        self._open.waits = True  # After this write, Busy could no longer say that nothing was changed.
        return connection, cursor

    def connect(self, sql: str) -> tuple[PoolProxiedConnection, Any]:
        """A connection, and its cursor that has run the statement."""
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self.engine.raw_connection()
            try:
                cursor = connection.cursor()
                cursor.execute(sql)
            except BaseException:
                # A connection from before a restart of PostgreSQL is found dead here, when nothing is lost yet.
                was_cut = getattr(connection.driver_connection, "broken", False)
                connection.invalidate()
                if not was_cut:
                    raise
            else:
                return connection, cursor

    def _keep(self, connection: PoolProxiedConnection) -> None:
        if len(self._idle) < _KEPT_OUT:
            self._idle.append(connection)
        else:
            connection.close()

    def _abandon(self, connection: PoolProxiedConnection, is_sound: bool) -> None:
        try:
            # Also before closing: SQLite would keep its lock for as long as an error holds the cursor.
            connection.rollback()
        except self._driver_error:
            is_sound = False
        if is_sound:
            self._keep(connection)
        else:
            connection.invalidate()

    @contextmanager
    def _savepoint(self, db: Transaction) -> Iterator[Transaction]:
        if not db.writes:
            raise Invalid("Nothing can be written inside a snapshot. Write after the block.")
        if db.is_block and db not in _blocks.get():
            raise Invalid(
                "Another task of this thread has a transaction open. Do not await inside its block."
            )
        callbacks = len(db.callbacks)
        with db:
            db.cursor.execute("SAVEPOINT nested")
            try:
                yield db
            except BaseException as error:
                if not (db.failure or isinstance(error, self._driver_error)):
                    del db.callbacks[callbacks:]
                    db.cursor.execute("ROLLBACK TO nested")
                    db.cursor.execute("RELEASE nested")
                raise
            db.cursor.execute("RELEASE nested")


def storage_error(error: BaseException) -> StorageError:
    # Later lines of a driver's message can quote the row, and so a user's text.
    cause = str(getattr(error, "orig", error)).partition("\n")[0]
    return StorageError(
        "The library's database failed: {cause}. Check the disk and the database, then try again.",
        cause=cause,
    )
