"""Review compares three ways: the start of a run, its copy, and the conversation as it now is."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from itertools import groupby
from typing import Any, Literal

from variorum.library import reading
from variorum.library.past import particulars
from variorum.library.past.particulars import Value
from variorum.library.review.copies import Copy
from variorum.rules import ids
from variorum.rules.conversations import title_from
from variorum.rules.diff import diff
from variorum.rules.merge import Passage, merge, reordered
from variorum.store import attachments, copies, messages, revisions, runs, versions
from variorum.store.copies import Line
from variorum.store.database import Transaction
from variorum.store.messages import MessageRow
from variorum.store.runs import RunRow

Kind = Literal["message", "order", "summary", "note", "setting"]
Clash = Literal["words", "edited", "deleted", "both"]


@dataclass(frozen=True, slots=True)
class ProposedSpan:
    """As a span of a diff. In a conflict, `text` is the agent's, beside the author's and that of the start."""

    op: Literal["equal", "delete", "insert", "conflict"]
    text: str
    author: str | None = None
    start: str | None = None


@dataclass(frozen=True, slots=True)
class FieldChange:
    name: str
    now: str | None
    proposed: str | None


@dataclass(frozen=True, slots=True)
class Proposal:
    """One thing that the agent changed."""

    id: str
    """A message's is its id. Others look like `order:m5`, `summary:m5`, `note:n2` and `setting:title`."""
    kind: Kind
    change: Literal["changed", "added", "deleted"]
    title: str
    """A message's opening words, a note's title or a setting's name."""
    pieces: list[ProposedSpan]
    """From the text as it now is to the text as it would be."""
    fields: list[FieldChange]
    text: str | None
    """As it would be, with the agent's words in conflicts. None where there is no text to edit."""
    conflict: Clash | None
    """Both changed the same `words`; the author `edited` what the agent deleted, or `deleted` what it changed;
    or `both` set one value."""
    merged: bool
    """The author has changed it too, and both changes fit."""
    etag: str
    role: str | None = None
    index: int | None = None
    version: int | None = None
    branches: bool = False
    """An added message that stands beside another, on a version of its own."""


@dataclass(frozen=True, slots=True)
class Review:
    proposals: list[Proposal]
    etag: str
    """Given to `apply`, it makes sure that neither side has changed these things since."""


@dataclass(slots=True)
class Finding:
    """A proposal, with what applying it needs."""

    proposal: Proposal
    value: Value | None
    passages: list[Passage] = field(default_factory=list)
    row: MessageRow | None = None
    """The copy's message."""
    files: list[attachments.Entry] = field(default_factory=list)
    """Those of that message, since the copy is dropped before they are applied."""


class Comparison:
    """Texts are read only for messages that the agent has written or deleted."""

    def __init__(self, db: Transaction, run: RunRow, copy: Copy) -> None:
        self._db, self._run, self._copy = db, run, copy
        self._start = runs.start(db, run.id)
        self.lines = copies.lines(db, copy.number)
        self._rank = {id: at for at, id in enumerate(self._start["order"])}
        found = (*self._of_messages(), *self._of_order(), *self._of_particulars())
        self.findings = {one.proposal.id: one for one in found}

    def review(self) -> Review:
        proposals = [one.proposal for one in self.findings.values()]
        return Review(proposals, _etag(sorted((one.id, one.etag) for one in proposals)))

    def _now(self, id: int | None) -> MessageRow | None:
        return messages.find(self._db, self._run.conversation_id, id) if id else None

    def _touched(self) -> list[Line]:
        """In the order of the start, with each added message after the one that it follows."""
        touched, rank = [], -1
        for line in sorted(self.lines, key=lambda line: line.position is None):
            live, rank = line.position is not None, self._rank.get(line.original_id, rank)
            if (line.current > 1 or not live) if line.original_id else live:
                touched.append((rank, line))
        return [line for _, line in sorted(touched, key=lambda pair: pair[0])]

    def _of_messages(self) -> Iterator[Finding]:
        db = self._db
        for line in self._touched():
            mine, now = messages.find(db, self._copy.number, line.id), self._now(line.original_id)
            start = {"text": revisions.text(db, line.id, 1)} if line.original_id else None
            id = ids.show("m", line.original_id or line.id)
            if (found := _compare(id, "message", start, _value(mine), _value(now))) and (row := mine or now):
                branches = now is None and reading.stretch(db, self._copy.number, [row])[0].branched
                title = title_from(revisions.current_text(now or row))
                found.proposal = replace(_placed(found.proposal, row), title=title, branches=branches)
                found.row = mine
                found.files = attachments.entries(db, mine.id) if mine and mine.attached else []
                yield found

    def _of_order(self) -> Iterator[Finding]:
        """A move stays within a version, so each version's order is compared by itself."""
        rank = self._rank
        live = (line for line in self.lines if line.position is not None)
        for _, chain in groupby(live, key=lambda line: line.version):
            proposed = [line.original_id for line in chain if line.original_id]
            for stretch in reordered(sorted(proposed, key=rank.__getitem__), proposed):
                rows = {id: row for id in proposed[stretch] if (row := self._now(id))}
                order = list(rows)
                start = sorted(order, key=rank.__getitem__)
                now = sorted(order, key=lambda id: rows[id].position)
                if order in (start, now):
                    continue
                old, new = (
                    "\n".join(title_from(revisions.current_text(rows[id])) for id in one)
                    for one in (now, order)
                )
                proposal = Proposal(
                    id=f"order:{ids.show('m', start[0])}",
                    kind="order",
                    change="changed",
                    title=old.partition("\n")[0],
                    pieces=[ProposedSpan(span.op, span.text) for span in diff(old, new)],
                    fields=[],
                    text=None,
                    conflict=None
                    if now == start and self._is_unbranched(rows[now[0]], rows[now[-1]])
                    else "both",
                    merged=False,
                    etag=_etag([order, now]),
                )
                yield Finding(_placed(proposal, rows[now[0]]), {"order": order})

    def _is_unbranched(self, top: MessageRow, bottom: MessageRow) -> bool:
        forks = versions.siblings(
            self._db, self._run.conversation_id, bottom.version, top.position + 1, bottom.position
        )
        others = {version for group in forks.values() for version in group} - emptied_versions(self.lines)
        return others | {bottom.version} == {top.version}

    def _of_particulars(self) -> Iterator[Finding]:
        with self._copy.reading() as (db, row), self._copy.original.reading() as (_, original):
            own, now = particulars.read(db, row), particulars.read(db, original)
        stable = self._copy.stable(key.split(":")[1] for key in own)
        lines = {ids.show("m", line.original_id or line.id): line for line in self.lines}
        mine = {}
        for key, value in own.items():
            prefix, name = key.split(":")
            mine[f"{prefix}:{stable.get(name, name)}"] = value
        start = self._start["particulars"]
        for key in particulars.differences(start, mine):
            kind: Any
            kind, name = key.split(":")
            found = _compare(key, kind, start.get(key), mine.get(key), now.get(key))
            if found and kind != "summary":
                title = (found.value or now[key]).get("title", name)
                found.proposal = replace(found.proposal, title=title)
                yield found
            # A summary goes to the trash with its message, which is a proposal of its own.
            elif found and name in lines and (on := messages.find(db, row.id, lines[name].id)):
                found.proposal = replace(
                    _placed(found.proposal, on), title=title_from(revisions.current_text(on))
                )
                yield found


def emptied_versions(lines: Sequence[Line]) -> set[int]:
    return {line.version for line in lines} - {line.version for line in lines if line.position is not None}


def _value(row: MessageRow | None) -> Value | None:
    return {"text": revisions.current_text(row)} if row else None


def _placed(proposal: Proposal, row: MessageRow) -> Proposal:
    return replace(proposal, role=row.role, index=row.position, version=row.version)


def _compare(
    id: str, kind: Kind, start: Value | None, agent: Value | None, now: Value | None
) -> Finding | None:
    """None if the agent has nothing to add to what is there."""
    if agent in (start, now):
        return None
    value, passages = agent, []
    conflict: Clash | None = None
    if now != start and agent and now:
        base = start or {}
        value = {name: now[name] if agent[name] == base.get(name) else agent[name] for name in agent}
        if "text" in agent:
            passages = merge(base.get("text", ""), agent["text"], now["text"])
            value["text"] = "".join(passage.merged for passage in passages)
        if any(passage.conflict for passage in passages):
            conflict = "words"
        elif any(now[name] not in (base.get(name), value[name]) for name in agent if name != "text"):
            conflict = "both"
        elif value == now:
            return None
    elif now != start:
        conflict = "edited" if now else "deleted"
    before, after = (start if conflict == "deleted" else now) or {}, value or {}
    proposal = Proposal(
        id=id,
        kind=kind,
        change="deleted" if value is None else "changed" if before else "added",
        title="",
        pieces=_pieces(passages, before.get("text", ""), after.get("text", "")),
        fields=[
            FieldChange(name, _shown(before.get(name)), _shown(after.get(name)))
            for name in ("value", "title", "keywords", "always")
            if _shown(before.get(name)) != _shown(after.get(name))
        ],
        text=after.get("text"),
        conflict=conflict,
        merged=now != start and conflict is None,
        etag=_etag([agent, now]),
    )
    return Finding(proposal, value, passages)


def _pieces(passages: Sequence[Passage], old: str, new: str) -> list[ProposedSpan]:
    if not passages:
        return [ProposedSpan(span.op, span.text) for span in diff(old, new)]
    pieces: list[ProposedSpan] = []
    for one in passages:
        if one.conflict:
            pieces.append(ProposedSpan("conflict", one.agent, one.author, one.start))
        elif one.merged != one.author:
            pieces += [ProposedSpan("delete", one.author), ProposedSpan("insert", one.agent)]
        else:
            before = pieces.pop().text if pieces and pieces[-1].op == "equal" else ""
            pieces.append(ProposedSpan("equal", before + one.author))
    return [piece for piece in pieces if piece.text or piece.op == "conflict"]


def _shown(value: object) -> str | None:
    if isinstance(value, list):
        return ", ".join(value) or None
    return None if value is None or value is False else str(value)


def _etag(value: object) -> str:
    return blake2b(json.dumps(value).encode(), digest_size=8).hexdigest()
