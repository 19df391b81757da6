"""Messages with their current revisions, and their places in the tree."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, repeat
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import orjson
from sqlalchemy import ColumnElement, and_, bindparam, case, select, union
from sqlalchemy import update as sql_update

from variorum.rules.tree import TOP, Node, Place, top_down
from variorum.store.database import Transaction
from variorum.store.schema import conversations, messages, moves, revisions, roll_backs, versions
from variorum.store.statements import Packed, Row, Statement, among, inserting, listed, updating
from variorum.store.versions import path_chains


class MessageRow(NamedTuple):
    """A live message with its current revision."""

    position: int
    id: int
    version: int
    role: str
    created: int
    model: str | None
    speaker: str | None
    revision_count: int
    reasoned: int | None
    attached: bool
    words: int
    characters: int
    tokens: int
    tokens_estimated: bool
    ending: str | None
    digest: int
    packing: int
    body: bytes
    parent_id: int | None
    current: int
    highest: int
    revision_id: int
    shared: bool

    @property
    def place(self) -> Place:
        return Place(self.version, self.position)

    @property
    def node(self) -> Node:
        return Node(self.id, self.parent_id, self.version, self.position, False)


class Shown(NamedTuple):
    """What a reader is shown of some messages, a column at a time. `MessageRow` begins with the same fields."""

    position: Sequence[int]
    id: Sequence[int]
    version: Sequence[int]
    role: Sequence[str]
    created: Sequence[int]
    model: Sequence[str | None]
    speaker: Sequence[str | None]
    revision_count: Sequence[int]
    reasoned: Sequence[int | None]
    attached: Sequence[bool]
    words: Sequence[int]
    characters: Sequence[int]
    tokens: Sequence[int]
    tokens_estimated: Sequence[bool]
    ending: Sequence[str | None]
    digest: Sequence[int]
    packing: Sequence[int]
    body: Sequence[bytes]


_m, _r = messages.c, revisions.c
_here = _m.conversation_id == bindparam("conversation")
_is_current = and_(_r.message_id == _m.id, _r.number == _m.current)
COLUMNS = [
    _r.id if name == "revision_id" else _m[name] if name in _m else _r[name] for name in MessageRow._fields
]
_columns = select(*COLUMNS)
_live = _columns.join_from(messages, revisions, _is_current).where(_here, _m.position.is_not(None))
_at = and_(_m.version == bindparam("version"), _m.position == bindparam("position"))

_BY_ID = Statement(_live.where(_m.id == bindparam("id")))
_AT = Statement(_live.where(_at))
# The sum keeps the databases from walking the whole conversation.
_SOME = Statement(
    _columns.join_from(messages, revisions, _is_current).where(
        among(_m.id, "ids"), _m.conversation_id + 0 == bindparam("conversation"), _m.position.is_not(None)
    )
)
_AT_INDEX = Statement(_live.where(among(_m.version, "versions"), _m.position == bindparam("position")))
_v = versions.c
_AT_FORKS = Statement(
    union(
        *(
            select(
                select(_m.id)
                .where(_here, _m.version == version, _m.position == _v.first_index)
                .scalar_subquery()
            ).where(_v.conversation_id == bindparam("conversation"))
            for version in (_v.number, _v.parent)
        )
    )
)
_ID_AT = Statement(select(_m.id).where(_here, _at))
_ALL_LIVE = Statement(_live.order_by(_m.position, _m.version))
_WITH_HISTORY = Statement(
    select(_m.id, _m.current).where(
        among(_m.conversation_id, "conversations"), _m.highest > bindparam("more_than")
    )
)
_CONVERSATION = Statement(
    select(_m.conversation_id, conversations.c.kind)
    .join_from(messages, conversations)
    .where(_m.id == bindparam("id"), conversations.c.owner_id == bindparam("owner"))
    .where(conversations.c.deleted.is_(None))
)


def along_path(*columns: ColumnElement[Any]) -> Statement:
    """Columns of messages and their current revisions, on the path from index `low` to `high`."""
    path = path_chains("low")
    start = case((path.c.first_index > bindparam("low"), path.c.first_index), else_=bindparam("low"))
    on_chain = and_(_here, _m.version == path.c.number, _m.position.between(start, path.c.upto))
    # Outer joins, so that SQLite walks the path first.
    return Statement(
        select(*columns).select_from(path.outerjoin(messages, on_chain).outerjoin(revisions, _is_current))
    )


_PATH = along_path(*COLUMNS)
_SHOWN_PATH = along_path(Packed(*COLUMNS[: len(Shown._fields) - 1]), _r.body)


def find(db: Transaction, conversation: int, id: int) -> MessageRow | None:
    row = db.one(_BY_ID, conversation=conversation, id=id)
    return MessageRow._make(row) if row else None


def some(db: Transaction, conversation: int, ids: Iterable[int]) -> dict[int, MessageRow]:
    """Those of them that are live."""
    rows = map(MessageRow._make, db.all(_SOME, conversation=conversation, ids=listed(ids)))
    return {row.id: row for row in rows}


def at_index(db: Transaction, conversation: int, index: int, versions: Iterable[int]) -> list[MessageRow]:
    """By version."""
    rows = db.all(_AT_INDEX, conversation=conversation, position=index, versions=listed(versions))
    return sorted(map(MessageRow._make, rows), key=attrgetter("version"))


def at_forks(db: Transaction, conversation: int) -> dict[Place, MessageRow]:
    """The first message of each version, and the one beside it in the version that it hangs from."""
    rows = some(db, conversation, filter(None, db.column(_AT_FORKS, conversation=conversation)))
    return {Place(row.version, row.position): row for row in rows.values()}


def at(db: Transaction, conversation: int, place: Place) -> MessageRow | None:
    row = db.one(_AT, conversation=conversation, version=place.version, position=place.position)
    return MessageRow._make(row) if row else None


def id_at(db: Transaction, conversation: int, place: Place) -> int | None:
    id: int | None = db.value(
        _ID_AT, conversation=conversation, version=place.version, position=place.position
    )
    return id


def path(db: Transaction, conversation: int, version: int, low: int, high: int) -> list[MessageRow]:
    """The messages of a path from index `low` to `high`, which `version` holds."""
    rows = db.all(_PATH, conversation=conversation, version=version, low=low, high=high)
    return sorted(map(MessageRow._make, rows))


def shown_path(db: Transaction, conversation: int, version: int, low: int, high: int) -> Shown:
    """As `path`, which must not be empty."""
    rows = db.all(_SHOWN_PATH, conversation=conversation, version=version, low=low, high=high)
    packed, bodies = zip(*rows, strict=True)
    columns = [*zip(*orjson.loads(f"[{','.join(packed)}]"), strict=True), bodies]
    if columns[0] != tuple(range(low, high + 1)):  # The chains of a path come from the bottom up.
        in_order = itemgetter(*sorted(range(len(rows)), key=columns[0].__getitem__))
        columns = list(map(in_order, columns))
    return Shown._make(columns)


def shown(rows: Sequence[MessageRow]) -> Shown:
    columns = zip(*rows, strict=True) if rows else repeat(())
    return Shown._make(islice(columns, len(Shown._fields)))


def all_live(db: Transaction, conversation: int) -> list[MessageRow]:
    """Of all versions, parents first."""
    return list(map(MessageRow._make, db.all(_ALL_LIVE, conversation=conversation)))


def with_history(db: Transaction, in_conversations: Iterable[int], more_than: int) -> list[Row]:
    """The id and the current revision's number of each message, trashed or not, that has had so many revisions."""
    return db.all(_WITH_HISTORY, conversations=listed(in_conversations), more_than=more_than)


def conversation_of(db: Transaction, owner: int, id: int) -> Row | None:
    """Its id and kind."""
    return db.one(_CONVERSATION, owner=owner, id=id)


def create(db: Transaction, **values: Any) -> int:
    return db.insert(messages, **values)


def update(db: Transaction, id: int, **values: Any) -> None:
    db.update(messages, id, **values)


_nodes = select(_m.id, _m.parent_id, _m.version, _m.position, _m.deleted.is_not(None).label("deleted"))
_below = _nodes.where(among(_m.id, "roots")).cte("below", recursive=True)
_SUBTREES = Statement(select(_below.union_all(_nodes.where(_m.parent_id == _below.c.id))))
_seen = select(_m.id).where(among(_m.id, "roots")).cte("seen", recursive=True)
_AT_OR_BELOW = Statement(select(_seen.union(select(_m.id).where(_m.parent_id == _seen.c.id))))
_above = _nodes.where(_m.id == bindparam("id")).cte("above", recursive=True)
_above = _above.union_all(_nodes.where(_m.id == _above.c.parent_id, _above.c.position.is_(None)))
_LIVE_ANCESTOR = Statement(select(_above.c.version, _above.c.position).where(_above.c.position.is_not(None)))
_NODES = Statement(_nodes.where(_here))
_CHILDREN = Statement(_nodes.where(_m.parent_id == bindparam("id")))
_DELETED_WITH = Statement(select(_m.deleted_with).where(_here, _m.id == bindparam("id")))
_TAKEN = Statement(select(_m.id).where(_here, _m.deleted_with == bindparam("top")))
_OUTSIDE_IDS = Statement(_nodes.add_columns(_m.outside_id).where(_here, _m.outside_id.is_not(None)))
_UNPLACE = Statement(sql_update(messages).where(among(_m.id, "ids")).values(position=None))
_LOG_MOVE = inserting(moves, ("message_id", "change_id", "parent_id", "version", "deleted"))


def nodes(db: Transaction, conversation: int) -> list[Node]:
    """The whole tree with its trash, in no order."""
    return list(map(Node._make, db.all(_NODES, conversation=conversation)))


def subtrees(db: Transaction, roots: Iterable[int]) -> list[Node]:
    """These messages and all below them, trashed or not, parents first."""
    return top_down(list(map(Node._make, db.all(_SUBTREES, roots=listed(roots)))))


def at_or_below(db: Transaction, ids: Iterable[int]) -> set[int]:
    """These messages and all below them, trashed or not. They may stand below each other."""
    return set(db.column(_AT_OR_BELOW, roots=listed(ids)))


def children(db: Transaction, id: int) -> list[Node]:
    return list(map(Node._make, db.all(_CHILDREN, id=id)))


def live_place(db: Transaction, id: int | None) -> Place:
    """The place of a message or, if it is trashed, of its nearest live ancestor."""
    row = db.one(_LIVE_ANCESTOR, id=id) if id else None
    return Place._make(row) if row else TOP


def deleted_with(db: Transaction, conversation: int, id: int) -> int | None:
    """The topmost message of the delete that took this one. None if it is not in this conversation's trash."""
    top: int | None = db.value(_DELETED_WITH, conversation=conversation, id=id)
    return top


def taken_with(db: Transaction, conversation: int, top: int) -> set[int]:
    return set(db.column(_TAKEN, conversation=conversation, top=top))


def imported(db: Transaction, conversation: int) -> dict[str, Node]:
    return {row[-1]: Node._make(row[:-1]) for row in db.all(_OUTSIDE_IDS, conversation=conversation)}


def set_positions(db: Transaction, positions: Mapping[int, int | None]) -> None:
    # Both databases check uniqueness row by row, so all leave their places before any takes a new one.
    if positions:
        db.run(_UNPLACE, ids=listed(positions))
    placed = ({"id": id, "position": position} for id, position in positions.items() if position is not None)
    db.run_many(updating(messages, ("position",)), placed)


def move(db: Transaction, change: int, moved: Sequence[Node], **values: Any) -> None:
    """Logs where the messages stood, then gives them all the same new values."""
    before = (
        {
            "message_id": node.id,
            "change_id": change,
            "parent_id": node.parent_id,
            "version": node.version,
            "deleted": bool(node.deleted),
        }
        for node in moved
    )
    db.run_many(_LOG_MOVE, before)
    db.run_many(updating(messages, tuple(values)), ({"id": node.id, **values} for node in moved))


def log_roll_back(db: Transaction, change: int, id: int, from_number: int, to_number: int) -> None:
    db.insert(roll_backs, message_id=id, change_id=change, from_number=from_number, to_number=to_number)
