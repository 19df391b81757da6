"""Traces each word of a text back to the revision that brought it in."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from variorum.rules import ids
from variorum.rules.authorship import Author, Authored, Match, author, follow, kept
from variorum.rules.counting import count_words
from variorum.rules.revisions import Source
from variorum.store import past, revisions
from variorum.store.database import Transaction
from variorum.store.messages import MessageRow
from variorum.store.revisions import RevisionRow
from variorum.store.shares import Traced

# These write no words, so what cannot be traced through them is unknown.
_COPIES = (Source.DUPLICATE, Source.MERGE, Source.SPLIT, Source.RESTORE, Source.SNAPSHOT)
# Texts are unpacked this many at a time, since each is a delta against the next.
_WINDOW = 32


@dataclass(slots=True)
class _History:
    message: int
    conversation: int
    current: int
    trashed: bool
    revisions: list[RevisionRow]
    texts: dict[int, bytes | None] = field(default_factory=dict)
    """None for a damaged one."""


class _Step(NamedTuple):
    history: _History
    revision: RevisionRow


class _Tracer:
    def __init__(self, db: Transaction, owner: int) -> None:
        self.db = db
        self.owner = owner
        self.histories: dict[int, _History] = {}
        self.known = 0

    def trace(self, conversation: int, row: MessageRow) -> list[tuple[str, _Step | None]]:
        text = revisions.current_text(row)
        start = self._up_to(self._history(row.id, conversation, row.current), row.current)
        assert start
        settled: list[tuple[int, int, _Step | None]] = []
        waiting = [(start, [Match(0, len(text), 0)], 0)]
        while waiting:
            step, sought, depth = waiting.pop()
            # A longer walk goes in circles, which only the links in a damaged backup could make it do.
            sources, complete = self._sources(step) if depth <= self.known else ([], False)
            for source, matches in sources:
                earlier, sought = follow(sought, matches)
                if earlier:
                    waiting.append((source, earlier, depth + 1))
            settled += [(other, length, step if complete else None) for _, length, other in sought]
        return _joined(text, sorted(settled, key=lambda stretch: stretch[0]))

    def _sources(self, step: _Step) -> tuple[list[tuple[_Step, list[Match]]], bool]:
        """Where the text has words from, and whether the others are sure to be the revision's own."""
        revision, text = step.revision, self._text(step)
        linked = [
            self._linked(id)
            for id in ([revision.restored_from] if revision.restored_from else revision.origin_ids)
        ]
        sources = [(source, self._copied(step, text, source, n)) for n, source in enumerate(linked) if source]
        if linked and all(linked):
            return sources, True
        before = self._up_to(step.history, revision.follows) if revision.follows else None
        matches = kept(self._text(before), text) if before else []
        # A model that starts afresh has not seen the old text, so the few words that the two share are chance.
        if revision.source == Source.REGENERATE and 2 * sum(match.length for match in matches) < len(text):
            return [], True
        complete = revision.source not in _COPIES and revision.follows == (before and before.revision.number)
        return [*sources, (before, matches)] if before else sources, complete

    def _copied(self, step: _Step, text: str, source: _Step, nth: int) -> list[Match]:
        """Joins and cuts are matched by place, since a text can repeat itself."""
        old = self._text(source)
        at_end = nth > 0 if step.revision.source == Source.MERGE else source.history is not step.history
        length = min(len(old), len(text))
        match = Match(len(text) - length, length, len(old) - length) if at_end else Match(0, length, 0)
        if text[match.start :][:length] == old[match.other :][:length]:
            return [match]
        return kept(old, text)

    def _history(self, message: int, conversation: int, current: int, trashed: int | None = None) -> _History:
        if message not in self.histories:
            self.histories[message] = _History(
                message, conversation, current, trashed is not None, revisions.page(self.db, message)
            )
            self.known += len(self.histories[message].revisions)
        return self.histories[message]

    def _linked(self, revision_id: int) -> _Step | None:
        home = past.home(self.db, self.owner, revision_id)
        return self._up_to(self._history(*home[1:]), home[0]) if home else None

    def _up_to(self, history: _History, number: int) -> _Step | None:
        """That revision or, if it is gone or damaged, the last before it."""
        at = bisect_left(history.revisions, number + 1, key=lambda revision: revision.number)
        steps = (_Step(history, history.revisions[index]) for index in reversed(range(at)))
        return next((step for step in steps if self._data(step) is not None), None)

    def _text(self, step: _Step) -> str:
        return (self._data(step) or b"").decode()

    def _data(self, step: _Step) -> bytes | None:
        history, number = step.history, step.revision.number
        if number not in history.texts:
            history.texts = dict(revisions.unpacked(self.db, history.message, number - _WINDOW, number))
        return history.texts[number]


def _joined(text: str, settled: Sequence[tuple[int, int, _Step | None]]) -> list[tuple[str, _Step | None]]:
    """Space is nobody's work, so it goes with the word before it."""
    starts: list[tuple[int, _Step | None]] = []
    for start, length, step in settled:
        words = text[start : start + length].lstrip()
        if words and (not starts or _id(starts[-1][1]) != _id(step)):
            starts.append((start + length - len(words) if starts else 0, step))
    ends = [*(start for start, _ in starts[1:]), len(text)]
    return [(text[start:end], step) for (start, step), end in zip(starts, ends, strict=False)]


def _id(step: _Step | None) -> int | None:
    return step.revision.id if step else None


def _by(step: _Step | None) -> Author:
    return author(step.revision.source, step.revision.agent) if step else "unknown"


def spans(db: Transaction, owner: int, conversation: int, row: MessageRow) -> list[Authored]:
    return [
        Authored(
            text,
            _by(step),
            step.revision.revision(step.history.current),
            ids.show("m", step.history.message),
            ids.show("c", step.history.conversation),
            step.history.trashed,
        )
        if step
        else Authored(text, "unknown", None, None, None)
        for text, step in _Tracer(db, owner).trace(conversation, row)
    ]


def words_by_author(
    db: Transaction, owner: int, conversation: int, rows: Sequence[MessageRow], known: Mapping[int, Traced]
) -> tuple[Counter[Author], dict[int, Traced]]:
    """Of all these messages, and by revision what tracing gave. One that has only ever had one text needs none."""
    first = past.first_texts(db, [row.revision_id for row in rows])
    words: Counter[Author] = Counter()
    traces = {}
    for row in rows:
        if (plain := first.get(row.revision_id)) and plain[0] not in _COPIES:
            words[author(*plain)] += row.words
        else:
            traces[row.revision_id] = known.get(row.revision_id) or _traced(db, owner, conversation, row)
            words.update(traces[row.revision_id].words)
    return words, traces


def _traced(db: Transaction, owner: int, conversation: int, row: MessageRow) -> Traced:
    tracer = _Tracer(db, owner)
    words: Counter[Author] = Counter()
    for text, step in tracer.trace(conversation, row):
        words[_by(step)] += count_words(text)
    return Traced(words, list(tracer.histories))
