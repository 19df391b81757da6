"""What a user has in the trash, and its removal for good."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, delete, exists, func, null, select

from variorum.store import purged, undo_particulars, undo_texts
from variorum.store.database import Transaction
from variorum.store.generations import drop_redrafts
from variorum.store.revisions import saved
from variorum.store.schema import attachments, conversations, files, folders, messages, revisions
from variorum.store.search import index
from variorum.store.splicing import splice_out
from variorum.store.statements import Statement, among, listed


class TrashRow(NamedTuple):
    id: int
    deleted: int
    name: str | None
    """A folder's name, a conversation's title or a revision's label."""
    conversation_id: int | None = None
    conversation_title: str | None = None
    message_id: int | None = None
    number: int | None = None
    """Of the revision whose text stands for it."""
    saved: bool = False
    """A revision that is labelled, or part of a named moment."""


_f, _c, _m, _r = folders.c, conversations.c, messages.c, revisions.c
_around = folders.alias("around")
# Little is trashed, so a search starts from the index of that. `coalesce` keeps it from starting at the owner.
_in_live_conversation = and_(func.coalesce(_c.owner_id, 0) == bindparam("owner"), _c.deleted.is_(None))


def _went_alone(folder: ColumnElement[Any], deleted: ColumnElement[Any]) -> ColumnElement[bool]:
    """What was trashed with a folder is listed as part of it."""
    return and_(deleted.is_not(None), ~exists().where(_around.c.id == folder, _around.c.deleted == deleted))


_SELECTS = {
    "folder": select(_f.id, _f.deleted, _f.name).where(
        _f.owner_id == bindparam("owner"), _went_alone(_f.parent_id, _f.deleted)
    ),
    "conversation": select(_c.id, _c.deleted, _c.title).where(
        _c.owner_id == bindparam("owner"), _c.copy_of.is_(None), _went_alone(_c.folder_id, _c.deleted)
    ),
    "message": select(_m.id, _m.deleted, null(), _c.id, _c.title, _m.id.label("message"), _m.current)
    .outerjoin_from(messages, conversations)
    .where(_m.deleted_with.is_not(None), _m.deleted_with == _m.id, _in_live_conversation),
    "revision": select(_r.id, _r.deleted, _r.label, _c.id, _c.title, _m.id, _r.number, saved)
    .select_from(revisions.outerjoin(messages).outerjoin(conversations))
    .where(_r.deleted.is_not(None), _m.deleted.is_(None), _in_live_conversation),
}
_LISTS = {
    kind: Statement(
        query.order_by(query.selected_columns[1].desc(), query.selected_columns[0].desc()).limit(
            bindparam("most")
        )
    )
    for kind, query in _SELECTS.items()
}
_SOME = {
    kind: Statement(query.where(among(query.selected_columns[0], "ids"))) for kind, query in _SELECTS.items()
}
_COUNTS = {kind: Statement(query.with_only_columns(func.count())) for kind, query in _SELECTS.items()}

KINDS = tuple(_SELECTS)

_held = select(func.count(func.distinct(_m.id)), func.count(_r.id), func.count().filter(saved)).join_from(
    messages, revisions
)
_IN_CONVERSATIONS = Statement(_held.where(among(_m.conversation_id, "ids")))
_IN_MESSAGES = Statement(_held.where(among(_m.id, "ids")))
_TRASHED_AMONG = Statement(select(_m.id).where(among(_m.id, "ids"), _m.deleted.is_not(None)))
_DELETE_MESSAGES = Statement(delete(messages).where(among(_m.id, "ids")))
_DELETE_UNUSED_FILES = Statement(
    delete(files).where(
        files.c.owner_id == bindparam("owner"), ~exists().where(attachments.c.file_id == files.c.id)
    )
)


def entries(db: Transaction, owner: int, kind: str, most: int | None = None) -> list[TrashRow]:
    """One for each delete, the latest first."""
    return [
        TrashRow(*row) for row in db.all(_LISTS[kind], owner=owner, most=2**63 - 1 if most is None else most)
    ]


def entries_among(db: Transaction, owner: int, kind: str, ids: Iterable[int]) -> list[TrashRow]:
    return [TrashRow(*row) for row in db.all(_SOME[kind], owner=owner, ids=listed(ids))]


def count(db: Transaction, owner: int, kind: str) -> int:
    return int(db.value(_COUNTS[kind], owner=owner))


def held(db: Transaction, in_conversations: Iterable[int], in_messages: Iterable[int]) -> list[int]:
    """How many messages, revisions and saved revisions these hold."""
    rows = db.all(_IN_CONVERSATIONS, ids=listed(in_conversations)) + db.all(
        _IN_MESSAGES, ids=listed(in_messages)
    )
    return [sum(column) for column in zip(*rows, strict=True)]


def purge_messages(db: Transaction, conversation: int, gone: Collection[int]) -> None:
    """Only trashed ones."""
    if trashed := db.column(_TRASHED_AMONG, ids=listed(gone)):
        index.forget_messages(db, trashed)
        undo_texts.drop_joins(db, trashed)
        undo_particulars.forget(db, conversation, trashed)
        splice_out(db, conversation, trashed)
        drop_redrafts(db, conversation, trashed)
        purged.remember(db, conversation, trashed)
        db.run(_DELETE_MESSAGES, ids=listed(trashed))


def purge_conversation(db: Transaction, id: int) -> None:
    index.forget_conversations(db, [id])
    db.delete(conversations, id)


def purge_unused_files(db: Transaction, owner: int) -> None:
    db.run(_DELETE_UNUSED_FILES, owner=owner)
