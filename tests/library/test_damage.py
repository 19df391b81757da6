import pytest
from click.testing import CliRunner

import variorum
from tests.fixtures.models import asking
from tests.fixtures.server import serving
from variorum.cli import main

FIRST = "Lisbon, for the light on the river and the hills. " * 5
SECOND = FIRST + "In May."


def damage(library, message):
    with library.database.write() as db:
        db.cursor.execute(
            "UPDATE revisions SET body = (SELECT body FROM revisions WHERE id = 1) "
            f"WHERE message_id = {message.id[1:]} AND number = {message.revision_count}"
        )


@pytest.fixture
def chat(library, provider):
    chat = asking(library, provider)
    reply = chat.append("assistant", "Porto.")
    chat.edit(reply.id, FIRST)
    chat.append("user", "Why?")
    damage(library, chat.edit(reply.id, SECOND))
    return chat


def test_a_damaged_message_is_marked_and_leaves_the_others_readable(library, location, chat):
    question, reply, why = chat.messages()
    assert (question.text, why.text) == ("Where to?", "Why?")
    assert [message.damaged for message in chat.messages()] == [False, True, False]
    assert {fault.message_id for fault in library.verify()} == {reply.id}
    with pytest.raises(variorum.StorageError, match=reply.id):
        chat.transcript()
    with serving(library) as server:
        api = server.client()
        page = api.get(f"/api/conversations/{chat.id}/messages?html=true").json()["messages"]
        assert [(one["text"], one["damaged"]) for one in page] == [
            ("Where to?", False),
            ("", True),
            ("Why?", False),
        ]
        for path in ("view", "map"):
            assert api.get(f"/api/conversations/{chat.id}/{path}").status_code == 200
    for command in ("show", "tree"):
        shown = CliRunner().invoke(main, [command, chat.id, "--db", location]).output
        assert "[damaged" in shown
        assert "Why?" in shown


def test_a_damaged_message_is_never_sent_copied_or_exported(chat, provider, tmp_path):
    reply = chat.messages()[1]
    for attempt in (
        lambda: reply.text,
        chat.generate,
        chat.duplicate,
        lambda: chat.fork(reply),
        lambda: chat.backup(tmp_path / "out.variorum"),
        lambda: chat.export(tmp_path / "out.md"),
        lambda: chat.export(tmp_path / "out.jsonl"),
    ):
        with pytest.raises(variorum.StorageError, match=f"{reply.id} is damaged"):
            attempt()
    assert not provider.requests
    assert not list(tmp_path.glob("out.*"))


@pytest.mark.parametrize("way", ["edit", "restore", "roll_back"])
def test_a_damaged_message_can_be_given_a_sound_text(chat, way):
    reply = chat.messages()[1]
    history = chat.history(reply)
    mended = chat.edit(reply, "Porto.") if way == "edit" else getattr(history, way)(history.revisions()[0])
    assert (mended.text, mended.damaged) == ("Porto.", False)
    assert chat.generate().text == "Reply 1."


def test_writing_the_lost_text_again_brings_back_its_history(library, chat):
    history = chat.history(chat.edit(chat.messages()[1], SECOND))
    assert [history.text(revision) for revision in history.revisions()] == ["Porto.", FIRST, SECOND]
    assert library.verify() == []


def test_a_damaged_message_can_be_deleted_found_in_the_trash_and_purged(library, chat, tmp_path):
    chat.delete(reply := chat.messages()[1])
    assert [message.text for message in chat.messages()] == ["Where to?", "Why?"]
    assert [entry.id for entry in library.trash.entries()] == [reply.id]
    library.trash.cleanup()
    assert library.restore(chat.backup(tmp_path / "trip.variorum")).messages == 2


def test_damaged_revisions_count_as_gone_for_authorship_and_can_be_purged(library, chat, tmp_path):
    history = chat.history(chat.edit(chat.messages()[1], "Porto. Really."))
    assert [(span.text, span.by) for span in history.authorship()] == [
        ("Porto. ", "person"),
        ("Really.", "unknown"),
    ]
    assert library.shares().unknown == 1
    for fault in library.verify():
        history.purge(fault.revision_id)
    assert library.restore(chat.backup(tmp_path / "trip.variorum")).messages == 3
