import json

from variorum.formats import File, Node, Tree
from variorum.library.files.importing import import_trees


def export(path, updated, *texts):
    messages = {
        f"m{n}": {"id": f"m{n}", "parentId": f"m{n - 1}" if n else None, "role": "user", "content": text}
        for n, text in enumerate(texts)
    }
    chat = {
        "id": "x",
        "title": "Trip",
        "updated_at": 1_700_000_000 + updated,
        "chat": {"history": {"messages": messages}},
    }
    path.write_text(json.dumps([chat]))
    return path


def test_a_text_edited_at_the_source_becomes_a_revision_but_never_over_a_local_edit(library, tmp_path):
    path = tmp_path / "export.json"
    (chat,) = library.import_file(export(path, 0, "One", "Two", "Three")).conversations
    first, second, third = chat.messages()
    chat.edit(second, "Two, here")
    chat.edit(third, "Three, here")
    report = library.import_file(export(path, 10**9, "One, there", "Two, there", "Three"))
    assert [m.text for m in chat.messages()] == ["One, there", "Two, here", "Three, here"]
    assert (report.updated, [(one.kind, one.values) for one in report.skipped]) == (
        1,
        [("edited", {"count": 1})],
    )
    assert chat.history(first).text(chat.history(first).revisions()[0]) == "One"
    assert library.import_file(export(path, 0, "One", "Two", "Three")).updated == 0
    assert library.verify() == []


def test_an_older_export_does_not_take_back_a_newer_text(library, tmp_path):
    (chat,) = library.import_file(export(tmp_path / "new.json", 9, "New")).conversations
    library.import_file(export(tmp_path / "old.json", 0, "Old"))
    assert chat.messages()[0].text == "New"


def test_an_attachment_that_was_missing_is_filled(library):
    def tree(read):
        return Tree(
            "chatgpt",
            "x",
            "Trip",
            (Node("a", None, "user", "See", files=(File("a.png", "image/png", read),)),),
            "a",
        )

    (chat,) = import_trees(library, [tree(None)]).conversations
    assert [import_trees(library, [tree(lambda: b"PNG")]).filled_attachments for _ in range(2)] == [1, 0]
    (attachment,) = chat.messages()[0].attachments
    assert library.attachment(attachment)[1] == b"PNG"


def test_purged_messages_stay_away_until_their_conversation_is_purged_too(library, tmp_path):
    path, texts = tmp_path / "export.json", ["One", "Two", "Three", "Four"]
    (chat,) = library.import_file(export(path, 0, *texts)).conversations
    for message in chat.messages()[1::2]:
        chat.delete(message)
    library.trash.cleanup()
    (chat,) = library.restore(chat.backup(tmp_path / "trip.variorum"), over=chat).conversations
    (skipped,) = library.import_file(path).skipped
    assert (skipped.kind, skipped.values) == ("purged", {"count": 2})

    assert library.import_file(export(path, 1, *texts, "Five")).messages == 1
    assert ([m.text for m in chat.messages()], chat.versions()) == (["One", "Three", "Five"], [1])
    assert library.verify() == []

    library.delete(chat)
    library.trash.cleanup()
    assert library.import_file(path).messages == 5


def test_a_tree_that_names_no_active_message_opens_on_its_first_version(sqlite_library):
    tree = Tree("diary", "x", "Trip", (Node("a", None, "user", "Where to?"),), active=None)
    (chat,) = import_trees(sqlite_library, [tree]).conversations
    assert (chat.active_version, [m.text for m in chat.messages()]) == (1, ["Where to?"])


def test_what_is_new_below_a_message_that_was_split_here_follows_its_last_piece(library, tmp_path):
    path = tmp_path / "export.json"
    (chat,) = library.import_file(export(path, 0, "One. Two. Three.")).conversations
    chat.split(chat.split(chat.messages()[0], 9), 4)
    library.import_file(export(path, 1, "One. Two. Three.", "Four."))
    assert [m.text for m in chat.messages()] == ["One.", " Two.", " Three.", "Four."]
