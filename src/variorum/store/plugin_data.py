"""The JSON that plugins keep on a conversation or a message."""

import json
from collections.abc import Iterator

from sqlalchemy import bindparam, delete, select

from variorum.store.database import Transaction
from variorum.store.schema import plugin_data
from variorum.store.statements import Statement

_d = plugin_data.c
_of_plugin = (_d.conversation_id == bindparam("conversation")) & (_d.plugin == bindparam("plugin"))
_places = {False: _d.message_id.is_(None), True: _d.message_id == bindparam("message")}
_FIND = {key: Statement(select(_d.value).where(_of_plugin, place)) for key, place in _places.items()}
_REMOVE = {key: Statement(delete(plugin_data).where(_of_plugin, place)) for key, place in _places.items()}
_EVERY = Statement(select(_d.plugin, _d.value).where(_d.conversation_id == bindparam("conversation")))
_NAMES = Statement(select(_d.plugin).where(_d.conversation_id == bindparam("conversation"), _places[False]))


def find(db: Transaction, conversation: int, plugin: str, message: int | None) -> str | None:
    value: str | None = db.value(
        _FIND[message is not None], conversation=conversation, plugin=plugin, message=message
    )
    return value


def names(db: Transaction, conversation: int) -> set[str]:
    """Those under which something is kept on the conversation itself."""
    return set(db.column(_NAMES, conversation=conversation))


def put(db: Transaction, conversation: int, plugin: str, message: int | None, value: str | None) -> None:
    """None removes it."""
    db.run(_REMOVE[message is not None], conversation=conversation, plugin=plugin, message=message)
    if value is not None:
        db.insert(plugin_data, conversation_id=conversation, plugin=plugin, message_id=message, value=value)


def damaged(db: Transaction, conversation: int) -> Iterator[str]:
    """The plugin of each value that cannot be read."""
    for plugin, value in db.all(_EVERY, conversation=conversation):
        try:
            json.loads(value)
        except ValueError:
            yield plugin
