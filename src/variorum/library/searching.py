"""Finds messages and titles. The index only proposes; the texts decide."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice, starmap
from typing import NamedTuple

from variorum.errors import Forbidden, Invalid
from variorum.library import reading
from variorum.rules import ids
from variorum.rules.folding import fold
from variorum.rules.ids import Ref
from variorum.rules.messages import Message
from variorum.rules.queries import Query
from variorum.rules.revisions import Revision
from variorum.rules.snippets import marks, snippet
from variorum.rules.times import to_datetime
from variorum.rules.users import User
from variorum.store import revisions, versions
from variorum.store.database import Database, Transaction
from variorum.store.packing import DamagedError, unpack
from variorum.store.search import candidates, index
from variorum.store.search.candidates import Found, Position, Scope
from variorum.store.search.entries import Run
from variorum.store.statements import Row, listed

_START = Position(2**63 - 1, True, 0)
_CURSOR = re.compile(r"(-?[0-9]{1,18})([cm])([0-9]{1,18})")

# Reading the newest texts finds a common word sooner than sorting all that the index proposes. A search reads
# on while it has patience, which is counted in bytes: a text read in vain costs some, and a hit earns some back.
_PATIENCE = 16_000
_PATIENCE_IN_SCOPE = 500_000  # Most conversations are read sooner than the index of a large library.
_EARNED_BY_HIT = 12_000
_COST_OF_ROW = 200
_COST_OF_OLD_TEXT = 4_000
_FIRST_BATCH, _BATCH = 24, 64


@dataclass(frozen=True, slots=True)
class Hit:
    conversation_id: str
    title: str
    """The conversation's, as is `kind`."""
    kind: str
    message: Message | None
    """None when the title matches."""
    revision: Revision | None
    """None when the current text matches."""
    snippet: str
    marks: list[tuple[int, int]]
    """Where the query's letters start and end in the snippet, in code points."""
    time: datetime
    """When the message was created or, for a title, when the conversation last changed."""
    cursor: str
    """Give this as `after` for the hits that follow."""


class _Match(NamedTuple):
    message: int
    created: int
    old_number: int | None
    data: bytes
    folded: bytes


def scope_of(db: Transaction, owner: int, conversation: Ref | None, folder: Ref | None) -> Scope:
    if conversation is not None and folder is not None:
        raise Invalid("A search is in a conversation or in a folder, not in both. Name one of them.")
    if conversation is not None:
        return Scope(owner, listed([reading.conversation_row(db, owner, ids.parse("c", conversation)).id]))
    if folder is None:
        return Scope(owner, None)
    found = candidates.in_folder(db, owner, ids.parse("f", folder))
    if found is None:
        raise ids.not_found("f", folder)
    return Scope(owner, listed(found))


def search(
    db: Transaction,
    scope: Scope,
    text: str,
    history: bool,
    all_versions: bool,
    limit: int,
    after: Hit | str | None,
) -> list[Hit]:
    if not reading.is_number(limit):
        raise Invalid("`{name}` must be a whole number from 0, not {value!r}.", name="limit", value=limit)
    start = _position(after)
    try:
        query = Query.parse(text)
    except UnicodeEncodeError:  # No text holds half of a surrogate pair.
        return []
    if not query.terms or not limit:
        return []
    matches = _Search(db, scope, query, history).matches(start)
    if not all_versions:
        matches = (match for match in matches if _is_on_active_version(db, match.message))
    page = list(islice(matches, limit))
    found = candidates.found(db, (match.message for match in page))
    hits = {
        Position(match.created, False, match.message): _hit(db, query, match, found[match.message])
        for match in page
    }
    oldest = page[-1].created if len(page) == limit else -_START.time
    hits.update(islice(_title_hits(db, scope, query, start, oldest), limit))
    return [hits[position] for position in sorted(hits, reverse=True)[:limit]]


def reindex(database: Database, user: User) -> None:
    if not user.admin:
        raise Forbidden("Only an administrator can rebuild the search index. Ask one.")
    with database.write() as db:
        index.build(db)


class _Search:
    def __init__(self, db: Transaction, scope: Scope, query: Query, history: bool) -> None:
        self.db = db
        self.scope = scope
        self.query = query
        self.history = history
        self.patience = _PATIENCE if scope.conversations is None else _PATIENCE_IN_SCOPE

    @cached_property
    def proposed(self) -> dict[int, set[int]] | None:
        return index.propose(self.db, self.query.words)

    def matches(self, after: Position) -> Iterator[_Match]:
        for row in self._everything(after):
            if match := self._match(*row):
                self.patience += _EARNED_BY_HIT
                yield match
            elif self.patience <= 0 and self.proposed is not None:
                rest = candidates.ordered(self.db, self.scope, Position(row[1], False, row[0]), self.proposed)
                yield from filter(None, starmap(self._match, self._texts(rest)))
                return

    def _everything(self, after: Position) -> Iterator[Row]:
        if self.scope.conversations is not None:
            yield from self._texts(candidates.ordered(self.db, self.scope, after, None))
            return
        count = _FIRST_BATCH
        while rows := candidates.newest_texts(self.db, self.scope.owner, after, count):
            yield from rows
            after, count = Position(rows[-1][1], False, rows[-1][0]), _BATCH

    def _texts(self, messages: list[int]) -> Iterator[Row]:
        for start in range(0, len(messages), _BATCH):
            yield from candidates.texts(self.db, messages[start : start + _BATCH])

    def _match(
        self, message: int, created: int, count: int, packing: int, body: bytes, digest: int
    ) -> _Match | None:
        try:
            # Checking a digest takes longer than searching a plain text, so only a match is checked.
            data = unpack(packing, body, digest) if packing else body
            if self.query.matches(folded := fold(data)):
                return _Match(
                    message, created, None, data if packing else unpack(packing, body, digest), folded
                )
        except DamagedError, UnicodeDecodeError:  # `verify` names it, and all other texts stay searchable.
            return None
        self.patience -= _COST_OF_ROW + len(data)
        return self._old_match(message, created, count) if self.history and count > 1 else None

    def _old_match(self, message: int, created: int, count: int) -> _Match | None:
        for low, high in self._stretches(message, count):
            for number, data in revisions.unpacked(self.db, message, low, high):
                if (
                    data
                    and self.query.matches(folded := fold(data))
                    and candidates.is_live(self.db, message, number)
                ):
                    return _Match(message, created, number, data, folded)
        return None

    def _stretches(self, message: int, count: int) -> list[tuple[int, int]]:
        """The numbers of the revisions that are worth reading, newest first."""
        if "proposed" not in vars(self) and count * _COST_OF_OLD_TEXT < self.patience:
            self.patience -= count * _COST_OF_OLD_TEXT
        elif self.proposed is not None:
            runs = (Run(message, number) for number in sorted(self.proposed.get(message, ()), reverse=True))
            return [(run.first, run.last) for run in runs]
        return [(0, revisions.NEWEST)]


def _is_on_active_version(db: Transaction, message: int) -> bool:
    found = candidates.found(db, [message])[message]
    path = versions.live_chain(db, found.conversation, found.active_version)
    return reading.passes_through(db, found.conversation, path, found.message.place)


def _hit(db: Transaction, query: Query, match: _Match, found: Found) -> Hit:
    row = found.message
    (message,) = reading.stretch(db, found.conversation, [row], forked=found.highest_version > 1)
    text, revision = message.text, None
    if match.old_number is not None:
        (old,) = revisions.page(db, row.id, last=1, before=match.old_number + 1)
        text, revision = match.data.decode(), old.revision(row.current)
    return Hit(
        message.conversation_id,
        found.title,
        found.kind,
        message,
        revision,
        *snippet(text, match.folded, query),
        message.created,
        f"{match.created}{message.id}",
    )


def _title_hits(
    db: Transaction, scope: Scope, query: Query, after: Position, oldest: int
) -> Iterator[tuple[Position, Hit]]:
    word = next((word for word in query.words if word.isalnum()), "")
    for time, id, title, kind in candidates.titles(db, scope, word, after.time, oldest):
        position = Position(time, True, id)
        if title and position < after and query.matches(fold(title.encode())):
            shown = ids.show("c", id)
            hit = Hit(
                shown,
                title,
                kind,
                None,
                None,
                title,
                marks(title, query),
                to_datetime(time),
                f"{time}{shown}",
            )
            yield position, hit


def _position(after: Hit | str | None) -> Position:
    if after is None:
        return _START
    cursor = _CURSOR.fullmatch(after.cursor if isinstance(after, Hit) else str(after))
    if cursor is None:
        raise Invalid("`after` is not the cursor of a hit. Give that of the last hit that you have.")
    return Position(int(cursor[1]), cursor[2] == "c", int(cursor[3]))
