"""What a change did to settings, summaries and notes, which have no history of their own."""

import json
from collections.abc import Collection
from typing import Any

from sqlalchemy import bindparam, select

from variorum.rules import ids
from variorum.store.database import Transaction
from variorum.store.schema import changes, undo_particulars
from variorum.store.statements import Statement

_OF_CHANGE = Statement(
    select(undo_particulars.c.changed).where(undo_particulars.c.change_id == bindparam("change"))
)
_OF_CONVERSATION = Statement(
    select(undo_particulars.c.id, undo_particulars.c.changed)
    .join_from(changes, undo_particulars)
    .where(changes.c.conversation_id == bindparam("conversation"))
)


def hold(db: Transaction, change: int, changed: dict[str, list[Any]]) -> None:
    """By key, the value before and after."""
    db.insert(undo_particulars, change_id=change, changed=json.dumps(changed))


def of_change(db: Transaction, change: int) -> dict[str, list[Any]]:
    changed: dict[str, list[Any]] = json.loads(db.value(_OF_CHANGE, change=change) or "{}")
    return changed


def forget(db: Transaction, conversation: int, messages: Collection[int]) -> None:
    """What is held of a message, such as its summary, must not outlast its purge."""
    names = {ids.show("m", message) for message in messages}
    for id, changed in db.all(_OF_CONVERSATION, conversation=conversation):
        held = json.loads(changed)
        if (kept := {key: values for key, values in held.items() if key.split(":")[1] not in names}) != held:
            db.update(undo_particulars, id, changed=json.dumps(kept))
