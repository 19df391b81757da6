"""Going back: who wrote what, past moments, changes and undo."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from fastapi import Query

from variorum.library.past import recalling
from variorum.library.past.changes import Change
from variorum.library.past.moments import Fate, NamedMoment, Step
from variorum.rules.authorship import Authored
from variorum.rules.conversations import Overview
from variorum.rules.diff import Span
from variorum.server.endpoints import LARGEST, Body, Caller, Number, Router
from variorum.server.routes.messages import Html, Message, PageSize
from variorum.server.routes.reworking import Made

router = Router(tags=["going back"])

At = Annotated[datetime, Query(description="A time with its zone.")]
Start = Annotated[int | None, Query(ge=0, le=LARGEST, description="How many to leave out at the start.")]
Version = Number | Literal["latest"] | None

_PAGE_SIZE = 50


@dataclass
class Authorship:
    spans: list[Authored]


@dataclass
class Changes:
    changes: list[Change]


@dataclass
class Timeline:
    steps: list[Step]
    moments: list[NamedMoment]


@dataclass
class PastMessage(Message):
    revision_id: str
    certain: bool


@dataclass
class PastPage:
    messages: list[PastMessage]
    version: int
    length: int
    versions: list[int]


@dataclass
class Difference:
    fate: Fate
    message: PastMessage
    spans: list[Span]


@dataclass
class Since:
    differences: list[Difference]
    counts: dict[Fate, int]


class MomentName(Body):
    name: str
    at: datetime


class Returning(Body):
    message: str | None = None


class Taking(Body):
    title: str | None = None


@router.get("/messages/{id}/authorship")
def get_authorship(caller: Caller, id: str) -> Authorship:
    """The current text in stretches, each with the revision that brought it in."""
    return Authorship(caller.library.conversation_of(id).history(id).authorship())


@router.get("/conversations/{id}/changes")
def list_changes(caller: Caller, id: str, last: PageSize = None, before: str | None = None) -> Changes:
    """Oldest first; by default the last 50."""
    return Changes(caller.library.get(id).changes(last or _PAGE_SIZE, before))


@router.post("/conversations/{id}/changes/{change}/undo")
def undo_change(caller: Caller, id: str, change: str) -> Change:
    """Take back a whole change. The answer is a change that can be undone in turn."""
    return caller.library.get(id).undo(change)


@router.get("/conversations/{id}/timeline")
def get_timeline(caller: Caller, id: str, most: PageSize = None) -> Timeline:
    """When the conversation changed, and the moments that have a name."""
    chat = caller.library.get(id)
    return Timeline(chat.timeline(most), chat.moments())


@router.get("/conversations/{id}/as-of")
def read_as_of(
    caller: Caller,
    id: str,
    at: At,
    version: Version = None,
    last: PageSize = None,
    start: Start = None,
    html: Html = False,
) -> PastPage:
    """A page of a version as it was: by default, the last 50 messages of the one that was active."""
    page = caller.library.get(id).as_of(at).page(version, last or _PAGE_SIZE, start)
    return PastPage(
        [_message(message, html) for message in page.messages], page.version, page.length, page.versions
    )


@router.get("/conversations/{id}/as-of/differences")
def list_differences(
    caller: Caller,
    id: str,
    at: At,
    version: Version = None,
    last: PageSize = None,
    start: Start = None,
    html: Html = False,
) -> Since:
    """What has changed since a moment."""
    since = caller.library.get(id).as_of(at).since(version, last or _PAGE_SIZE, start or 0)
    differences = [Difference(one.fate, _message(one.message, html), one.spans) for one in since.differences]
    return Since(differences, since.counts)


@router.post("/conversations/{id}/as-of/restore")
def restore_moment(caller: Caller, id: str, body: Returning, at: At) -> Made:
    """Put the conversation, or one message, back as it stood. The change can be undone."""
    return Made(caller.library.get(id).as_of(at).restore(body.message))


@router.post("/conversations/{id}/as-of/copies")
def take_moment(caller: Caller, id: str, body: Taking, at: At) -> Overview:
    """Make a new conversation from a moment."""
    return caller.library.get(id).as_of(at).take(body.title).overview()


@router.post("/conversations/{id}/moments")
def name_moment(caller: Caller, id: str, body: MomentName) -> NamedMoment:
    return caller.library.get(id).as_of(body.at).name(body.name)


@router.delete("/conversations/{id}/moments")
def unname_moment(caller: Caller, id: str, name: str) -> None:
    caller.library.get(id).unname_moment(name)


def _message(message: recalling.PastMessage, html: bool) -> PastMessage:
    return PastMessage(**Message.plain(message, html))
