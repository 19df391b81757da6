"""Revisions, stored as reverse deltas.

The newest and the current text are whole. An older one may be a delta against the next revision that exists,
so reading walks down from the nearest whole one. Every so often one stays whole to keep that walk short.
"""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from sqlalchemy import and_, bindparam, delete, exists, func, or_, select
from sqlalchemy import text as sql_text
from sqlalchemy import update as sql_update

from variorum.errors import StorageError
from variorum.rules import ids
from variorum.rules.messages import damage
from variorum.rules.pruning import Standing
from variorum.rules.revisions import REPLY_SOURCES, Draft, Revision, Source
from variorum.rules.times import to_datetime
from variorum.store import packing
from variorum.store.database import Transaction
from variorum.store.messages import MessageRow
from variorum.store.packing import DamagedError, Packing
from variorum.store.schema import BY_MODEL, messages, moment_texts, revisions
from variorum.store.statements import Statement, among, listed

_WHOLE_EVERY = 32
NEWEST = 2**31 - 1


class RevisionRow(NamedTuple):
    id: int
    number: int
    follows: int | None
    change_id: int
    source: str
    agent: bool
    detail: str | None
    label: str | None
    who: str
    created: int
    deleted: int | None
    words: int
    characters: int
    tokens: int
    tokens_estimated: bool
    model: str | None
    ending: str | None
    restored_from: int | None
    origins: str | None
    has_reasoning: bool
    digest: int

    @property
    def origin_ids(self) -> list[int]:
        return json.loads(self.origins) if self.origins else []

    def revision(self, current: int) -> Revision:
        return Revision(
            id=ids.show("r", self.id),
            number=self.number,
            source=Source(self.source),
            agent=bool(self.agent),
            detail=self.detail,
            label=self.label,
            who=self.who,
            created=to_datetime(self.created),
            words=self.words,
            characters=self.characters,
            tokens=self.tokens,
            tokens_estimated=bool(self.tokens_estimated),
            model=self.model,
            has_reasoning=bool(self.has_reasoning),
            current=self.number == current,
            deleted=self.deleted is not None,
            restored_from=ids.show("r", self.restored_from) if self.restored_from else None,
            origins=tuple(ids.show("r", id) for id in self.origin_ids),
        )


_r = revisions.c
_here = _r.message_id == bindparam("message")
_this = and_(_here, _r.number == bindparam("at"))
_live = _r.deleted.is_(None)
saved = or_(_r.label.is_not(None), exists().where(moment_texts.c.revision_id == _r.id))
"""Labelled, or part of a named moment."""
_rows = select(*(_r[name] for name in RevisionRow._fields)).where(_here)
_page = _rows.where(_r.number < bindparam("before")).order_by(_r.number.desc()).limit(bindparam("last"))

_BY_ID = Statement(_rows.where(_r.id == bindparam("id")))
_PAGE = Statement(_page.where(_live))
_PAGE_WITH_TRASH = Statement(_page)
_STANDINGS = Statement(
    select(_r.number, _r.source, saved, _r.deleted.is_not(None)).where(_here).order_by(_r.number)
)
_NUMBERS = Statement(select(_r.number).where(_here).order_by(_r.number.desc()))
_TRASHED = Statement(select(_r.number).where(_here, _r.deleted.is_not(None)))
_IDS = Statement(select(_r.number, _r.id).where(_here, among(_r.number, "numbers")))
_TRASH_COUNT = Statement(select(func.count()).where(_here, _r.deleted.is_not(None)))
_LIVE_AFTER = Statement(select(_r.number).where(_here, _live, _r.number > bindparam("at")))
_REASONING = Statement(select(_r.reasoning).where(_this))
_SET_DELETED = Statement(
    sql_update(revisions).where(_here, among(_r.number, "numbers")).values(deleted=bindparam("when"))
)


def find(db: Transaction, message: int, id: int) -> RevisionRow | None:
    row = db.one(_BY_ID, message=message, id=id)
    return RevisionRow._make(row) if row else None


def page(
    db: Transaction, message: int, deleted: bool = True, last: int = NEWEST, before: int = NEWEST
) -> list[RevisionRow]:
    """Oldest first. It reads no text."""
    rows = db.all(_PAGE_WITH_TRASH if deleted else _PAGE, message=message, last=last, before=before)
    return list(map(RevisionRow._make, reversed(rows)))


def standings(db: Transaction, message: int) -> list[Standing]:
    return list(map(Standing._make, db.all(_STANDINGS, message=message)))


def all_numbers(db: Transaction, message: int) -> list[int]:
    """Newest first. It reads only an index."""
    return db.column(_NUMBERS, message=message)


def trashed_numbers(db: Transaction, message: int) -> set[int]:
    return set(db.column(_TRASHED, message=message))


def ids_by_number(db: Transaction, message: int, numbers: Iterable[int]) -> dict[int, int]:
    return {row[0]: row[1] for row in db.all(_IDS, message=message, numbers=listed(numbers))}


def trash_count(db: Transaction, message: int) -> int:
    return int(db.value(_TRASH_COUNT, message=message))


def live_after(db: Transaction, message: int, number: int) -> list[int]:
    return db.column(_LIVE_AFTER, message=message, at=number)


def update(db: Transaction, id: int, **values: Any) -> None:
    db.update(revisions, id, **values)


def link(db: Transaction, id: int, restored_from: int | None, origins: Collection[int] = ()) -> None:
    db.update(revisions, id, restored_from=restored_from, origins=listed(origins) if origins else None)


def set_deleted(db: Transaction, message: int, numbers: Iterable[int], when: int | None) -> None:
    db.run(_SET_DELETED, message=message, numbers=listed(numbers), when=when)


_reply = or_(*(_r.source == source.value for source in REPLY_SOURCES))
_backwards = select().where(_here, _live, sql_text(BY_MODEL)).order_by(_r.number.desc()).limit(1)
_LATEST_REPLY = Statement(_backwards.add_columns(_r.number, _r.has_reasoning).where(_reply))
_LATEST_MODEL = Statement(
    _backwards.add_columns(_r.model).where(_r.model.is_not(None), _r.number <= bindparam("at"))
)
_COUNT = Statement(select(func.count()).where(_here))


def recount(db: Transaction, message: int) -> None:
    """Renews what a message's row repeats of its history, after revisions were removed or trashed."""
    reply = db.one(_LATEST_REPLY, message=message)
    reasoned = reply[0] if reply and reply[1] else None
    live = db.value(_COUNT, message=message) - trash_count(db, message)  # Each reads only an index.
    db.update(messages, message, revision_count=live, reasoned=reasoned)


def model_at(db: Transaction, message: int, number: int) -> str | None:
    """The last model to have written, up to this revision."""
    model: str | None = db.value(_LATEST_MODEL, message=message, at=number)
    return model


def _damaged(message: int) -> StorageError:
    return damage(ids.show("m", message))


def sound_text(row: MessageRow) -> str | None:
    """None if it is damaged."""
    return packing.text(row.packing, row.body, row.digest)


def current_text(row: MessageRow) -> str:
    return whole_text(row.id, row.packing, row.body, row.digest)


def whole_text(message: int, how: int, body: bytes, digest: int) -> str:
    """Of a revision that is no delta."""
    if (text := packing.text(how, body, digest)) is None:
        raise _damaged(message)
    return text


def mend(db: Transaction, row: MessageRow, text: str) -> bool:
    """If the current text is damaged, stores it again. That also brings back the deltas against it."""
    if is_damaged := sound_text(row) is None:
        _repack(db, row.id, row.current, text.encode(), None)
    return is_damaged


def is_current(row: MessageRow, text: str) -> bool:
    return packing.digest(text.encode()) == row.digest


def reasoning(db: Transaction, message: int, number: int) -> str | None:
    body = db.value(_REASONING, message=message, at=number)
    try:
        return None if body is None else packing.unpack_reasoning(body)
    except DamagedError as error:
        raise _damaged(message) from error


_whole = revisions.alias("whole")
_next_whole = (
    select(_whole.c.number)
    .where(
        _whole.c.message_id == bindparam("message"),
        _whole.c.number >= bindparam("high"),
        _whole.c.packing != Packing.DELTA.value,
    )
    .order_by(_whole.c.number)
    .limit(1)
)
_BODIES = Statement(
    select(_r.number, _r.packing, _r.body, _r.digest)
    .where(_here, _r.number.between(bindparam("low"), func.coalesce(_next_whole.scalar_subquery(), NEWEST)))
    .order_by(_r.number.desc())
)
_neighbour = select(_r.number, _r.packing).where(_here).limit(1)
_BEFORE = Statement(_neighbour.where(_r.number < bindparam("at")).order_by(_r.number.desc()))
_AFTER = Statement(_neighbour.where(_r.number > bindparam("at")).order_by(_r.number))
# Setting the id makes SQLite delete the row and insert it again. Only a delete merges pages that have emptied.
_REPACK = Statement(
    sql_update(revisions).where(_this).values(id=_r.id, packing=bindparam("packing"), body=bindparam("body"))
)
_DELETE = Statement(delete(revisions).where(_here, among(_r.number, "numbers")))


def unpacked(
    db: Transaction, message: int, low: int = 0, high: int = NEWEST
) -> Iterator[tuple[int, bytes | None]]:
    """The numbers and UTF-8 texts from `high` down to `low`, with None for a damaged one."""
    data: bytes | None = None
    for number, how, body, digest in db.all(_BODIES, message=message, low=low, high=high):
        try:
            data = packing.unpack(how, body, digest, data or b"")
        except DamagedError:
            data = None
        if number <= high:
            yield number, data


def texts(db: Transaction, message: int, low: int = 0, high: int = NEWEST) -> Iterator[tuple[int, str]]:
    """Newest first. Each delta is applied once, so this is the way to read many."""
    for number, data in unpacked(db, message, low, high):
        if data is None:
            raise _damaged(message)
        yield number, data.decode()


def text(db: Transaction, message: int, number: int) -> str:
    ((_, found),) = texts(db, message, number, number)
    return found


def _pack(number: int, data: bytes, following: bytes | None) -> tuple[int, bytes]:
    return packing.pack(data, following if number % _WHOLE_EVERY else None)


def _repack(db: Transaction, message: int, number: int, data: bytes, following: bytes | None) -> None:
    how, body = _pack(number, data, following)
    db.run(_REPACK, message=message, at=number, packing=how, body=body)


def insert(
    db: Transaction, message: int, number: int, draft: Draft, following: str | None, **values: Any
) -> int:
    """`following` is the next revision's text, where this one need not stay whole."""
    data = draft.text.encode()
    how, body = _pack(number, data, None if following is None else following.encode())
    return db.insert(
        revisions,
        message_id=message,
        number=number,
        source=draft.source.value,
        detail=draft.detail,
        label=draft.label,
        characters=len(draft.text),
        tokens_estimated=draft.tokens is None,
        model=draft.model,
        ending=draft.ending,
        restored_from=draft.restored_from,
        origins=listed(draft.origins) if draft.origins else None,
        has_reasoning=bool(draft.reasoning),
        reasoning=packing.pack_reasoning(draft.reasoning) if draft.reasoning else None,
        digest=packing.digest(data),
        packing=how,
        body=body,
        **values,
    )


def make_way(db: Transaction, message: int, following: str, current: MessageRow | None = None) -> None:
    """Turns the newest text into a delta against the one that is about to follow it.

    That is mostly the `current` one, which then need not be read again.
    """
    if current and current.current == current.highest:
        newest, data = current.current, (sound_text(current) or "").encode()
    else:
        newest = db.value(_BEFORE, message=message, at=NEWEST)
        data = dict(unpacked(db, message, newest, newest))[newest] or b""
    if data:  # A damaged text stays as it is, and must not keep the author from writing a new one.
        _repack(db, message, newest, data, following.encode())


def make_whole(db: Transaction, message: int, number: int) -> None:
    _repack(db, message, number, text(db, message, number).encode(), None)


def remove(db: Transaction, message: int, numbers: Collection[int]) -> None:
    """Deletes revisions for good, and packs again those that were deltas against them."""
    gone = set(numbers)
    repacked = []
    for number in (number for number in gone if number - 1 not in gone):
        before = db.one(_BEFORE, message=message, at=number)
        if before and before[0] not in gone and before[1] == Packing.DELTA:
            chain = dict(unpacked(db, message, before[0], before[0]))
            last, whole = number, False
            # A whole revision among the removed passes that on, so that no walk grows longer.
            while (after := db.one(_AFTER, message=message, at=last - 1)) and after[0] in gone:
                last, whole = after[0] + 1, whole or after[1] != Packing.DELTA
            following = (
                None if whole or not after else dict(unpacked(db, message, after[0], after[0]))[after[0]]
            )
            repacked.append((before[0], chain[before[0]], following))
    db.run(_DELETE, message=message, numbers=listed(gone))
    for number, data, following in repacked:
        if data is not None:
            _repack(db, message, number, data, following)
