"""Changes that move what is below them: insert, delete, undelete, merge and split."""

from collections.abc import Sequence
from itertools import takewhile

from variorum.errors import Invalid
from variorum.library import reading
from variorum.library.past import particulars
from variorum.library.writing import Writer
from variorum.rules import ids, tree
from variorum.rules.revisions import Draft, Source
from variorum.rules.tree import TOP, Chain, Node, Place
from variorum.store import attachments, messages, past, revisions, versions
from variorum.store.messages import MessageRow

# How far up a merge looks at a time for the previous message of the same role.
_LOOK_BACK = 16


def lay_out(w: Writer, above: Place, roots: Sequence[int]) -> None:
    """Renews the indexes and chains of whole subtrees that hang from one place. The cost is their size."""
    _lay_out(w, above, messages.subtrees(w.db, roots))


def _lay_out(w: Writer, above: Place, nodes: Sequence[Node]) -> None:
    db, conversation = w.db, w.conversation
    positions, stretches = tree.lay_out(nodes, above)
    messages.set_positions(
        db, {node.id: positions.get(node.id) for node in nodes if node.position != positions.get(node.id)}
    )
    were_live = {node.version for node in nodes if node.position is not None}
    if goes_on := stretches.pop(above.version, None):
        versions.set_end(db, conversation, above.version, goes_on.last_index)
    elif above.version in were_live:
        versions.set_end(db, conversation, above.version, above.position)
    versions.unlist(db, conversation, were_live - stretches.keys() - {above.version})
    stored = versions.chains(db, conversation, stretches)
    chains: dict[int, Chain] = {}

    def chain_of(number: int) -> Chain:
        if number not in chains:
            chains[number] = versions.live_chain(db, conversation, number)
        return chains[number]

    for number, stretch in stretches.items():
        chains[number] = tree.hang(number, stretch, chain_of)
    versions.put(db, conversation, (chains[n] for n in stretches if chains[n] != stored.get(n)))


def insert_after(w: Writer, row: MessageRow, role: str, draft: Draft) -> int:
    children = messages.children(w.db, row.id)
    message, _ = w.add(row.id, row.place, role, [draft], placed=False)
    w.move(children, parent_id=message)
    lay_out(w, row.place, [message])
    return message


def insert_before(w: Writer, row: MessageRow, role: str, draft: Draft) -> int:
    above = reading.parent_place(w.db, w.conversation, row.place)
    message, _ = w.add(row.parent_id, row.place, role, [draft], placed=False)
    w.move([row.node], parent_id=message)
    lay_out(w, above, [message])
    return message


def delete(w: Writer, row: MessageRow, descendants: bool) -> None:
    if not versions.children(w.db, w.conversation, row.place):
        # Deleting from the end, one at a time, must not walk through all that is trashed below each time.
        trash(w, [row.node], subtree=[row.node._replace(deleted=True)])
    elif descendants:
        trash(w, [node for node in messages.subtrees(w.db, [row.id]) if not node.deleted])
    else:
        trash(w, [row.node])


def trash(w: Writer, taken: Sequence[Node], subtree: Sequence[Node] | None = None) -> None:
    """The first of the messages stands above all the others. `subtree` is all that has to be laid out again."""
    top = taken[0]
    above = messages.live_place(w.db, top.parent_id)
    w.move(taken, deleted=w.now, deleted_with=top.id)
    _lay_out(w, above, subtree or messages.subtrees(w.db, [top.id]))
    if versions.chain(w.db, w.conversation, w.active_version) is None:
        in_its_place = versions.children(w.db, w.conversation, above)
        # An empty conversation keeps its number for the next first message.
        w.activate(tree.successor(w.active_version, in_its_place) or above.version or w.active_version)


def undelete(w: Writer, message: int) -> None:
    """Shows again all that one delete took."""
    db, conversation = w.db, w.conversation
    top = messages.deleted_with(db, conversation, message)
    if top is None:
        w.message(ids.show("m", message))  # It is live already, or not found.
        return
    returning = messages.taken_with(db, conversation, top)
    nodes = messages.subtrees(db, [top])
    above = messages.live_place(db, top)
    chains = versions.chains(db, conversation, {above.version, *(node.version for node in nodes)})
    last_indexes = {number: chain.last_index for number, chain in chains.items()}
    groups = tree.displaced(nodes, returning, above, last_indexes)
    w.move([node for node in nodes if node.id in returning], deleted=None, deleted_with=None)
    for group in groups:
        w.move(group, version=w.new_version())
    lay_out(w, above, [top])
    if versions.chain(db, conversation, w.active_version) is None:
        w.activate(w.message(ids.show("m", message)).version)


def rewind(w: Writer, change: int, active_version: int) -> None:
    """Puts each message exactly where it stood before a change, which must be the last to have shaped the tree."""
    db, conversation = w.db, w.conversation
    today = {node.id: node for node in messages.nodes(db, conversation)}
    logged = past.moved_since(db, conversation, change - 1)
    wanted = tree.top_down([logged.get(id, node) for id, node in today.items()])
    messages.set_positions(db, dict.fromkeys(logged))
    tops: dict[int | None, int] = {}
    for id, parent, version, _, deleted in wanted:
        node = today[id]
        if deleted and not node.deleted:
            tops[id] = tops.get(parent, id)
            w.move([node], deleted=w.now, deleted_with=tops[id])
            node = node._replace(deleted=True)
        if version != node.version:
            w.move([node], version=version)
        if parent != node.parent_id:
            w.move([node], parent_id=parent)
        if node.deleted and not deleted:
            w.move([node._replace(version=version)], deleted=None, deleted_with=None)
    live = {node.version for node in wanted if not node.deleted}
    versions.unlist(db, conversation, {node.version for node in today.values()} - live)
    lay_out(w, TOP, [node.id for node in wanted if node.parent_id is None])
    if w.active_version not in live:
        w.activate(active_version)


def merge_into_previous(w: Writer, row: MessageRow, joiner: str) -> int:
    w.undoable = True
    survivor, *between = _back_to_same_role(w, row)
    forks = versions.siblings(w.db, w.conversation, row.version, survivor.position + 1, row.position)
    if forks or survivor.version != row.version:
        raise Invalid(
            "Another version has the previous message without this one, so merging would change it. "
            "Copy the text instead, or delete that version first."
        )
    text = (
        revisions.current_text(survivor) + w.library.limits.check_text(joiner) + revisions.current_text(row)
    )
    files = particulars.more_files(w.db, survivor.id, attachments.entries(w.db, row.id))
    with particulars.undoably(w, files):
        w.record(survivor, Draft(text, Source.MERGE, origins=(survivor.revision_id, row.revision_id)))
    is_part = w.row.kind == "book" and row.role == "assistant"
    trash(w, [*(other.node for other in between if is_part and other.role == "user"), row.node])
    return survivor.id


def _back_to_same_role(w: Writer, row: MessageRow) -> list[MessageRow]:
    """The previous message of the same role, and those between the two."""
    path = versions.live_chain(w.db, w.conversation, row.version)
    between: list[MessageRow] = []
    for high in range(row.position - 1, -1, -_LOOK_BACK):
        upwards = reading.path_rows(w.db, w.conversation, path, max(0, high - _LOOK_BACK + 1), high)[::-1]
        others = list(takewhile(lambda other: other.role != row.role, upwards))
        between += others
        if len(others) < len(upwards):
            return [upwards[len(others)], *reversed(between)]
    raise Invalid("No message of the same role stands above this one, so there is nothing to merge it into.")


def split(w: Writer, row: MessageRow, offset: int) -> None:
    text = revisions.current_text(row)
    if not (reading.is_number(offset) and text[:offset].strip() and text[offset:].strip()):
        raise Invalid("A split needs text on both sides. Choose a place inside the text.")
    first, second = (
        Draft(half, Source.SPLIT, model=row.model, origins=(row.revision_id,))
        for half in (text[:offset], text[offset:])
    )
    w.undoable = True
    w.record(row, first)
    insert_after(w, row, row.role, second)
