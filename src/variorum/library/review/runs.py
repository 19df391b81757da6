"""A run is an agent's work on a hidden copy of one conversation, from its start until it is applied or discarded."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from variorum.errors import Conflict, Invalid, NotFound, VariorumError
from variorum.library import reading
from variorum.library.conversation import Conversation
from variorum.library.past import changes
from variorum.library.past.changes import Change
from variorum.library.past.keeping import Risk
from variorum.library.processes.leases import Lease
from variorum.library.review import applying, copies, locks
from variorum.library.review.applying import Take
from variorum.library.review.copies import Copy
from variorum.library.review.reviewing import Comparison, Review
from variorum.rules import ids, times
from variorum.rules.agents import Agent, EntryKind, LogEntry, Reason, RunStatus, State
from variorum.rules.ids import Ref
from variorum.store import copies as stored_copies
from variorum.store import runs, users
from variorum.store.database import Transaction
from variorum.store.runs import RunRow

if TYPE_CHECKING:
    from variorum.library.library import Library

IDLE_SECONDS = 120.0


class Runs:
    """Reached as `library.runs`."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def open(
        self,
        conversation: Ref,
        agent: Agent | str,
        task: str = "",
        *,
        idle_seconds: float = IDLE_SECONDS,
        lease: Lease | None = None,
    ) -> Run:
        """Copies a conversation and holds it. The caller drives the run, which pauses when it is idle for so long.

        With a `lease` it is never idle, and pauses when the process that has the lease dies.
        """
        library = self._library
        agent = Agent(agent) if isinstance(agent, str) else agent
        agent.check(library.limits)
        with library.database.write() as db:
            row = reading.conversation_row(db, library.owner, ids.parse("c", conversation), lock=True)
            if other := runs.open_on(db, row.id):
                raise Conflict(
                    "Run {run} of {agent} is still open here. Review it and apply or discard it first.",
                    run=ids.show("j", other.id),
                    agent=other.status().agent.name,
                )
            now = times.now()
            number = runs.create(
                db,
                conversation_id=row.id,
                agent=agent.to_json(),
                task=library.limits.check_text(task).encode(),
                state="paused",
                idle=None if lease else int(idle_seconds * 10**6),
                heard=now,
                rounds=0,
                tokens=0,
                started=now,
                **copies.make(db, row, now),
            )
            run = Run(Conversation(library, row.id, row.kind), number)
            run.resume(task or None, lease=lease)
            return run

    def get(self, run: Ref) -> Run:
        with self._library.database.read() as db:
            row = _row(db, self._library.owner, ids.parse("j", run))
            return Run(self._library.get(ids.show("c", row.conversation_id)), row.id)

    def of(self, conversation: Ref) -> list[Run]:
        """Newest first. Only the first can be open."""
        found = self._library.get(conversation)
        with self._library.database.read() as db:
            return [Run(found, row.id) for row in runs.of(db, found.number)]

    def open_on(self, conversation: Ref) -> Run | None:
        """The run that has been neither applied nor discarded."""
        found = self._library.get(conversation)
        with self._library.database.read() as db:
            row = runs.open_on(db, found.number)
        return Run(found, row.id) if row else None

    def recover(self) -> None:
        """Pauses, for every user, the runs whose process has died or whose client has fallen silent."""
        with self._library.database.read() as db:
            working = runs.working_anywhere(db)
        for number, *owner in working:
            with suppress(NotFound):
                self._library.acting_as(users.from_row(owner)).runs.get(ids.show("j", number)).status()


class Run:
    """Holds nothing but its id, so it is never stale."""

    def __init__(self, conversation: Conversation, number: int) -> None:
        self.conversation = conversation
        self.library = conversation.library
        self.number = number
        self.id = ids.show("j", number)

    def __repr__(self) -> str:
        return f"<Run {self.id}>"

    def status(self) -> RunStatus:
        row = self._read()
        if locks.is_left(self.library, row) and not self.library.database.in_transaction:
            with self._locked() as (_, settled):
                return settled.status()
        return row.status()

    @property
    def copy(self) -> Copy:
        return Copy(self.conversation, self._read())

    def log(self, after: Ref | None = None) -> list[LogEntry]:
        """Oldest first."""
        with self.library.database.read() as db:
            return runs.log(db, self._read().id, 0 if after is None else ids.parse("e", after))

    def log_with_notes(self) -> list[tuple[LogEntry, Any]]:
        """Each entry with the working notes that were recorded with it."""
        with self.library.database.read() as db:
            return runs.log_with_notes(db, self._read().id)

    def record(self, kind: EntryKind, text: str, notes: Any = None, **details: Any) -> LogEntry:
        """Adds to the log. `notes` is any JSON that the driver needs to go on, and is dropped with the copy."""
        with self._open() as (db, row):
            locks.announce(self.library, db, row)
            return runs.add_entry(db, row.id, kind, times.now(), text, details, notes)

    def spend(self, started: int, prompt_tokens: int, reply_tokens: int) -> None:
        """Counts a round, which began at that many microseconds since 1970."""
        with self._open() as (db, row), self.copy.writing("round") as w:
            w.tally.request(started, w.now, prompt_tokens, reply_tokens)
            runs.update(db, row.id, rounds=row.rounds + 1, tokens=row.tokens + prompt_tokens + reply_tokens)

    @contextmanager
    def working(self, lease: Lease | None = None) -> Iterator[Copy]:
        """One step of the run's driver, in one transaction. It wakes a run that was idle or had finished."""
        with self._open() as (db, row):
            if row.idle is not None and (row.state, row.reason) in (("paused", "idle"), ("finished", None)):
                locks.set_state(self.library, db, row, "working")
            elif row.state != "working":
                raise Conflict(
                    "Run {run} is not working. Its user can resume it, or apply or discard it.", run=self.id
                )
            if row.lease != (lease and lease.name):
                raise Conflict(
                    "{agent} is working here, in run {run}. Wait until it has been applied or discarded.",
                    agent=row.status().agent.name,
                    run=self.id,
                )
            runs.update(db, row.id, heard=times.now())
            yield Copy(self.conversation, row)

    def is_held_by(self, lease: Lease) -> bool:
        return self._read().lease == lease.name

    def pause(self, reason: Reason = "user", error: VariorumError | None = None) -> RunStatus:
        """Frees the conversation. The copy stays as it is."""
        details = {"error": error.as_json()} if error else {}
        with self._open() as (db, row):
            if row.state == "working" or (row.reason, reason) == ("idle", "user"):
                locks.set_state(self.library, db, row, "paused", reason, None, **details)
            return self.status()

    def resume(self, message: str | None = None, *, lease: Lease | None = None) -> RunStatus:
        """Holds the conversation again. `message` answers a question, or asks for more."""
        said = self.library.limits.check_text(message or "").strip()
        with self._open() as (db, row):
            if row.state == "working":
                raise Conflict("Run {run} is working already. Pause it first.", run=self.id)
            if row.idle is None and lease is None:
                raise Invalid(
                    "A model drives run {run}. Resume it with `variorum.agents.resume`.", run=self.id
                )
            if not said and lease and row.state in ("asking", "finished") and row.reason is None:
                raise Invalid("The agent is waiting for you. Write your answer, or what it should do next.")
            if said:
                self.record("user", said)
            if lease:
                db.after_commit(lambda: lease.keep_alive(lambda: self._renew(lease)))
            return locks.set_state(
                self.library, db, row, "working", lease=lease.name if lease else None
            ).status()

    def ask(self, question: str, notes: Any = None) -> RunStatus:
        """Frees the conversation until the user answers by resuming."""
        with self._open():
            self.record("question", self.library.limits.check_text(question), notes)
            return self._set("asking")

    def finish(self) -> RunStatus:
        """The agent has done its task. Its work waits for review."""
        return self._set("finished")

    def stop(self) -> RunStatus:
        """Ends the work where it is. What has been done waits for review."""
        return self._set("finished", "stopped")

    def checkpoint(self, name: str = "") -> LogEntry:
        """Remembers the copy as it is."""
        with self._open():
            return self.record("checkpoint", self.library.limits.check_name(name), self.copy.state())

    def go_back(self, checkpoint: Ref) -> None:
        """Makes the copy what it was at a checkpoint. Later checkpoints can still be gone to."""
        with self._open() as (db, row):
            if (found := runs.checkpoint(db, row.id, ids.parse("e", checkpoint))) is None:
                raise ids.not_found("e", checkpoint)
            entry, state = found
            self.copy.go_back(state)
            self.record("went_back", entry.text, checkpoint=entry.id)

    def review(self) -> Review:
        """What the agent has changed, set against the conversation as it now is."""
        with self.library.database.read() as db:
            return Comparison(db, self._read(), self.copy).review()

    def apply(self, take: Take = None, etag: str | None = None) -> Change | None:
        """Keeps a backup, takes these proposals (by default all) and drops the copy. `undo` takes it back.

        With the `etag` of a review, it refuses if either side has changed what that review showed.
        """
        return self._apply(take, etag, backup=True)

    def at_risk(self, take: Take = None) -> Risk:
        """How many revisions applying would put over the history limit. It changes nothing."""
        return self.library.at_risk(lambda: self._apply(take, None, backup=False), self.conversation)

    def _apply(self, take: Take, etag: str | None, backup: bool) -> Change | None:
        with self._open() as (db, row):
            comparison = Comparison(db, row, self.copy)
            if etag is not None and etag != comparison.review().etag:
                raise Conflict(
                    "Something has changed since you opened the review. Look at it again, then apply."
                )
            taken = applying.chosen(comparison, take)
            if backup and taken:
                self.conversation.keep_backup()
            self._close(db, row, "applied", taken=len(taken), proposed=len(comparison.findings))
            with self.conversation.writing("apply run") as w:
                applying.apply(w, comparison.lines, taken, row.status().agent.name)
                change = changes.made_by(w)
            runs.update(db, row.id, change_id=ids.parse("x", change) if change else None)
            return change

    def discard(self) -> None:
        """Drops the copy. The run's log and its statistics stay."""
        with self._open() as (db, row):
            self._close(db, row, "discarded")

    def _renew(self, lease: Lease) -> bool:
        with self.library.database.write() as db:
            return runs.renew(db, self.number, lease.name, times.now())

    def _close(self, db: Transaction, row: RunRow, state: State, **details: Any) -> None:
        locks.set_state(self.library, db, row, state, **details)
        runs.update(db, row.id, closed=times.now(), start=None, note_ids="{}")
        runs.forget_notes(db, row.id)
        stored_copies.drop(db, self.copy.number)

    def _set(self, state: State, reason: Reason | None = None) -> RunStatus:
        with self._open() as (db, row):
            if row.state != state:
                locks.set_state(self.library, db, row, state, reason)
            return self.status()

    def _read(self) -> RunRow:
        with self.library.database.read() as db:
            return _row(db, self.library.owner, self.number)

    @contextmanager
    def _locked(self) -> Iterator[tuple[Transaction, RunRow]]:
        with self.library.database.write() as db:
            reading.conversation_row(db, self.library.owner, self.conversation.number, lock=True)
            yield db, locks.settle(self.library, db, self._read())

    @contextmanager
    def _open(self) -> Iterator[tuple[Transaction, RunRow]]:
        with self._locked() as (db, row):
            if row.closed:
                raise copies.closed(row)
            yield db, row


def _row(db: Transaction, owner: int, number: int) -> RunRow:
    if row := runs.find(db, owner, number):
        return row
    raise ids.not_found("j", ids.show("j", number))
