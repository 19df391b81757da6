"""How a route's function is called.

FastAPI describes the routes. The call itself is made here, so that
identifying the caller, reading the body, the work and the answer's JSON share one trip to a thread.

A function takes `caller: Caller`, single-valued path, query and header parameters, one `Body`, and
`request: Request`. It takes no other dependencies.
It returns a dataclass or a pydantic model, which is dumped as it is, or None, or a Response.
One that is declared `brief` may run on the event loop; see `workers`.
"""

import inspect
from collections.abc import AsyncIterator, Callable
from dataclasses import make_dataclass
from functools import cache, cached_property, partial
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from variorum.errors import TooLarge
from variorum.server.callers import Identity, credential, identify
from variorum.server.problems import Problem, invalid_request
from variorum.server.workers import Lengthy, Workers


def _supplied_by_endpoint() -> None:
    """Keeps FastAPI from describing the caller as a parameter."""


Caller = Annotated[Identity, Depends(_supplied_by_endpoint)]

LARGEST = 2**31 - 1
Number = Annotated[int, Field(ge=0, le=LARGEST)]
"""An integer that both databases can compare."""

_BLANK_COUNTS = object()
Verbatim = Annotated[str | None, _BLANK_COUNTS]
"""A query parameter for which the empty text is not the same as none."""

PUBLIC: dict[str, Any] = {"security": []}
"""As `openapi_extra`, opens a route to those who are not signed in."""

_BRIEF_BODY = 100_000  # bytes

Function = Callable[..., Any]
_PROBLEM = {"default": {"model": Problem, "description": "What went wrong"}}


class Body(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, use_attribute_docstrings=True)


class Router:
    """Collects a module's routes. Their options are those of FastAPI's decorators."""

    def __init__(self, *, tags: list[str]) -> None:
        self.routes: list[Endpoint] = []
        self._tags = tags
        self.get, self.post, self.put, self.patch, self.delete = (
            partial(self._route, method) for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
        )

    def _route(self, method: str, path: str, **options: Any) -> Callable[[Function], Function]:
        def add(function: Function) -> Function:
            self.routes.append(Endpoint(method, f"/api{path}", function, {"tags": self._tags, **options}))
            return function

        return add


class Endpoint(Route):
    def __init__(self, method: str, path: str, function: Function, options: dict[str, Any]) -> None:
        super().__init__(path, self, name=function.__name__)
        self.methods = {method}  # Starlette would add HEAD, which would open a stream for nothing.
        self._brief = options.pop("brief", False)
        self._function, self._options = function, options
        self._public = options.get("openapi_extra", {}).get("security") == []
        self._is_async = inspect.iscoroutinefunction(function)

    @cached_property
    def described(self) -> APIRoute:
        """Made at first use, since making all routes at once would double the time that the server takes to start."""
        options = self._options | {"responses": _PROBLEM | self._options.get("responses", {})}
        route = APIRoute(
            self.path,
            self._function,
            methods=self.methods,
            generate_unique_id_function=lambda route: to_camel(route.name),
            **options,
        )
        if inspect.signature(self._function).return_annotation is None:
            route.status_code = 204
        if any(needed.name != "caller" for needed in route.dependant.dependencies):
            raise TypeError(f"{route.name} has a dependency, which would never be run")
        return route

    @cached_property
    def _bodies(self) -> dict[str, Any]:
        return {field.name: field.field_info.annotation for field in self.described.dependant.body_params}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        workers: Workers = request.app.state.workers
        workers.requests += 1
        try:
            response = await self._answer(request, workers)
        finally:
            workers.requests -= 1
        await response(scope, receive, send)

    async def _answer(self, request: Request, workers: Workers) -> Response:
        secret = None if self._public else credential(request)
        body = b""
        if self._bodies:
            limit = request.app.state.library.limits.request
            body = b"".join([chunk async for chunk in limited(request, limit)])

        def arguments() -> dict[str, Any]:
            caller = {"caller": identify(request, *secret)} if secret else {}
            return caller | self._parse(request, body)

        if self._is_async:
            return self._present(await self._function(**await workers.do(arguments)))

        def work() -> Response | Lengthy[Response]:
            result = self._function(**arguments())
            return result if isinstance(result, Lengthy) else self._present(result)

        return await workers.do(work, self._brief and len(body) <= _BRIEF_BODY)

    def _parse(self, request: Request, body: bytes) -> dict[str, Any]:
        wanted = self.described.dependant
        given: dict[str, Any] = dict(request.path_params)
        for fields, source in (
            (wanted.query_params, request.query_params),
            (wanted.header_params, request.headers),
        ):
            given |= {field.name: source[field.alias] for field in fields if field.alias in source}
        if "" in given.values() and request.method == "GET":  # In a write, `?preview=` must not mean no.
            given = {name: value for name, value in given.items() if value or name not in self._omissible}
        try:
            arguments: dict[str, Any] = vars(self._parameters.validate_python(given))
            for name, shape in self._bodies.items():  # This parser refuses deep nesting and lone surrogates.
                arguments[name] = _adapter(shape).validate_json(body or b"{}")
        except ValidationError as error:
            raise invalid_request(error.errors(include_input=False)) from None
        if wanted.request_param_name:
            arguments[wanted.request_param_name] = request
        return arguments

    @cached_property
    def _omissible(self) -> set[str]:
        """The parameters that count as not given when they are blank, as in `?version=&last=30`."""
        declared = {field.name: field.field_info for field in self.described.dependant.query_params}
        return {
            name for name, one in declared.items() if not (one.is_required() or _BLANK_COUNTS in one.metadata)
        }

    @cached_property
    def _parameters(self) -> TypeAdapter[Any]:
        """One validator for all of them: FastAPI's own pass costs more than reading a message does."""
        wanted = self.described.dependant
        fields: list[Any] = []
        for field in (*wanted.path_params, *wanted.query_params, *wanted.header_params):
            declared = field.field_info
            default = [] if declared.is_required() else [declared.default]
            fields.append((field.name, declared.rebuild_annotation(), *default))
        return TypeAdapter(make_dataclass("Parameters", fields, kw_only=True))

    def _present(self, result: object) -> Response:
        if isinstance(result, Response):
            return result
        return (
            Response(status_code=204)
            if result is None
            else present(result, self.described.status_code or 200)
        )


def present(value: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(dump(value), status, headers, "application/json")


def dump(value: object) -> bytes:
    return _adapter(type(value)).dump_json(value)


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


async def limited(request: Request, limit: int) -> AsyncIterator[bytes]:
    """The body's chunks. One that declares too great a length is refused unread."""
    size = int(request.headers.get("content-length", 0))
    if size <= limit:
        size = 0
        async for chunk in request.stream():
            size += len(chunk)
            if size > limit:
                break
            yield chunk
    if size > limit:
        raise TooLarge("The request is over the limit of {limit:,} bytes. Send less at once.", limit=limit)
