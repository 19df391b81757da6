"""The texts that an undoable change replaced, out of pruning's reach.

Each is a delta against the text that took its place, since undoing needs that one to be current anyway.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import and_, bindparam, null, or_, select, update

from variorum.store import packing
from variorum.store.database import Transaction
from variorum.store.messages import MessageRow
from variorum.store.revisions import unpacked
from variorum.store.schema import messages, moves, revisions, undo_texts
from variorum.store.statements import Statement, among, listed


class Held(NamedTuple):
    revision_id: int
    digest: int
    replaced_by: int
    packing: int
    body: bytes | None

    def text(self, replacement: str) -> str | None:
        """None once it has been cleared or purged."""
        try:
            data = self.body
            return (
                None
                if data is None
                else packing.unpack(self.packing, data, self.digest, replacement.encode()).decode()
            )
        except packing.DamagedError:
            return None


_u = undo_texts.c
_OF_CHANGE = Statement(
    select(_u.message_id, *(_u[name] for name in Held._fields))
    .where(_u.change_id == bindparam("change"))
    .order_by(_u.id.desc())
)
_drop = update(undo_texts).where(_u.message_id == bindparam("message")).values(body=null())
_IN_FORCE = Statement(
    select(_u.message_id, revisions.c.number, *(_u[name] for name in Held._fields))
    .join_from(messages, undo_texts)
    .join(revisions, and_(revisions.c.message_id == messages.c.id, revisions.c.number == messages.c.current))
    .where(messages.c.conversation_id == bindparam("conversation"))
    .where(revisions.c.digest == _u.replaced_by, _u.body.is_not(None))
)
_DROP_ALL = Statement(_drop)
_DROP = Statement(_drop.where(among(_u.number, "numbers")))
_m, _parent, _holder = messages.c, messages.alias("parent"), messages.alias("holder")
# A merge goes into the parent or, past an instruction or a question, into the parent's parent.
_JOINS = Statement(
    select(_u.id, _holder.c.id, _holder.c.current, _m.id, _m.current)
    .join_from(messages, _parent, _parent.c.id == _m.parent_id)
    .join(moves, moves.c.message_id == _m.id)
    .join(undo_texts, _u.change_id == moves.c.change_id)
    .join(_holder, _holder.c.id == _u.message_id)
    .where(among(_m.id, "ids"), or_(_u.message_id == _m.parent_id, _u.message_id == _parent.c.parent_id))
    .where(_holder.c.role == _m.role, _u.body.is_not(None))
)


def hold(db: Transaction, change: int, row: MessageRow, text: str, replacement: str) -> None:
    base = replacement.encode()
    how, body = packing.pack(text.encode(), base)
    db.insert(
        undo_texts,
        change_id=change,
        message_id=row.id,
        revision_id=row.revision_id,
        number=row.current,
        digest=row.digest,
        replaced_by=packing.digest(base),
        packing=how,
        body=body,
    )


def of_change(db: Transaction, change: int) -> dict[int, list[Held]]:
    """By message, the last replaced first."""
    found = defaultdict(list)
    for message, *held in db.all(_OF_CHANGE, change=change):
        found[message].append(Held._make(held))
    return found


def drop(db: Transaction, message: int, numbers: Collection[int] | None = None) -> None:
    """The rows stay without their texts, so that the change is refused rather than undone in part."""
    if numbers is None:
        db.run(_DROP_ALL, message=message)
    else:
        db.run(_DROP, message=message, numbers=listed(numbers))


def drop_joins(db: Transaction, going: Collection[int]) -> None:
    """Call before purging messages. Undoing their merge would then take their words out and bring nothing back."""
    for id, holder, holder_current, message, current in db.all(_JOINS, ids=listed(going)):
        whole, piece = _data(db, holder, holder_current), _data(db, message, current)
        if whole and piece and piece.strip() in whole:
            db.update(undo_texts, id, body=None)


def _data(db: Transaction, message: int, number: int) -> bytes | None:
    return dict(unpacked(db, message, number, number))[number]


def damaged(db: Transaction, conversation: int) -> Iterator[int]:
    """The messages whose held text does not read. Only those can be checked whose replacement is current."""
    for message, number, *held in db.all(_IN_FORCE, conversation=conversation):
        current = _data(db, message, number)
        if current is not None and Held._make(held).text(current.decode()) is None:
            yield message
