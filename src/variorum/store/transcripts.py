"""The texts on a path, and no more of its messages. That is several times as quick to read."""

from variorum.rules.ids import show
from variorum.rules.messages import Said
from variorum.rules.tree import Place
from variorum.store.database import Transaction
from variorum.store.messages import along_path
from variorum.store.revisions import whole_text
from variorum.store.schema import messages, revisions

_m, _r = messages.c, revisions.c
_TEXTS = along_path(_m.position, _m.id, _m.role, _r.packing, _r.body, _r.digest)


def transcript(db: Transaction, conversation: int, last: Place) -> list[Said]:
    """From the top down to a place."""
    said: list[Said] = []
    rows = db.all(_TEXTS, conversation=conversation, version=last.version, low=0, high=last.position)
    for _, id, role, packing, body, digest in sorted(map(tuple, rows)):
        said.append({"id": show("m", id), "role": role, "text": whole_text(id, packing, body, digest)})
    return said
