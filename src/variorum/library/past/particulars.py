"""A conversation's particulars, which is all but its messages: title, settings, summaries and notes.

They are read and written as one mapping, so that review, checkpoints and undo treat them alike.
A message's files have no history either, so undo holds them in the same way where a change adds some.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from variorum.errors import Conflict
from variorum.library.books.summaries import put as put_summary
from variorum.library.writing import Writer
from variorum.rules import ids
from variorum.rules.conversations import Settings
from variorum.store import attachments, conversations, messages, notes, summaries, undo_particulars
from variorum.store.conversations import ConversationRow
from variorum.store.database import Transaction

Value = dict[str, Any]
"""Its `text` merges by word. Every other field is taken whole."""

HISTORY_LIMIT = "setting:history_limit"
_TEXT_SETTINGS = ("title", "system_prompt")


def read(db: Transaction, row: ConversationRow) -> dict[str, Value]:
    """The keys look like `setting:title`, `summary:m5` and `note:n2`. What is unset has none."""
    settings = asdict(conversations.settings(db, row.id)) | {
        "title": row.title or None,
        "history_limit": row.history_limit,
    }
    found = {
        f"setting:{name}": {"text" if name in _TEXT_SETTINGS else "value": value}
        for name, value in settings.items()
        if value is not None
    }
    rows = summaries.every(db, row.id)
    texts = summaries.texts(db, rows)
    for one in rows:
        key = f"summary:{ids.show('m', one.message_id)}"
        found[key] = {"text": texts[one.id], "made_from": one.made_from, "model": one.model}
    for note in notes.every(db, row.id):
        fields = {"title": note.title, "keywords": list(note.keywords), "always": note.always}
        found[f"note:{note.id}"] = {"text": note.text, **fields}
    return found


def more_files(db: Transaction, message: int, files: Iterable[attachments.Entry]) -> dict[str, Value]:
    """What must be written to give a message those of these files that it lacks."""
    own = attachments.entries(db, message)
    more = [entry for entry in files if entry not in own]
    return {f"files:{ids.show('m', message)}": {"entries": own + more}} if more else {}


def _present(w: Writer, keys: Iterable[str]) -> dict[str, Value]:
    """As `read`, with the files that these keys name."""
    found = read(w.db, w.row)
    for key in keys:
        kind, name = key.split(":")
        if kind == "files":
            found[key] = {"entries": attachments.entries(w.db, ids.parse("m", name))}
    return found


def differences(old: Mapping[str, Value], new: Mapping[str, Value]) -> dict[str, Value | None]:
    """What must be written to get from one to the other."""
    return {key: new.get(key) for key in {**old, **new} if old.get(key) != new.get(key)}


def write(w: Writer, values: Mapping[str, Value | None]) -> None:
    """None takes a thing away. A note that does not exist is made with the id in its key."""
    settings = json.loads(conversations.settings(w.db, w.conversation).to_json())
    for key, value in values.items():
        kind, name = key.split(":")
        if kind == "note":
            _write_note(w, ids.parse("n", name), value)
        elif kind == "summary":
            _write_summary(w, ids.parse("m", name), value)
        elif kind == "files":
            attachments.set_entries(w.db, ids.parse("m", name), value["entries"] if value else [])
        elif name == "title":
            w.update(title=w.library.limits.check_name(value["text"]) if value else "")
        elif name == "history_limit":
            w.update(history_limit=value["value"] if value else None)
        else:
            settings[name] = next(iter(value.values())) if value else None
            (changed := Settings(**settings)).check(w.library.limits)
            w.update(settings=changed.to_json())
        w.update(modified=w.now)


@contextmanager
def undoably(w: Writer, values: Mapping[str, Value | None]) -> Iterator[None]:
    """Writes them after the block's texts, on which summaries depend. The block may still change `values`."""
    if HISTORY_LIMIT in values:
        # The change's own texts go in under the looser of the two limits, so that it prunes no more than it must.
        own = (values[HISTORY_LIMIT] or {}).get("value")
        coming = conversations.history_limit(w.db, w.row._replace(history_limit=own)).value
        w.limit = None if coming is None or w.limit is None else max(coming, w.limit)
    yield
    if values:
        before = _present(w, values)
        write(w, values)
        undo_particulars.hold(w.db, w.change, {key: [before.get(key), new] for key, new in values.items()})


def before_change(w: Writer, change: int) -> dict[str, Value | None]:
    """What undoing a change must write."""
    changed = undo_particulars.of_change(w.db, change)
    now = _present(w, changed) if changed else {}
    if any(now.get(key) not in values for key, values in changed.items()):
        raise Conflict(
            "A setting, summary or note that this change made has been changed since, and undoing would lose that. "
            "Put it back first."
        )
    return {key: before for key, (before, _) in changed.items() if now.get(key) != before}


def _write_note(w: Writer, number: int, value: Value | None) -> None:
    if notes.find(w.db, w.conversation, number):
        notes.remove(w.db, number)
    if value:
        w.library.limits.check_text(value["text"])
        notes.add(w.db, w.conversation, id=number, **value)


def _write_summary(w: Writer, message: int, value: Value | None) -> None:
    row = messages.find(w.db, w.conversation, message)
    if value is None:
        summaries.remove(w.db, message)
        w.coverage.reshaped(row.position if row else 0)
    elif row:
        put_summary(w, row, **value)
