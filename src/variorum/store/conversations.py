"""Conversations, and the log of their changes."""

from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Integer, bindparam, cast, literal_column, select, text

from variorum.rules import ids
from variorum.rules.conversations import Overview, Settings
from variorum.rules.pruning import HistoryLimit, Level, in_force
from variorum.rules.times import to_datetime
from variorum.rules.tree import TOP_CHAIN
from variorum.store import versions
from variorum.store.database import Transaction
from variorum.store.schema import changes, conversations, folders, server_settings, users
from variorum.store.statements import Row, Statement

HISTORY_CEILING = "history_ceiling"


class ConversationRow(NamedTuple):
    id: int
    owner_id: int
    folder_id: int | None
    kind: str
    title: str
    pinned: bool
    archived: bool
    history_limit: int | None
    active_version: int
    highest_version: int
    created: int
    modified: int
    clock: int
    deleted: int | None
    locked_by: int | None
    example: bool

    def overview(self) -> Overview:
        return Overview(
            id=ids.show("c", self.id),
            title=self.title,
            kind=self.kind,
            created=to_datetime(self.created),
            modified=to_datetime(self.modified),
            active_version=self.active_version,
            pinned=bool(self.pinned),
            archived=bool(self.archived),
            folder_id=ids.show("f", self.folder_id) if self.folder_id else None,
            example=bool(self.example),
        )


_c = conversations.c
_rows = select(*(_c[name] for name in ConversationRow._fields)).where(_c.copy_of.is_(None))
_owned = _rows.where(_c.owner_id == bindparam("owner"))
_by_id = _owned.where(_c.id == bindparam("id"))


_FIND = Statement(_by_id)
_LOCK = Statement(_by_id.with_for_update(key_share=True))
_OWNED = Statement(_owned.order_by(_c.id))
_EVERY = Statement(_rows.order_by(_c.id))
_IMPORTED = Statement(
    _owned.where(_c.outside_format == bindparam("format"), _c.outside_id == bindparam("outside"))
)
_SETTINGS = Statement(select(_c.settings).where(_c.id == bindparam("id")))


def _row(row: Row | None) -> ConversationRow | None:
    return ConversationRow._make(row) if row else None


def create(db: Transaction, owner: int, kind: str, title: str, created: int, **more: Any) -> int:
    id = db.insert(
        conversations,
        owner_id=owner,
        kind=kind,
        title=title,
        active_version=1,
        highest_version=1,
        created=created,
        modified=created,
        clock=created,
        **more,
    )
    versions.put(db, id, [TOP_CHAIN])
    versions.mark_active(db, id, 1, created)
    return id


def find(db: Transaction, owner: int, id: int, lock: bool = False) -> ConversationRow | None:
    """In the trash or not. With `lock`, other writers wait until the transaction ends."""
    if db.writes:
        return _row(db.one(_LOCK if lock else _FIND, owner=owner, id=id))
    if (key := (_FIND, owner, id)) not in db.known:
        db.known[key] = _row(db.one(_FIND, owner=owner, id=id))
    row: ConversationRow | None = db.known[key]
    return row


def find_imported(db: Transaction, owner: int, format: str, outside_id: str) -> ConversationRow | None:
    return _row(db.one(_IMPORTED, owner=owner, format=format, outside=outside_id))


@cache
def _newest(in_folder: bool | None, pinned: bool | None, archived: bool | None) -> Statement:
    """A statement for each choice of filters, since only a condition that is spelled out can use its index."""
    query = _owned.where(_c.deleted.is_(None))
    if in_folder is not None:
        query = query.where(_c.folder_id == bindparam("folder") if in_folder else _c.folder_id.is_(None))
    for name, wanted in (("pinned", pinned), ("archived", archived)):
        if wanted is not None:
            query = query.where(text(f"{name} = true" if wanted else f"NOT {name}"))
    ordered = query.order_by(_c.modified.desc(), _c.id.desc())
    return Statement(ordered.limit(bindparam("limit")).offset(bindparam("offset")))


def newest(
    db: Transaction,
    owner: int,
    limit: int,
    offset: int,
    *,
    folder: int | None,
    pinned: bool | None,
    archived: bool | None,
) -> list[ConversationRow]:
    """`folder` is 0 for none. A filter that is None lets all pass."""
    statement = _newest(None if folder is None else folder > 0, pinned, archived)
    return list(
        map(ConversationRow._make, db.all(statement, owner=owner, folder=folder, limit=limit, offset=offset))
    )


def every(db: Transaction, owner: int | None = None) -> list[ConversationRow]:
    """Of one user or of all, and in the trash too."""
    return list(map(ConversationRow._make, db.all(_OWNED, owner=owner) if owner else db.all(_EVERY)))


def update(db: Transaction, id: int, **values: Any) -> None:
    db.update(conversations, id, **values)


def settings(db: Transaction, id: int) -> Settings:
    return Settings.from_json(db.value(_SETTINGS, id=id))


def log_change(db: Transaction, id: int, action: str, user: int, created: int, active_version: int) -> int:
    return db.insert(
        changes,
        conversation_id=id,
        action=action,
        user_id=user,
        created=created,
        active_version=active_version,
    )


def amend_change(db: Transaction, change: int, **values: Any) -> None:
    db.update(changes, change, **values)


_ceiling = select(cast(server_settings.c.value, Integer)).where(server_settings.c.name == HISTORY_CEILING)
_OWNER_LIMITS = Statement(
    select(users.c.history_permission, _ceiling.scalar_subquery(), users.c.history_limit).where(
        users.c.id == bindparam("owner")
    )
)
_folder = select(folders.c.id, folders.c.parent_id, folders.c.history_limit)
_up = (
    _folder.add_columns(literal_column("0").label("height"))
    .where(folders.c.id == bindparam("folder"))
    .cte("up", recursive=True)
)
_up = _up.union_all(_folder.add_columns(_up.c.height + 1).where(folders.c.id == _up.c.parent_id))
_FOLDER_LIMITS = Statement(select(_up.c.id, _up.c.history_limit).order_by(_up.c.height.desc()))


_own_limits = select(_c.id, _c.owner_id, _c.folder_id, _c.history_limit).where(_c.copy_of.is_(None))
_OWN_LIMITS = Statement(_own_limits.where(_c.owner_id == bindparam("owner")))
_ALL_OWN_LIMITS = Statement(_own_limits)
_OWN_LIMIT = Statement(_own_limits.where(_c.id == bindparam("id")))


def own_limits(db: Transaction, owner: int | None, only: int | None) -> list[Row]:
    """Each conversation's id, owner, folder and own limit: of `only` one, of one user or of all. In the trash too."""
    if only:
        return db.all(_OWN_LIMIT, id=only)
    return db.all(_OWN_LIMITS, owner=owner) if owner else db.all(_ALL_OWN_LIMITS)


def limit_levels(
    db: Transaction, owner: int, folder: int | None
) -> list[tuple[int | None, Level, str | None]]:
    """What is set above a conversation in this folder, farthest first."""
    ((permission, ceiling, setting),) = db.all(_OWNER_LIMITS, owner=owner)
    levels: list[tuple[int | None, Level, str | None]] = [
        (ceiling if permission is None else permission, "permission", None),
        (setting, "user", None),
    ]
    if folder:
        levels += [
            (limit, "folder", ids.show("f", id)) for id, limit in db.all(_FOLDER_LIMITS, folder=folder)
        ]
    return levels


def all_levels(db: Transaction, row: ConversationRow) -> list[tuple[int | None, Level, str | None]]:
    return [*limit_levels(db, row.owner_id, row.folder_id), (row.history_limit, "conversation", None)]


def history_limit(db: Transaction, row: ConversationRow) -> HistoryLimit:
    return in_force(all_levels(db, row))
