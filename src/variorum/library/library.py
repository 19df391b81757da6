"""A library, as one of its users sees it. A feature is imported at its first use, so that commands start sooner."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from variorum.errors import Busy, Invalid, NotFound
from variorum.hooks.roster import ROSTER
from variorum.library import reading
from variorum.library.owners.folders import Folders, Shelf
from variorum.library.places import Location, locate
from variorum.library.processes.events import Event, Events, Listener
from variorum.rules import ids, times
from variorum.rules.conversations import KINDS, Overview
from variorum.rules.days import Grain
from variorum.rules.ids import Ref
from variorum.rules.limits import Limits
from variorum.rules.messages import Attachment
from variorum.rules.users import User
from variorum.store import attachments, conversations, generations, messages, pages, users
from variorum.store.backups.files import data_folder, folder_for
from variorum.store.database import Transaction
from variorum.store.opening import open_database

if TYPE_CHECKING:
    from variorum.library.conversation import Conversation
    from variorum.library.counts.shares import Shares
    from variorum.library.counts.statistics import Statistics, Tracking
    from variorum.library.files.attaching import Uploads
    from variorum.library.files.importing import Report
    from variorum.library.files.publishing import Pages
    from variorum.library.files.restoring import Restored
    from variorum.library.files.safekeeping import Backups
    from variorum.library.generating.asking import Asking
    from variorum.library.generating.generations import Generations
    from variorum.library.generating.local import Local
    from variorum.library.generating.models import Models
    from variorum.library.generating.presets import Presets
    from variorum.library.generating.providers import Providers
    from variorum.library.owners.accounts import Accounts
    from variorum.library.owners.administration import Administration
    from variorum.library.owners.trash import Trash
    from variorum.library.past.keeping import LimitField, Risk
    from variorum.library.review.agents import Agents
    from variorum.library.review.runs import Runs
    from variorum.library.searching import Hit
    from variorum.library.verifying import Fault


class Library:
    """One database. It can be shared between threads, and opened by several processes at once."""

    def __init__(self, location: Location | None = None, limits: Limits | None = None) -> None:
        place = locate(location)
        self.limits = limits or Limits.from_environment(os.environ)
        self.database = open_database(place)
        self.folder = place.parent if isinstance(place, Path) else data_folder()
        """Where files are kept that belong beside the database."""
        self.backup_folder = folder_for(self.database.engine)
        self.events = Events(self.database)
        self.closing: set[Callable[[], None]] = set()
        """What must be called before the database is closed."""
        self.asking: set[Asking] = set()
        """The replies that are being written."""
        self.user = self._first_user()
        self.owner = ids.parse("u", self.user)
        with self.database.read() as db:
            unfinished = generations.open_anywhere(db)
        if unfinished:
            self.generations.recover()

    def _first_user(self) -> User:
        with self.database.read() as db:
            if user := users.first(db):
                return user
        with self.database.write() as db:
            return users.create_first(db, "owner", times.now())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Replies that are still being written are stopped, and their text is kept. Runs are paused."""
        for halt in self.closing.copy():
            halt()
        if self.asking:
            self.generations.close()
        self.events.close()
        self.database.close()

    @property
    def providers(self) -> Providers:
        from variorum.library.generating.providers import Providers

        return Providers(self)

    @property
    def models(self) -> Models:
        from variorum.library.generating.models import Models

        return Models(self)

    @property
    def local(self) -> Local:
        from variorum.library.generating.local import Local

        return Local(self)

    @property
    def presets(self) -> Presets:
        from variorum.library.generating.presets import Presets

        return Presets(self)

    @property
    def generations(self) -> Generations:
        from variorum.library.generating.generations import Generations

        return Generations(self)

    @property
    def agents(self) -> Agents:
        from variorum.library.review.agents import Agents

        return Agents(self)

    @property
    def runs(self) -> Runs:
        from variorum.library.review.runs import Runs

        return Runs(self)

    @property
    def accounts(self) -> Accounts:
        from variorum.library.owners.accounts import Accounts

        return Accounts(self)

    @property
    def administration(self) -> Administration:
        from variorum.library.owners.administration import Administration

        return Administration(self)

    @property
    def backups(self) -> Backups:
        """Of the whole library, for an administrator."""
        from variorum.library.files.safekeeping import Backups

        return Backups(self)

    @property
    def folders(self) -> Folders:
        return Folders(self)

    @property
    def uploads(self) -> Uploads:
        from variorum.library.files.attaching import Uploads

        return Uploads(self)

    @property
    def pages(self) -> Pages:
        from variorum.library.files.publishing import Pages

        return Pages(self)

    @property
    def trash(self) -> Trash:
        from variorum.library.owners.trash import Trash

        return Trash(self)

    @property
    def fingerprint(self) -> str:
        """Tells this library's files from those of others in the same folder."""
        return hashlib.sha256(os.fsencode(str(self.database.engine.url))).hexdigest()[:12]

    def acting_as(self, user: User | str) -> Self:
        """The same library, as another user sees it."""
        if isinstance(user, str):
            with self.database.read() as db:
                if (found := users.find(db, ids.parse("u", user))) is None:
                    raise ids.not_found("u", user)
            user = found
        other = object.__new__(type(self))
        vars(other).update(vars(self), user=user, owner=ids.parse("u", user))
        return other

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Groups this thread's writes: all are stored, in one commit, or none is."""
        with self.database.block():
            yield

    def snapshot(self) -> AbstractContextManager[object]:
        """Within the block, this thread's reads see one state of the library. It cannot write."""
        return self.database.read()

    def at_once(self) -> AbstractContextManager[object]:
        """For a thread that must not wait, such as an event loop's. Raises Busy before the block or its first write.

        It is refused while a reply or a run is at work, and where a plugin may hear of a write and take its time.
        """
        if self.asking or self.closing or ROSTER.may_listen:
            raise Busy
        return self.database.at_once()

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Calls `listener` after each of this user's changes, by any process. Returns how to stop.

        This library's own changes are heard on the writer's thread, and others a moment later on another.
        """
        return self.events.subscribe(self, listener)

    def publish(self, event: Event) -> None:
        self.events.publish(self.owner, event)

    def create(self, title: str = "", kind: str = "chat", *, example: bool = False) -> Conversation:
        """Without a title, the conversation takes one from its first message. An `example` has no size."""
        from variorum.library.conversation import Conversation

        if kind not in KINDS:
            raise Invalid("{kind!r} is not a kind of conversation. Use chat or book.", kind=kind)
        title = self.limits.check_name(title)
        with self.database.write() as db:
            number = conversations.create(db, self.owner, kind, title, times.now(), example=example)
            created = Conversation(self, number, kind)
            db.after_commit(partial(self.publish, Event("create", created.id)))
        return created

    def get(self, id: Ref) -> Conversation:
        from variorum.library.conversation import Conversation

        with self.database.read() as db:
            row = reading.conversation_row(db, self.owner, ids.parse("c", id))
        return Conversation(self, row.id, row.kind)

    def conversation_of(self, message: Ref) -> Conversation:
        """The conversation that holds a message, be the message trashed or not."""
        from variorum.library.conversation import Conversation

        with self.database.read() as db:
            found = messages.conversation_of(db, self.owner, ids.parse("m", message))
        if found is None:
            raise ids.not_found("m", message)
        return Conversation(self, *found)

    def conversations(self) -> list[Conversation]:
        """The most recently changed first."""
        from variorum.library.conversation import Conversation

        return [Conversation(self, ids.parse("c", one), one.kind) for one in self.overviews()]

    def overviews(
        self,
        limit: int | None = None,
        offset: int = 0,
        *,
        folder: Ref | None = None,
        pinned: bool | None = None,
        archived: bool | None = None,
    ) -> list[Overview]:
        """Titles and times, the most recently changed first. The `folder` "none" has those that are in none."""
        reading.check_count("limit", limit)
        reading.check_count("offset", offset)
        with self.database.read() as db:
            place = (
                0 if folder == "none" else None if folder is None else Shelf(db, self.owner).find(folder).id
            )
            size = reading.HIGHEST_NUMBER if limit is None else limit
            rows = conversations.newest(
                db, self.owner, size, offset, folder=place, pinned=pinned, archived=archived
            )
        return [row.overview() for row in rows]

    def delete(self, conversation: Ref) -> None:
        """Moves a conversation to the trash."""
        with self.database.write() as db:
            self.set_deleted(db, ids.parse("c", conversation), times.now())

    def undelete(self, conversation: Ref) -> Conversation:
        with self.database.write() as db:
            self.set_deleted(db, ids.parse("c", conversation), None)
            return self.get(conversation)

    def set_deleted(self, db: Transaction, number: int, when: int | None) -> None:
        from variorum.library.counts import tally

        shelf = Shelf(db, self.owner)
        row = conversations.find(db, self.owner, number, lock=True)
        if row is None:
            raise ids.not_found("c", ids.show("c", number))
        if (row.deleted is None) != (when is None):
            folder = row.folder_id if when else shelf.nearest_live(row.folder_id)
            conversations.update(db, row.id, deleted=when, folder_id=folder)
            tally.follow_trash(db, row, when)
            pages.remove(db, row.id)
            action = "delete conversation" if when else "undelete conversation"
            db.after_commit(partial(self.publish, Event(action, ids.show("c", row.id))))

    def set_history_limit(self, limit: int | None) -> None:
        """For all of this user's conversations. None or a negative number unsets it."""
        from variorum.library.past import keeping

        keeping.set_own_limit(self, limit)

    def limit_field(self, conversation: Ref | None = None, folder: Ref | None = None) -> LimitField:
        """The history limit of a conversation, a folder or else the user, beside the one that it inherits."""
        from variorum.library.past import keeping

        return keeping.limit_field(self, conversation, folder)

    def at_risk(self, action: Callable[[], object], conversation: Ref | None = None) -> Risk:
        """How many revisions an action would put over the limit, in one conversation or in all. It changes nothing."""
        from variorum.library.past import keeping

        return keeping.at_risk(self, action, conversation and self.get(conversation))

    def attachment(self, id: Ref) -> tuple[Attachment, bytes]:
        with self.database.read() as db:
            found = attachments.read(db, self.owner, ids.parse("a", id))
        if found is None:
            raise ids.not_found("a", id)
        attachment, data = found
        if data is None:
            raise NotFound("The export named {name}, but did not hold the file itself.", name=attachment.name)
        return attachment, data

    def import_file(
        self,
        path: Location,
        name: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        *,
        prune: bool = True,
    ) -> Report:
        """Imports an export, whose format is told by its content. `progress` gets bytes done and bytes in all.

        Without `prune`, it skips and reports what would lose revisions to the history limit.
        """
        from variorum import formats
        from variorum.library.files.importing import import_trees

        return import_trees(
            self,
            formats.read(Path(path).expanduser(), name=name, limits=self.limits, progress=progress),
            prune,
        )

    def backup(self, path: Location, history: bool = True) -> Path:
        """Writes all of this user's conversations, folders and presets to one file."""
        from variorum.library.files import backing_up

        return backing_up.of_user(self, path, history)

    def restore(
        self,
        path: Location,
        over: Ref | None = None,
        *,
        preview: bool = False,
        name: str | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> Restored:
        """Makes new conversations from a backup. `over` is one to trash and replace. A preview changes nothing."""
        from variorum.library.files.restoring import restore_file

        return restore_file(self, Path(path).expanduser(), name, over, preview, progress)

    def statistics(
        self, first: date | int | None = None, last: date | None = None, grain: Grain | None = None
    ) -> Statistics:
        """Of all conversations. By default for all time; a number as `first` means the last so many days."""
        from variorum.library.counts import statistics

        return statistics.statistics(self, None, first, last, grain)

    def statistics_csv(self, first: date | int | None = None, last: date | None = None) -> str:
        """A line for each conversation, day and side."""
        from variorum.library.counts import spreadsheet

        return spreadsheet.as_csv(self, None, first, last)

    def shares(self) -> Shares:
        """The words of all active versions, by who brought them in."""
        from variorum.library.counts import shares

        return shares.current_shares(self, None)

    def tracking(self) -> Tracking:
        """The time zone and the daily goal."""
        from variorum.library.counts import statistics

        return statistics.tracking(self)

    def set_time_zone(self, name: str | None) -> None:
        """Such as Europe/Lisbon. What has been counted keeps its day."""
        from variorum.library.counts import statistics

        statistics.set_time_zone(self, name)

    def set_daily_goal(self, words: int | None) -> None:
        from variorum.library.counts import statistics

        statistics.set_daily_goal(self, words)

    def search(
        self,
        query: str,
        history: bool = False,
        limit: int = 50,
        *,
        conversation: Ref | None = None,
        folder: Ref | None = None,
        all_versions: bool = True,
        after: Hit | str | None = None,
    ) -> list[Hit]:
        """The messages and titles that have every word, newest first. `after` a page's last hit comes the next."""
        from variorum.library import searching

        with self.database.read() as db:
            scope = searching.scope_of(db, self.owner, conversation, folder)
            return searching.search(
                db, scope, self.limits.check_query(query), history, all_versions, limit, after
            )

    def reindex(self) -> None:
        """Builds the search index anew from the texts of all users. Only an administrator can."""
        from variorum.library import searching

        searching.reindex(self.database, self.user)

    def verify(self) -> list[Fault]:
        """Reads every tree and text back. For an administrator, those of all users."""
        from variorum.library import verifying

        with self.database.read() as db:
            return verifying.verify(db, None if self.user.admin else self.owner)
