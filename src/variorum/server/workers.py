"""Where a request's work is done.

That is a thread, so that a slow disk or another program's write halts nobody else. But the trip there and back is a
tenth of a short request's time. So brief work stays on the event loop, if nothing is going on that it could halt.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from variorum import Library
from variorum.errors import Busy

type Job[T] = Callable[[], T | Lengthy[T]]


@dataclass(frozen=True, slots=True)
class Lengthy[T]:
    """A brief job returns this when the rest of its work may take long."""

    rest: Job[T]


class Workers:
    def __init__(self, library: Library) -> None:
        self._library = library
        self.requests = 0
        """How many are being worked on."""

    async def do[T](self, job: Job[T], brief: bool = False) -> T:
        """A `brief` job may be begun twice, so it must do nothing of note before its first write."""
        if brief and self.requests == 1:
            try:
                with self._library.at_once():
                    result = job()
            except Busy:
                result = Lengthy(job)
            if not isinstance(result, Lengthy):
                return result
            job = result.rest
        return await asyncio.get_running_loop().run_in_executor(None, _to_its_end, job)


def _to_its_end[T](job: Job[T]) -> T:
    while isinstance(result := job(), Lengthy):
        job = result.rest
    return result
