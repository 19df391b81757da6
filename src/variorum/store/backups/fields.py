"""The kinds of value in a backup. Each turns a column into JSON and back, and trusts nothing on the way back."""

import base64
import json
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, replace
from datetime import MAXYEAR, datetime
from typing import Any

from variorum.rules import times
from variorum.rules.agents import Agent
from variorum.rules.conversations import Settings
from variorum.rules.limits import Limits
from variorum.rules.plugin_data import as_json

_HIGHEST = 2**30  # Well inside an integer column, so that counting on from it is safe.


def _same(value: Any) -> Any:
    return value


@dataclass(frozen=True, slots=True)
class Field:
    load: Callable[[Any, Limits], Any]
    """From the file to the column. Raises ValueError, TypeError or Invalid for a value that cannot be."""
    dump: Callable[[Any], Any] = _same
    required: bool = True
    default: Any = None
    """The column's value where the record lacks the field. It is not written to the file."""
    points_to: str | None = None
    """The part whose id this is."""


def optional(field: Field, default: Any = None) -> Field:
    return replace(field, required=False, default=default)


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value


def number(lowest: int = 0, highest: int = _HIGHEST) -> Field:
    def load(value: Any, _: Limits) -> int:
        if not lowest <= _exactly(int, value) <= highest:
            raise ValueError
        return int(value)

    return Field(load)


def one_of(choices: Collection[str]) -> Field:
    def load(value: Any, _: Limits) -> str:
        if value not in choices:
            raise ValueError
        return str(value)

    return Field(load)


def link(part: str) -> Field:
    """The id of a record that came before."""
    return replace(ID, points_to=part)


def _name(value: Any, limits: Limits) -> str:
    limits.check_name(value)
    return str(value)


def _string(value: Any, limits: Limits) -> str:
    if "\0" in limits.check_text(value):
        raise ValueError
    return str(value)


def _time(value: Any, _: Limits) -> int:
    moment = datetime.fromisoformat(value)
    # A time at the very end of the calendar would leave the conversation's clock no room to go on.
    if moment.year == MAXYEAR:
        raise ValueError
    return times.to_micros(moment)


def _settings(value: Any, limits: Limits) -> str:
    settings = Settings.from_json(_any_json(_exactly(dict, value), limits))
    settings.check(limits)
    return settings.to_json()


def _given(settings: str) -> dict[str, Any]:
    return {name: value for name, value in asdict(Settings.from_json(settings)).items() if value is not None}


def _any_json(value: Any, _: Limits) -> str:
    # The parser gives fractions as Decimal.
    return json.dumps(value, allow_nan=False, default=float)


def _definition(value: Any, limits: Limits) -> str:
    agent = Agent.from_json(_any_json(_exactly(dict, value), limits), id="")
    agent.check(limits)
    return agent.to_json()


def _entry(value: Any, limits: Limits) -> str:
    _exactly(str, _exactly(dict, value)["text"])
    return _any_json(value, limits)


def _plugin_data(value: Any, limits: Limits) -> str:
    try:
        return as_json(json.loads(limits.check_text(value)), limits)
    except RecursionError:
        raise ValueError from None


ID = number(1, 2**63 - 1)
NUMBER = number(1)
"""Of a version or a revision."""
COUNT = number(0)
LIMIT = optional(number(0, 2**31 - 1))
FLAG = optional(Field(lambda value, _: _exactly(bool, value), bool), default=False)
NAME = Field(_name)
STRING = Field(_string)
"""As long as a text, in a text column."""
TEXT = Field(lambda value, limits: limits.check_text(value).encode(), lambda data: bytes(data).decode())
"""Any text, in a binary column."""
TIME = Field(_time, lambda micros: times.to_datetime(micros).isoformat())
DELETED = optional(replace(TIME, load=lambda value, limits: max(_time(value, limits), 1)))
BYTES = Field(
    lambda value, _: base64.b64decode(_exactly(str, value), validate=True),
    lambda data: base64.b64encode(data).decode(),
)
DIGEST = Field(
    lambda value, _: int.from_bytes(int(value, 16).to_bytes(8), signed=True),
    lambda digest: digest.to_bytes(8, signed=True).hex(),
)
NAMES = Field(
    lambda value, limits: json.dumps([_name(one, limits) for one in _exactly(list, value)]), json.loads
)
IDS = Field(
    lambda value, limits: [number(0, 2**63 - 1).load(one, limits) for one in _exactly(list, value)],
    json.loads,
)
SETTINGS = optional(Field(_settings, _given), default="{}")
DEFINITION = Field(_definition, lambda stored: json.loads(stored) | {"id": ""})
"""Of an agent."""
ENTRY = Field(_entry, json.loads)
"""Of a run's log."""
JSON = Field(_any_json, json.loads)
PLUGIN_DATA = Field(_plugin_data)
"""JSON within a string, so that its numbers and keys come back exactly."""
