import base64
import json
import os

import pytest

import variorum
from tests.fixtures.models import asking
from tests.fixtures.pictures import PDF, PNG, png
from variorum import agents

NO_PICTURES = "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"


def holds(request, data):
    body = json.dumps(request.body)
    return any(encode(data).decode() in body for encode in (base64.b64encode, base64.urlsafe_b64encode))


def test_a_files_bytes_decide_its_type_and_it_follows_a_fork(library, tmp_path):
    (path := tmp_path / "photo.txt").write_bytes(PNG)
    chat = library.create()
    files = [path, ("../a/b.pdf", PDF), library.uploads.add("page.html", b"<script>a()</script>")]
    fork = chat.fork(chat.append("user", "", attachments=files), "What are these?")

    assert [(one.name, one.media_type) for one in fork.attachments] == [
        ("photo.txt", "image/png"),
        ("b.pdf", "application/pdf"),
        ("page.html", "text/plain"),
    ]
    assert library.attachment(fork.attachments[2])[1] == b"<script>a()</script>"
    with pytest.raises(variorum.NotFound, match="sent already"):
        chat.append("user", "Again", attachments=files[2:])
    assert len(chat.messages()) == 1
    assert len(chat.fork(fork, "Name these.", source="GENERATE").attachments) == 3
    assert library.verify() == []


@pytest.mark.parametrize(
    ("attachments", "words"),
    [
        ([("a.zip", b"PK\3\4" + bytes(range(256)))], "cannot be attached"),
        ([("a.txt", b"")], "is empty"),
        ([("a.txt", "text")], "must be bytes"),
        ([("fine.txt", b"a"), ("a.txt", b"a" * 1001)], "over the limit of 1,000 bytes"),
        (["no-such-file"], "cannot be read"),
        ([os.curdir], "cannot be read"),
        ("a.png", "is a list"),
    ],
)
def test_a_refused_file_adds_no_message(tmp_path, attachments, words):
    with variorum.open(tmp_path / "small.db", limits=variorum.Limits(attachment=1000)) as library:
        chat = library.create()
        with pytest.raises(variorum.Invalid, match=words):
            chat.append("user", "Look", attachments=attachments)
        assert chat.messages() == []


@pytest.mark.parametrize("kind", ["openai", "anthropic", "gemini"])
def test_each_provider_gets_the_files_of_this_version_alone(sqlite_library, provider, kind):
    chat = asking(sqlite_library, provider, kind)
    reply = chat.append("assistant", "Show me.")
    chat.append("user", "Elsewhere", attachments=[("other.png", other := png(3, 3))])
    chat.fork(reply, "Show me, please.")
    chat.append("user", "", attachments=[("a.png", PNG), ("b.pdf", PDF)])
    chat.generate()
    chat.append("user", "And this?", attachments=[("c.txt", "Café\r\nau lait".encode("utf-16"))])
    chat.generate()

    first, second = provider.requests
    assert [holds(second, data) for data in (PNG, PDF, other)] == [True, True, False]
    assert first.messages[-1] == ("user", "")
    assert second.messages[-1] == ("user", '<file name="c.txt">\nCafé\nau lait\n</file>\n\nAnd this?')


def test_a_model_that_cannot_read_the_questions_picture_says_so_and_the_chat_can_go_on(library, provider):
    chat = asking(library, provider)
    chat.append("user", "What is this?", attachments=[("a.png", PNG)])
    provider.fail(500, NO_PICTURES)
    with pytest.raises(variorum.ProviderError, match=r"mock cannot read a\.png \(image input"):
        chat.generate()

    chat.append("user", "Never mind.")
    provider.fail(500, NO_PICTURES)
    generation = library.generations.start(chat)
    library.generations.wait(generation)
    assert library.generations.get(generation).unsent == ("a.png",)
    assert not holds(provider.requests[-1], PNG)
    assert "[a.png is attached, but you cannot read it.]" in provider.requests[-1].messages[-1][1]


def test_a_model_that_takes_pictures_but_no_pdf_still_gets_the_pictures(sqlite_library, provider):
    chat = asking(sqlite_library, provider)
    chat.append("user", "These", attachments=[("a.png", PNG), ("b.pdf", PDF)])
    chat.append("user", "Well?")
    provider.fail(400, "unsupported content[].type")
    chat.generate()
    assert [holds(provider.requests[-1], data) for data in (PNG, PDF)] == [True, False]


def test_another_failure_is_not_blamed_on_a_file(sqlite_library, provider):
    chat = asking(sqlite_library, provider)
    chat.append("user", "This", attachments=[("a.png", PNG)])
    provider.fail(429, "Rate limit reached for images per minute")
    with pytest.raises(variorum.ProviderError, match="rate limit or no credit"):
        chat.generate()


def test_a_file_that_the_import_lacked_is_named_to_the_model_and_in_exports(
    sqlite_library, provider, tmp_path
):
    asking(sqlite_library, provider)
    picture = {"type": "image_url", "image_url": {"url": "https://example.com/gone.png"}}
    (path := tmp_path / "chat.json").write_text(json.dumps([{"role": "user", "content": [picture]}]))
    (chat,) = sqlite_library.import_file(path).conversations
    assert [turn.text for turn in chat.prompt().messages] == [
        "[gone.png is attached, but you cannot read it.]"
    ]
    assert "[Attached: gone.png]" in chat.export(tmp_path / "chat.html").path.read_text()
    assert chat.export(tmp_path / "out.json").left_out == ("Attachments: 1",)


@pytest.mark.parametrize("name", ["chat.json", "chat.sillytavern.jsonl"])
def test_pictures_and_text_files_travel_in_a_tree(sqlite_library, tmp_path, name):
    chat = sqlite_library.create()
    chat.append("user", "These", attachments=[("a.png", PNG), ("b.txt", b"Words"), ("c.pdf", PDF)])
    exported = chat.export(tmp_path / name)
    (again,) = sqlite_library.import_file(exported).conversations
    assert [sqlite_library.attachment(one)[1] for one in again.messages()[0].attachments] == [PNG, b"Words"]
    assert exported.left_out == ("Attachments: 1",)


def packing_lists(library):
    chat = library.create("Trip")
    for name in ("tent", "stove"):
        chat.append("user", f"The {name}?", attachments=[(f"{name}.txt", name.encode())])
    return chat


def contents(chat):
    return [[chat.library.attachment(one)[1] for one in m.attachments] for m in chat.messages()]


def test_a_merge_takes_the_files_along_and_undo_gives_them_back(library):
    chat = packing_lists(library)
    chat.merge_into_previous(chat.messages()[1])
    assert contents(chat) == [[b"tent", b"stove"]]
    undone = chat.undo(chat.changes(last=1)[0])
    assert contents(chat) == [[b"tent"], [b"stove"]]
    chat.undo(undone)
    assert contents(chat) == [[b"tent", b"stove"]]


@pytest.mark.parametrize("into_new", [False, True])
def test_files_follow_an_agents_merge(sqlite_library, into_new):
    chat = packing_lists(sqlite_library)
    second = chat.messages()[1]
    run = sqlite_library.runs.open(chat, "Editor")
    if into_new:
        agents.call(run, "insert-part", {"before_id": second.id, "role": "user", "text": "And:"})
    agents.call(run, "merge-part", {"message_id": second.id})
    change = run.apply()
    assert contents(chat) == ([[b"tent"], [b"stove"]] if into_new else [[b"tent", b"stove"]])
    chat.undo(change)
    assert contents(chat) == [[b"tent"], [b"stove"]]
