"""What is known of a conversation, apart from its messages."""

import json
import re
from dataclasses import asdict, dataclass
from datetime import datetime

from variorum.errors import Invalid
from variorum.rules.limits import Limits

KINDS = ("chat", "book")
REASONING_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh")

_TITLE_LENGTH = 60
_MARKUP = re.compile(r"^\s*(?:```\w*|#+\s|>|[-*]\s)|\*\*|`|[\x00-\x08\x0e-\x1f]")


@dataclass(frozen=True, slots=True)
class Overview:
    id: str
    title: str
    kind: str
    created: datetime
    modified: datetime
    active_version: int
    pinned: bool
    archived: bool
    folder_id: str | None
    example: bool
    """It came with Variorum, and with a history that is made up."""


@dataclass(frozen=True, slots=True)
class Settings:
    """How a conversation asks a model. None leaves the choice to the default."""

    model: str | None = None
    system_prompt: str | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    reasoning_effort: str | None = None
    style: str | None = None
    """How the text should read: voice, tense, point of view. It follows the system prompt."""

    def check(self, limits: Limits) -> None:
        limits.check_name("" if self.model is None else self.model)
        for text in (self.system_prompt, self.style):
            limits.check_text("" if text is None else text)
        if (heat := self.temperature) is not None and (
            isinstance(heat, bool) or not isinstance(heat, int | float) or not 0 <= heat <= 2
        ):
            raise Invalid("The temperature must be between 0 and 2, not {value}.", value=repr(heat))
        if (length := self.max_tokens) is not None and not (type(length) is int and 0 < length < 2**31):
            raise Invalid("A reply's length is a whole number of tokens from 1, not {value!r}.", value=length)
        if self.reasoning_effort not in (None, *REASONING_EFFORTS):
            raise Invalid(
                "{value!r} is not a reasoning effort. Use one of: {efforts}.",
                value=self.reasoning_effort,
                efforts=", ".join(REASONING_EFFORTS),
            )

    def to_json(self) -> str:
        return json.dumps({name: value for name, value in asdict(self).items() if value is not None})

    @classmethod
    def from_json(cls, text: str) -> Settings:
        values = json.loads(text)
        if isinstance(values.get("max_tokens"), float):  # Libraries and backups can hold 2048.0.
            values["max_tokens"] = int(values["max_tokens"])
        return cls(**values)


def title_from(text: str) -> str:
    """The opening words of a text, for a conversation that has no title."""
    lines = (" ".join(_MARKUP.sub("", line).split()) for line in text.lstrip()[:2000].splitlines())
    line = next(filter(None, lines), "")
    if len(line) <= _TITLE_LENGTH:
        return line
    space = line.rfind(" ", _TITLE_LENGTH // 2, _TITLE_LENGTH)
    return line[: space if space > 0 else _TITLE_LENGTH - 1].rstrip(",;:") + "…"
