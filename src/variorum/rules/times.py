"""Times are stored as microseconds since 1970, which both databases keep and compare alike."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta

from variorum.errors import Invalid

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
# Between these, a time can be shown in every zone.
_EARLIEST, _LATEST = datetime(1, 1, 3, tzinfo=UTC), datetime(9999, 12, 29, tzinfo=UTC)
_made_up: ContextVar[int | None] = ContextVar("made_up", default=None)


def now() -> int:
    return _made_up.get() or time.time_ns() // 1000


@contextmanager
def made_up(moment: datetime) -> Iterator[None]:
    """For this thread, the clock stands at that moment. Only the example is written so."""
    token = _made_up.set(to_micros(moment))
    try:
        yield
    finally:
        _made_up.reset(token)


def is_made_up() -> bool:
    return _made_up.get() is not None


def to_datetime(micros: int) -> datetime:
    return _EPOCH + _MICROSECOND * micros


def to_micros(moment: datetime) -> int:
    if not isinstance(moment, datetime) or moment.utcoffset() is None:
        raise Invalid("A time needs its zone. Give one such as datetime.now(UTC).")
    return (min(max(moment, _EARLIEST), _LATEST) - _EPOCH) // _MICROSECOND
