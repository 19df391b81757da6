"""Agents, and what is known of their runs."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal

from variorum.errors import Invalid
from variorum.rules.limits import Limits

State = Literal["working", "asking", "paused", "finished", "applied", "discarded"]
Reason = Literal["user", "idle", "restart", "rounds", "tokens", "error", "stopped"]
EntryKind = Literal["user", "reply", "call", "question", "state", "checkpoint", "went_back"]


@dataclass(frozen=True, slots=True)
class Agent:
    name: str
    instructions: str = ""
    commands: tuple[str, ...] | None = None
    """The names of those that it may use. None allows all."""
    model: str | None = None
    """None stands for the conversation's."""
    max_rounds: int = 50
    """A round is one request to the model. A run pauses at either limit, and resuming grants as much again."""
    max_tokens: int = 1_000_000
    description: str = ""
    id: str = ""
    """Empty until it is saved."""

    def check(self, limits: Limits) -> None:
        if not limits.check_name(self.name):
            raise Invalid("An agent needs a name. Give it one.")
        limits.check_text(self.instructions)
        for name in (self.description, self.model or "", *(self.commands or ())):
            limits.check_name(name)
        if not all(type(most) is int and 0 < most < 2**31 for most in (self.max_rounds, self.max_tokens)):
            raise Invalid("An agent's limits on rounds and tokens must be whole numbers from 1.")

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str, **more: Any) -> Agent:
        values = json.loads(text) | more
        return cls(**values | {"commands": None if values["commands"] is None else tuple(values["commands"])})


@dataclass(frozen=True, slots=True)
class RunStatus:
    id: str
    conversation_id: str
    agent: Agent
    task: str
    state: State
    reason: Reason | None
    """Why it paused, or `stopped` if it did not finish by itself."""
    outside: bool
    """Driven by a program outside Variorum, such as an MCP client."""
    rounds: int
    tokens: int
    started: datetime
    closed: datetime | None
    """When it was applied or discarded."""
    change_id: str | None
    """What applying it changed. The conversation's `undo` takes this back."""


@dataclass(frozen=True, slots=True)
class LogEntry:
    id: str
    kind: EntryKind
    created: datetime
    text: str
    """What was said or asked, a checkpoint's name, a state, or the start of a command's answer."""
    details: dict[str, Any]
    """A call has `command`, `arguments` and perhaps `error`; a state `reason` and perhaps `error`.

    After a purge in its conversation, a call is `forgotten`: it has no excerpts, and `refused` in place of `error`.
    """
