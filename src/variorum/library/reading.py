"""Finding conversations, versions and messages, and reading pages of them."""

import struct
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import compress

from variorum.errors import Conflict, Invalid, NotFound
from variorum.rules import ids
from variorum.rules.ids import Ref
from variorum.rules.messages import Columns, Message, Page
from variorum.rules.times import to_datetime
from variorum.rules.tree import Chain, Place
from variorum.store import attachments, conversations, messages, packing, versions
from variorum.store.conversations import ConversationRow
from variorum.store.database import Transaction
from variorum.store.messages import MessageRow, Shown
from variorum.store.revisions import RevisionRow

Version = int | str | None
"""A number, `"latest"`, or None for the active version."""

HIGHEST_NUMBER = 2**31 - 1


def is_number(value: object) -> bool:
    """A whole number from 0 that both databases can hold."""
    return isinstance(value, int) and not isinstance(value, bool) and 0 <= value <= HIGHEST_NUMBER


def check_count(name: str, value: int | None) -> None:
    if value is not None and not is_number(value):
        raise Invalid("`{name}` must be a whole number from 0, not {value!r}.", name=name, value=value)


def conversation_row(db: Transaction, owner: int, number: int, lock: bool = False) -> ConversationRow:
    row = conversations.find(db, owner, number, lock)
    if row is None or row.deleted:
        raise ids.not_found("c", ids.show("c", number))
    return row


def message_row(db: Transaction, conversation: int, message: Ref) -> MessageRow:
    row = messages.find(db, conversation, ids.parse("m", message))
    if row is None:
        raise ids.not_found("m", message)
    return row


def row_at(db: Transaction, conversation: int, index: int, version: int) -> MessageRow:
    row = (
        messages.at(db, conversation, Place(version, index))
        if is_number(index) and is_number(version)
        else None
    )
    if row is None:
        raise NotFound("This conversation has no message {index}.{version}.", index=index, version=version)
    return row


def chain_of(db: Transaction, conversation: ConversationRow, version: Version) -> Chain | None:
    """None while the conversation has no message."""
    if version == "latest":
        version = versions.latest(db, conversation.id)
    number = conversation.active_version if version is None else version
    if not isinstance(number, int) or isinstance(number, bool):
        raise Invalid('A version is a whole number or "latest", not {version!r}.', version=version)
    found = versions.chain(db, conversation.id, number) if 0 < number <= HIGHEST_NUMBER else None
    if found is None and number != conversation.active_version:
        raise NotFound(
            "This conversation has no version {version!r}. Its latest is {latest}.",
            version=version,
            latest=versions.latest(db, conversation.id) or conversation.active_version,
        )
    return found


def passes_through(db: Transaction, conversation: int, path: Chain, place: Place) -> bool:
    return (
        place.position <= path.last_index
        and versions.holder(db, conversation, path, place.position) == place.version
    )


def parent_place(db: Transaction, conversation: int, place: Place) -> Place:
    own = versions.live_chain(db, conversation, place.version)
    return Place(own.parent if place.position == own.first_index else own.number, place.position - 1)


def path_rows(db: Transaction, conversation: int, path: Chain, low: int, high: int) -> list[MessageRow]:
    """The messages from index `low` to `high` on a version's path."""
    if high < low:
        return []
    return messages.path(db, conversation, versions.holder(db, conversation, path, high), low, high)


def page(
    db: Transaction,
    conversation: ConversationRow,
    version: Version,
    last: int | None,
    before: Ref | None,
    after: Ref | None,
    start: int | None = None,
) -> Page:
    check_count("last", last)
    check_count("start", start)
    path = chain_of(db, conversation, version)
    low, high = start or 0, path.last_index if path else -1
    if after is not None:
        low = _index_on(db, conversation.id, path, after) + 1
    if before is not None:
        high = _index_on(db, conversation.id, path, before) - 1
    if path is None:
        return Page(_no_columns(db, conversation.id), conversation.active_version, 0)
    if last is not None and before is None and (after, start) != (None, None):
        high = min(high, low + last - 1)
    elif last is not None:
        low = max(low, high - last + 1)
    if high < low:
        return Page(_no_columns(db, conversation.id), path.number, path.last_index + 1)
    holder = versions.holder(db, conversation.id, path, high)
    shown = messages.shown_path(db, conversation.id, holder, low, high)
    columns = _stretch(db, conversation.id, shown, forked=conversation.highest_version > 1)
    return Page(columns, path.number, path.last_index + 1)


def _index_on(db: Transaction, conversation: int, path: Chain | None, message: Ref) -> int:
    row = message_row(db, conversation, message)
    if path is None or not passes_through(db, conversation, path, row.place):
        raise Invalid(
            "Message {message} is not on the path of this version. Name a version that passes through it.",
            message=ids.show("m", row.id),
        )
    return row.position


def stretch(
    db: Transaction, conversation: int, rows: Sequence[MessageRow], forked: bool = True
) -> list[Message]:
    """Messages that follow each other on a path. Unless it was ever `forked`, no siblings are looked for."""
    return Message.all_of(_stretch(db, conversation, messages.shown(rows), forked)) if rows else []


def _stretch(db: Transaction, conversation: int, shown: Shown, forked: bool) -> Columns:
    low, high = shown.position[0], shown.position[-1]
    found = versions.siblings(db, conversation, shown.version[-1], low, high) if forked else {}
    return _columns(db, conversation, shown, [found.get(index) or [] for index in shown.position])


def message(db: Transaction, conversation: int, ref: Ref) -> Message:
    return stretch(db, conversation, [message_row(db, conversation, ref)])[0]


def siblings_of(db: Transaction, conversation: int, ref: Ref) -> list[Message]:
    own = message(db, conversation, ref)
    rows = messages.at_index(db, conversation, own.index, set(own.versions) - {own.version})
    return _with_siblings(db, conversation, rows, {row.id: own.versions for row in rows})


def tree(db: Transaction, conversation: int) -> dict[str | None, list[Message]]:
    rows = messages.all_live(db, conversation)
    chains = versions.chains(db, conversation)
    at = {row.place: row for row in rows}
    families: dict[int | None, list[MessageRow]] = defaultdict(list)
    for row in rows:
        own = chains[row.version]
        parent = at.get(
            Place(own.parent if row.position == own.first_index else own.number, row.position - 1)
        )
        families[parent.id if parent else None].append(row)
    siblings: dict[int, list[int]] = {}
    for family in families.values():
        if len(family) > 1:
            shared = [row.version for row in family]
            siblings |= {row.id: shared for row in family}
    read = dict(zip((row.id for row in rows), _with_siblings(db, conversation, rows, siblings), strict=True))
    return {
        ids.show("m", parent) if parent else None: [read[row.id] for row in family]
        for parent, family in families.items()
    }


def etag(row: MessageRow | RevisionRow) -> str:
    return _etags(row.digest)[0]


def _etags(*digests: int) -> list[str]:
    return struct.pack(f">{len(digests)}q", *digests).hex(" ", 8).split()


def check_fresh(row: MessageRow, message: Ref, given: str | None) -> None:
    """Refuses a caller who has read another text than the message has now."""
    read = given or getattr(message, "etag", None)
    if read is not None and read != etag(row):
        raise Conflict(
            "Message {message} has changed since you read it. Read it again, then make your change.",
            message=ids.show("m", row.id),
        )


def _with_siblings(
    db: Transaction, conversation: int, rows: Sequence[MessageRow], siblings: Mapping[int, list[int]]
) -> list[Message]:
    groups = [siblings.get(row.id) or [] for row in rows]
    return Message.all_of(_columns(db, conversation, messages.shown(rows), groups))


def _no_columns(db: Transaction, conversation: int) -> Columns:
    return _columns(db, conversation, messages.shown([]), [])


def _columns(db: Transaction, conversation: int, shown: Shown, siblings: list[list[int]]) -> Columns:
    """By whole columns, which is quicker than message by message."""
    count = len(shown.id)
    texts = list(map(packing.text, shown.packing, shown.body, shown.digest, strict=True))
    files = (
        attachments.of_messages(db, list(compress(shown.id, shown.attached))) if any(shown.attached) else {}
    )
    return {
        "id": [ids.show("m", id) for id in shown.id],
        "conversation_id": [ids.show("c", conversation)] * count,
        "role": shown.role,
        "text": [text or "" for text in texts],
        "created": list(map(to_datetime, shown.created)),
        "model": shown.model,
        "speaker": shown.speaker,
        "index": shown.position,
        "version": shown.version,
        "versions": siblings,
        "etag": _etags(*shown.digest),
        "revision_count": shown.revision_count,
        "words": shown.words,
        "characters": shown.characters,
        "tokens": shown.tokens,
        "tokens_estimated": list(map(bool, shown.tokens_estimated)),
        "has_reasoning": list(map(bool, shown.reasoned)),
        "ending": shown.ending,
        "attachments": [files.get(id, ()) for id in shown.id] if files else [()] * count,
        "outdated": [()] * count,
        "damaged": [text is None for text in texts],
    }
