"""All that a screen needs to show a conversation, in one answer."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import orjson
from fastapi import Query, Response

from variorum.library.generating.generations import Generation
from variorum.rendering import render
from variorum.rules.conversations import Overview, Settings
from variorum.rules.messages import Page as LibraryPage
from variorum.server.endpoints import LARGEST, Caller, Router, dump
from variorum.server.routes.generations import GenerationOut
from variorum.server.routes.messages import PAGE_SIZE, Page, PageSize, present_plain
from variorum.server.workers import Lengthy

router = Router(tags=["conversations"])

_BRIEF_MESSAGES = 100
_BRIEF_CHARACTERS = 100_000


@dataclass
class Table:
    """A page with a list for each field of its messages, except `full_version` and `branched`."""

    columns: dict[str, list[Any]]
    version: int
    length: int

    @staticmethod
    def plain(page: LibraryPage) -> dict[str, object]:
        columns = page.columns | {"html": list(map(render, page.columns["text"]))}
        return {"columns": columns, "version": page.version, "length": page.length}


@dataclass
class View:
    conversation: Overview
    settings: Settings
    generations: list[GenerationOut]
    page: Page | Table


@router.get("/conversations/{id}/view", responses={200: {"model": View}}, response_model=None, brief=True)
def view_conversation(
    caller: Caller,
    id: str,
    last: PageSize = None,
    start: Annotated[int | None, Query(ge=0, le=LARGEST, description="The index to begin at.")] = None,
    table: Annotated[bool, Query(description="The page as columns, which is quicker.")] = False,
) -> Response | Lengthy[Response]:
    """A rendered page of the active version, with the conversation, its settings and its generations."""
    library, size = caller.library, last or PAGE_SIZE

    def read() -> Response | Lengthy[Response]:
        with library.snapshot():
            chat = library.get(id)
            generations, page = library.generations.of(chat), chat.page(last=size, start=start)
            present = partial(_present, chat.overview(), chat.settings, generations, page, table)
        return present() if sum(page.columns["characters"]) <= _BRIEF_CHARACTERS else Lengthy(present)

    return read() if size <= _BRIEF_MESSAGES else Lengthy(read)


def _present(
    conversation: Overview, settings: Settings, generations: list[Generation], page: LibraryPage, table: bool
) -> Response:
    return present_plain(
        {
            "conversation": conversation,
            "settings": settings,
            "generations": [orjson.Fragment(dump(GenerationOut.of(one))) for one in generations],
            "page": Table.plain(page) if table else Page.plain(page, html=True),
        }
    )
