"""A conversation: a tree of messages, read one version at a time."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from variorum.errors import Invalid
from variorum.library import reading
from variorum.library.books import contents, replacing, sittings
from variorum.library.books.contents import Contents
from variorum.library.books.notes import Notes
from variorum.library.books.redrafts import Redraft, Redrafts
from variorum.library.books.replacing import Occurrence, Occurrences
from variorum.library.books.summaries import Summaries
from variorum.library.counts import shares, spreadsheet, statistics
from variorum.library.counts.shares import AuthorshipReport, Shares
from variorum.library.counts.statistics import Statistics
from variorum.library.files import attaching
from variorum.library.files.attaching import Attachable
from variorum.library.generating import prompting
from variorum.library.generating.prompting import Action
from variorum.library.history import History
from variorum.library.owners.folders import Shelf
from variorum.library.past import changes, keeping, moments
from variorum.library.past.changes import Change
from variorum.library.past.moments import Moment, NamedMoment, Step
from variorum.library.reading import Version
from variorum.library.review import locks
from variorum.library.searching import Hit
from variorum.library.tree import branching, duplicating, mapping, moving, reshaping
from variorum.library.tree.mapping import Comparison, Run
from variorum.library.writing import Writer
from variorum.models.prompt import Prompt
from variorum.rules import ids
from variorum.rules.conversations import Overview, Settings
from variorum.rules.days import Grain
from variorum.rules.ids import Ref
from variorum.rules.messages import Message, Page, Said
from variorum.rules.patterns import Pattern
from variorum.rules.pruning import HistoryLimit, own_limit
from variorum.rules.revisions import Draft, Source, written
from variorum.rules.tree import Place
from variorum.store import conversations, messages, revisions, transcripts, versions
from variorum.store.conversations import ConversationRow
from variorum.store.database import Transaction

if TYPE_CHECKING:
    from variorum.library.files.exporting import Exported
    from variorum.library.files.publishing import Publication
    from variorum.library.library import Library
    from variorum.library.plugin_data import PluginData


class Conversation:
    """Holds nothing but its id and kind, so it is never stale. Methods take a message or its id."""

    def __init__(self, library: Library, number: int, kind: str) -> None:
        self.library = library
        self.number = number
        self.id = ids.show("c", number)
        self.kind = kind

    def __repr__(self) -> str:
        return f"<Conversation {self.id}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Conversation) and (self.library.database, self.id) == (
            other.library.database,
            other.id,
        )

    def __hash__(self) -> int:
        return self.number

    @contextmanager
    def reading(self) -> Iterator[tuple[Transaction, ConversationRow]]:
        with self.library.database.read() as db:
            yield db, reading.conversation_row(db, self.library.owner, self.number)

    @contextmanager
    def writing(self, action: str) -> Iterator[Writer]:
        with self.library.database.write() as db:
            row = reading.conversation_row(db, self.library.owner, self.number, lock=True)
            locks.check(self.library, db, row, action)
            writer = Writer(self.library, db, row, action)
            yield writer
            writer.finish()

    def overview(self) -> Overview:
        with self.reading() as (_, row):
            return row.overview()

    @property
    def title(self) -> str:
        return self.overview().title

    @property
    def active_version(self) -> int:
        return self.overview().active_version

    def rename(self, title: str) -> None:
        if not (title := self.library.limits.check_name(title)):
            raise Invalid("A title cannot be empty. Write one.")
        with self.writing("rename") as w:
            w.update(title=title)

    @property
    def settings(self) -> Settings:
        with self.reading() as (db, row):
            return conversations.settings(db, row.id)

    def configure(self, settings: Settings) -> None:
        """Sets the model, the system prompt and the rest, all at once."""
        settings.check(self.library.limits)
        with self.writing("configure") as w:
            w.update(settings=settings.to_json())

    def history_limit(self) -> HistoryLimit:
        """The limit in force, and where it comes from."""
        with self.reading() as (db, row):
            return conversations.history_limit(db, row)

    def set_history_limit(self, limit: int | None) -> HistoryLimit:
        """None or a negative number unsets it. Nothing is removed until a message's next revision."""
        with self.writing("set history limit") as w:
            w.update(history_limit=own_limit(limit))
        return self.history_limit()

    def clear_history(self, keep_saved: bool = True, preview: bool = False) -> int:
        """As `History.clear`, for all messages."""
        with self.writing("clear history") as w:
            return keeping.clear_all(w, keep_saved, preview)

    def empty_trash(self, keep_saved: bool = True, preview: bool = False) -> int:
        """As `History.empty_trash`, for all messages."""
        with self.writing("empty trash") as w:
            return keeping.empty_all_trash(w, keep_saved, preview)

    def backup(self, path: str | os.PathLike[str], history: bool = True) -> Path:
        """Writes one file that `Library.restore` reads. It is compressed, unless named .json or .jsonl."""
        from variorum.library.files import backing_up

        return backing_up.of_conversation(self, path, history)

    def export(
        self, path: str | os.PathLike[str], format: str | None = None, version: Version = None
    ) -> Exported:
        """Writes a version or the whole tree, in the format that is named, else in the one of the suffix."""
        from variorum.library.files import exporting

        return exporting.export(self, Path(path).expanduser(), format, version)

    def publish(self) -> Publication:
        """Freezes the active version as a page. One that exists is updated, and keeps its link."""
        from variorum.library.files import publishing

        return publishing.publish(self)

    def publication(self) -> Publication | None:
        from variorum.library.files import publishing

        return publishing.publication(self)

    def page_is_outdated(self) -> bool:
        """Whether it has a published page that differs from the active version."""
        from variorum.library.files import publishing

        return publishing.is_outdated(self)

    def revoke(self) -> None:
        """Ends the published page. Publishing again gives a new link."""
        from variorum.library.files import publishing

        publishing.revoke(self)

    def keep_backup(self) -> Path:
        """Writes a backup into the library's folder of backups, which keeps the last few of each conversation."""
        from variorum.library.files import backing_up

        return backing_up.automatic(self)

    def duplicate(self, title: str | None = None, all_versions: bool = True) -> Conversation:
        """A new conversation with the current texts of all versions or of the active one, and no history."""
        return duplicating.duplicate(self, title, all_versions)

    def plugin_data(self, plugin: str) -> PluginData:
        """The JSON that the plugin of this name keeps here and on the messages."""
        from variorum.library.plugin_data import PluginData

        return PluginData(self, plugin)

    def pin(self, pinned: bool = True) -> None:
        with self.writing("pin") as w:
            w.update(pinned=bool(pinned))

    def archive(self, archived: bool = True) -> None:
        with self.writing("archive") as w:
            w.update(archived=bool(archived))

    def move_to(self, folder: Ref | None) -> None:
        """Into a folder or, with None, out of all."""
        with self.library.database.write() as db:
            place = Shelf(db, self.library.owner).place(folder)
            with self.writing("move to folder") as w:
                w.update(folder_id=place)

    def versions(self) -> list[int]:
        with self.reading() as (db, row):
            return versions.numbers(db, row.id)

    def versions_through(self, message: Ref) -> list[int]:
        """The versions in which an edit of this message shows."""
        with self.reading() as (db, row):
            return sorted(versions.through(db, row.id, reading.message_row(db, row.id, message).place))

    def messages(
        self,
        version: Version = None,
        last: int | None = None,
        before: Ref | None = None,
        after: Ref | None = None,
    ) -> list[Message]:
        """The path of a version, by default the active one.

        `last` keeps that many: from the end, or those nearest to the message given as `before` or `after`.
        """
        return self.page(version, last, before, after).messages

    def page(
        self,
        version: Version = None,
        last: int | None = None,
        before: Ref | None = None,
        after: Ref | None = None,
        start: int | None = None,
    ) -> Page:
        """As `messages`, with the version's number and length. `start` is the index to begin at."""
        with self.reading() as (db, row):
            return reading.page(db, row, version, last, before, after, start)

    def transcript(self, version: Version = None) -> list[Said]:
        """The whole path of a version, with only each message's id, role and text."""
        with self.reading() as (db, row):
            path = reading.chain_of(db, row, version)
            return transcripts.transcript(db, row.id, Place(path.number, path.last_index)) if path else []

    def contents(self, version: Version = None) -> Contents:
        """The headings of a book's parts, with the size of each chapter and of the whole."""
        with self.reading() as (db, row):
            return contents.contents(db, row, version)

    @property
    def summaries(self) -> Summaries:
        return Summaries(self)

    @property
    def notes(self) -> Notes:
        return Notes(self)

    @property
    def redrafts(self) -> Redrafts:
        return Redrafts(self)

    def redraft(
        self,
        message: Ref,
        instruction: str = "",
        start: int | None = None,
        end: int | None = None,
        model: Ref | None = None,
    ) -> Redraft:
        """Has a model rewrite a message or a selection, and waits for it. Only `redrafts.apply` changes the text."""
        return self.redrafts.wait(self.redrafts.start(message, instruction, start, end, model))

    def siblings(self, message: Ref) -> list[Message]:
        """The other messages with the same parent, by version."""
        with self.reading() as (db, row):
            return reading.siblings_of(db, row.id, message)

    def use_text(self, message: Ref, sibling: Ref, *, etag: str | None = None) -> Message:
        """Copies a sibling's text into a message as a revision, so that all below the message stays."""
        with self.writing("use text") as w:
            row, other = w.fresh(message, etag), w.message(sibling)
            if other.position != row.position or other.version not in w.read(row.id).versions:
                raise Invalid("These two messages are not siblings. Pick another try at the same place.")
            text = revisions.current_text(other)
            w.record(
                row, Draft(text, Source.DUPLICATE, "#branch", model=other.model, origins=(other.revision_id,))
            )
            return w.read(row.id)

    def tree(self) -> dict[str | None, list[Message]]:
        """The messages of all versions, by their parent's id. The first messages stand under None."""
        with self.reading() as (db, row):
            return reading.tree(db, row.id)

    def message(self, message: Ref) -> Message:
        with self.reading() as (db, row):
            return reading.message(db, row.id, message)

    def message_at(self, index: int, version: int) -> Message:
        """The message with these two numbers."""
        with self.reading() as (db, row):
            return reading.stretch(db, row.id, [reading.row_at(db, row.id, index, version)])[0]

    def reasoning(self, message: Ref) -> str | None:
        """What the model thought for the latest reply that it wrote in this message."""
        with self.reading() as (db, row):
            found = reading.message_row(db, row.id, message)
            return revisions.reasoning(db, found.id, found.reasoned) if found.reasoned else None

    def history(self, message: Ref) -> History:
        with self.reading() as (db, row):
            return History(self, ids.show("m", reading.message_row(db, row.id, message).id))

    def append(
        self,
        role: str,
        text: str,
        version: Version = None,
        index: int | None = None,
        *,
        source: Source | str = Source.HUMAN,
        detail: str | None = None,
        reasoning: str | None = None,
        model: str | None = None,
        attachments: Iterable[Attachable] = (),
    ) -> Message:
        """Continues a version, by default the active one, without switching to it.

        Each attachment is a path, a name with its bytes, or an upload.
        """
        files = attaching.checked(self.library.limits, attachments) if attachments else ()
        draft = written(text, source, detail, reasoning, model)
        with self.writing("append") as w:
            message = branching.append(w, role, draft, version, index, attached=bool(files))
            attaching.attach(w, message, files)
            return w.read(message)

    def fork(
        self,
        message: Ref,
        text: str | None = None,
        *,
        source: Source | str = Source.HUMAN,
        detail: str | None = None,
        reasoning: str | None = None,
        model: str | None = None,
        etag: str | None = None,
    ) -> Message:
        """Puts a sibling beside a message, on a new version that becomes the active one."""
        draft = None if text is None else written(text, source, detail, reasoning, model)
        with self.writing("fork") as w:
            return w.read(branching.fork(w, w.fresh(message, etag), draft))

    def edit(
        self,
        message: Ref,
        text: str,
        *,
        source: Source | str = Source.HUMAN,
        detail: str | None = None,
        reasoning: str | None = None,
        model: str | None = None,
        etag: str | None = None,
        same_sitting: bool = False,
    ) -> Message:
        """Changes a message in every version that passes through it. Its earlier text stays in its history.

        An editor that saves as one types gives `same_sitting` after its first save, so that they share a revision.
        """
        draft = written(text, source, detail, reasoning, model)
        with self.writing("edit") as w:
            row = w.fresh(message, etag)
            if same_sitting:
                sittings.save(w, row, draft)
            else:
                w.record(row, draft)
            return w.read(row.id)

    def switch(self, version_or_message: int | Ref) -> int:
        """Makes a version the active one. For a message, that is the last active one that passes through it."""
        with self.writing("switch") as w:
            if not isinstance(version_or_message, int) and version_or_message != "latest":
                w.activate(branching.version_through(w, w.message(version_or_message).place))
            elif chain := reading.chain_of(w.db, w.row, version_or_message):
                w.activate(chain.number)
            return w.active_version

    def generate(
        self,
        model: Ref | None = None,
        *,
        action: Action = "reply",
        message: Ref | None = None,
        version: Version = None,
    ) -> Message:
        """Asks a model and waits for its reply. `message` is by default the last one of the version."""
        generations = self.library.generations
        generation = generations.start(self, model, action=action, message=message, version=version)
        try:
            return generations.wait(generation)
        except KeyboardInterrupt:
            generations.stop(generation)
            raise

    def prompt(
        self,
        model: Ref | None = None,
        *,
        action: Action = "reply",
        message: Ref | None = None,
        version: Version = None,
        draft: str | None = None,
    ) -> Prompt:
        """What `generate` would send. `draft` is a user's message that has not been appended yet."""
        return prompting.plan(self, model, action, message, version, draft)[1]

    def insert(
        self,
        role: str,
        text: str,
        after: Ref | None = None,
        before: Ref | None = None,
        *,
        source: Source | str = Source.HUMAN,
        detail: str | None = None,
        reasoning: str | None = None,
        model: str | None = None,
    ) -> Message:
        """Puts a message between another and its children (`after`), or its parent (`before`)."""
        draft = written(text, source, detail, reasoning, model)
        with self.writing("insert") as w:
            if after is not None and before is None:
                return w.read(reshaping.insert_after(w, w.message(after), role, draft))
            if before is not None and after is None:
                return w.read(reshaping.insert_before(w, w.message(before), role, draft))
        raise Invalid("Say where the message goes: give either `after` or `before`.")

    def delete(self, message: Ref, descendants: bool = False, *, etag: str | None = None) -> None:
        """Trashes a message, alone or with all below it."""
        with self.writing("delete") as w:
            number = ids.parse("m", message)
            if messages.deleted_with(w.db, w.conversation, number) is None:
                reshaping.delete(w, w.fresh(ids.show("m", number), etag), descendants)

    def undelete(self, message: Ref) -> Message:
        """Brings back a message and all that was deleted with it."""
        with self.writing("undelete") as w:
            reshaping.undelete(w, number := ids.parse("m", message))
            return w.read(number)

    def merge_into_previous(self, message: Ref, joiner: str = "\n\n", *, etag: str | None = None) -> Message:
        """Adds a message's text to the previous one of its role, and trashes it. Returns that previous one."""
        with self.writing("merge") as w:
            return w.read(reshaping.merge_into_previous(w, w.fresh(message, etag), joiner))

    def split(self, message: Ref, offset: int, *, etag: str | None = None) -> Message:
        """Moves the text from `offset` on into a new message below. Returns the first half."""
        with self.writing("split") as w:
            row = w.fresh(message, etag)
            reshaping.split(w, row, offset)
            return w.read(row.id)

    def move(
        self, message: Ref, after: Ref | None = None, before: Ref | None = None, *, through: Ref | None = None
    ) -> Change | None:
        """Moves a message, or all from it `through` another. A book's part takes its instructions along.

        Returns None if they stand there already.
        """
        with self.writing("move") as w:
            first, last = w.message(message), w.message(through or message)
            target = after or before
            if target is None or (after and before):
                raise Invalid("Say where the message goes: give either `after` or `before`.")
            moving.move(w, first, last, w.message(target), after=not before)
            return changes.made_by(w)

    def search(self, query: str, history: bool = False, limit: int = 50) -> list[Hit]:
        """As the library's `search`, in this conversation."""
        return self.library.search(query, history, limit, conversation=self)

    def occurrences(
        self,
        text: str,
        regex: bool = False,
        all_versions: bool = False,
        *,
        replacement: str | None = None,
        ignore_case: bool = False,
        whole_words: bool = False,
        limit: int | None = None,
    ) -> Occurrences:
        """Each match in the current texts. With a `replacement`, this is the preview of `replace`."""
        pattern = Pattern(text, regex, ignore_case, whole_words)
        return replacing.occurrences(self, pattern, replacement, all_versions, limit)

    def replace(
        self,
        old: str,
        new: str,
        regex: bool = False,
        all_versions: bool = False,
        *,
        ignore_case: bool = False,
        whole_words: bool = False,
        skip: Collection[Occurrence | str] = (),
        etag: str | None = None,
    ) -> Change | None:
        """Replaces every match in one change, which `undo` takes back. Returns None if no text changed."""
        return replacing.replace(
            self, Pattern(old, regex, ignore_case, whole_words), new, all_versions, skip, etag
        )

    def changes(self, last: int | None = None, before: Ref | None = None) -> list[Change]:
        """What was done here, oldest first. `last` and `before` choose a page."""
        with self.reading() as (db, row):
            return changes.page(db, row.id, last, before)

    def undo(self, change: Ref) -> Change:
        """Takes back a whole change as a new one, which can be undone in turn. It never loses a later edit."""
        with self.writing("undo") as w:
            return changes.undo(w, change)

    def as_of(self, when: datetime | str) -> Moment:
        """The conversation as it stood at a time, or at the moment that has this name."""
        return Moment(self, when)

    def timeline(self, most: int | None = None) -> list[Step]:
        """When it changed, oldest first. With `most`, the latest half of that many are kept and older ones thinned."""
        return moments.timeline(self, most)

    def moments(self) -> list[NamedMoment]:
        """Those that have a name, oldest first."""
        return moments.named(self)

    def unname_moment(self, name: str) -> None:
        """Its texts stay, but pruning no longer spares them."""
        moments.unname(self, name)

    def map(self) -> list[Run]:
        """The tree with its unbranched runs folded, each after the one above it."""
        with self.reading() as (db, row):
            return mapping.runs(db, row)

    def version_names(self) -> dict[int, str]:
        with self.reading() as (db, row):
            return versions.names(db, row.id)

    def name_version(self, version: Version, name: str | None) -> None:
        """None or a blank name removes it."""
        with self.writing("name version") as w:
            mapping.name(w, version, name)

    def compare(self, left: Version, right: Version, start: int = 0, limit: int | None = None) -> Comparison:
        """Two versions side by side from where they part. `start` and `limit` choose a page of the pairs."""
        with self.reading() as (db, row):
            return mapping.compare(db, row, left, right, start, limit)

    def statistics(
        self, first: date | int | None = None, last: date | None = None, grain: Grain | None = None
    ) -> Statistics:
        """By default for all time. A number as `first` means the last so many days."""
        return statistics.statistics(self.library, self.number, first, last, grain)

    def statistics_csv(self, first: date | int | None = None, last: date | None = None) -> str:
        """A line for each day and side."""
        return spreadsheet.as_csv(self.library, self.number, first, last)

    def record_editing(self, start: datetime, end: datetime) -> None:
        """Adds time spent editing. Overlaps count once."""
        statistics.record_editing(self.library, self.number, start, end)

    def shares(self) -> Shares:
        """The words of the active version, by who brought them in."""
        return shares.current_shares(self.library, self.number)

    def authorship_report(self) -> AuthorshipReport:
        """The shares of each chapter."""
        with self.reading() as (db, row):
            return shares.report(db, row)
