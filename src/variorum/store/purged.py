"""Which imported messages have been purged, so that importing again does not bring them back.

Each leaves a hash of its outside id as plugin data, which travels in backups and goes with its conversation.
"""

from collections.abc import Collection, Iterable
from hashlib import blake2b

from sqlalchemy import select

from variorum.store import plugin_data
from variorum.store.database import Transaction
from variorum.store.schema import messages
from variorum.store.statements import Statement, among, listed

_OUTSIDE_IDS = Statement(
    select(messages.c.outside_id).where(among(messages.c.id, "ids"), messages.c.outside_id.is_not(None))
)


def remember(db: Transaction, conversation: int, message_ids: Collection[int]) -> None:
    """Call before deleting the rows of these messages."""
    for outside_id in db.column(_OUTSIDE_IDS, ids=listed(message_ids)):
        plugin_data.put(db, conversation, _name(outside_id), None, "true")


def among_these(db: Transaction, conversation: int, outside_ids: Iterable[str]) -> set[str]:
    names = plugin_data.names(db, conversation)
    return {id for id in outside_ids if _name(id) in names} if names else set()


def _name(outside_id: str) -> str:
    return f"#purged:{blake2b(outside_id.encode(), digest_size=12).hexdigest()}"
