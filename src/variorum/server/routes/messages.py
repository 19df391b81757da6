"""Reading and writing messages."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal
from urllib.parse import quote

import orjson
from fastapi import Header, Query, Response
from pydantic import Field

import variorum
from variorum.errors import Conflict, Invalid
from variorum.rendering import render
from variorum.rules.messages import Attachment, Said
from variorum.rules.messages import Page as LibraryPage
from variorum.rules.revisions import Source
from variorum.server.endpoints import LARGEST, Body, Caller, Number, Router, present
from variorum.server.problems import Problem

router = Router(tags=["messages"])

Html = Annotated[bool, Query(description="Whether to render each text as `html`.")]
IfMatch = Annotated[str | None, Header(description="The `etag` of the message as it was read.")]
PageSize = Annotated[int | None, Query(ge=1, le=LARGEST)]

PAGE_SIZE = 50
_PICTURES = {"image/png", "image/jpeg", "image/gif", "image/webp", "image/avif"}


@dataclass
class Message:
    id: str
    conversation_id: str
    role: str
    text: str
    created: datetime
    model: str | None
    speaker: str | None
    index: int
    version: int
    full_version: str
    versions: list[int]
    branched: bool
    etag: str
    revision_count: int
    words: int
    characters: int
    tokens: int
    tokens_estimated: bool
    has_reasoning: bool
    ending: str | None
    attachments: tuple[Attachment, ...]
    outdated: tuple[str, ...]
    damaged: bool
    """Its stored text cannot be read, and `text` is empty."""
    html: str | None

    @staticmethod
    def of(message: variorum.Message, html: bool) -> Message:
        return Message(**Message.plain(message, html))

    @staticmethod
    def plain(message: variorum.Message, html: bool) -> dict[str, Any]:
        """For `present_plain`. An object for each message would add a quarter to the cost of reading a chat."""
        shown = vars(message.for_display()).copy()
        shown["full_version"], shown["branched"] = message.full_version, message.branched
        shown["damaged"], shown["html"] = message.damaged, render(shown["text"]) if html else None
        return shown


@dataclass
class StaleMessage(Message):
    """The message as it is now, and why the write was refused."""

    code: str
    message: str
    template: str
    values: dict[str, int | float | str]


@dataclass
class Page:
    messages: list[Message]
    version: int
    length: int

    @staticmethod
    def plain(page: LibraryPage, html: bool) -> dict[str, object]:
        messages = [Message.plain(message, html) for message in page.messages]
        return {"messages": messages, "version": page.version, "length": page.length}


@dataclass
class Transcript:
    messages: list[Said]


@dataclass
class Versions:
    versions: list[int]


@dataclass
class Reasoning:
    text: str | None
    html: str | None


@dataclass
class Rendered:
    html: str


class Text(Body):
    text: str


class Provenance(Body):
    """For programs that call a model themselves."""

    # A factory keeps the default out of the description, where generators would read it as required.
    source: Source = Field(default_factory=lambda: Source.HUMAN)
    detail: str | None = None
    reasoning: str | None = None
    model: str | None = None


class NewMessage(Provenance):
    role: str
    text: str
    version: Number | Literal["latest"] | None = None
    index: Number | None = None
    attachments: list[str] = Field(default_factory=list)
    """Ids from `POST /api/uploads`."""


class Edit(Provenance):
    text: str
    same_sitting: bool = Field(default_factory=lambda: False)
    """For an editor that saves as one types: this save replaces the revision of its last one."""


class Fork(Provenance):
    text: str | None = None


ONE_MESSAGE: dict[int | str, dict[str, Any]] = {200: {"model": Message}}
UNLESS_STALE = ONE_MESSAGE | {412: {"model": StaleMessage}}


def present_plain(value: object, headers: dict[str, str] | None = None) -> Response:
    """For plain values with many messages in them, which orjson writes in a fifth of pydantic's time."""
    return Response(orjson.dumps(value, option=orjson.OPT_UTC_Z), 200, headers, "application/json")


@router.get("/conversations/{id}/messages", responses={200: {"model": Page}})
def list_messages(
    caller: Caller,
    id: str,
    version: Number | Literal["latest"] | None = None,
    last: PageSize = None,
    before: str | None = None,
    after: str | None = None,
    start: Annotated[int | None, Query(ge=0, le=LARGEST, description="The index to begin at.")] = None,
    all: Annotated[bool, Query(description="The whole path, in place of a page.")] = False,
    html: Html = False,
) -> Response:
    """A page of one version's path: by default, the last 50 messages of the active version."""
    if all and last:
        raise Invalid("`all` and `last` contradict each other. Give one of them.")
    size = None if all else last or PAGE_SIZE
    page = caller.library.get(id).page(version=version, last=size, before=before, after=after, start=start)
    return present_plain(Page.plain(page, html))


@router.get("/conversations/{id}/transcript", responses={200: {"model": Transcript}})
def get_transcript(caller: Caller, id: str, version: Number | Literal["latest"] | None = None) -> Response:
    """The whole path of a version, with only each message's id, role and text."""
    return present_plain(Transcript(caller.library.get(id).transcript(version)))


@router.post("/conversations/{id}/messages", responses=ONE_MESSAGE, brief=True)
def append_message(caller: Caller, id: str, body: NewMessage, html: Html = False) -> Response:
    chat = caller.library.get(id)
    given = vars(body).copy()
    given["attachments"] = [caller.library.uploads.get(one) for one in body.attachments]
    return _tagged(chat.append(**given), html)


@router.get("/messages/{id}", responses=ONE_MESSAGE)
def get_message(caller: Caller, id: str, html: Html = False) -> Response:
    return _tagged(caller.library.conversation_of(id).message(id), html)


@router.patch("/messages/{id}", responses=UNLESS_STALE, brief=True)
def edit_message(
    caller: Caller, id: str, body: Edit, if_match: IfMatch = None, html: Html = False
) -> Response:
    chat = caller.library.conversation_of(id)
    return unless_stale(chat, id, if_match, html, lambda etag: chat.edit(id, etag=etag, **vars(body)))


@router.post("/messages/{id}/fork", responses=UNLESS_STALE, brief=True)
def fork_message(
    caller: Caller, id: str, body: Fork, if_match: IfMatch = None, html: Html = False
) -> Response:
    """Put a sibling beside the message, on a new version that becomes the active one."""
    chat = caller.library.conversation_of(id)
    return unless_stale(chat, id, if_match, html, lambda etag: chat.fork(id, etag=etag, **vars(body)))


@router.get("/messages/{id}/versions")
def list_versions_through(caller: Caller, id: str) -> Versions:
    """The versions that an edit of this message would change."""
    return Versions(caller.library.conversation_of(id).versions_through(id))


@router.get("/messages/{id}/reasoning")
def get_reasoning(caller: Caller, id: str) -> Reasoning:
    text = caller.library.conversation_of(id).reasoning(id)
    return Reasoning(text, text and render(text))


@router.get("/attachments/{id}", response_class=Response)
def get_attachment(caller: Caller, id: str) -> Response:
    """Pictures that cannot hold a script are shown. Everything else is a download."""
    attachment, content = caller.library.attachment(id)
    shown = attachment.media_type in _PICTURES
    disposition = f"{'inline' if shown else 'attachment'}; filename*=UTF-8''{quote(attachment.name, safe='')}"
    media_type = attachment.media_type if shown else "application/octet-stream"
    return Response(content, headers={"Content-Disposition": disposition}, media_type=media_type)


@router.post("/render", name="render")
def render_text(caller: Caller, body: Text) -> Rendered:
    return Rendered(render(caller.library.limits.check_text(body.text)))


def unless_stale(
    chat: variorum.Conversation,
    id: str,
    if_match: str | None,
    html: bool,
    write: Callable[[str | None], variorum.Message | None],
) -> Response:
    """Answer with the written message, or with 412 and the message that is in the way."""
    # A proxy that compresses marks the tag as weak.
    etag = None if if_match in (None, "*") else str(if_match).removeprefix("W/").strip('"')
    try:
        written = write(etag)
        return _tagged(written, html) if written else Response(status_code=204)
    except Conflict as conflict:
        current = chat.message(id)
        if etag in (None, current.etag):
            raise
        stale = StaleMessage(**vars(Message.of(current, html)), **vars(Problem.of(conflict)))
        return present(stale, 412, {"ETag": f'"{current.etag}"'})


def _tagged(message: variorum.Message, html: bool) -> Response:
    return present_plain(Message.plain(message, html), {"ETag": f'"{message.etag}"'})
