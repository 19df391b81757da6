"""A message, as it was when it was read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, TypedDict

from variorum.errors import StorageError

ROLES = ("user", "assistant", "system")

Columns = dict[str, Sequence[Any]]
"""Messages, as a list for each field. A damaged one has an empty text."""


@dataclass(frozen=True, slots=True)
class Attachment:
    id: str
    name: str
    media_type: str
    size: int
    missing: bool
    """An import named the file but lacked its bytes."""


@dataclass(frozen=True)
class Message:
    id: str
    conversation_id: str
    role: str
    text: str
    created: datetime
    model: str | None
    speaker: str | None
    """The character who speaks, in an imported role-play."""
    index: int
    """How many live messages stand above it."""
    version: int
    """The branch that it was written on."""
    versions: list[int]
    """The versions of this message and its siblings, ascending. Empty when it has no sibling."""
    etag: str
    """Changes when the text does."""
    revision_count: int
    words: int
    characters: int
    tokens: int
    tokens_estimated: bool
    has_reasoning: bool
    ending: str | None
    """Why a model's text ends early: `stopped`, `failed` or `length`."""
    attachments: tuple[Attachment, ...]
    outdated: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    """From a write: the messages whose summaries that change made outdated."""
    damaged: bool = field(default=False, kw_only=True)
    """Its stored text no longer matches its checksum. Asking for `text` then raises StorageError."""

    @staticmethod
    def all_of(columns: Columns) -> list[Message]:
        """A frozen dataclass sets its fields one slow call at a time, which would double the cost of reading a chat."""
        made = []
        for values in zip(*columns.values(), strict=True):
            fields = columns.copy()  # It has the keys, and so need not grow.
            fields.update(zip(columns, values, strict=True))
            message = object.__new__(_Damaged if fields["damaged"] else Message)
            object.__setattr__(message, "__dict__", fields)
            made.append(message)
        return made

    @property
    def full_version(self) -> str:
        return f"{self.index}.{self.version}"

    @property
    def branched(self) -> bool:
        return bool(self.versions)

    def __hash__(self) -> int:
        return hash((self.id, self.etag))

    def for_display(self) -> Message:
        """A damaged message gets an empty text. Whoever shows it must say that it is damaged."""
        return self


class _Damaged(Message):
    """Nothing can send, copy or export it as if it were empty, since there is no text to get."""

    damaged = True

    @property
    def text(self) -> str:
        raise damage(self.id)

    def for_display(self) -> Message:
        return Message(**vars(self))

    def __repr__(self) -> str:
        return repr(self.for_display())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and self.for_display() == other.for_display()

    __hash__ = Message.__hash__


def damage(message: str) -> StorageError:
    return StorageError(
        "A text of message {message} is damaged. Restore a revision or a backup, or write the text anew. "
        "`variorum verify` names all that is damaged.",
        message=message,
    )


@dataclass(frozen=True)
class Page:
    """A stretch of the path of one version."""

    columns: Columns
    version: int
    length: int
    """How many messages the whole path has."""

    @cached_property
    def messages(self) -> list[Message]:
        return Message.all_of(self.columns)


class Said(TypedDict):
    """A message in a transcript."""

    id: str
    role: str
    text: str
