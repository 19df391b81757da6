"""What the logs say of earlier moments: changes, places in the tree, and current revisions."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import and_, bindparam, func, select

from variorum.rules.tree import Node
from variorum.store.database import Transaction
from variorum.store.revisions import RevisionRow
from variorum.store.schema import changes, conversations, messages, moves, revisions, roll_backs, users
from variorum.store.statements import Row, Statement, among, listed

LATEST = 2**63 - 1


class ChangeRow(NamedTuple):
    id: int
    action: str
    created: int
    active_version: int
    who: str | None
    outdated: str | None


class Lifetime(NamedTuple):
    """A message, trashed or not, with what never changes about it and where it now stands."""

    id: int
    parent_id: int | None
    version: int
    deleted: int | None
    change_id: int
    created: int
    role: str
    speaker: str | None
    attached: bool
    current: int


_c, _m, _r, _b = changes.c, messages.c, revisions.c, roll_backs.c
_here = _m.conversation_id == bindparam("conversation")
_changes = (
    select(_c.id, _c.action, _c.created, _c.active_version, users.c.name, _c.outdated)
    .outerjoin_from(changes, users, users.c.id == _c.user_id)
    .where(_c.conversation_id == bindparam("conversation"))
)
_CHANGE = Statement(_changes.where(_c.id == bindparam("id")))
_CHANGE_AT = Statement(_changes.where(_c.created <= bindparam("at")).order_by(_c.id.desc()).limit(1))
_CHANGES = Statement(
    _changes.where(_c.id < bindparam("before")).order_by(_c.id.desc()).limit(bindparam("last"))
)
_TIMES = Statement(
    select(_c.created, _c.action).where(_c.conversation_id == bindparam("conversation")).order_by(_c.id)
)
_LIFETIMES = Statement(select(*(_m[name] for name in Lifetime._fields)).where(_here))
_SOME_LIFETIMES = Statement(select(*(_m[name] for name in Lifetime._fields)).where(among(_m.id, "ids")))
# The sum makes the databases start from the change, and not from all the messages of a long conversation.
_ours = select(_m.id).where(_m.conversation_id + 0 == bindparam("conversation"))
_STIRRED = Statement(
    _ours.where(_m.change_id == bindparam("change")).union(
        _ours.where(_m.id.in_(select(moves.c.message_id).where(moves.c.change_id >= bindparam("change"))))
    )
)
_moves_from = (
    select(moves.c.message_id, moves.c.parent_id, moves.c.version, moves.c.deleted)
    .where(moves.c.change_id > bindparam("change"))
    .order_by(moves.c.id.desc())
)
_MOVES_FROM = Statement(_moves_from.join_from(messages, moves).where(_here))
_SOME_MOVES_FROM = Statement(_moves_from.where(among(moves.c.message_id, "ids")))


def change(db: Transaction, conversation: int, id: int) -> ChangeRow | None:
    row = db.one(_CHANGE, conversation=conversation, id=id)
    return ChangeRow._make(row) if row else None


def change_at(db: Transaction, conversation: int, at: int) -> ChangeRow | None:
    """The last change up to a time."""
    row = db.one(_CHANGE_AT, conversation=conversation, at=at)
    return ChangeRow._make(row) if row else None


def change_page(db: Transaction, conversation: int, last: int, before: int = LATEST) -> list[ChangeRow]:
    """Oldest first."""
    rows = db.all(_CHANGES, conversation=conversation, last=last, before=before)
    return list(map(ChangeRow._make, reversed(rows)))


def change_times(db: Transaction, conversation: int) -> list[Row]:
    """The time and action of every change, oldest first."""
    return db.all(_TIMES, conversation=conversation)


def lifetimes(db: Transaction, conversation: int) -> dict[int, Lifetime]:
    return {row[0]: Lifetime._make(row) for row in db.all(_LIFETIMES, conversation=conversation)}


def some_lifetimes(db: Transaction, ids: Iterable[int]) -> dict[int, Lifetime]:
    return {row[0]: Lifetime._make(row) for row in db.all(_SOME_LIFETIMES, ids=listed(ids))}


def stirred(db: Transaction, conversation: int, change: int) -> list[int]:
    """The messages that a change made, and those that it or a later one moved."""
    return db.column(_STIRRED, conversation=conversation, change=change)


def moved_since(db: Transaction, conversation: int, change: int) -> dict[int, Node]:
    """Where the messages that later changes moved stood after this one."""
    return _earliest_places(db.all(_MOVES_FROM, conversation=conversation, change=change))


def some_moved_since(db: Transaction, ids: Iterable[int], change: int) -> dict[int, Node]:
    return _earliest_places(db.all(_SOME_MOVES_FROM, ids=listed(ids), change=change))


def _earliest_places(rows: Iterable[Row]) -> dict[int, Node]:
    return {id: Node(id, parent, version, None, bool(deleted)) for id, parent, version, deleted in rows}


_later = revisions.alias("later")
_next_number = (
    select(_later.c.number)
    .where(_later.c.message_id == _m.id, _later.c.created > bindparam("at"), _later.c.follows.is_not(None))
    .order_by(_later.c.number)
    .limit(1)
    .scalar_subquery()
)
_NEXT_REVISIONS = Statement(
    select(_m.id, _r.created, _r.number, _r.follows)
    .outerjoin_from(messages, revisions, and_(_r.message_id == _m.id, _r.number == _next_number))
    .where(among(_m.id, "ids"))
)
_ROLL_BACKS = Statement(
    select(_b.message_id, _c.created, _b.from_number, _b.to_number)
    .join_from(roll_backs, changes, _c.id == _b.change_id)
    .where(among(_b.message_id, "ids"))
    .order_by(_b.id)
)
_revision = select(*(_r[name] for name in RevisionRow._fields)).where(_r.message_id == bindparam("message"))
_NUMBERED = Statement(_revision.where(_r.number == bindparam("number")))
_CURRENT = Statement(
    select(_m.id, *(_r[name] for name in RevisionRow._fields))
    .join_from(messages, revisions, and_(_r.message_id == _m.id, _r.number == _m.current))
    .where(among(_m.id, "ids"))
)
_MADE_BY = Statement(_revision.where(_r.created <= bindparam("at")).order_by(_r.number.desc()).limit(1))
_EARLIEST = Statement(_revision.order_by(_r.number).limit(1))


def next_revisions(db: Transaction, message_ids: Iterable[int], at: int) -> dict[int, Row]:
    """By message, its first revision after a time that is still there: its time, its number, what it follows."""
    rows = db.all(_NEXT_REVISIONS, ids=listed(message_ids), at=at)
    return {row[0]: row[1:] for row in rows if row[1] is not None}


def rolled_back(db: Transaction, message_ids: Iterable[int]) -> list[Row]:
    """Oldest first: the message, the time, and the numbers of the current revision before and after."""
    return db.all(_ROLL_BACKS, ids=listed(message_ids))


def revision(db: Transaction, message: int, number: int) -> RevisionRow | None:
    row = db.one(_NUMBERED, message=message, number=number)
    return RevisionRow._make(row) if row else None


def current_revisions(db: Transaction, message_ids: Iterable[int]) -> dict[int, RevisionRow]:
    return {row[0]: RevisionRow._make(row[1:]) for row in db.all(_CURRENT, ids=listed(message_ids))}


def nearest_revision(db: Transaction, message: int, at: int) -> RevisionRow:
    """The last one made up to a time or, if none of those is left, the earliest."""
    return RevisionRow._make(
        db.one(_MADE_BY, message=message, at=at) or db.all(_EARLIEST, message=message)[0]
    )


_REWRITTEN = Statement(
    _ours.join_from(messages, revisions)
    .where(_r.change_id == bindparam("change"))
    .union(_ours.join_from(messages, roll_backs).where(_b.change_id == bindparam("change")))
)
_SPLIT_OFF = Statement(
    select(_m.id)
    .join_from(messages, changes, _c.id == _m.change_id)
    .where(_m.parent_id == bindparam("message"), _c.action == "split")
)
_HOME = Statement(
    select(
        _r.number, _m.id, _m.conversation_id, _m.current, func.coalesce(_m.deleted, conversations.c.deleted)
    )
    .select_from(revisions.join(messages).join(conversations))
    .where(_r.id == bindparam("id"), conversations.c.owner_id == bindparam("owner"))
)
_PLAIN = Statement(
    select(_r.id, _r.source, _r.agent).where(
        among(_r.id, "ids"), _r.follows.is_(None), _r.origins.is_(None), _r.restored_from.is_(None)
    )
)


def rewritten(db: Transaction, conversation: int, change: int) -> set[int]:
    """The messages to which a change gave a text, as far as their histories still tell."""
    return set(db.column(_REWRITTEN, conversation=conversation, change=change))


def last_piece(db: Transaction, message: int) -> int:
    """The message or, if it has been split, the lowest of its pieces."""
    while piece := db.value(_SPLIT_OFF, message=message):
        message = piece
    return message


def home(db: Transaction, owner: int, revision_id: int) -> Row | None:
    """A revision's number. Then its message's id, conversation, current number, and time of trashing."""
    return db.one(_HOME, owner=owner, id=revision_id)


def first_texts(db: Transaction, revision_ids: Collection[int]) -> dict[int, Row]:
    """The source and `agent` of those revisions that follow or copy no other."""
    return {row[0]: row[1:] for row in db.all(_PLAIN, ids=listed(revision_ids))}
