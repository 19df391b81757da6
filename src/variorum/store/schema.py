"""The tables of a library. A change here needs a migration that makes the same change.

Times are microseconds since 1970. JSON is kept as text, so that both databases treat it alike.
A row belongs to the user in its `owner_id`, or to the owner of its conversation.
The search index differs between the databases, and makes its own tables, whose names begin with `search_`.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    event,
    false,
    text,
)
from sqlalchemy.sql.schema import SchemaItem

# SQLite drops unnamed constraints when a migration rebuilds a table.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

# Only INTEGER makes a key SQLite's own row id.
Id = BigInteger().with_variant(Integer, "sqlite")


def _table(name: str, *items: SchemaItem) -> Table:
    """A table whose ids are never used twice, since programs and links hold on to them."""
    return Table(name, metadata, Column("id", Id, primary_key=True), *items, sqlite_autoincrement=True)


def _belongs(name: str, table: str, **options: Any) -> Column[int]:
    return Column(name, Id, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, **options)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _flag(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False, server_default=false())


def _json(name: str) -> Column[str]:
    return Column(name, Text, nullable=False, server_default="{}")


def _partial(name: str, *columns: str, where: str, **options: Any) -> Index:
    return Index(name, *columns, sqlite_where=text(where), **options)


@event.listens_for(metadata, "before_create")
def _make_partial(_: MetaData, connection: Connection, **__: Any) -> None:
    """Naming a dialect's option imports the dialect, which would slow every start on SQLite."""
    for index in (index for table in metadata.tables.values() for index in table.indexes):
        index.dialect_options[connection.dialect.name]["where"] = index.dialect_options["sqlite"]["where"]


server_settings = Table(
    "server_settings", metadata, Column("name", Text, primary_key=True), _required("value", Text)
)

users = _table(
    "users",
    Column("name", Text, nullable=False, unique=True),
    _flag("admin"),
    Column("password", Text),
    _json("settings"),
    Column("history_limit", Integer),
    # Null: the server's ceiling holds. Negative: granted without a ceiling. 0: withheld.
    Column("history_permission", Integer),
    _flag("may_add_providers"),
    Column("time_zone", Text),
    Column("daily_goal", Integer),
    _required("created", BigInteger),
)

credentials = _table(
    "credentials",
    _belongs("owner_id", "users", index=True),
    _required("kind", Text),
    Column("digest", Text, nullable=False, unique=True),
    Column("name", Text),
    _required("scope", Text),
    _required("created", BigInteger),
    Column("expires", BigInteger),
)

sign_in_attempts = _table(
    "sign_in_attempts",
    # Of an address or a name.
    Column("digest", Text, nullable=False, index=True),
    Column("created", BigInteger, nullable=False, index=True),
)

providers = _table(
    "providers",
    _belongs("owner_id", "users", index=True),
    _required("kind", Text),
    _required("name", Text),
    Column("url", Text),
    Column("key", Text),
    _json("options"),
    _required("created", BigInteger),
)

models = _table(
    "models",
    _belongs("owner_id", "users", index=True),
    _belongs("provider_id", "providers", index=True),
    _required("name", Text),
    _json("options"),
    _required("created", BigInteger),
)

presets = _table(
    "presets", _belongs("owner_id", "users", index=True), _required("name", Text), _json("settings")
)

folders = _table(
    "folders",
    _belongs("owner_id", "users", index=True),
    Column("parent_id", Id, ForeignKey("folders.id"), index=True),
    _required("name", Text),
    Column("history_limit", Integer),
    _required("created", BigInteger),
    Column("deleted", BigInteger),
    # The folders and the conversations that its delete moved up, as two JSON lists, for Undo.
    Column("released", Text),
)

conversations = _table(
    "conversations",
    _belongs("owner_id", "users"),
    Column("folder_id", Id, ForeignKey("folders.id")),
    _required("kind", Text),
    _required("title", Text),
    _flag("pinned"),
    _flag("archived"),
    _flag("example"),
    Column("history_limit", Integer),
    _required("active_version", Integer),
    _required("highest_version", Integer),
    _required("created", BigInteger),
    _required("modified", BigInteger),
    # The time of the last change, switches too. The next one is dated later, whatever the system clock does.
    _required("clock", BigInteger),
    Column("deleted", BigInteger),
    Column("outside_format", Text),
    Column("outside_id", Text),
    # Of one that was restored, so that importing the same backup again adds nothing.
    Column("backup_key", Text),
    _json("settings"),
    # The run that is working here, and for a run's hidden copy, its original; see store/copies.py.
    Column("locked_by", Id),
    Column("copy_of", Id, ForeignKey("conversations.id", ondelete="CASCADE")),
    _partial("ix_conversations_copy_of", "copy_of", where="copy_of IS NOT NULL"),
    _partial("ix_conversations_backup_key", "owner_id", "backup_key", where="backup_key IS NOT NULL"),
    Index(None, "owner_id", "modified"),
    _partial(
        "ix_conversations_folder_id", "folder_id", "owner_id", "modified", where="folder_id IS NOT NULL"
    ),
    # The flag is a column too, or SQLite may as well choose the index of all.
    _partial("ix_conversations_pinned", "owner_id", "pinned", "modified", where="pinned = true"),
    _partial("ix_conversations_archived", "owner_id", "archived", "modified", where="archived = true"),
    _partial("ix_conversations_deleted", "owner_id", "deleted", where="deleted IS NOT NULL"),
    _partial(
        "ix_conversations_outside",
        "owner_id",
        "outside_format",
        "outside_id",
        where="outside_id IS NOT NULL",
        unique=True,
    ),
)

# One chain of live messages a row; see rules/tree.py. Row 0 is the top, from which the first chains hang.
versions = Table(
    "versions",
    metadata,
    _belongs("conversation_id", "conversations", primary_key=True),
    Column("number", Integer, primary_key=True),
    # These five are null while the version has no live message.
    Column("parent", Integer),
    Column("first_index", Integer),
    Column("last_index", Integer),
    Column("jump", Integer),
    Column("jump_length", Integer),
    Column("activated", BigInteger),
    Column("name", Text),
    Index(None, "conversation_id", "parent", "first_index"),
    Index(None, "conversation_id", "activated"),
    sqlite_with_rowid=False,
)

messages = _table(
    "messages",
    _belongs("conversation_id", "conversations"),
    # The message above, live or trashed.
    Column("parent_id", Id, index=True),
    _required("version", Integer),
    # How many live messages stand above. Null in the trash.
    Column("position", Integer),
    _required("role", Text),
    # Numbers of revisions: the current one, the highest ever used, and the latest reply if it has reasoning.
    _required("current", Integer),
    _required("highest", Integer),
    Column("reasoned", Integer),
    _required("revision_count", Integer),
    Column("model", Text),
    Column("speaker", Text),
    # Of a book's part, as a JSON list; see library/contents.py.
    Column("headings", Text),
    _flag("attached"),
    _required("change_id", Id),
    _required("created", BigInteger),
    Column("deleted", BigInteger),
    # The topmost message of the delete that took this one.
    Column("deleted_with", Id),
    Column("outside_id", Text),
    # In a run's copy, the message that it was copied from.
    Column("original_id", Id),
    _partial("ix_messages_original_id", "original_id", where="original_id IS NOT NULL"),
    UniqueConstraint("conversation_id", "version", "position"),
    Index(None, "created", "id", info={"since": "0002"}),
    Index(None, "change_id", info={"since": "0004"}),
    _partial("ix_messages_deleted", "conversation_id", "deleted_with", where="deleted_with IS NOT NULL"),
)

# A query can use a partial index only if it spells the condition out.
GENERATED = "source = 'GENERATE'"
BY_MODEL = f"(model IS NOT NULL OR {GENERATED} OR source = 'REGENERATE')"

revisions = _table(
    "revisions",
    _belongs("message_id", "messages"),
    _required("number", Integer),
    # The number of the revision that was current when this one was made.
    Column("follows", Integer),
    _required("change_id", Id),
    _required("source", Text),
    _flag("agent"),
    Column("detail", Text),
    Column("label", Text),
    _required("who", Text),
    _required("created", BigInteger),
    Column("deleted", BigInteger),
    # Written at limit 0, so the next write at limit 0 replaces it.
    _flag("shared"),
    _required("words", Integer),
    _required("characters", Integer),
    _required("tokens", Integer),
    _flag("tokens_estimated"),
    Column("model", Text),
    Column("ending", Text),
    # Ids of revisions, which may be gone by now. `origins` is a JSON list.
    Column("restored_from", Id),
    Column("origins", Text),
    _flag("has_reasoning"),
    _required("digest", BigInteger),
    # See store/packing.py. The bytes come last, so that listing a history does not read them.
    _required("packing", Integer),
    _required("body", LargeBinary),
    Column("reasoning", LargeBinary),
    UniqueConstraint("message_id", "number"),
    Index(None, "change_id", info={"since": "0004"}),
    _partial("ix_revisions_labelled", "message_id", where="label IS NOT NULL"),
    _partial("ix_revisions_generated", "message_id", "number", where=GENERATED),
    _partial("ix_revisions_by_model", "message_id", "number", where=BY_MODEL, info={"since": "0004"}),
    _partial("ix_revisions_deleted", "message_id", where="deleted IS NOT NULL"),
)

changes = _table(
    "changes",
    _belongs("conversation_id", "conversations"),
    _required("action", Text),
    _required("user_id", Id),
    _required("created", BigInteger),
    # The active version after the change.
    _required("active_version", Integer),
    # The messages whose summaries it made outdated, as public ids with spaces between.
    Column("outdated", Text),
    Index(None, "conversation_id"),
)

# Where a message stood before a change moved, trashed, brought back or renumbered it.
moves = _table(
    "moves",
    _belongs("message_id", "messages", index=True),
    _required("change_id", Id),
    Column("parent_id", Id),
    _required("version", Integer),
    _flag("deleted"),
    Index(None, "change_id", info={"since": "0004"}),
)

# Every other change of a message's current revision is the making of that revision.
roll_backs = _table(
    "roll_backs",
    _belongs("message_id", "messages", index=True),
    _required("change_id", Id),
    _required("from_number", Integer),
    _required("to_number", Integer),
    Index(None, "change_id", info={"since": "0004"}),
)

# What an undoable change replaced; see store/undo_texts.py. The revision itself may be gone.
undo_texts = _table(
    "undo_texts",
    _belongs("message_id", "messages", index=True),
    Column("change_id", Id, nullable=False, index=True),
    _required("revision_id", Id),
    _required("number", Integer),
    _required("digest", BigInteger),
    _required("replaced_by", BigInteger),
    _required("packing", Integer),
    Column("body", LargeBinary),
)

undo_particulars = _table(
    "undo_particulars", _belongs("change_id", "changes", index=True), _required("changed", Text)
)

agents = _table("agents", _belongs("owner_id", "users", index=True), _required("definition", Text))

runs = _table(
    "runs",
    _belongs("conversation_id", "conversations", index=True),
    Column("copy_id", Id, ForeignKey("conversations.id", ondelete="SET NULL"), index=True),
    # The agent as it was at the start, as JSON.
    _required("agent", Text),
    _required("task", LargeBinary),
    _required("state", Text),
    Column("reason", Text),
    # It works while its process has the lease or, if driven from outside, until `idle` after it was last `heard`.
    Column("lease", Text),
    Column("idle", BigInteger),
    _required("heard", BigInteger),
    _required("rounds", Integer),
    _required("tokens", BigInteger),
    _required("started", BigInteger),
    Column("closed", BigInteger),
    Column("change_id", Id),
    # JSON, while it is open: each copied note's original, and the order and the particulars at the start.
    _json("note_ids"),
    Column("start", Text),
    _partial("ix_runs_open", "conversation_id", where="closed IS NULL", unique=True),
)

run_entries = _table(
    "run_entries",
    _belongs("run_id", "runs", index=True),
    _required("kind", Text),
    _required("created", BigInteger),
    _required("body", Text),
    # JSON that only an open run needs: what its model is sent, or a checkpoint's state.
    Column("working_notes", Text),
)

moments = _table(
    "moments",
    _belongs("conversation_id", "conversations"),
    _required("name", Text),
    _required("at", BigInteger),
    UniqueConstraint("conversation_id", "name"),
)

# The revisions that were current at a named moment. They count as labelled.
moment_texts = Table(
    "moment_texts",
    metadata,
    _belongs("moment_id", "moments", primary_key=True),
    _belongs("revision_id", "revisions", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# See store/summaries.py. Texts are UTF-8, since PostgreSQL's text cannot hold every character.
summaries = _table(
    "summaries",
    _belongs("conversation_id", "conversations"),
    _belongs("message_id", "messages", unique=True),
    _required("first_index", Integer),
    Column("last_index", Integer),
    _required("covers", BigInteger),
    _required("made_from", BigInteger),
    Column("model", Text),
    _required("created", BigInteger),
    _required("text", LargeBinary),
    Index(None, "conversation_id", "last_index", "first_index"),
)

notes = _table(
    "notes",
    _belongs("conversation_id", "conversations", index=True),
    _required("title", Text),
    # A JSON list.
    _required("keywords", Text),
    _flag("always"),
    _required("text", LargeBinary),
)

plugin_data = _table(
    "plugin_data",
    _belongs("conversation_id", "conversations"),
    # Null for what is kept on the conversation itself.
    Column("message_id", Id, ForeignKey("messages.id", ondelete="CASCADE"), index=True),
    _required("plugin", Text),
    _required("value", Text),
    UniqueConstraint("conversation_id", "plugin", "message_id"),
)

files = _table(
    "files",
    _belongs("owner_id", "users"),
    _required("digest", Text),
    _required("size", BigInteger),
    _required("data", LargeBinary),
    UniqueConstraint("owner_id", "digest"),
)

attachments = _table(
    "attachments",
    _belongs("message_id", "messages", index=True),
    # Null when an import named the file but lacked its bytes.
    Column("file_id", Id, ForeignKey("files.id"), index=True),
    _required("name", Text),
    _required("media_type", Text),
)

# Files for a message that has not been sent yet.
uploads = _table(
    "uploads",
    _belongs("owner_id", "users", index=True),
    _required("name", Text),
    _required("media_type", Text),
    _required("created", BigInteger),
    _required("data", LargeBinary),
)

# A row goes when its conversation is trashed, so that taking that out again does not revive the link.
pages = _table(
    "pages",
    _belongs("conversation_id", "conversations", unique=True),
    Column("secret", Text, nullable=False, unique=True),
    _required("title", Text),
    _required("version", Integer),
    _required("digest", Text),
    _required("updated", BigInteger),
    _required("html", LargeBinary),
)

generations = _table(
    "generations",
    _belongs("conversation_id", "conversations", index=True),
    _required("action", Text),
    Column("message_id", Id),
    _required("version", Integer),
    _required("model", Text),
    _required("provider", Text),
    _json("settings"),
    Column("state", Text, nullable=False, index=True),
    Column("error", Text),
    Column("prompt_tokens", Integer),
    Column("reply_tokens", Integer),
    _json("details"),
    _required("started", BigInteger),
    Column("checkpointed", BigInteger),
    Column("ended", BigInteger),
    Column("text", LargeBinary),
    Column("reasoning", LargeBinary),
    _partial("ix_generations_redrafts", "conversation_id", "id", where="action = 'redraft'"),
)


def _figures() -> list[Column[Any]]:
    """See store/days.py. A day is the ordinal of its date in the owner's time zone."""
    names = (
        *(
            "words_written",
            "words_generated",
            "words_removed",
            "messages_created",
            "messages_deleted",
            "edits",
        ),
        *("requests", "prompt_tokens", "reply_tokens", "editing", "generating", "busy"),
        *("tree_words", "tree_tokens", "active_words", "active_tokens", "rebuilt"),
    )
    return [_required(name, BigInteger) for name in names]


def _counted_in() -> list[Column[Any]]:
    """Purging a conversation leaves its numbers to its owner, so that past totals and streaks stay true."""
    return [
        Column("id", Id, primary_key=True),
        _belongs("owner_id", "users"),
        Column("conversation_id", Id, ForeignKey("conversations.id", ondelete="SET NULL")),
        _required("side", Text),
        _required("day", Integer),
    ]


conversation_days = Table(
    "conversation_days",
    metadata,
    *_counted_in(),
    Column("pending", Integer),
    *_figures(),
    UniqueConstraint("conversation_id", "side", "day"),
    Index(None, "owner_id", "day"),
    _partial(
        "ix_conversation_days_pending", "owner_id", "pending", "conversation_id", where="pending IS NOT NULL"
    ),
    info={"since": "0003"},
)

user_days = Table(
    "user_days",
    metadata,
    _belongs("owner_id", "users", primary_key=True),
    Column("side", Text, primary_key=True),
    Column("day", Integer, primary_key=True),
    *_figures(),
    sqlite_with_rowid=False,
    info={"since": "0003"},
)

intervals = Table(
    "intervals",
    metadata,
    *_counted_in(),
    _required("activity", Text),
    _required("started", BigInteger),
    _required("ended", BigInteger),
    Index(None, "conversation_id", "day"),
    Index(None, "owner_id", "day"),
    info={"since": "0003"},
)

# What deleting a trashed message was counted as, for undeleting it to take back.
counted_deletes = Table(
    "counted_deletes",
    metadata,
    _belongs("message_id", "messages", primary_key=True),
    _required("side", Text),
    _required("day", Integer),
    _required("words", Integer),
    info={"since": "0003"},
)

# The words of the active version by author, as they stood at the conversation's `clock`.
shares = Table(
    "shares",
    metadata,
    _belongs("conversation_id", "conversations", primary_key=True),
    *(_required(name, BigInteger) for name in ("clock", "by_person", "by_model", "by_agent", "by_unknown")),
    # What tracing gave for each message with a history; see store/shares.py.
    _json("traced"),
    info={"since": "0003"},
)
