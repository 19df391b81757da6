"""The neutral tree: what every importer yields and every exporter takes, whatever the format."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from variorum.errors import Invalid, TooLarge, VariorumError
from variorum.rules.revisions import Source


@dataclass(frozen=True, slots=True)
class File:
    name: str
    media_type: str
    read: Callable[[], bytes] | None
    """None when the export lacks the bytes. Call it before taking the next tree. It can raise `Invalid`."""

    def data(self) -> bytes | None:
        """None also where the bytes cannot be read."""
        try:
            return self.read() if self.read else None
        except Invalid:
            return None


@dataclass(frozen=True, slots=True)
class Text:
    """A revision that a message had in the product it comes from."""

    text: str
    source: Source
    created: datetime | None = None
    detail: str | None = None
    reasoning: str | None = None
    label: str | None = None
    agent: bool = False
    deleted: bool = False
    restored_from: int | None = None
    """A position in the same history, from 0."""


@dataclass(frozen=True, slots=True)
class Node:
    """A visible message: from the user or the assistant, with text or a file."""

    id: str
    parent: str | None
    role: str
    text: str
    created: datetime | None = None
    model: str | None = None
    reasoning: str | None = None
    files: tuple[File, ...] = ()
    history: tuple[Text, ...] = ()
    """Empty, or all revisions, oldest first. The newest one out of the trash is current and holds `text`."""
    summary: str | None = None
    """It covers the path back to the previous summary."""
    speaker: str | None = None
    """The character who speaks, in a role-play."""


@dataclass(frozen=True, slots=True)
class Tree:
    """A conversation. Parents come before their children, and siblings are in order."""

    format: str
    id: str
    """With `format`, it tells the same conversation in a later import. Node ids do the same within it."""
    title: str | None
    nodes: tuple[Node, ...]
    active: str | None
    """The last message of the active branch. It can have children."""
    kind: str = "chat"
    created: datetime | None = None
    modified: datetime | None = None
    system_prompt: str | None = None
    history_limit: int | None = None
    left_out: int = 0
    """How many entries held text but are no messages, such as tool calls and their results."""
    ends: tuple[str, ...] = ()
    """In an export, the last message of each version."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something in the file that was left out."""

    name: str
    template: str
    """The reason before `values` are filled in, for translation."""
    kind: str
    """`empty`, `broken`, `known` (already imported), `edited` (here and at the source), `over_limit` (of history),
    `locked` (by a run), `purged` (here), `unsafe`, `too_large` or `unknown` (not an export)."""
    values: dict[str, int | str] = field(default_factory=dict, hash=False)
    reason: str = field(default="", compare=False)
    """Follows from the template and the values."""

    def __post_init__(self) -> None:
        object.__setattr__(
            self, "reason", self.template.format(**self.values) if self.values else self.template
        )

    @classmethod
    def of(cls, name: str, error: VariorumError) -> Skipped:
        values = {key: value if isinstance(value, int) else str(value) for key, value in error.values.items()}
        return cls(name, error.template, "too_large" if isinstance(error, TooLarge) else "broken", values)

    @classmethod
    def known(cls, name: str, trashed: bool) -> Skipped:
        if trashed:
            return Skipped(name, "It is in the Trash. Take it out there, then import again.", "known")
        return Skipped(name, "It was imported before, and has nothing new.", "known")
