"""Takes the chosen proposals of a run into its conversation, as one change."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from variorum.errors import Conflict, Invalid
from variorum.library import reading
from variorum.library.past import particulars
from variorum.library.past.particulars import Value
from variorum.library.review.reviewing import Comparison, Finding, Proposal, emptied_versions
from variorum.library.tree import branching, moving, reshaping
from variorum.library.writing import Writer
from variorum.rules import ids, tree
from variorum.rules.merge import Side, resolved
from variorum.rules.revisions import Draft, Source
from variorum.store import attachments, messages
from variorum.store.copies import Line
from variorum.store.messages import MessageRow


@dataclass(frozen=True, slots=True)
class Choice:
    """A proposal to take, with how its conflicts are settled."""

    id: str
    sides: tuple[Side, ...] | None = None
    """Whose words to take at each of its conflicts."""
    text: str | None = None
    """The author's own wording, in place of the proposed text."""


Take = Iterable[Choice | Proposal | str] | None


@dataclass(frozen=True, slots=True)
class Taken:
    finding: Finding
    value: Value | None
    """With its conflicts settled."""
    wording: str | None


def chosen(comparison: Comparison, take: Take) -> dict[str, Taken]:
    """Without `take`, everything, unless there is a conflict."""
    findings = comparison.findings
    if take is None and (clashes := [id for id, one in findings.items() if one.proposal.conflict]):
        raise Conflict(
            "You and the agent both changed {things}. Open the review and choose what to take.",
            things=", ".join(clashes[:10]),
        )
    taken = {}
    for one in findings if take is None else take:
        choice = one if isinstance(one, Choice) else Choice(str(getattr(one, "id", one)))
        if choice.id not in findings:
            raise Invalid("The run proposes nothing for {id!r}. Read the review again.", id=choice.id[:40])
        taken[choice.id] = _settled(findings[choice.id], choice)
    return taken


def _settled(finding: Finding, choice: Choice) -> Taken:
    value, conflicts = finding.value, sum(passage.conflict for passage in finding.passages)
    if choice.text is not None and (finding.proposal.text is None or not choice.text.strip()):
        raise Invalid("{id} cannot take that text. Write some, or take it as it is proposed.", id=choice.id)
    if value and conflicts and (choice.text is None or choice.sides is not None):
        if len(choice.sides or ()) != conflicts or not {*(choice.sides or ())} <= {"agent", "author"}:
            raise Conflict(
                "You and the agent changed the same words of {id}. Choose a side for each conflict, or give the text.",
                id=choice.id,
            )
        value = value | {"text": resolved(finding.passages, choice.sides or ())}
    return Taken(finding, value, choice.text)


def apply(w: Writer, lines: Sequence[Line], taken: Mapping[str, Taken], agent: str) -> None:
    w.undoable = True
    w.tally.uncounted()
    values = {
        id: one.value | {"text": one.wording} if one.value and one.wording else one.value
        for id, one in taken.items()
        if one.finding.proposal.kind not in ("message", "order")
    }
    deleted = [
        id for id, one in taken.items() if one.finding.proposal.kind == "message" and one.value is None
    ]
    # Versions that the agent has emptied go first, since it may have moved messages past their forks.
    emptied = emptied_versions(lines)
    early = {id for id in deleted if taken[id].finding.proposal.version in emptied}
    with particulars.undoably(w, values):
        _delete(w, (id for id in deleted if id in early))
        for one in taken.values():
            if one.finding.proposal.kind == "order" and one.value:
                moving.put_in_order(w, one.value["order"])
        texts = _Texts(w, lines, taken, agent)
        written = texts.write()
        values |= texts.files
        _delete(w, (id for id in deleted if id not in early))
        for key in [key for key in values if key.startswith("summary:")]:
            message = key.removeprefix("summary:")
            number = written.get(message) or ids.parse("m", message)
            if values[key] and messages.find(w.db, w.conversation, number) is None:
                raise Invalid(
                    "The summary on {message} needs that message. Take both, or neither.", message=message
                )
            values[f"summary:{ids.show('m', number)}"] = values.pop(key)


def _delete(w: Writer, doomed: Iterable[str]) -> None:
    for id in doomed:
        reshaping.delete(w, w.message(id), descendants=False)


class _Texts:
    """Finds each text its place, in a tree that the author may have changed and that lacks what was not taken."""

    def __init__(self, w: Writer, lines: Sequence[Line], taken: Mapping[str, Taken], agent: str) -> None:
        self._w, self._taken, self._agent = w, taken, agent
        self.files: dict[str, Value] = {}
        """Those that the agent's merges brought to messages that were there before."""
        self._lines = {line.id: line for line in lines}
        self._counterparts = {line.id: line.original_id for line in lines}
        # The copy's tree without what the agent added and deleted again.
        self._above: dict[int, int | None] = {}
        self._below: dict[int | None, list[Line]] = defaultdict(list)
        nearest: dict[int | None, int | None] = {None: None}
        for node in tree.top_down([line.node for line in lines]):
            nearest[node.id] = above = nearest[node.parent_id]
            if not node.deleted or self._lines[node.id].original_id:
                nearest[node.id], self._above[node.id] = node.id, above
                self._below[above].append(self._lines[node.id])

    def write(self) -> dict[str, int]:
        """Returns, by proposal, the message that has the text now."""
        written = {}
        for own in self._above:
            if (one := self._choice(own)) and one.value and one.finding.row:
                number = self._write(one.finding.row, one.value["text"], one.finding.files)
                written[one.finding.proposal.id] = self._counterparts[own] = number
                if one.wording is not None:
                    self._w.record(self._w.message(ids.show("m", number)), Draft(one.wording))
        return written

    def _choice(self, own: int) -> Taken | None:
        return self._taken.get(ids.show("m", self._lines[own].original_id or own))

    def _branches(self, own: int) -> bool:
        """A message that merely took the place of a deleted one has no sibling in it."""
        line = self._lines[own]
        return any(
            other != line and (other.version != line.version or None not in (other.position, line.position))
            for other in self._below[self._above[own]]
        )

    def _anchor(self, own: int | None) -> MessageRow | None:
        """One that is about to be deleted is none, since moves pass it by, unless a version begins with it."""
        leaves = own and (one := self._choice(own)) and one.value is None and not self._branches(own)
        return None if leaves else self._counterpart(own)

    def _write(self, own: MessageRow, text: str, files: Sequence[attachments.Entry]) -> int:
        w, original = self._w, self._counterparts[own.id]
        draft = Draft(text, Source.AUTOMATIC, "#agent-merge", agent=True, who=self._agent)
        # A message that went with others comes back as a new one, so that those stay in the trash.
        if original and messages.taken_with(w.db, w.conversation, original) == {original}:
            reshaping.undelete(w, original)
        if row := self._counterpart(own.id):
            w.record(row, draft)
            self.files |= particulars.more_files(w.db, row.id, files)
            return row.id
        added = self._add(own, draft)
        if files:
            attachments.set_entries(w.db, added, files)
        return added

    def _counterpart(self, own: int | None) -> MessageRow | None:
        id = self._counterparts[own] if own else None
        return messages.find(self._w.db, self._w.conversation, id) if id else None

    def _add(self, own: MessageRow, draft: Draft) -> int:
        w, above = self._w, self._above[own.id]
        has_siblings = self._branches(own.id)
        while (parent := self._anchor(above)) is None and above is not None:
            has_siblings = has_siblings or self._branches(above)
            above = self._above[above]
        if parent and not has_siblings:
            return reshaping.insert_after(w, parent, own.role, draft)
        if followers := self._followers(own.id):
            return self._insert_above(followers, own.role, draft)
        if not has_siblings and (
            path := reading.chain_of(w.db, w.row._replace(active_version=w.active_version), None)
        ):
            (first,) = reading.path_rows(w.db, w.conversation, path, 0, 0)
            return reshaping.insert_before(w, first, own.role, draft)
        goes_on = above is not None and self._lines[above].version == own.version
        return branching.add_below(w, parent, own.role, draft, goes_on)

    def _followers(self, own: int) -> list[MessageRow]:
        """On each way down, the nearest message that the conversation has."""
        found, waiting = [], list(self._below[own])
        for line in waiting:
            if row := self._counterpart(line.id):
                found.append(row)
            else:
                waiting += self._below[line.id]
        return found

    def _insert_above(self, followers: Sequence[MessageRow], role: str, draft: Draft) -> int:
        """Above one of them, and above those of the others that are its siblings."""
        w = self._w
        places = {row.id: reading.parent_place(w.db, w.conversation, row.place) for row in followers}
        # If their parent's version goes on through one, the new message must be on that version.
        first = max(followers, key=lambda row: row.version == places[row.id].version)
        message = reshaping.insert_before(w, first, role, draft)
        if siblings := [row.node for row in followers if row != first and places[row.id] == places[first.id]]:
            w.move(siblings, parent_id=message)
            reshaping.lay_out(w, places[first.id], [message])
        return message
