"""Writes the trees that an export holds into the library. Importing again adds only what is new."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from variorum.errors import Invalid, Locked
from variorum.formats.backup import Backup
from variorum.formats.tree import Node, Skipped, Tree
from variorum.library.books import summaries
from variorum.library.conversation import Conversation
from variorum.library.files.renewing import Renewal
from variorum.library.files.restoring import Restored, Restorer
from variorum.library.tree import reshaping
from variorum.library.writing import Writer
from variorum.rules import ids, times
from variorum.rules.conversations import Settings
from variorum.rules.revisions import MODEL_SOURCES, Draft, Source
from variorum.rules.tree import TOP, Place
from variorum.store import attachments, conversations, messages, past, purged, revisions, versions

if TYPE_CHECKING:
    from variorum.library.library import Library


@dataclass(slots=True)
class Report:
    conversations: list[Conversation] = field(default_factory=list)
    """Those that are new or have gained something."""
    skipped: list[Skipped] = field(default_factory=list)
    messages: int = 0
    missing_attachments: int = 0
    """Files that a message names but whose bytes the export lacks, or that are over the limit."""
    left_out: int = 0
    """Tool calls and their results, which are not messages."""
    updated: int = 0
    """Messages that took a text which was edited at the source since the last import."""
    filled_attachments: int = 0
    """Those that an earlier import lacked."""
    pruned: int = 0
    """Revisions that the file held, but that were over the history limit."""


class _OverLimitError(Exception):
    """Takes back a conversation that would lose so many revisions."""

    def skipped(self, name: str) -> Skipped:
        return Skipped(
            name,
            "Revisions that are over the history limit here: {count:,}.",
            "over_limit",
            {"count": self.args[0]},
        )


def import_trees(library: Library, items: Iterable[Tree | Backup | Skipped], prune: bool = True) -> Report:
    report = Report()
    for item in items:
        if isinstance(item, Skipped):
            report.skipped.append(item)
        elif isinstance(item, Backup):
            _import_backup(library, item, report, prune)
        else:
            try:
                _import_tree(library, item, report, prune)
            except _OverLimitError as error:
                report.skipped.append(error.skipped(item.title or item.id))
            except Locked as error:
                report.skipped.append(replace(Skipped.of(item.title or item.id, error), kind="locked"))
            except Invalid as error:
                report.skipped.append(Skipped.of(item.title or item.id, error))
    report.conversations = list(dict.fromkeys(report.conversations))
    return report


def _import_backup(library: Library, backup: Backup, report: Report, prune: bool) -> None:
    restored = Restored()
    try:
        with library.database.write() as db:
            Restorer(library, db, restored, only_new=True).restore(backup)
            if restored.pruned and not prune:
                raise _OverLimitError(restored.pruned)
    except _OverLimitError as error:
        report.skipped.append(error.skipped(backup.name))
        return
    except Invalid as error:
        if backup.alone:
            raise
        report.skipped.append(Skipped.of(backup.name, error))
        return
    report.conversations += restored.conversations
    report.skipped += restored.skipped
    report.messages += restored.messages
    report.pruned += restored.pruned


def _import_tree(library: Library, tree: Tree, report: Report, prune: bool) -> None:
    name = tree.title or tree.id
    with library.database.write() as db:
        known = conversations.find_imported(db, library.owner, tree.format, tree.id)
        if known and known.deleted:
            report.skipped.append(Skipped.known(name, trashed=True))
            return
        now = times.now()
        dated = [_micros(node.created, now) for node in tree.nodes if node.created]
        created = _micros(tree.created, now) if tree.created else min(dated, default=now)
        number = known.id if known else _create(library, tree, created)
        conversation = Conversation(library, number, known.kind if known else tree.kind)
        with conversation.writing("import") as w:
            w.tally.uncounted()
            gone = purged.among_these(db, number, (node.id for node in tree.nodes)) if known else set()
            graft = _Graft(w, _without(tree, gone) if gone else tree, created)
            if graft.pruned and not prune:
                raise _OverLimitError(graft.pruned)
            renewal = Renewal(w, tree, graft.known, graft.history)
            if graft.added or renewal.updated:
                modified = _micros(tree.modified, now) if tree.modified else max(dated, default=now)
                w.update(modified=max(modified, w.row.modified))
            if not known and tree.active and tree.active in graft.places:
                w.activate(graft.places[tree.active][1].version)
    if renewal.kept:
        report.skipped.append(
            Skipped(
                name,
                "Texts that differ in the file, but were edited here or may be newer here, are kept: {count:,}.",
                "edited",
                {"count": renewal.kept},
            )
        )
    if gone:
        report.skipped.append(
            Skipped(
                name, "Messages that were purged here stay away: {count:,}.", "purged", {"count": len(gone)}
            )
        )
    if graft.added or renewal.updated or renewal.filled:
        report.updated += renewal.updated
        report.filled_attachments += renewal.filled
        report.pruned += graft.pruned
        report.conversations.append(conversation)
        report.messages += graft.added
        report.missing_attachments += graft.missing
        report.left_out += tree.left_out
    elif not (renewal.kept or gone):
        report.skipped.append(Skipped.known(name, trashed=False))


def _without(tree: Tree, gone: Container[str]) -> Tree:
    """What stood below a node that is gone stands below its parent."""
    heirs: dict[str | None, str | None] = {}
    nodes = []
    for node in tree.nodes:
        if node.id in gone:
            heirs[node.id] = heirs.get(node.parent, node.parent)
        else:
            nodes.append(replace(node, parent=heirs[node.parent]) if node.parent in heirs else node)
    return replace(tree, nodes=tuple(nodes))


def _create(library: Library, tree: Tree, created: int) -> int:
    with library.database.write() as db:
        return conversations.create(
            db,
            library.owner,
            tree.kind,
            tree.title or "",
            created,
            outside_format=tree.format,
            outside_id=tree.id,
            history_limit=tree.history_limit,
            settings=Settings(system_prompt=tree.system_prompt).to_json(),
        )


def _micros(moment: datetime, now: int) -> int:
    """A time from the future would date every later edit after it."""
    return min(times.to_micros(moment), now)


class _Graft:
    """Adds the nodes that a conversation does not have yet. A first child continues its parent's version."""

    def __init__(self, w: Writer, tree: Tree, created: int) -> None:
        self.w = w
        self.tree = tree
        self.added = 0
        self.missing = 0
        self.pruned = 0
        self.known = known = messages.imported(w.db, w.conversation)
        self.places: dict[str | None, tuple[int | None, Place]] = {None: (None, TOP)}
        chains = versions.chains(w.db, w.conversation).values()
        ends = {Place(chain.number, chain.last_index) for chain in chains} - {TOP}
        dates: dict[str | None, int] = {None: created}
        roots: dict[Place, list[int]] = defaultdict(list)
        for node in tree.nodes:
            dated = dates[node.id] = _micros(node.created, w.now) if node.created else dates[node.parent]
            if node.id in known:
                continue
            if node.parent in known and node.parent not in self.places:
                piece = past.last_piece(w.db, known[node.parent].id)
                self.places[node.parent] = piece, messages.live_place(w.db, piece)
            parent, above = self.places[node.parent]
            if above in ends:
                version = above.version
            elif len(chains) == 1 and not self.added:
                version = w.active_version
            else:
                version = w.new_version()
            place = Place(version, above.position + 1)
            ends.discard(above)
            ends.add(place)
            message = self._add(node, parent, place, dated)
            self.places[node.id] = message, place
            if node.parent is None or node.parent in known:
                roots[above].append(message)
        for above, added in roots.items():
            reshaping.lay_out(w, above, added)
        for node in tree.nodes:
            if node.summary and node.summary.strip() and node.id not in known:
                summaries.put(w, w.message(ids.show("m", self.places[node.id][0] or 0)), node.summary)

    def _add(self, node: Node, parent: int | None, place: Place, created: int) -> int:
        w = self.w
        message, made = w.add(
            parent,
            place,
            node.role,
            self.history(node),
            attached=bool(node.files),
            created=created,
            model=node.model,
            speaker=node.speaker,
            outside_id=node.id,
        )
        if w.limit is not None and len(node.history) > 1:
            self.pruned += len(node.history) - len(revisions.standings(w.db, message))
        if len(made) == len(node.history):
            for revision, text in zip(made, node.history, strict=True):
                if text.restored_from is not None:
                    revisions.link(w.db, revision, made[text.restored_from])
        for file in node.files:
            data = file.data()
            self.missing += data is None
            attachments.add(w.db, w.library.owner, message, file.name, file.media_type, data)
        self.added += 1
        return message

    def history(self, node: Node) -> list[Draft]:
        detail = f"#import:{self.tree.format}"
        if (
            not node.history
            and node.role == "assistant"
            and (node.model or node.reasoning or self.tree.kind == "chat")
        ):
            return [Draft(node.text, Source.GENERATE, detail, node.reasoning, node.model)]
        return [
            Draft(
                text.text,
                text.source,
                text.detail or detail,
                text.reasoning,
                model=node.model if text.source in MODEL_SOURCES else None,
                label=text.label,
                agent=text.agent,
                created=_micros(text.created, self.w.now) if text.created else None,
                deleted=text.deleted,
            )
            for text in node.history
        ] or [Draft(node.text, Source.HUMAN, detail)]
