"""The ASGI application."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cache

from fastapi import Request, Response
from starlette.applications import Starlette
from starlette.routing import Route
from starlette.types import ASGIApp

from variorum import Library
from variorum.server import openapi
from variorum.server.address import Address
from variorum.server.files import client_files
from variorum.server.guard import Guard
from variorum.server.mcp import McpDoor
from variorum.server.problems import HANDLERS
from variorum.server.routes import ROUTES
from variorum.server.routes.exports import published_page
from variorum.server.streams import Streams
from variorum.server.workers import Workers

_THREADS = 32


def create_app(library: Library, address: Address, streams: Streams) -> ASGIApp:
    app = Starlette(routes=ROUTES, lifespan=_lifespan, exception_handlers=HANDLERS)
    app.router.redirect_slashes = False
    app.add_route("/openapi.json", _description)
    app.add_route("/p/{secret}", published_page)
    app.router.routes.append(Route("/mcp", McpDoor()))
    app.router.default = client_files()
    app.state.library = library
    app.state.address = address
    app.state.streams = streams
    app.state.workers = Workers(library)
    return Guard(app, address)


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS, "request"))
    yield


def _description(request: Request) -> Response:
    return Response(_described(), media_type="application/json")


_described = cache(openapi.describe)
