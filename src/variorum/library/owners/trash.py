"""The one Trash of a user, and Cleanup. Nothing leaves it unasked."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from variorum.errors import Invalid, NotFound
from variorum.library import reading
from variorum.library.owners.folders import Shelf
from variorum.library.processes.events import Event
from variorum.rules import ids, times
from variorum.rules.conversations import title_from
from variorum.rules.folders import upwards
from variorum.rules.ids import Ref
from variorum.store import conversations, folders, messages, revisions, trash
from variorum.store.database import Transaction
from variorum.store.trash import KINDS, TrashRow

if TYPE_CHECKING:
    from variorum.library.library import Library

_LETTERS = {"folder": "f", "conversation": "c", "message": "m", "revision": "r"}


@dataclass(frozen=True, slots=True)
class Trashed:
    """One delete."""

    kind: str
    id: str
    title: str
    """For a message or a revision, its opening words."""
    deleted: datetime
    with_it: int
    """How many conversations went with a folder, or how many more messages with a message."""
    label: str | None
    conversation_id: str | None
    conversation_title: str | None
    message_id: str | None


@dataclass(frozen=True, slots=True)
class Cleanup:
    """What a cleanup purges, with all that it owns."""

    folders: int
    conversations: int
    messages: int
    revisions: int
    labelled: int
    """How many of the revisions have a label, or are part of a named moment."""
    spared: int
    """Trashed revisions that stay for one of those reasons."""
    before: datetime
    """Give this to the cleanup itself, so that it takes nothing that was trashed after its preview."""


@dataclass(slots=True)
class _Doomed:
    folders: list[int] = field(default_factory=list)
    conversations: list[int] = field(default_factory=list)
    messages: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    revisions: dict[int, dict[int, list[int]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )
    labelled: int = 0
    spared: int = 0


class Trash:
    def __init__(self, library: Library) -> None:
        self._library = library

    def counts(self) -> dict[str, int]:
        """How many entries there are of each kind."""
        with self._library.database.read() as db:
            return {kind: trash.count(db, self._library.owner, kind) for kind in KINDS}

    def entries(self, kind: str | None = None, limit: int | None = None, offset: int = 0) -> list[Trashed]:
        """The latest first. What lies inside a trashed thing is part of that entry."""
        reading.check_count("limit", limit)
        reading.check_count("offset", offset)
        with self._library.database.read() as db:
            found = self._rows(
                db, KINDS if kind is None else [kind], most=None if limit is None else offset + limit
            )
            found.sort(key=lambda entry: entry[1].deleted, reverse=True)
            shelf = Shelf(db, self._library.owner)
            return [_describe(shelf, *entry) for entry in found[offset:][:limit]]

    def undelete(self, entry: Ref) -> None:
        """Takes a folder, a conversation, a message or a revision out of the trash."""
        library = self._library
        with library.database.write() as db:
            ((kind, row),) = self._rows(db, KINDS, [entry])
            id = ids.show(_LETTERS[kind], row.id)
            if kind == "folder":
                library.folders.undelete(id)
            elif kind == "conversation":
                library.undelete(id)
            elif kind == "message":
                library.conversation_of(id).undelete(id)
            else:
                message = ids.show("m", row.message_id or 0)
                library.conversation_of(message).history(message).undelete(id)

    def cleanup(
        self,
        kinds: Collection[str] = KINDS,
        only: Collection[Ref] | None = None,
        before: datetime | None = None,
        keep_saved: bool = True,
        preview: bool = False,
    ) -> Cleanup:
        """Purges for good the entries of these kinds, or `only` some, that were trashed `before` a moment.

        A revision that was trashed by itself stays if it has a label or a named moment, unless `keep_saved` is off.
        """
        database = self._library.database
        with database.read() if preview else database.write() as db:
            found = self._rows(db, kinds, only)
            # A conversation's clock can be ahead of the system's.
            latest = max([times.now(), *(row.deleted for _, row in found)])
            end = latest if before is None else times.to_micros(before)
            shelf = Shelf(db, self._library.owner)
            doomed = _select(shelf, [(kind, row) for kind, row in found if row.deleted <= end], keep_saved)
            in_messages = [message for group in doomed.messages.values() for message in group]
            held_messages, held_revisions, labelled = trash.held(db, doomed.conversations, in_messages)
            alone = sum(len(numbers) for history in doomed.revisions.values() for numbers in history.values())
            if not preview:
                self._purge(shelf, doomed)
        return Cleanup(
            folders=len(doomed.folders),
            conversations=len(doomed.conversations),
            messages=held_messages,
            revisions=held_revisions + alone,
            labelled=labelled + doomed.labelled,
            spared=doomed.spared,
            before=times.to_datetime(end),
        )

    def _rows(
        self,
        db: Transaction,
        kinds: Collection[str],
        only: Collection[Ref] | None = None,
        most: int | None = None,
    ) -> list[tuple[str, TrashRow]]:
        """`only` these entries, or else the latest `most` of each kind."""
        for kind in set(kinds) - set(KINDS):
            raise Invalid(
                "The Trash holds no {kind!r}. Name one of: {kinds}.", kind=kind, kinds=", ".join(KINDS)
            )
        owner = self._library.owner
        if only is None:
            return [
                (kind, row) for kind in dict.fromkeys(kinds) for row in trash.entries(db, owner, kind, most)
            ]
        wanted = dict.fromkeys(str(getattr(entry, "id", entry)) for entry in only)
        found = {
            ids.show(_LETTERS[kind], row.id): (kind, row)
            for kind in kinds
            for row in trash.entries_among(db, owner, kind, _numbers(_LETTERS[kind], wanted))
        }
        for id in wanted.keys() - found.keys():
            raise NotFound("The Trash has no entry {id!r}. It may have been taken out or purged.", id=id[:40])
        return [found[id] for id in wanted]

    def _purge(self, shelf: Shelf, doomed: _Doomed) -> None:
        library, db = self._library, shelf.db
        for number in sorted(doomed.messages.keys() | doomed.revisions.keys()):
            with library.get(ids.show("c", number)).writing("cleanup") as w:
                w.purge(doomed.messages[number], doomed.revisions[number])
        for number in doomed.conversations:
            # Under its lock, it may turn out to have been taken out of the trash since it was listed.
            row = conversations.find(db, library.owner, number, lock=True)
            if row and row.deleted:
                trash.purge_conversation(db, number)
        gone = set(doomed.folders)
        for id in gone:
            heir = next((above for above in upwards(shelf.parents, id) if above not in gone), None)
            folders.refile(db, folders.content(db, [id]), heir)
            for inner in (inner for inner, parent in shelf.parents.items() if parent == id):
                folders.update(db, inner, parent_id=heir)
        for id in gone:
            folders.remove(db, id)
        trash.purge_unused_files(db, library.owner)
        db.after_commit(partial(library.publish, Event("cleanup")))


def _numbers(letter: str, entries: Iterable[str]) -> Iterator[int]:
    """Of those that are ids of this kind."""
    return (ids.parse(letter, entry) for entry in entries if ids.is_of(letter, entry))


def _select(shelf: Shelf, entries: list[tuple[str, TrashRow]], keep_saved: bool) -> _Doomed:
    doomed = _Doomed()
    for kind, row in entries:
        conversation = row.conversation_id or 0
        if kind == "folder":
            inner, held = shelf.taken_with(shelf.rows[row.id])
            doomed.folders += inner
            doomed.conversations += held
        elif kind == "conversation":
            doomed.conversations.append(row.id)
        elif kind == "message":
            doomed.messages[conversation] |= messages.taken_with(shelf.db, conversation, row.id)
        elif row.saved and keep_saved:
            doomed.spared += 1
        else:
            doomed.revisions[conversation][row.message_id or 0].append(row.number or 0)
            doomed.labelled += row.saved
    return doomed


def _describe(shelf: Shelf, kind: str, row: TrashRow) -> Trashed:
    with_it = 0
    if kind == "folder":
        with_it = len(shelf.taken_with(shelf.rows[row.id])[1])
    elif kind == "message":
        with_it = len(messages.taken_with(shelf.db, row.conversation_id or 0, row.id)) - 1
    title = row.name or ""
    if row.message_id and row.number:
        ((_, text),) = revisions.unpacked(shelf.db, row.message_id, row.number, row.number)
        title = "\ufffd" if text is None else title_from(text.decode())  # Damage must not hide the Trash.
    return Trashed(
        kind=kind,
        id=ids.show(_LETTERS[kind], row.id),
        title=title,
        deleted=times.to_datetime(row.deleted),
        with_it=with_it,
        label=row.name if kind == "revision" else None,
        conversation_id=ids.show("c", row.conversation_id) if row.conversation_id else None,
        conversation_title=row.conversation_title,
        message_id=ids.show("m", row.message_id) if row.message_id else None,
    )
