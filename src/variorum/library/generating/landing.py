"""Where a generation's text goes at its end. The conversation may have changed meanwhile, and no text is lost."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from variorum.errors import Conflict, ProviderError, VariorumError
from variorum.library import reading
from variorum.library.books import summarizing
from variorum.library.generating.prompting import ASIDE, IN_PLACE, Plan
from variorum.library.tree import branching
from variorum.library.writing import Writer
from variorum.models.continuing import join
from variorum.rules.counting import estimate_tokens
from variorum.rules.revisions import Draft, Source
from variorum.rules.tree import TOP, Place
from variorum.store import conversations, generations, messages, revisions, versions
from variorum.store.database import Transaction
from variorum.store.generations import GenerationRow

if TYPE_CHECKING:
    from variorum.library.library import Library


@dataclass(frozen=True, slots=True)
class Outcome:
    ending: str | None
    """Why the text ends early: `stopped`, `failed` or `length`."""
    error: VariorumError | None = None
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    reasoning_tokens: int | None = None
    ended: int | None = None
    """For a request that ended before now, because its process died."""


def bearings(db: Transaction, conversation: int, plan: Plan) -> dict[str, object]:
    """What the landing must know of the conversation as it is at the start."""
    found: dict[str, object] = {
        "active_version": plan.active_version,
        "last_index": _last_index(db, conversation, plan.version),
    }
    if plan.message and plan.action in IN_PLACE:
        row = reading.message_row(db, conversation, plan.message)
        if reading.etag(row) != plan.message.etag:
            raise Conflict("The message has just been changed. Read it, then ask again.")
        found |= {"etag": plan.message.etag, "base": row.revision_id}
    return found


def land(library: Library, row: GenerationRow, outcome: Outcome) -> GenerationRow | None:
    """Ends a generation, once: a second call gives what the first one stored. None if it has been purged."""
    with library.database.write() as db:
        # Also in the trash, from where the conversation may be brought back.
        conversation = conversations.find(db, library.owner, row.conversation_id, lock=True)
        stored = generations.find(db, library.owner, row.id)
        if conversation is None or stored is None or (stored.ended and not _outlived(stored, row, outcome)):
            return stored
        writer = Writer(library, db, conversation, "generate")
        details, error = dict(row.details), outcome.error
        if outcome.ended:
            details["recovered"] = len(row.text)
        keeps_text = row.action == "redraft"
        if row.text.strip() and row.action in ASIDE:
            details["ending"] = outcome.ending
            # Half a summary would pass for the whole.
            if row.action == "summarize" and outcome.ending in (None, "length"):
                try:
                    summarizing.land(writer, row)
                except Conflict as conflict:
                    error = conflict
        elif row.text.strip() and whole_text(library, row) != whole_text(library, row._replace(text="")):
            details |= _write(writer, row, outcome, stored)
        elif error is None and outcome.ending != "stopped":
            error = _no_text(row, outcome)
        reply_tokens = outcome.reply_tokens or estimate_tokens(row.reasoning + row.text)
        if not stored.ended:
            writer.tally.request(
                row.started, outcome.ended or writer.now, outcome.prompt_tokens or 0, reply_tokens
            )
        writer.finish()
        ended = row._replace(
            state="failed" if error else "stopped" if outcome.ending == "stopped" else "done",
            error=_stored(error) if error else None,
            prompt_tokens=outcome.prompt_tokens,
            reply_tokens=outcome.reply_tokens,
            details=details,
            ended=writer.now,
            text=row.text if keeps_text else "",
            reasoning=row.reasoning if keeps_text else "",
        )
        generations.end(db, ended)
        return ended


def _outlived(stored: GenerationRow, row: GenerationRow, outcome: Outcome) -> bool:
    """Whether its process was taken for dead, but was only cut off, and has more text than was landed."""
    landed: int = stored.details.get("recovered", len(row.text))
    return outcome.ended is None and row.action not in ASIDE and bool(row.text[landed:].strip())


def whole_text(library: Library, row: GenerationRow) -> str:
    """The reply as it would read if it ended now."""
    if row.action != "continue" or row.message_id is None:
        return row.text
    with library.database.read() as db:
        if base := revisions.find(db, row.message_id, row.details["base"]):
            return join(revisions.text(db, row.message_id, base.number), row.text)
        # That revision is gone, but its text may stand as another, which the reply will then replace.
        message = messages.find(db, row.conversation_id, row.message_id)
        if message and reading.etag(message) == row.details["etag"]:
            return join(revisions.current_text(message), row.text)
        return row.text


def what_arrived(library: Library, row: GenerationRow) -> tuple[str, str]:
    """The reasoning and the text that the model sent. After the end, they are in the history."""
    if "reply" not in row.details:
        return row.reasoning, row.text
    message = row.details["reply"]
    with library.database.read() as db:
        if not (revision := revisions.find(db, message, row.details["revision"])):
            return "", ""
        reasoning = revisions.reasoning(db, message, revision.number) if row.details["reasoned"] else None
        return reasoning or "", revisions.text(db, message, revision.number)[-row.details["characters"] :]


def detail_of(library: Library, row: GenerationRow) -> str:
    return f"{row.model}, {row.provider}"[: library.limits.title]


def _write(w: Writer, row: GenerationRow, outcome: Outcome, stored: GenerationRow) -> dict[str, object]:
    target = messages.find(w.db, w.conversation, row.message_id) if row.message_id else None
    is_untouched = target is not None and reading.etag(target) == row.details.get("etag")
    draft = Draft(
        whole_text(w.library, row),
        Source.REGENERATE if is_untouched and row.action == "regenerate" else Source.GENERATE,
        detail=detail_of(w.library, row),
        reasoning=row.reasoning if row.reasoning.strip() else None,
        model=row.model,
        tokens=_text_tokens(row, outcome),
        ending=outcome.ending,
    )
    recovered = (
        messages.find(w.db, w.conversation, stored.details["reply"]) if "reply" in stored.details else None
    )
    if recovered and recovered.revision_id == stored.details["revision"]:
        w.record(recovered, draft)
        message = recovered.id
    elif target and is_untouched:
        w.record(target, draft)
        message = target.id
    elif target and row.action != "reply":
        message = branching.fork(w, target, draft, activate=row.action == "retry" and _is_awaited(w, row))
    else:
        parent = target or messages.at(w.db, w.conversation, _in_its_stead(w, row))
        is_on_screen = row.version == w.active_version and _is_awaited(w, row)
        message = branching.reply_below(w, parent, draft, activate=is_on_screen)
    written = messages.find(w.db, w.conversation, message)
    assert written is not None
    return {
        "reply": message,
        "revision": written.revision_id,
        "characters": len(row.text),
        "reasoned": bool(draft.reasoning),
    }


def _in_its_stead(w: Writer, row: GenerationRow) -> Place:
    """For a message that is gone: the nearest one above it or, once it is purged, the end of its version."""
    if row.message_id is None or messages.deleted_with(w.db, w.conversation, row.message_id):
        return messages.live_place(w.db, row.message_id)
    chain = versions.chain(w.db, w.conversation, row.version) or reading.chain_of(w.db, w.row, None)
    return Place(chain.number, chain.last_index) if chain else TOP


def _is_awaited(w: Writer, row: GenerationRow) -> bool:
    """Whether the user has neither switched nor written on since asking."""
    then = row.details["active_version"], row.details["last_index"]
    return (w.active_version, _last_index(w.db, w.conversation, row.version)) == then


def _last_index(db: Transaction, conversation: int, version: int) -> int | None:
    chain = versions.chain(db, conversation, version)
    return chain.last_index if chain else None


def _text_tokens(row: GenerationRow, outcome: Outcome) -> int | None:
    """The provider's count, where it is that of this very text."""
    if (
        not outcome.reply_tokens
        or row.action == "continue"
        or (row.reasoning and not outcome.reasoning_tokens)
    ):
        return None
    return max(outcome.reply_tokens - (outcome.reasoning_tokens or 0), 0) or None


def _no_text(row: GenerationRow, outcome: Outcome) -> ProviderError:
    if row.text.strip():
        return ProviderError(
            "{model} only repeated the text. Try again, or pick another model.", model=row.model
        )
    if outcome.ending == "length":
        return ProviderError(
            "{model} reached the length limit and had sent no text. Allow a longer reply, or less reasoning.",
            model=row.model,
        )
    return ProviderError("{model} sent no text. Try again, or pick another model.", model=row.model)


def _stored(error: VariorumError) -> dict[str, object]:
    values = {name: str(value) for name, value in error.values.items()}
    return {"message": str(error), "template": error.template, "values": values}
