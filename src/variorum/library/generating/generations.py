"""Generations: replies on their way. They belong to the process, not to whoever asked or is watching."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from variorum.errors import Conflict, Invalid, ProviderError, StorageError, VariorumError
from variorum.library import reading
from variorum.library.generating import landing, prompting
from variorum.library.generating.asking import ASKING, Asking
from variorum.library.generating.prompting import ASIDE, IN_PLACE, Action, Task
from variorum.library.processes import leases
from variorum.library.processes.events import Event
from variorum.library.review import locks
from variorum.models.prompt import Prompt
from variorum.rules import ids
from variorum.rules.messages import Message
from variorum.rules.times import to_datetime
from variorum.rules.users import User
from variorum.store import generations as store
from variorum.store.generations import GenerationRow

if TYPE_CHECKING:
    from variorum.library.library import Library

POLL_SECONDS = 0.03
"""How long a follower rests between two reads."""

_log = logging.getLogger(__name__)

State = Literal["running", "done", "stopped", "failed"]


@dataclass(frozen=True, slots=True)
class Failure:
    message: str
    template: str
    values: dict[str, str]


@dataclass(frozen=True, slots=True)
class Generation:
    id: str
    conversation_id: str
    action: Task
    message_id: str | None
    """The message that is answered, retried, regenerated or continued."""
    version: int
    model: str
    provider: str
    state: State
    text: str
    """What has arrived so far. Empty once it has ended, when the text is the reply's; a redraft keeps it."""
    reasoning: str
    error: Failure | None
    reply_id: str | None
    """The message that the text went to. None until the end, and if no text arrived."""
    left_out: int
    """How many of the oldest messages did not fit into the prompt."""
    summarized: int
    """How many of those a summary stood in for."""
    unsent: tuple[str, ...]
    """The names of earlier attachments that the model could not read, and so was not sent."""
    prompt_tokens: int | None
    reply_tokens: int | None
    started: datetime
    ended: datetime | None
    whole_text: str
    """While it runs, the reply as it would read now: `text`, after any text that it continues."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Progress(Event):
    """Given to subscribers when a generation starts, a few times a second as it grows, and when it has ended."""

    generation: Generation


class Position(NamedTuple):
    """How many characters a follower has had."""

    reasoning: int = 0
    text: int = 0


@dataclass(frozen=True, slots=True)
class Delta:
    kind: Literal["reasoning", "text"]
    text: str
    position: Position
    """Where to go on from after this one."""


class Generations:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._owner = library.owner

    def start(
        self,
        conversation: ids.Ref,
        model: ids.Ref | None = None,
        *,
        action: Action = "reply",
        message: ids.Ref | None = None,
        version: int | str | None = None,
    ) -> Generation:
        """Ask a model, and return at once."""
        chat = self._library.get(conversation)
        return self.launch(chat, *prompting.plan(chat, model, action, message, version))

    def launch(self, chat: ids.Ref, plan: prompting.Plan, prompt: Prompt) -> Generation:
        library = self._library
        if library.database.in_transaction:
            raise Invalid("A reply cannot be generated inside a transaction. Ask for it after the block.")
        endpoint = library.providers.endpoint(plan.model.provider_id, plan.model.context)
        self.of(chat)  # Lands what was abandoned here, which would otherwise stand in the way.
        lease = leases.Lease(library.folder)
        try:
            row = self._create(
                ids.parse("c", chat), plan, plan.details | {"lease": lease.name, "left_out": prompt.left_out}
            )
        except BaseException:
            lease.release(landed=True)
            raise
        Asking(library, row, lease, endpoint, plan, prompt, self._announce).start()
        return self._present(row)

    def get(self, generation: ids.Ref) -> Generation:
        return self._present(self._row(generation))

    def progress(self, generation: ids.Ref) -> Progress:
        return self._progress(self._row(generation))

    def of(self, conversation: ids.Ref) -> list[Generation]:
        """Those that run in a conversation, and its newest even if that has ended."""
        with self._library.database.read() as db:
            here = reading.conversation_row(db, self._owner, ids.parse("c", conversation))
            rows = store.open_and_newest(db, here.id)
        return [self._present(self._fresh(row)) for row in rows]

    def read(self, generation: ids.Ref, after: Position | None = None) -> tuple[list[Delta], Generation]:
        """What has arrived since `after`, also when the generation has ended. Does not wait."""
        row, after = self._row(generation), after or Position()
        reasoning, text = landing.what_arrived(self._library, row)
        deltas = []
        if len(reasoning) > after.reasoning:
            deltas.append(
                Delta("reasoning", reasoning[after.reasoning :], Position(len(reasoning), after.text))
            )
        if len(text) > after.text:
            deltas.append(
                Delta("text", text[after.text :], Position(max(len(reasoning), after.reasoning), len(text)))
            )
        return deltas, self._present(row)

    def follow(self, generation: ids.Ref) -> Iterator[Delta]:
        """All of its reasoning and text, as they arrive."""
        position = None
        while True:
            deltas, now = self.read(generation, position)
            yield from deltas
            if now.ended:
                return
            position = deltas[-1].position if deltas else position
            time.sleep(POLL_SECONDS)

    def wait(self, generation: ids.Ref) -> Message:
        """The reply, once it has landed. A failure is raised, though the text before it is kept."""
        ended = self.await_end(generation)
        if ended.error:
            raise ProviderError(ended.error.template, **ended.error.values)
        if ended.action in ASIDE and ended.state == "done" and ended.message_id:
            return self._library.get(ended.conversation_id).message(ended.message_id)
        if ended.reply_id is None:
            raise ProviderError("The reply was stopped before any text arrived. Ask again.")
        return self._library.get(ended.conversation_id).message(ended.reply_id)

    def stop(self, generation: ids.Ref) -> Generation:
        """End the request, and return when the text so far has landed."""
        row = self._row(generation)
        if asking := ASKING.get(row.details["lease"]):
            asking.stop()
        elif not row.ended:
            with self._library.database.write() as db:
                store.ask_to_stop(db, row.id)
        return self.await_end(generation)

    def recover(self) -> None:
        """Land, for every user, the text of the generations whose process has died."""
        with self._library.database.read() as db:
            unfinished = store.open_anywhere(db)
        for number, owner, name, admin in unfinished:
            user = User(ids.show("u", owner), name, bool(admin))
            try:
                self._library.acting_as(user).generations.get(ids.show("g", number))
            except VariorumError as error:  # The checkpoint stays, and the library must open all the same.
                _log.warning("An unfinished reply could not be stored yet. %s", error)

    def close(self) -> None:
        """Stop and land all that this process runs in this library."""
        running = self._library.asking.copy()
        for asking in running:
            asking.close()
        for asking in running:
            asking.ended.wait()

    def _create(self, conversation: int, plan: prompting.Plan, details: dict[str, object]) -> GenerationRow:
        message = ids.parse("m", plan.message) if plan.message else None
        with self._library.database.write() as db:
            row = reading.conversation_row(db, self._owner, conversation, lock=True)
            locks.check(self._library, db, row, "generate")
            rivals = (row for row in store.open_in(db, conversation) if row.action in IN_PLACE)
            if plan.action in IN_PLACE and any(row.message_id == message for row in rivals):
                raise Conflict(
                    "A model is already writing this message. Stop it, or wait until it has finished."
                )
            number = store.create(
                db,
                plan.settings,
                details | landing.bearings(db, conversation, plan),
                conversation_id=conversation,
                action=plan.action,
                message_id=message,
                version=plan.version,
                model=plan.model.name,
                provider=plan.model.provider,
            )
            return cast(GenerationRow, store.find(db, self._owner, number))

    def await_end(self, generation: ids.Ref) -> Generation:
        while True:
            row = self._row(generation)
            if asking := ASKING.get(row.details["lease"]):
                asking.wait()
            elif row.ended:
                return self._present(row)
            else:
                time.sleep(POLL_SECONDS)

    def _row(self, generation: ids.Ref) -> GenerationRow:
        with self._library.database.read() as db:
            row = store.find(db, self._owner, ids.parse("g", generation))
        if row is None:
            raise ids.not_found("g", generation)
        return self._fresh(row)

    def _fresh(self, row: GenerationRow) -> GenerationRow:
        """The row with what has arrived since its checkpoint or, if its process has died, after landing it."""
        if row.ended:
            return row
        lease = row.details["lease"]
        if asking := ASKING.get(lease):
            return asking.so_far()
        if self._library.database.in_transaction or not leases.is_abandoned(
            self._library, lease, row.checkpointed
        ):
            return row
        error = ProviderError("Variorum was shut down during this reply. Continue it or try again.")
        ended = (
            landing.land(self._library, row, landing.Outcome("failed", error, ended=row.checkpointed)) or row
        )
        leases.forget(self._library.folder, lease)
        self._announce(ended)
        return ended

    def _announce(self, row: GenerationRow, stored: bool = True) -> None:
        """Other processes hear only of what is `stored`, since they cannot read the rest."""
        with suppress(StorageError):  # A database that is away for now is no reason to end the reply.
            self._library.events.publish_here(self._owner, self._progress(row))
        if stored:
            self._library.events.publish_checkpoint(self._owner, ids.show("g", row.id))

    def _progress(self, row: GenerationRow) -> Progress:
        generation = self._present(row)
        return Progress("generation", generation.conversation_id, (), generation=generation)

    def _present(self, row: GenerationRow) -> Generation:
        return Generation(
            id=ids.show("g", row.id),
            conversation_id=ids.show("c", row.conversation_id),
            action=cast(Task, row.action),
            message_id=ids.show("m", row.message_id) if row.message_id else None,
            version=row.version,
            model=row.model,
            provider=row.provider,
            state=cast(State, row.state) if row.ended else "running",
            text=row.text,
            reasoning=row.reasoning,
            error=Failure(**row.error) if row.error else None,
            reply_id=ids.show("m", row.details["reply"]) if "reply" in row.details else None,
            left_out=row.details["left_out"],
            summarized=row.details.get("summarized", 0),
            unsent=tuple(row.details.get("unsent", ())),
            prompt_tokens=row.prompt_tokens,
            reply_tokens=row.reply_tokens,
            started=to_datetime(row.started),
            ended=to_datetime(row.ended) if row.ended else None,
            whole_text="" if row.ended else landing.whole_text(self._library, row),
        )
