"""The history limit of the user, a folder or a conversation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query
from pydantic import Field

from variorum.library.past.keeping import LimitField, Risk
from variorum.server.endpoints import LARGEST, Body, Caller, Router

router = Router(tags=["history limits"])

Preview = Annotated[bool, Query(description="Change nothing, and only say what would happen.")]
Limit = Annotated[int, Field(ge=-LARGEST, le=LARGEST)] | None


@dataclass
class Outcome:
    risk: Risk | None
    """Only for a preview."""


class NewLimit(Body):
    limit: Limit
    """Null or a negative number unsets it. 0 means no history."""


def unless_preview(
    caller: Caller, preview: bool, action: Callable[[], object], conversation: str | None = None
) -> Outcome:
    if preview:
        return Outcome(caller.library.at_risk(action, conversation))
    action()
    return Outcome(None)


@router.get("/history-limit")
def get_own_limit(caller: Caller) -> LimitField:
    return caller.library.limit_field()


@router.put("/history-limit")
def set_own_limit(caller: Caller, body: NewLimit, preview: Preview = False) -> Outcome:
    return unless_preview(caller, preview, lambda: caller.library.set_history_limit(body.limit))


@router.get("/folders/{id}/history-limit")
def get_folder_limit(caller: Caller, id: str) -> LimitField:
    return caller.library.limit_field(folder=id)


@router.put("/folders/{id}/history-limit")
def set_folder_limit(caller: Caller, id: str, body: NewLimit, preview: Preview = False) -> Outcome:
    return unless_preview(caller, preview, lambda: caller.library.folders.set_history_limit(id, body.limit))


@router.get("/conversations/{id}/history-limit")
def get_conversation_limit(caller: Caller, id: str) -> LimitField:
    return caller.library.limit_field(conversation=id)


@router.put("/conversations/{id}/history-limit")
def set_conversation_limit(caller: Caller, id: str, body: NewLimit, preview: Preview = False) -> Outcome:
    return unless_preview(caller, preview, lambda: caller.library.get(id).set_history_limit(body.limit), id)
