"""Growing the tree and choosing a path through it: append, fork and switch."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from variorum.errors import Invalid
from variorum.library import reading
from variorum.library.reading import Version
from variorum.library.writing import Writer
from variorum.rules.revisions import MODEL_SOURCES, Draft, Source
from variorum.rules.tree import TOP, Place, Stretch, hang
from variorum.store import attachments, messages, revisions, versions
from variorum.store.messages import MessageRow

# People mostly flip between the last few versions. Asking those first spares a walk over all below a message.
_RECENT = 8


def append(
    w: Writer,
    role: str,
    draft: Draft,
    version: Version = None,
    index: int | None = None,
    attached: bool = False,
) -> int:
    chain = reading.chain_of(w.db, w.row, version)
    end = Place(chain.number, chain.last_index) if chain else TOP
    if index is not None and index != end.position + 1:
        raise Invalid(
            "The next index of this version is {next}, not {index!r}. Leave the index out, or fork that message.",
            next=end.position + 1,
            index=index,
        )
    if chain is None:
        return _start(w, None, TOP, w.active_version, role, [draft], attached=attached)
    parent = messages.id_at(w.db, w.conversation, end)
    message, _ = w.add(parent, Place(end.version, end.position + 1), role, [draft], attached=attached)
    versions.set_end(w.db, w.conversation, end.version, end.position + 1)
    return message


def fork(w: Writer, row: MessageRow, draft: Draft | None, activate: bool = True) -> int:
    """A sibling. Unless a model wrote its text, its history starts with a copy of the original's."""
    above = reading.parent_place(w.db, w.conversation, row.place)
    version = w.new_version()
    if activate:
        w.activate(version)
    if draft and draft.source in MODEL_SOURCES:
        # Another try at a reply has none of the first one's files. A question that is reworded keeps its own.
        history, attached = [draft], row.attached and row.role != "assistant"
    else:
        text = revisions.current_text(row)
        copy = Draft(text, Source.DUPLICATE, "#branch", model=row.model, origins=(row.revision_id,))
        history, attached = [copy, draft] if draft and draft.text != text else [copy], row.attached
    message = _start(
        w, row.parent_id, above, version, row.role, history, speaker=row.speaker, attached=attached
    )
    if attached:
        attachments.copy(w.db, row.id, message)
    return message


def reply_below(w: Writer, parent: MessageRow | None, draft: Draft, activate: bool) -> int:
    """A model's reply. It continues its parent's version or, where that has gone on, starts a new one."""
    above = parent.place if parent else TOP
    if parent and versions.live_chain(w.db, w.conversation, above.version).last_index == above.position:
        if activate:
            w.activate(above.version)
        return append(w, "assistant", draft, above.version)
    if versions.latest(w.db, w.conversation) is None:
        return append(w, "assistant", draft)
    version = w.new_version()
    if activate:
        w.activate(version)
    return _start(w, parent.id if parent else None, above, version, "assistant", [draft])


def add_below(w: Writer, parent: MessageRow | None, role: str, draft: Draft, goes_on: bool) -> int:
    """A message without children. It starts a version, unless it `goes_on` with its parent's and that ends there."""
    above = parent.place if parent else TOP
    if (
        parent
        and goes_on
        and versions.live_chain(w.db, w.conversation, above.version).last_index == above.position
    ):
        return append(w, role, draft, above.version)
    if versions.latest(w.db, w.conversation) is None:
        return append(w, role, draft)
    return _start(w, parent.id if parent else None, above, w.new_version(), role, [draft])


def _start(
    w: Writer,
    parent: int | None,
    above: Place,
    version: int,
    role: str,
    history: Sequence[Draft],
    **more: Any,
) -> int:
    """The first message of a version."""
    index = above.position + 1
    message, _ = w.add(parent, Place(version, index), role, history, **more)
    chain = hang(
        version, Stretch(above.version, index, index), partial(versions.live_chain, w.db, w.conversation)
    )
    versions.put(w.db, w.conversation, [chain])
    return message


def version_through(w: Writer, place: Place) -> int:
    """The most recently active version that passes through a place, else its own."""
    for number in versions.recently_active(w.db, w.conversation, _RECENT):
        if reading.passes_through(
            w.db, w.conversation, versions.live_chain(w.db, w.conversation, number), place
        ):
            return number
    return versions.through(w.db, w.conversation, place)[0]
