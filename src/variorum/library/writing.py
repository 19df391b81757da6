"""The one write path. Nothing else writes a text, removes a revision or moves a message."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from variorum.errors import Invalid
from variorum.hooks.roster import ROSTER, running
from variorum.library import hearing, reading
from variorum.library.books import contents
from variorum.library.books.coverage import Coverage
from variorum.library.counts.tally import Tally
from variorum.library.past import quotes
from variorum.library.processes.events import Event
from variorum.rules import ids, pruning, times
from variorum.rules.conversations import title_from
from variorum.rules.ids import Ref
from variorum.rules.messages import ROLES, Message
from variorum.rules.revisions import MODEL_SOURCES, REPLY_SOURCES, Draft, Source, by_plugin
from variorum.rules.statistics import Size, size_of
from variorum.rules.tree import Node, Place
from variorum.store import conversations, messages, packing, revisions, surplus, trash, undo_texts, versions
from variorum.store.conversations import ConversationRow
from variorum.store.database import Transaction
from variorum.store.messages import MessageRow
from variorum.store.revisions import RevisionRow
from variorum.store.search import index

if TYPE_CHECKING:
    from variorum.library.library import Library
    from variorum.store.backups.loading import Loaded


class Writer:
    """One change of one conversation, which is locked until the transaction ends."""

    def __init__(self, library: Library, db: Transaction, row: ConversationRow, action: str) -> None:
        self.library = library
        self.db = db
        self.row = row
        """The conversation as the change found it."""
        self.conversation = row.id
        self.action = action
        self.now = max(times.now(), row.clock + 1)
        self.active_version = row.active_version
        self.tally = Tally(db, row, self.now)
        self.coverage = Coverage(db, row.id)
        self.undoable = False
        """Holds the texts that it replaces, whatever the limit. A change that writes several texts must set it."""
        self.announced = True
        """Whether listeners hear of it."""
        self._logged: tuple[int, int] | None = None  # The change's id, and the active version in its row.
        self._updates: dict[str, Any] = {}
        self._touched: dict[int, None] = {}
        self._purged: set[int] = set()
        self._made: list[int] = []
        self._heard: list[tuple[int, int, str]] = []

    @property
    def change(self) -> int:
        """Logged at first use, so that a write that changes nothing leaves nothing."""
        if self._logged is None:
            change = conversations.log_change(
                self.db, self.conversation, self.action, self.library.owner, self.now, self.active_version
            )
            self._logged = change, self.active_version
        return self._logged[0]

    @property
    def changed(self) -> bool:
        return bool(self._touched or self._logged) or self.active_version != self.row.active_version

    @property
    def highest_version(self) -> int:
        number: int = self._updates.get("highest_version", self.row.highest_version)
        return number

    @cached_property
    def limit(self) -> int | None:
        return conversations.history_limit(self.db, self.row).value

    def message(self, message: Ref) -> MessageRow:
        return reading.message_row(self.db, self.conversation, message)

    def fresh(self, message: Ref, etag: str | None = None) -> MessageRow:
        """The message, unless its text has changed since the caller read it."""
        row = self.message(message)
        reading.check_fresh(row, message, etag)
        return row

    def read(self, message: int) -> Message:
        row = self.message(ids.show("m", message))
        (found,) = reading.stretch(self.db, self.conversation, [row], forked=self.highest_version > 1)
        return replace(found, outdated=outdated) if (outdated := self.coverage.outdated()) else found

    def update(self, **values: Any) -> None:
        """Sets columns of the conversation when the change ends."""
        self._updates |= values

    def new_version(self) -> int:
        self.update(highest_version=self.highest_version + 1)
        return self.highest_version

    def activate(self, version: int) -> None:
        if version != self.active_version:
            self.active_version = version
            self.update(active_version=version)
            versions.mark_active(self.db, self.conversation, version, self.now)

    def add(
        self,
        parent: int | None,
        place: Place,
        role: str,
        history: Sequence[Draft],
        *,
        attached: bool = False,
        placed: bool = True,
        **columns: Any,
    ) -> tuple[int, list[int]]:
        """A new message with its first revisions. Returns their ids. The caller brings the chains up to date.

        Without `placed`, the message has no index until the tree is laid out again.
        """
        if role not in ROLES:
            raise Invalid("{role!r} is not a role. Use one of: {roles}.", role=role, roles=", ".join(ROLES))
        history = [self._checked(draft, attached) for draft in history]
        numbered = list(enumerate(history, 1))
        live = [(number, draft) for number, draft in numbered if not draft.deleted]
        current, shown = live[-1]
        if self.limit == 0:  # It keeps its number, or all its words would pass for its writer's own.
            numbered = live = [(current, shown)]
        highest = numbered[-1][0]
        replies = [(number, draft) for number, draft in live if draft.source in REPLY_SOURCES]
        columns = {
            "created": self.now,
            "model": next((draft.model for _, draft in reversed(live) if draft.model), None),
            **columns,
        }
        message = messages.create(
            self.db,
            conversation_id=self.conversation,
            parent_id=parent,
            version=place.version,
            position=place.position if placed else None,
            role=role,
            headings=contents.noted(self.row.kind, role, shown.text),
            current=current,
            highest=highest,
            reasoned=replies[-1][0] if replies and replies[-1][1].reasoning else None,
            revision_count=len(live),
            change_id=self.change,
            **columns,
        )
        made, created, words = [], None, None
        for number, draft in numbered:
            following = history[number].text if number not in (current, highest) else None
            dated = min(self.now, columns["created"] if draft.created is None else draft.created)
            created = dated if created is None else max(created, dated)
            size = size_of(draft)
            made.append(self._insert(message, number, number - 1 or None, draft, size, following, created))
            self.tally.wrote(role, draft, words, size.words, self.limit)
            words = size.words
            if number == current:
                self.tally.resized(role, place.version, *size)
        self._prune(message, current, len(live))
        self._touched[message] = None
        if not placed:
            self.coverage.reshaped(place.position)
        if not self._updates.get("title", self.row.title) and (title := title_from(shown.text)):
            self.update(title=title[: self.library.limits.title])
        return message, made

    def record(self, row: MessageRow, draft: Draft) -> int | None:
        """Gives a message a new text. Returns the revision's id, or None if that is its text already."""
        draft = self._checked(draft, row.attached)
        if draft.source != Source.SNAPSHOT and revisions.is_current(row, draft.text):
            if revisions.mend(self.db, row, draft.text):
                self._touched[row.id] = None
            return None
        number = row.highest + 1
        if self.undoable:
            undo_texts.hold(self.db, self.change, row, revisions.current_text(row), draft.text)
        revisions.make_way(self.db, row.id, draft.text, row)
        size = size_of(draft)
        revision = self._insert(row.id, number, row.current, draft, size, None, self.now)
        self.tally.wrote(row.role, draft, row.words, size.words, self.limit)
        self.tally.resized(row.role, row.version, size.words - row.words, size.tokens - row.tokens)
        reasoned = row.reasoned
        if draft.source in REPLY_SOURCES:
            reasoned = number if draft.reasoning else None
        messages.update(
            self.db,
            row.id,
            current=number,
            highest=number,
            reasoned=reasoned,
            revision_count=row.revision_count + 1,
            model=draft.model or row.model,
        )
        self._shows(row, draft.text)
        if row.shared and self.limit == 0:
            self._remove(row.id, [row.current])
        elif row.shared:
            revisions.update(self.db, row.revision_id, shared=False)
        self._prune(row.id, number, row.revision_count + 1)
        self._touched[row.id] = None
        return revision

    def amend(self, row: MessageRow, current: RevisionRow, draft: Draft) -> None:
        """Replaces the revision that the latest change made. That change goes on, and is dated anew."""
        draft = self._checked(draft, row.attached)
        if revisions.is_current(row, draft.text):
            return
        self._logged = current.change_id, self.active_version
        conversations.amend_change(self.db, current.change_id, created=self.now)
        index.forget_revisions(self.db, row.id, [current.number])
        revisions.remove(self.db, row.id, [current.number])
        if revisions.page(self.db, row.id, last=1):
            revisions.make_way(self.db, row.id, draft.text)
        size = size_of(draft)
        self._insert(row.id, current.number, current.follows, draft, size, None, self.now)
        self.tally.amended(row, draft, size.words)
        self.tally.resized(row.role, row.version, size.words - row.words, size.tokens - row.tokens)
        self._shows(row, draft.text)
        self._touched[row.id] = None

    def adopt(self, adopted: Sequence[Loaded], revision_ids: Sequence[int]) -> None:
        """Takes in a new conversation whose rows came from a backup, once its tree is laid out."""
        index.add(self.db, revision_ids)
        for message in adopted:
            if not message.deleted:
                self.tally.resized(message.role, message.version, message.words, message.tokens)
            if self.row.kind == "book":
                text = revisions.text(self.db, message.id, message.current)
                messages.update(self.db, message.id, headings=contents.noted("book", message.role, text))
        self.coverage.reshaped(0)
        self.update(modified=self.row.modified)

    def _shows(self, row: MessageRow, text: str) -> None:
        """Renews what follows from a message's current text."""
        if self.row.kind == "book":
            messages.update(self.db, row.id, headings=contents.noted(self.row.kind, row.role, text))
        self.coverage.rewritten(row, packing.digest(text.encode()))

    def roll_back(self, row: MessageRow, number: int) -> None:
        """Makes a revision current, and trashes all newer ones."""
        newer = revisions.live_after(self.db, row.id, number)
        if number == row.current and not newer:
            return
        revisions.make_whole(self.db, row.id, number)
        revisions.set_deleted(self.db, row.id, [number], None)
        messages.log_roll_back(self.db, self.change, row.id, row.current, number)
        messages.update(self.db, row.id, current=number, model=revisions.model_at(self.db, row.id, number))
        revisions.update(self.db, row.revision_id, shared=False)
        self.trash(row.id, newer, trashed=True)
        rolled_back = self.message(ids.show("m", row.id))
        self.tally.rolled_back(row, rolled_back)
        self._shows(row, revisions.current_text(rolled_back))

    def trash(self, message: int, numbers: Collection[int], trashed: bool) -> None:
        """Puts revisions into the trash, or takes them out."""
        revisions.set_deleted(self.db, message, numbers, self.now if trashed else None)
        revisions.recount(self.db, message)
        self._touched[message] = None

    def label(self, message: int, revision: int, label: str | None) -> None:
        # A labelled text is one to keep, so a write at limit 0 must not replace it.
        revisions.update(self.db, revision, label=label, shared=False)
        self._touched[message] = None

    def remove(self, message: int, numbers: Collection[int]) -> None:
        """Removes revisions for good, also from what undo holds."""
        undo_texts.drop(self.db, message, numbers)
        self._remove(message, numbers)

    def clear(self, message: int, numbers: Collection[int]) -> None:
        """As `remove`, and undo also gives up the texts that pruning had taken from the history."""
        undo_texts.drop(self.db, message)
        self._remove(message, numbers)

    def purge(
        self, trashed_messages: Collection[int], trashed_revisions: Mapping[int, Collection[int]]
    ) -> None:
        """Removes messages, and revisions by their message, for good. What has left the trash meanwhile stays."""
        for message, numbers in trashed_revisions.items():
            in_trash = {one.number for one in revisions.standings(self.db, message) if one.deleted}
            self.remove(message, in_trash.intersection(numbers))
        trash.purge_messages(self.db, self.conversation, trashed_messages)
        self._purged.update(trashed_messages)

    def _remove(self, message: int, numbers: Collection[int]) -> None:
        self._purged.add(message)
        if numbers:
            self._erase(message, numbers)
            revisions.recount(self.db, message)

    def _erase(self, message: int, numbers: Collection[int]) -> None:
        index.forget_revisions(self.db, message, numbers)
        revisions.remove(self.db, message, numbers)
        self._touched[message] = None

    def move(self, nodes: Sequence[Node], **values: Any) -> None:
        """Changes the parent, version or trash state of messages. The caller lays the tree out again."""
        if nodes:
            messages.move(self.db, self.change, nodes, **values)
            self.tally.moved(nodes, values)
            self.coverage.reshaped(min(node.position or 0 for node in nodes))
            self._touched[nodes[0].id] = None

    def finish(self) -> None:
        index.add(self.db, self._made)
        if self._purged:
            quotes.forget(self.db, self.conversation, self._purged)
        self.tally.finish(self.active_version, self.highest_version)
        switched = self.active_version != self.row.active_version
        if not (self._touched or self._updates):
            return
        outdated = self.coverage.outdated()
        if outdated and self._touched:
            conversations.amend_change(self.db, self.change, outdated=" ".join(outdated))
        if self._touched or switched:
            change = self.change
            if self._logged != (change, self.active_version):
                conversations.amend_change(self.db, change, active_version=self.active_version)
        if self._touched:
            self._updates.setdefault("modified", self.now)
        conversations.update(self.db, self.conversation, clock=self.now, **self._updates)
        touched = tuple(ids.show("m", message) for message in self._touched)
        event = Event(self.action, ids.show("c", self.conversation), touched, outdated)
        if self.announced:
            self.db.after_commit(partial(self.library.publish, event))
        if self._heard:
            hearing.announce(self, self._heard)

    def _checked(self, draft: Draft, attached: bool) -> Draft:
        if (plugins := running.get()) and self.action != "import":
            draft = by_plugin(draft, plugins[-1])
        limits = self.library.limits
        limits.check_text(draft.text)
        if not attached and (not draft.text or draft.text.isspace()):
            raise Invalid("A message cannot be empty. Write some text, or delete the message.")
        if draft.reasoning:
            limits.check_text(draft.reasoning)
            if draft.source not in (*MODEL_SOURCES, Source.RESTORE):
                raise Invalid(
                    "Only a model's text has reasoning. Give GENERATE as the source, or no reasoning."
                )
        names = [name if name is None else limits.check_name(name) for name in (draft.detail, draft.model)]
        if names == [draft.detail, draft.model]:
            return draft
        return replace(draft, detail=names[0], model=names[1])

    def _insert(
        self,
        message: int,
        number: int,
        follows: int | None,
        draft: Draft,
        size: Size,
        following: str | None,
        created: int,
    ) -> int:
        revision = revisions.insert(
            self.db,
            message,
            number,
            draft,
            following,
            words=size.words,
            tokens=size.tokens,
            follows=follows,
            change_id=self.change,
            agent=draft.agent,
            who=draft.who or self.library.user.name,
            created=created,
            deleted=self.now if draft.deleted else None,
            shared=self.limit == 0 and draft.label is None,
        )
        self._made.append(revision)
        if self.announced and ROSTER.may_listen:
            self._heard.append((message, revision, draft.text))
        return revision

    def _prune(self, message: int, current: int, live: int) -> None:
        if not self.limit or (total := live + revisions.trash_count(self.db, message)) <= self.limit:
            return
        history = surplus.contenders(self.db, self.conversation, message, total - self.limit)
        if numbers := set(pruning.pruned(history, current, self.limit, newer=total - len(history))):
            self._erase(message, numbers)
            surplus.recount(self.db, message, [one for one in history if one.number in numbers])
