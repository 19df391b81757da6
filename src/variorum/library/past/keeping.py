"""How much history is kept: the limit at each level, what a lower one puts at risk, and clearing."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

from variorum.library import reading
from variorum.library.owners.folders import Shelf
from variorum.library.processes.events import Event
from variorum.library.writing import Writer
from variorum.rules import ids
from variorum.rules.ids import Ref
from variorum.rules.pruning import HistoryLimit, cleared, emptied, in_force, own_limit, pruned
from variorum.store import conversations, messages, revisions, users
from variorum.store.database import Transaction

if TYPE_CHECKING:
    from variorum.library.library import Library


@dataclass(frozen=True, slots=True)
class LimitField:
    """The history limit at one level: a user, a folder or a conversation."""

    own: int | None
    inherited: HistoryLimit
    in_force: HistoryLimit


@dataclass(frozen=True, slots=True)
class Risk:
    """What an action would put over the history limit. It goes with each message's next revision."""

    revisions: int = 0
    messages: int = 0
    conversations: int = 0
    """Those whose limit gets stricter, whether or not anything in them is over it yet."""
    without_history: int = 0
    """Conversations whose limit becomes 0: they keep what they have, and record no more."""


def limit_field(library: Library, conversation: Ref | None = None, folder: Ref | None = None) -> LimitField:
    with library.database.read() as db:
        if conversation is not None:
            row = reading.conversation_row(db, library.owner, ids.parse("c", conversation))
            levels = conversations.all_levels(db, row)
        else:
            levels = conversations.limit_levels(db, library.owner, Shelf(db, library.owner).place(folder))
    return LimitField(levels[-1][0], in_force(levels[:-1]), in_force(levels))


def set_own_limit(library: Library, limit: int | None) -> None:
    with library.database.write() as db:
        users.update(db, library.owner, history_limit=own_limit(limit))
        db.after_commit(partial(library.publish, Event("set history limit")))


class _TakeBackError(Exception):
    """Leaves a transaction without storing it."""


def at_risk(library: Library, action: Callable[[], object], conversation: Ref | None = None) -> Risk:
    """Tries an action and takes it back, so that every way of lowering a limit is judged alike."""
    owner = None if library.user.admin else library.owner
    only = None if conversation is None else ids.parse("c", conversation)
    risk = Risk()
    try:
        with library.database.write() as db:
            before = _limits(db, owner, only)
            action()
            risk = _compare(db, before, _limits(db, owner, only))
            raise _TakeBackError
    except _TakeBackError:
        return risk


def _limits(db: Transaction, owner: int | None, only: int | None) -> dict[int, int | None]:
    above = cache(partial(conversations.limit_levels, db))

    @cache
    def limit(user: int, folder: int | None, own: int | None) -> int | None:
        return in_force([*above(user, folder), (own, "conversation", None)]).value

    return {
        id: limit(user, folder, own) for id, user, folder, own in conversations.own_limits(db, owner, only)
    }


def _compare(db: Transaction, before: dict[int, int | None], after: dict[int, int | None]) -> Risk:
    changed = {id: limit for id, limit in after.items() if limit is not None and limit != before.get(id)}
    # Nothing is pruned at 0, so going from 0 to any other limit is stricter too.
    stricter = {id: limit for id, limit in changed.items() if limit and limit < (before.get(id) or limit + 1)}
    by_limit = defaultdict(list)
    for id, limit in stricter.items():
        by_limit[limit].append(id)
    over = [
        len(pruned(revisions.standings(db, message), current, limit))
        for limit, these in by_limit.items()
        for message, current in messages.with_history(db, these, more_than=limit)
    ]
    return Risk(sum(over), sum(map(bool, over)), len(stricter), sum(limit == 0 for limit in changed.values()))


def clear(w: Writer, message: int, current: int, keep_saved: bool, preview: bool) -> int:
    numbers = cleared(revisions.standings(w.db, message), current, keep_saved)
    if not preview:
        w.clear(message, numbers)
    return len(numbers)


def empty_trash(w: Writer, message: int, keep_saved: bool, preview: bool) -> int:
    numbers = emptied(revisions.standings(w.db, message), keep_saved)
    if numbers and not preview:
        w.remove(message, numbers)
    return len(numbers)


def clear_all(w: Writer, keep_saved: bool, preview: bool) -> int:
    """Of every message of a conversation, trashed or not."""
    histories = messages.with_history(w.db, [w.conversation], more_than=1)
    return sum(clear(w, message, current, keep_saved, preview) for message, current in histories)


def empty_all_trash(w: Writer, keep_saved: bool, preview: bool) -> int:
    histories = messages.with_history(w.db, [w.conversation], more_than=1)
    return sum(empty_trash(w, message, keep_saved, preview) for message, _ in histories)
