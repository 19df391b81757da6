"""The messages and titles that a search looks at, newest first."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import BigInteger, Boolean, ColumnElement, Select, and_, bindparam, select, tuple_
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from variorum.store.database import Transaction
from variorum.store.messages import COLUMNS, MessageRow
from variorum.store.schema import conversations, folders, messages, revisions
from variorum.store.statements import Row, Statement, among, listed


class Scope(NamedTuple):
    owner: int
    conversations: str | None
    """Their ids, `listed`. None for all of the owner's."""


class Position(NamedTuple):
    """A place in the order of hits, which is descending. At the same time, a title precedes messages."""

    time: int
    is_title: bool
    id: int


class Found(NamedTuple):
    conversation: int
    title: str
    kind: str
    active_version: int
    highest_version: int
    message: MessageRow


_c, _m, _r = conversations.c, messages.c, revisions.c
_visible = and_(_c.owner_id == bindparam("owner"), _c.deleted.is_(None))
_is_current = and_(_r.message_id == _m.id, _r.number == _m.current)
# A subquery for each row leaves the databases no choice but to start from the messages.
_in_visible = select(_c.id).where(_c.id == _m.conversation_id, _visible).scalar_subquery().is_not(None)


def _newest_first(query: Select[Any], time: ColumnElement[int]) -> Select[Any]:
    after = tuple_(bindparam("time", type_=BigInteger), bindparam("id", type_=BigInteger))
    live = query.where(_m.position.is_not(None), _in_visible)
    return live.where(tuple_(time, _m.id) < after).order_by(time.desc(), _m.id.desc())


# The sums keep the databases from walking an index of the whole library to save a small sort.
_ids = _newest_first(select(_m.id), _m.created + 0)
_scoped = among(_m.conversation_id, "conversations")
_IN_SCOPE = Statement(_ids.where(_scoped))
_AMONG = Statement(_ids.where(among(_m.id, "ids")))
_AMONG_IN_SCOPE = Statement(_ids.where(among(_m.id, "ids"), among(_m.conversation_id + 0, "conversations")))

_texts = select(_m.id, _m.created, _m.revision_count, _r.packing, _r.body, _r.digest).select_from(
    messages.outerjoin(revisions, _is_current)
)
_NEWEST_TEXTS = Statement(_newest_first(_texts, _m.created).limit(bindparam("limit")))
_TEXTS = Statement(_texts.where(among(_m.id, "ids")))

_FOUND = Statement(
    select(_c.id, _c.title, _c.kind, _c.active_version, _c.highest_version)
    .add_columns(*COLUMNS)
    .select_from(messages.join(conversations).join(revisions, _is_current))
    .where(among(_m.id, "ids"))
)
_LIVE = Statement(
    select(_r.id).where(
        _r.message_id == bindparam("message"), _r.number == bindparam("at"), _r.deleted.is_(None)
    )
)

_own = select(folders.c.id).where(folders.c.owner_id == bindparam("owner"), folders.c.deleted.is_(None))
_FOLDER = Statement(_own.where(folders.c.id == bindparam("folder")))
_below = _own.where(folders.c.id == bindparam("folder")).cte("below", recursive=True)
_below = _below.union_all(
    select(folders.c.id).where(folders.c.parent_id == _below.c.id, folders.c.deleted.is_(None))
)
_IN_FOLDER = Statement(select(_c.id).where(_visible, _c.folder_id.in_(select(_below.c.id))))


def _bound(after: Position) -> dict[str, int]:
    return {"time": after.time, "id": 2**63 - 1 if after.is_title else after.id}


def in_folder(db: Transaction, owner: int, folder: int) -> list[int] | None:
    """The conversations in a folder and in those below it. None if the owner has no such folder."""
    if db.value(_FOLDER, owner=owner, folder=folder) is None:
        return None
    return db.column(_IN_FOLDER, owner=owner, folder=folder)


def ordered(db: Transaction, scope: Scope, after: Position, ids: Collection[int] | None) -> list[int]:
    """The live messages of the scope that are among `ids`, which only a scope of some conversations can omit."""
    if ids is None:
        return db.column(_IN_SCOPE, **scope._asdict(), **_bound(after))
    statement = _AMONG if scope.conversations is None else _AMONG_IN_SCOPE
    return db.column(statement, **scope._asdict(), **_bound(after), ids=listed(ids))


def newest_texts(db: Transaction, owner: int, after: Position, limit: int) -> list[Row]:
    """For each message: its id, time and count of revisions, and its text's packing, body and digest."""
    return db.all(_NEWEST_TEXTS, owner=owner, limit=limit, **_bound(after))


def texts(db: Transaction, ids: Sequence[int]) -> list[Row]:
    """The same for these messages, in their order."""
    rows = {row[0]: row for row in db.all(_TEXTS, ids=listed(ids))}
    return [rows[id] for id in ids]


def found(db: Transaction, ids: Iterable[int]) -> dict[int, Found]:
    rows = (Found._make((*row[:5], MessageRow._make(row[5:]))) for row in db.all(_FOUND, ids=listed(ids)))
    return {row.message.id: row for row in rows}


def is_live(db: Transaction, message: int, number: int) -> bool:
    """Whether this revision is out of the trash."""
    return db.value(_LIVE, message=message, at=number) is not None


class _MayHold(FunctionElement[bool]):
    """True for an ASCII title that is like the pattern, and for every other title."""

    type = Boolean()
    inherit_cache = True
    _is_implicitly_boolean = True


@compiles(_MayHold)
def _may_hold(element: _MayHold, compiler: SQLCompiler, **options: Any) -> str:
    title, pattern = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"({title} LIKE {pattern} OR length({title}) < length(CAST({title} AS BLOB)))"
    return f'({title} COLLATE "C" ILIKE {pattern} OR length({title}) < octet_length({title}))'


_titles = select(_c.modified, _c.id, _c.title, _c.kind).where(
    _c.deleted.is_(None), _c.modified.between(bindparam("oldest"), bindparam("time"))
)
_titles = _titles.where(_MayHold(_c.title, bindparam("pattern"))).order_by(_c.modified.desc(), _c.id.desc())
_TITLES = Statement(_titles.where(_visible))
_TITLES_IN_SCOPE = Statement(_titles.where(among(_c.id, "conversations")))


def titles(db: Transaction, scope: Scope, word: str, newest: int, oldest: int) -> list[Row]:
    """The time, id, title and kind of conversations whose folded title may hold `word`, of letters and digits."""
    statement = _TITLES if scope.conversations is None else _TITLES_IN_SCOPE
    return db.all(statement, **scope._asdict(), pattern=f"%{word}%", time=newest, oldest=oldest)
