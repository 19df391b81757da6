"""Public ids: a letter for the kind of thing, and its number in the store.

The letter keeps a message's id apart from a version's number, and a revision's id from a message's.
"""

import re
from typing import Protocol

from variorum.errors import NotFound

_KINDS = {
    "a": "attachment",
    "c": "conversation",
    "d": "upload",
    "e": "checkpoint",
    "f": "folder",
    "g": "generation",
    "j": "run",
    "k": "agent",
    "l": "model",
    "m": "message",
    "n": "note",
    "p": "provider",
    "r": "revision",
    "s": "preset",
    "t": "token",
    "u": "user",
    "x": "change",
}
_NUMBER = re.compile(r"[1-9][0-9]{0,17}")


class Identified(Protocol):
    @property
    def id(self) -> str: ...


Ref = Identified | str
"""An object or its id."""


def show(letter: str, number: int) -> str:
    return f"{letter}{number}"


def is_of(letter: str, public: str) -> bool:
    return public[:1] == letter and _NUMBER.fullmatch(public, 1) is not None


def parse(letter: str, ref: Ref) -> int:
    public = str(getattr(ref, "id", ref))
    if not is_of(letter, public):
        raise not_found(letter, public)
    return int(public[1:])


def not_found(letter: str, ref: Ref) -> NotFound:
    return NotFound(
        "There is no {kind} with the id {id!r}. Check the id; it may have been deleted.",
        kind=_KINDS[letter],
        id=str(getattr(ref, "id", ref))[:40],
    )
