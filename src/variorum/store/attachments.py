"""Files that are attached to messages. Equal bytes are stored once for each user."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any

from sqlalchemy import bindparam, insert, select

from variorum.rules import ids
from variorum.rules.messages import Attachment
from variorum.store.database import Transaction
from variorum.store.schema import attachments, conversations, files, messages
from variorum.store.statements import Row, Statement, among, listed

Entry = list[Any]
"""An attachment as JSON: the id of its file, its name and its media type."""

_a = attachments.c
_described = select(_a.id, _a.name, _a.media_type, files.c.size).outerjoin_from(attachments, files)

_OF_MESSAGES = Statement(
    _described.add_columns(_a.message_id).where(among(_a.message_id, "ids")).order_by(_a.id)
)
_WITH_DATA = Statement(
    _described.add_columns(files.c.data)
    .join(messages, messages.c.id == _a.message_id)
    .join(conversations, conversations.c.id == messages.c.conversation_id)
    .where(_a.id == bindparam("id"), conversations.c.owner_id == bindparam("owner"))
)
_FILE = Statement(
    select(files.c.id).where(files.c.owner_id == bindparam("owner"), files.c.digest == bindparam("digest"))
)
_ENTRIES = Statement(
    select(_a.id, _a.file_id, _a.name, _a.media_type)
    .where(_a.message_id == bindparam("message"))
    .order_by(_a.id)
)
_KEPT_FILE = Statement(select(files.c.id).where(files.c.id == bindparam("id")))
_COPY = Statement(
    insert(attachments).from_select(
        ["message_id", "file_id", "name", "media_type"],
        select(bindparam("to", type_=_a.message_id.type), _a.file_id, _a.name, _a.media_type)
        .where(_a.message_id == bindparam("source"))
        .order_by(_a.id),
    )
)


def _attachment(row: Row) -> Attachment:
    id, name, media_type, size = row[:4]
    return Attachment(ids.show("a", id), name, media_type, size or 0, missing=size is None)


def of_messages(db: Transaction, message_ids: Iterable[int]) -> dict[int, tuple[Attachment, ...]]:
    found: dict[int, tuple[Attachment, ...]] = defaultdict(tuple)
    for row in db.all(_OF_MESSAGES, ids=listed(message_ids)):
        found[row[-1]] += (_attachment(row),)
    return found


def read(db: Transaction, owner: int, id: int) -> tuple[Attachment, bytes | None] | None:
    row = db.one(_WITH_DATA, owner=owner, id=id)
    return (_attachment(row), row[-1]) if row else None


def keep(db: Transaction, owner: int, data: bytes) -> int:
    """The id of the user's file that has these bytes."""
    digest = sha256(data).hexdigest()
    known: int | None = db.value(_FILE, owner=owner, digest=digest)
    return known or db.insert(files, owner_id=owner, digest=digest, size=len(data), data=data)


def add(db: Transaction, owner: int, message: int, name: str, media_type: str, data: bytes | None) -> None:
    file = None if data is None else keep(db, owner, data)
    db.insert(attachments, message_id=message, file_id=file, name=name, media_type=media_type)
    db.update(messages, message, attached=True)


def fill(db: Transaction, owner: int, attachment: int, data: bytes) -> None:
    """Gives an attachment the bytes that it lacked."""
    db.update(attachments, attachment, file_id=keep(db, owner, data))


def copy(db: Transaction, source: int, to: int) -> None:
    if db.run(_COPY, source=source, to=to):
        db.update(messages, to, attached=True)


def entries(db: Transaction, message: int) -> list[Entry]:
    return [list(row[1:]) for row in db.all(_ENTRIES, message=message)]


def set_entries(db: Transaction, message: int, wanted: Sequence[Entry]) -> None:
    """Those that stay keep their ids. A file that has been purged meanwhile is named without its bytes."""
    lacking = list(wanted)
    for id, *entry in db.all(_ENTRIES, message=message):
        if entry in lacking:
            lacking.remove(entry)
        else:
            db.delete(attachments, id)
    for file, name, media_type in lacking:
        kept = db.value(_KEPT_FILE, id=file)
        db.insert(attachments, message_id=message, file_id=kept, name=name, media_type=media_type)
    db.update(messages, message, attached=bool(wanted))
