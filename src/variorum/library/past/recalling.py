"""Works out from the logs how a conversation stood at an earlier time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from variorum.errors import NotFound
from variorum.library import reading
from variorum.library.reading import Version
from variorum.rules import ids, tree
from variorum.rules.messages import Message
from variorum.rules.times import to_datetime
from variorum.rules.tree import TOP, Node
from variorum.store import attachments, messages, moments, past, revisions
from variorum.store.database import Transaction
from variorum.store.revisions import RevisionRow

_AT_ONCE = 256  # texts, so that memory stays small


@dataclass(frozen=True, eq=False)
class PastMessage(Message):
    """A message as it was. Its `revision_count` is the number of the revision that it had reached."""

    revision_id: str
    certain: bool
    """False where the history is gone. The text is then the nearest that is left, and may not be that moment's."""


class Text(NamedTuple):
    revision: RevisionRow
    certain: bool


class Recalled:
    """One conversation at one time, read within one transaction."""

    def __init__(self, db: Transaction, conversation: int, at: int) -> None:
        self.db = db
        self.conversation = conversation
        self.change = past.change_at(db, conversation, at)
        self.at = self.change.created if self.change else at
        """The time of the last change, so that all times between two changes are one moment."""

    @cached_property
    def lifetimes(self) -> dict[int, past.Lifetime]:
        return past.lifetimes(self.db, self.conversation)

    @cached_property
    def nodes(self) -> dict[int, Node]:
        """The live messages, parents first. Each has its index and its nearest live ancestor of that time."""
        ordered = self._placed()
        positions, _ = tree.lay_out(ordered, TOP)
        nearest: dict[int | None, int | None] = {}
        live = {}
        for id, parent, version, _, deleted in ordered:
            nearest[id] = nearest.get(parent) if deleted else id
            if not deleted:
                live[id] = Node(id, nearest.get(parent), version, positions[id], False)
        return live

    def _placed(self) -> list[Node]:
        lifetimes = self.lifetimes
        first = min((message.change_id for message in lifetimes.values()), default=0)
        change = self.change.id if self.change and self.change.id >= first else None
        after = change or first
        ordered = _standing(after, lifetimes.values(), past.moved_since(self.db, self.conversation, after))
        if change:
            return ordered
        # Before its first change, an imported conversation grew elsewhere. A child can be dated before its parent.
        grown: dict[int | None, Node] = {}
        for node in ordered:
            if lifetimes[node.id].created <= self.at and (node.parent_id is None or node.parent_id in grown):
                grown[node.id] = node
        return list(grown.values())

    @cached_property
    def ends(self) -> dict[int, int]:
        """By version, its last message."""
        return {node.version: node.id for node in self.nodes.values()}

    @property
    def active_version(self) -> int:
        if self.change and (self.change.active_version in self.ends or not self.ends):
            return self.change.active_version
        return max(self.ends, key=lambda version: self.lifetimes[self.ends[version]].created, default=1)

    def number(self, version: Version) -> int:
        if version is None or (version == "latest" and not self.ends):
            return self.active_version
        if version == "latest":
            return max(self.ends)
        if not reading.is_number(version) or (version not in self.ends and version != self.active_version):
            raise NotFound("This conversation had no version {version!r} at that moment.", version=version)
        return int(version)

    def path(self, version: Version) -> list[int]:
        path = []
        message = self.ends.get(self.number(version))
        while message is not None:
            path.append(message)
            message = self.nodes[message].parent_id
        return path[::-1]

    def numbers(self, message_ids: Collection[int]) -> dict[int, int]:
        """What was current just before each message's next change of text that is still on record.

        If that revision is still there, it was current at this moment: only a roll back, which is never
        forgotten, could have made it current again in between.
        """
        following = past.next_revisions(self.db, message_ids, self.at)
        numbers = {
            id: following[id][2] if id in following else self.lifetimes[id].current for id in message_ids
        }
        for id, when, left, _ in reversed(past.rolled_back(self.db, message_ids)):
            if when > self.at and (id not in following or (when, left) < tuple(following[id][:2])):
                numbers[id] = left
        return {id: self._saved.get(id, number) for id, number in numbers.items()}

    @cached_property
    def _saved(self) -> dict[int, int]:
        return moments.saved_at(self.db, self.conversation, self.at)

    def texts(self, message_ids: Collection[int]) -> dict[int, Text]:
        texts = {}
        current = past.current_revisions(self.db, message_ids)
        for id, number in self.numbers(message_ids).items():
            revision = current[id] if current[id].number == number else past.revision(self.db, id, number)
            texts[id] = Text(
                revision or self._nearest(id), revision is not None and revision.created <= self.at
            )
        return texts

    def edited(self, message_ids: Collection[int]) -> set[int]:
        """Those whose text is another now, or may be."""
        current = {id: self.lifetimes[id].current for id in message_ids}
        changed = [id for id, number in self.numbers(message_ids).items() if number != current[id]]
        return {
            id
            for id, (revision, certain) in self.texts(changed).items()
            if not certain
            or ((today := past.revision(self.db, id, current[id])) and today.digest != revision.digest)
        }

    def unpacked(self, message_ids: Sequence[int]) -> Iterator[tuple[int, Text, str, str | None]]:
        """Each message's id, its revision, the text itself, and the last model to have written there."""
        for start in range(0, len(message_ids), _AT_ONCE):
            some = message_ids[start : start + _AT_ONCE]
            today = messages.some(self.db, self.conversation, some)
            for id, found in self.texts(some).items():
                number, model = found.revision.number, found.revision.model
                if id in today and today[id].current == number:
                    text, model = revisions.current_text(today[id]), model or today[id].model
                else:
                    text = revisions.text(self.db, id, number)
                    model = model or revisions.model_at(self.db, id, number)
                yield id, found, text, model

    def _nearest(self, message: int) -> RevisionRow:
        made = past.nearest_revision(self.db, message, self.at)
        back = [
            to for _, when, _, to in past.rolled_back(self.db, [message]) if made.created <= when <= self.at
        ]
        return (past.revision(self.db, message, back[-1]) if back else None) or made

    def messages(self, message_ids: Sequence[int]) -> list[PastMessage]:
        files = attachments.of_messages(self.db, [id for id in message_ids if self.lifetimes[id].attached])
        siblings = self._siblings(self.nodes[id].parent_id for id in message_ids)
        read = []
        for id, (revision, certain), text, model in self.unpacked(message_ids):
            message, node = self.lifetimes[id], self.nodes[id]
            read.append(
                PastMessage(
                    id=ids.show("m", id),
                    conversation_id=ids.show("c", self.conversation),
                    role=message.role,
                    text=text,
                    created=to_datetime(message.created),
                    model=model,
                    speaker=message.speaker,
                    index=node.position or 0,
                    version=node.version,
                    versions=siblings.get(node.parent_id, []),
                    etag=reading.etag(revision),
                    revision_count=revision.number,
                    words=revision.words,
                    characters=revision.characters,
                    tokens=revision.tokens,
                    tokens_estimated=bool(revision.tokens_estimated),
                    has_reasoning=bool(revision.has_reasoning),
                    ending=revision.ending,
                    attachments=files.get(id, ()),
                    revision_id=ids.show("r", revision.id),
                    certain=certain,
                )
            )
        return read

    def _siblings(self, parents: Iterable[int | None]) -> dict[int | None, list[int]]:
        wanted = set(parents)
        families = defaultdict(list)
        for node in self.nodes.values():
            if node.parent_id in wanted:
                families[node.parent_id].append(node.version)
        return {parent: sorted(family) for parent, family in families.items() if len(family) > 1}


class RecalledInPart(Recalled):
    """Knows only the messages that it is given, and the places of only some subtrees, whose indexes start anew."""

    def __init__(
        self, db: Transaction, conversation: int, at: int, known: dict[int, past.Lifetime], subtrees: set[int]
    ) -> None:
        super().__init__(db, conversation, at)
        self.lifetimes = known
        self._subtrees = subtrees

    def _placed(self) -> list[Node]:
        if self.change is None:
            return []
        moved = past.some_moved_since(self.db, self._subtrees, self.change.id)
        return _standing(self.change.id, map(self.lifetimes.__getitem__, self._subtrees), moved)


def _standing(change: int, lifetimes: Iterable[past.Lifetime], moved: dict[int, Node]) -> list[Node]:
    """Where these messages stood after a change, parents first. `moved` has those that have moved since."""
    return tree.top_down(
        [
            moved.get(one.id) or Node(one.id, one.parent_id, one.version, None, one.deleted is not None)
            for one in lifetimes
            if one.change_id <= change
        ]
    )
