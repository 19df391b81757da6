"""Conversations, their settings and their versions."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Query
from pydantic import Field

from variorum.errors import Invalid
from variorum.rules.conversations import Overview, Settings
from variorum.server.endpoints import LARGEST, Body, Caller, Number, Router
from variorum.server.routes.messages import Versions

router = Router(tags=["conversations"])


@dataclass
class Conversations:
    conversations: list[Overview]
    more: bool


@dataclass
class Example:
    book: Overview
    chat: Overview


@dataclass
class Switched:
    active_version: int


class NewConversation(Body):
    title: str | None = None
    kind: Literal["chat", "book"] = Field(default_factory=lambda: "chat")  # type: ignore[assignment]


class Rename(Body):
    title: str


class NewSettings(Body):
    model: str | None = None
    system_prompt: str | None = None
    temperature: float | None = None
    max_tokens: Number | None = None
    reasoning_effort: str | None = None
    style: str | None = None


class Switch(Body):
    """A `version`, a `message`, or the message at an `index` of a `version`."""

    version: Number | Literal["latest"] | None = None
    message: str | None = None
    index: Number | None = None


@router.post("/conversations/{id}/switch", brief=True)
def switch_version(caller: Caller, id: str, body: Switch) -> Switched:
    """Switching to a message lands on the most recently active version that passes through it."""
    chat = caller.library.get(id)
    match body:
        case Switch(version=None, message=str(message), index=None):
            return Switched(chat.switch(chat.message(message)))
        case Switch(version=int() | str() as version, message=None, index=None):
            return Switched(chat.switch(version))
        case Switch(version=int(version), message=None, index=int(index)):
            return Switched(chat.switch(chat.message_at(index, version)))
    raise Invalid("It is not clear where to switch. Give a version, a message, or an index and a version.")


@router.get("/conversations")
def list_conversations(
    caller: Caller,
    limit: Annotated[int, Query(ge=1, le=LARGEST)] = 100,
    offset: Annotated[int, Query(ge=0, le=LARGEST)] = 0,
    folder: Annotated[
        str | None, Query(description="Only those directly in this folder, or in `none`.")
    ] = None,
    pinned: bool | None = None,
    archived: bool | None = None,
) -> Conversations:
    """Newest first."""
    size = min(limit + 1, LARGEST)
    overviews = caller.library.overviews(size, offset, folder=folder, pinned=pinned, archived=archived)
    return Conversations(overviews[:limit], more=len(overviews) > limit)


@router.post("/conversations")
def create_conversation(caller: Caller, body: NewConversation) -> Overview:
    return caller.library.create(body.title or "", body.kind).overview()


@router.post("/example")
def add_example(caller: Caller) -> Example:
    """Add the example's book and chat, unless they are there. Their history is made up."""
    from variorum import example

    return Example(*(one.overview() for one in example.add(caller.library)))


@router.get("/conversations/{id}")
def get_conversation(caller: Caller, id: str) -> Overview:
    return caller.library.get(id).overview()


@router.patch("/conversations/{id}")
def rename_conversation(caller: Caller, id: str, body: Rename) -> Overview:
    chat = caller.library.get(id)
    chat.rename(body.title)
    return chat.overview()


@router.delete("/conversations/{id}")
def delete_conversation(caller: Caller, id: str) -> None:
    """Move it to the trash."""
    caller.library.delete(id)


@router.post("/conversations/{id}/undelete")
def undelete_conversation(caller: Caller, id: str) -> Overview:
    return caller.library.undelete(id).overview()


@router.get("/conversations/{id}/settings")
def get_settings(caller: Caller, id: str) -> Settings:
    return caller.library.get(id).settings


@router.put("/conversations/{id}/settings")
def put_settings(caller: Caller, id: str, body: NewSettings) -> Settings:
    chat = caller.library.get(id)
    chat.configure(Settings(**dict(body)))
    return chat.settings


@router.get("/conversations/{id}/versions")
def list_versions(caller: Caller, id: str) -> Versions:
    return Versions(caller.library.get(id).versions())
