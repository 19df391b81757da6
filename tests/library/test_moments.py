import json
from datetime import UTC, datetime, timedelta

import pytest

import variorum


@pytest.fixture
def chat(library):
    return library.create("Trip")


def now(chat):
    return chat.changes(last=1)[0].created


def read(moment, version=None):
    return [(message.text, message.certain) for message in moment.messages(version)]


def test_a_moment_has_the_tree_the_active_version_and_the_texts_of_its_time(chat):
    question = chat.append("user", "Where to?")
    reply = chat.append("assistant", "Lisbon.")
    chat.fork(reply, "Porto.")
    moment = chat.as_of(datetime.now(UTC) + timedelta(days=1))
    chat.edit(question, "Where next?")
    chat.switch(1)
    chat.delete(reply)
    chat.insert("system", "Be brief.", before=question.id)
    assert (moment.versions(), moment.active_version) == ([1, 2], 2)
    assert read(moment) == [("Where to?", True), ("Porto.", True)]
    assert [(m.full_version, m.versions) for m in moment.messages(1, last=1)] == [("1.1", [1, 2])]
    assert chat.as_of(datetime(2001, 1, 1, tzinfo=UTC)).messages() == []


def test_a_moment_follows_roll_backs(chat):
    history = chat.history(chat.edit(chat.append("user", "one"), "two"))
    history.roll_back(history.revisions()[0])
    chat.edit(history.message_id, "three")
    assert [read(chat.as_of(change.created)) for change in chat.changes()] == [
        [(text, True)] for text in ("one", "two", "one", "three")
    ]


def test_a_text_whose_history_is_gone_is_not_passed_off_as_certain(chat):
    message = chat.append("user", "one")
    for text in ("two", "three", "four"):
        message = chat.edit(message, text)
    times = [change.created for change in chat.changes()]
    history = chat.history(message)
    history.purge(history.revisions()[1])
    assert [read(chat.as_of(time))[0] for time in times[1:]] == [
        ("one", False),
        ("three", True),
        ("four", True),
    ]


@pytest.mark.parametrize("limit", [0, 1])
def test_a_named_moment_keeps_its_texts_whatever_the_limit(chat, limit):
    chat.set_history_limit(limit)
    message = chat.append("user", "draft")
    chat.as_of(now(chat)).name("Draft 1")
    for text in ("two", "three", "four"):
        message = chat.edit(message, text)
    chat.history(message).clear()
    assert [moment.name for moment in chat.moments()] == ["Draft 1"]
    assert read(chat.as_of("Draft 1")) == [("draft", True)]
    chat.unname_moment("Draft 1")
    assert chat.history(message).clear() == 1
    assert chat.library.verify() == []


def test_what_changed_since_is_told_message_by_message(chat):
    a, b, c, _, e, _ = (chat.append("user", text) for text in ("a", "b one", "c", "d", "e", "f"))
    moment = chat.as_of(now(chat))
    chat.edit(b, "b two")
    chat.delete(c)
    chat.insert("user", "new", after=e)
    chat.move(a, after=chat.messages()[-1])
    since = moment.since()
    assert [(one.message.text, one.fate) for one in since.differences] == [
        ("a", "moved"),
        ("b one", "edited"),
        ("c", "removed"),
        ("new", "added"),
    ]
    (edited,) = moment.since(last=1, start=1).differences
    assert [(span.op, span.text) for span in edited.spans] == [
        ("equal", "b "),
        ("delete", "one"),
        ("insert", "two"),
    ]


def test_a_message_that_a_fork_left_behind_is_not_called_removed(chat):
    first = chat.append("user", "one")
    moment = chat.as_of(now(chat))
    chat.fork(first, "two")
    assert moment.since().counts == {"elsewhere": 1, "added": 1}
    assert moment.since(1).counts == {}


def test_a_moment_can_be_taken_as_a_new_conversation(chat):
    chat.append("user", "Where to?")
    reply = chat.append("assistant", "Lisbon.", source="GENERATE")
    chat.fork(reply, "Porto.")
    moment = chat.as_of(now(chat))
    chat.edit(reply, "Faro.")
    taken = moment.take("Trip, earlier")
    assert (taken.title, taken.versions(), taken.active_version) == ("Trip, earlier", [1, 2], 2)
    assert [message.text for message in taken.messages(1)] == ["Where to?", "Lisbon."]
    assert [span.by for span in taken.history(taken.messages(1)[1]).authorship()] == ["model"]
    assert taken.fork(taken.messages()[0]).version == 3
    assert chat.library.verify() == []


def test_a_reworked_chapter_is_taken_back_as_one_change(chat):
    a, b, c, d = (chat.append("assistant", text) for text in ("Ines left.", "She ran.", "Rain fell.", "End."))
    moment, before = chat.as_of(now(chat)), chat.messages()
    chat.replace("Ines", "Signe")
    chat.merge_into_previous(b)
    chat.split(c, 4)
    chat.move(d, before=a)
    chat.append("assistant", "More.")
    reworked = [m.text for m in chat.messages()]

    change = moment.restore()
    assert [(m.id, m.text) for m in chat.messages()] == [(m.id, m.text) for m in before]
    assert moment.restore() is None
    chat.undo(change)
    assert [m.text for m in chat.messages()] == reworked


def test_one_message_is_taken_back_and_the_rest_stays(chat):
    a, b, c = (chat.append("user", text) for text in "abc")
    moment = chat.as_of(now(chat))
    chat.edit(a, "a2")
    chat.delete(chat.edit(b, "b2"))
    chat.edit(c, "c2")
    added = chat.append("user", "d")
    for message in (a, b, added):
        moment.restore(message)
    assert [m.text for m in chat.messages()] == ["a", "b", "c2"]
    with pytest.raises(variorum.NotFound):
        moment.restore(chat.library.create().append("user", "Elsewhere"))


def test_a_moment_whose_text_is_gone_is_not_restored(chat):
    message = chat.append("user", "one")
    moment = chat.as_of(now(chat))
    chat.history(chat.edit(message, "two")).clear()
    chat.append("user", "three")
    with pytest.raises(variorum.Conflict, match="pruned"):
        moment.restore()
    assert [m.text for m in chat.messages()] == ["two", "three"]


def test_an_imported_message_appears_at_its_own_time_but_not_before_its_parent(library, tmp_path):
    def node(id, parent, time):
        message = {
            "author": {"role": "user"},
            "create_time": time,
            "content": {"content_type": "text", "parts": [id]},
        }
        return {"id": id, "parent": parent, "message": message}

    start = 1_700_000_000
    mapping = {"a": node("a", None, start), "b": node("b", "a", start + 30), "c": node("c", "b", start + 10)}
    path = tmp_path / "conversations.json"
    path.write_text(json.dumps([{"id": "x", "title": "T", "mapping": mapping, "current_node": "c"}]))
    (chat,) = library.import_file(path).conversations
    chat.edit(chat.messages()[0], "edited")
    moments = (chat.as_of(datetime.fromtimestamp(start + offset, UTC)) for offset in (-1, 20, 30))
    assert [[message.text for message in moment.messages()] for moment in moments] == [
        [],
        ["a"],
        ["a", "b", "c"],
    ]


def test_a_long_timeline_keeps_its_start_and_its_latest_steps(chat):
    for number in range(9):
        message = chat.append("user", str(number))
    chat.history(message).snapshot("Unseen")
    steps = chat.timeline()
    assert [step.action for step in steps] == ["append"] * 9
    assert chat.timeline(4) == [steps[0], steps[3], steps[7], steps[8]]


def test_bad_moments_are_refused(chat):
    chat.append("user", "one")
    moment = chat.as_of(now(chat))
    moment.name("Draft")
    for error, call in [
        (variorum.Invalid, lambda: chat.as_of(datetime.now(UTC).replace(tzinfo=None))),
        (variorum.NotFound, lambda: chat.as_of("Final")),
        (variorum.NotFound, lambda: moment.messages(2)),
        (variorum.Conflict, lambda: moment.name("Draft")),
        (variorum.Invalid, lambda: moment.name(" ")),
        (variorum.Invalid, lambda: chat.as_of(datetime(2001, 1, 1, tzinfo=UTC)).take()),
    ]:
        with pytest.raises(error):
            call()
    assert len(chat.library.conversations()) == len(chat.moments()) == 1


def test_cleanup_spares_the_trashed_texts_of_a_named_moment(library):
    book = library.create("Tides", "book")
    history = book.history(book.edit(book.append("assistant", "The sea fell."), "The sea rose."))
    book.as_of(datetime.now(UTC)).name("Draft 1")
    history.roll_back(history.revisions()[0])
    cleanup = library.trash.cleanup()
    assert (cleanup.revisions, cleanup.spared) == (0, 1)
    assert book.as_of("Draft 1").messages()[0].text == "The sea rose."
    assert library.trash.cleanup(keep_saved=False, preview=True).labelled == 1
    book.delete(history.message_id)
    assert library.trash.cleanup(preview=True).labelled == 1
