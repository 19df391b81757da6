"""A change is one action, with all the revisions and moves that it made. Undo takes one back."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from variorum.errors import Conflict
from variorum.library import reading
from variorum.library.history import restored
from variorum.library.past import particulars
from variorum.library.past.recalling import Recalled, RecalledInPart
from variorum.library.tree import moving, reshaping
from variorum.library.writing import Writer
from variorum.rules import ids, tree
from variorum.rules.ids import Ref
from variorum.rules.merge import reordered
from variorum.rules.revisions import Draft, Source
from variorum.rules.statistics import UNCOUNTED
from variorum.rules.times import to_datetime
from variorum.rules.tree import TOP, Node
from variorum.store import messages, past, revisions, undo_texts, versions
from variorum.store.database import Transaction
from variorum.store.messages import MessageRow
from variorum.store.undo_texts import Held

RESTORING = "restore moment"
# Undo does not look for what an action cannot have done.
_ONLY_TEXTS = ("edit", "replace", "restore", "roll back", "redraft", "use text")
_ONLY_TREE = ("append", "insert", "fork", "delete", "undelete", "move")


@dataclass(frozen=True, slots=True)
class Change:
    id: str
    action: str
    created: datetime
    who: str | None
    outdated: tuple[str, ...] = ()
    """The messages whose summaries it made outdated."""


def made_by(w: Writer) -> Change | None:
    """None if the writer has changed nothing."""
    return (
        Change(
            ids.show("x", w.change), w.action, to_datetime(w.now), w.library.user.name, w.coverage.outdated()
        )
        if w.changed
        else None
    )


def page(db: Transaction, conversation: int, last: int | None, before: Ref | None) -> list[Change]:
    reading.check_count("last", last)
    end = past.LATEST if before is None else _find(db, conversation, before).id
    rows = past.change_page(db, conversation, past.LATEST if last is None else last, end)
    return [
        Change(
            ids.show("x", row.id),
            row.action,
            to_datetime(row.created),
            row.who,
            tuple((row.outdated or "").split()),
        )
        for row in rows
    ]


def _find(db: Transaction, conversation: int, change: Ref) -> past.ChangeRow:
    found = past.change(db, conversation, ids.parse("x", change))
    if found is None:
        raise ids.not_found("x", change)
    return found


def undo(w: Writer, ref: Ref) -> Change:
    """Later changes stay. Where one of them builds on this one's texts, nothing is undone."""
    db = w.db
    change = _find(db, w.conversation, ref)
    w.undoable = True
    held = undo_texts.of_change(db, change.id)
    rewritten, stirred = set(held), set[int]()
    # A change holds all the texts that it replaced, or none.
    if not held and change.action not in _ONLY_TREE:
        rewritten = past.rewritten(db, w.conversation, change.id)
    if change.action not in _ONLY_TEXTS:
        # All other messages have stood where they are, and below the same ones, since before the change.
        stirred = messages.at_or_below(db, past.stirred(db, w.conversation, change.id))
    known = past.some_lifetimes(db, stirred | rewritten)
    before, after = (
        RecalledInPart(db, w.conversation, at, known, stirred) for at in (change.created - 1, change.created)
    )
    was, became = before.nodes, after.nodes
    appeared, vanished = became.keys() - was.keys(), was.keys() - became.keys()
    rewritten -= stirred - (was.keys() & became.keys())
    if (change.action == "merge" and not vanished) or (change.action in ("merge", "split") and not rewritten):
        raise _gone()
    drafts = {
        id: _held(w, id, held[id]) if id in held else _recorded(w, id, before, after)
        for id in sorted(rewritten)
    }
    if change.action in UNCOUNTED:
        w.tally.uncounted()
    elif rewritten and (appeared or vanished) and change.action != RESTORING:
        w.tally.regroups()  # It was a merge or a split.
    earlier = (before.change or change).active_version
    with particulars.undoably(w, particulars.before_change(w, change.id)):
        if change.action == RESTORING and _shaped_last(w, change.id):
            _check_unchanged(messages.some(db, w.conversation, appeared).values(), after)
            reshaping.rewind(w, change.id, earlier)
        else:
            take_away(w, appeared, after)
            moved = put_in_order(w, was, became)
            _bring_back(w, vanished)
            if (moved or change.action == RESTORING) and vanished:
                seat(w, was, vanished)
        for id in sorted(vanished & held.keys()):
            drafts[id] = _held(w, id, held[id])
        for id, draft in drafts.items():
            w.record(_live(w, id), replace(draft, detail="#undo"))
    if w.row.active_version == change.active_version != earlier and versions.chain(
        db, w.conversation, earlier
    ):
        w.activate(earlier)
    if (made := made_by(w)) is None:
        raise Conflict("That change left nothing to undo, or has been undone already.")
    return made


def _held(w: Writer, message: int, held: list[Held]) -> Draft:
    row = _live(w, message)
    if row.digest != held[0].replaced_by:
        raise _changed_since(message)
    text = revisions.current_text(row)
    for one in held:
        if (earlier := one.text(text)) is None:
            raise _gone()
        text = earlier
    if old := revisions.find(w.db, message, held[-1].revision_id):
        return restored(w.db, message, old)
    return Draft(text, Source.RESTORE)


def _recorded(w: Writer, message: int, before: Recalled, after: Recalled) -> Draft:
    _check_unchanged([_live(w, message)], after)
    old, certain = before.texts([message])[message]
    if not certain:
        raise _gone()
    return restored(w.db, message, old)


def _check_unchanged(rows: Collection[MessageRow], after: Recalled) -> None:
    texts = after.texts([row.id for row in rows])
    for row in rows:
        if not texts[row.id].certain or texts[row.id].revision.digest != row.digest:
            raise _changed_since(row.id)


def take_away(w: Writer, appeared: Collection[int], after: Recalled) -> None:
    live = messages.some(w.db, w.conversation, appeared)
    rows = {id: live[id] for id in after.nodes if id in live}
    _check_unchanged(rows.values(), after)
    groups: dict[int | None, list[Node]] = {}
    for node in tree.top_down([row.node for row in rows.values()]):
        groups[node.id] = groups.get(node.parent_id) or []
        groups[node.id].append(node)
    for id, group in groups.items():
        if group[0].id == id:
            reshaping.trash(w, group)


def put_in_order(w: Writer, was: dict[int, Node], became: dict[int, Node]) -> bool:
    old, new = (
        tree.lay_out((node._replace(deleted=id not in other) for id, node in one.items()), TOP)[0]
        for one, other in ((was, became), (became, was))
    )
    chains = defaultdict(list)
    for id in sorted(new, key=new.__getitem__):
        chains[became[id].version].append(id)
    for chain in chains.values():
        for stretch in reordered(earlier := sorted(chain, key=old.__getitem__), chain):
            if chain[stretch] != sorted(chain[stretch], key=lambda id: _live(w, id).position):
                raise moving.moved_since()
            moving.put_in_order(w, earlier[stretch])
    return old != new


def _shaped_last(w: Writer, change: int) -> bool:
    """Whether no message has been added or moved since."""
    lifetimes = past.lifetimes(w.db, w.conversation).values()
    return not past.moved_since(w.db, w.conversation, change) and all(
        one.change_id < change for one in lifetimes
    )


def seat(w: Writer, was: dict[int, Node], returned: set[int]) -> None:
    """Moves pass trashed messages by, so those that have returned may stand in another's place."""
    old = tree.lay_out(was.values(), TOP)[0]
    chains = defaultdict(list)
    for node in sorted(messages.nodes(w.db, w.conversation), key=lambda node: node.position or 0):
        if node.id in was and not node.deleted:
            chains[node.version].append(node.id)
    for chain in chains.values():
        for stretch in reordered(earlier := sorted(chain, key=old.__getitem__), chain):
            if returned.intersection(chain[stretch]):
                moving.put_in_order(w, earlier[stretch])


def _bring_back(w: Writer, vanished: set[int]) -> None:
    for id in sorted(vanished):
        if top := messages.deleted_with(w.db, w.conversation, id):
            if not messages.taken_with(w.db, w.conversation, top) <= vanished:
                raise _changed_since(id)
            reshaping.undelete(w, top)


def _live(w: Writer, message: int) -> MessageRow:
    row = messages.find(w.db, w.conversation, message)
    if row is None:
        raise _changed_since(message)
    return row


def _changed_since(message: int) -> Conflict:
    return Conflict(
        "Message {message} has changed since, and undoing would lose that. Undo the later change first, "
        "or restore the text from its history.",
        message=ids.show("m", message),
    )


def _gone() -> Conflict:
    return Conflict("What that change replaced has been pruned, cleared or purged, so it cannot be undone.")
