"""A row for each generation. It holds the text only until that has become a revision."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, func, literal_column, select, update

from variorum.rules.conversations import Settings
from variorum.rules.times import now
from variorum.store.database import Transaction
from variorum.store.schema import conversations, generations, users
from variorum.store.statements import Row, Statement, among, listed

RUNNING = "running"
STOPPING = "stopping"
"""Still running, but another process has asked for it to stop."""


class GenerationRow(NamedTuple):
    id: int
    conversation_id: int
    action: str
    message_id: int | None
    version: int
    model: str
    provider: str
    state: str
    prompt_tokens: int | None
    reply_tokens: int | None
    started: int
    checkpointed: int
    ended: int | None
    error: dict[str, Any] | None
    details: dict[str, Any]
    text: str
    reasoning: str


_g = generations.c
_rows = select(*(_g[name] for name in GenerationRow._fields))
_is_open = (_g.state == RUNNING) | (_g.state == STOPPING)
_here = _g.conversation_id == bindparam("conversation")
_by_id = _g.id == bindparam("id")

_FIND = Statement(
    _rows.join_from(generations, conversations).where(_by_id, conversations.c.owner_id == bindparam("owner"))
)
# The sum makes the databases start from the few that are open, not from all that a long chat has had.
_open_here = _rows.where(_is_open, _g.conversation_id + 0 == bindparam("conversation"))
_OPEN_HERE = Statement(_open_here)
_is_redraft = _g.action == literal_column("'redraft'")
_DROP_REDRAFTS = Statement(delete(generations).where(_here, _is_redraft, among(_g.message_id, "ids")))
_REDRAFTS = Statement(_rows.where(_here, _is_redraft, _is_open | _g.text.is_not(None)).order_by(_g.id))
_newest_here = select(func.max(_g.id)).where(_here).correlate(None).scalar_subquery()
_OPEN_AND_NEWEST = Statement(_open_here.union_all(_rows.where(_g.id == _newest_here, ~_is_open)))
_OPEN = Statement(
    select(_g.id, users.c.id, users.c.name, users.c.admin)
    .select_from(generations.join(conversations).join(users, users.c.id == conversations.c.owner_id))
    .where(_is_open)
    .order_by(_g.id)
)
_STATE = Statement(select(_g.state).where(_by_id))
_ASK_TO_STOP = Statement(update(generations).where(_by_id, _is_open).values(state=STOPPING))
_CHECKPOINT = Statement(
    update(generations)
    .where(_by_id, _is_open)
    .values({name: bindparam(name) for name in ("text", "reasoning", "details", "checkpointed")})
)


def _row(row: Row) -> GenerationRow:
    *plain, error, details, text, reasoning = row
    texts = (bytes(data or b"").decode() for data in (text, reasoning))
    return GenerationRow._make((*plain, error and json.loads(error), json.loads(details), *texts))


def create(db: Transaction, settings: Settings, details: dict[str, Any], **values: Any) -> int:
    started = now()
    return db.insert(
        generations,
        state=RUNNING,
        # The system prompt can be long, and would be repeated for every reply.
        settings=replace(settings, system_prompt=None, style=None).to_json(),
        details=json.dumps(details),
        started=started,
        checkpointed=started,
        **values,
    )


def find(db: Transaction, owner: int, id: int) -> GenerationRow | None:
    row = db.one(_FIND, owner=owner, id=id)
    return _row(row) if row else None


def open_in(db: Transaction, conversation: int) -> list[GenerationRow]:
    return sorted(map(_row, db.all(_OPEN_HERE, conversation=conversation)))


def open_and_newest(db: Transaction, conversation: int) -> list[GenerationRow]:
    return sorted(map(_row, db.all(_OPEN_AND_NEWEST, conversation=conversation)))


def open_anywhere(db: Transaction) -> list[Row]:
    """The id of each, then its owner's id, name and whether they are an administrator."""
    return db.all(_OPEN)


def state(db: Transaction, id: int) -> str | None:
    found: str | None = db.value(_STATE, id=id)
    return found


def ask_to_stop(db: Transaction, id: int) -> None:
    db.run(_ASK_TO_STOP, id=id)


def checkpoint(db: Transaction, row: GenerationRow) -> None:
    db.run(
        _CHECKPOINT,
        id=row.id,
        text=row.text.encode(),
        reasoning=row.reasoning.encode(),
        details=json.dumps(row.details),
        checkpointed=now(),
    )


def end(db: Transaction, row: GenerationRow) -> None:
    db.update(
        generations,
        row.id,
        state=row.state,
        error=row.error and json.dumps(row.error),
        prompt_tokens=row.prompt_tokens,
        reply_tokens=row.reply_tokens,
        details=json.dumps(row.details),
        ended=row.ended,
        text=row.text.encode() if row.action == "redraft" else None,
        reasoning=row.reasoning.encode() or None,
    )


def open_redrafts(db: Transaction, conversation: int) -> list[GenerationRow]:
    return list(map(_row, db.all(_REDRAFTS, conversation=conversation)))


def remove(db: Transaction, id: int) -> None:
    db.delete(generations, id)


def drop_redrafts(db: Transaction, conversation: int, messages: list[int]) -> None:
    """They quote their messages, so they go when those are purged."""
    db.run(_DROP_REDRAFTS, conversation=conversation, ids=listed(messages))


def close_redraft(db: Transaction, row: GenerationRow) -> None:
    """Forgets its texts, which would otherwise outlast a purge of the message's history."""
    details = {name: value for name, value in row.details.items() if name not in ("selection", "instruction")}
    db.update(generations, row.id, details=json.dumps(details), text=None, reasoning=None)
