import pytest

from variorum import agents


def purge_revision(book, part):
    history = book.history(part)
    history.purge(history.revisions()[0])


def purge_message(book, part):
    book.delete(part)
    book.library.trash.cleanup()


@pytest.mark.parametrize("remove", [purge_revision, purge_message, lambda book, _: book.clear_history()])
def test_what_is_purged_leaves_the_logs_of_runs(library, remove, tmp_path):
    book = library.create("Tides", "book")
    book.append("assistant", "It began.")
    part = book.append("assistant", "The password is swordfish.")
    run = library.runs.open(book, "Script", "Tidy up.")
    agents.call(run, "read-parts")
    agents.call(run, "edit-passage", {"message_id": part.id, "old": "swordfish", "new": "secret"})
    run.apply()
    assert "swordfish" in repr(run.log())

    remove(book, part.id)
    calls = [entry.details for entry in run.log() if entry.kind == "call"]
    assert [(one["command"], one["arguments"]) for one in calls] == [
        ("read-parts", {}),
        ("edit-passage", {"message_id": part.id}),
    ]
    held = book.backup(tmp_path / "tides.jsonl").read_bytes()
    assert b"Tidy up." in held
    assert b"swordfish" not in held
    assert library.verify() == []


def test_a_purged_message_leaves_undo_nothing_of_its_summary(library):
    book = library.create("Tides", "book")
    part = book.append("assistant", "It began.")
    run = library.runs.open(book, "Script")
    agents.call(run, "write-summary", {"message_id": part.id, "text": "The password is swordfish."})
    agents.call(run, "set-title", {"title": "Ebb"})
    change = run.apply()
    purge_message(book, part)
    with library.database.read() as db:
        assert "swordfish" not in repr(db.cursor.execute("SELECT * FROM undo_particulars").fetchall())
    book.undo(change)
    assert book.title == "Tides"
