"""Users."""

from typing import Any

from sqlalchemy import bindparam, func, select, text

from variorum.rules import ids
from variorum.rules.users import User
from variorum.store.database import Transaction
from variorum.store.schema import conversations, users
from variorum.store.statements import Row, Statement

_USERS = select(users.c.id, users.c.name, users.c.admin).order_by(users.c.id)
_EVERYONE = Statement(_USERS)
_FIRST = Statement(_USERS.limit(1))
_BY_ID = Statement(_USERS.where(users.c.id == bindparam("id")))
_NAMED = Statement(_USERS.where(users.c.name == bindparam("name")))
_PASSWORD = Statement(select(users.c.password).where(users.c.id == bindparam("id")))
_LOCK = Statement(select(users.c.id).where(users.c.id == bindparam("id")).with_for_update(key_share=True))
_theirs = conversations.c.owner_id == users.c.id, conversations.c.copy_of.is_(None)
_count = select(func.count()).where(*_theirs).scalar_subquery()
_MEMBERS = Statement(
    _USERS.add_columns(
        users.c.password.is_not(None), users.c.may_add_providers, users.c.history_permission, _count
    )
)
_CREATE_FIRST = Statement(
    text("INSERT INTO users (name, admin, created) VALUES (:name, TRUE, :created) ON CONFLICT DO NOTHING")
)


def create_first(db: Transaction, name: str, created: int) -> User:
    """Two processes may both find a new library empty, and then agree on one first user."""
    db.run(_CREATE_FIRST, name=name, created=created)
    user = first(db)
    assert user is not None
    return user


def first(db: Transaction) -> User | None:
    row = db.one(_FIRST)
    return from_row(row) if row else None


def everyone(db: Transaction) -> list[User]:
    return [from_row(row) for row in db.all(_EVERYONE)]


def find(db: Transaction, id: int) -> User | None:
    row = db.one(_BY_ID, id=id)
    return from_row(row) if row else None


def named(db: Transaction, name: str) -> User | None:
    row = db.one(_NAMED, name=name)
    return from_row(row) if row else None


def add(db: Transaction, name: str, *, admin: bool, password: str | None, created: int) -> User:
    return from_row(
        (db.insert(users, name=name, admin=admin, password=password, created=created), name, admin)
    )


def password(db: Transaction, id: int) -> str | None:
    """Its hash."""
    hashed: str | None = db.value(_PASSWORD, id=id)
    return hashed


def set_password(db: Transaction, id: int, hashed: str) -> None:
    db.update(users, id, password=hashed)


def members(db: Transaction) -> list[Row]:
    """Each user, with whether they have a password, their two permissions, and their count of conversations."""
    return db.all(_MEMBERS)


def lock(db: Transaction, id: int) -> None:
    db.all(_LOCK, id=id)


def update(db: Transaction, id: int, **values: Any) -> None:
    db.update(users, id, **values)


def remove(db: Transaction, id: int) -> None:
    db.delete(users, id)


def from_row(row: Row) -> User:
    return User(ids.show("u", row[0]), row[1], bool(row[2]))
