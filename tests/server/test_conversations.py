import dataclasses
import json
from base64 import b64encode

import pytest

import variorum


def texts(api, chat, **query):
    page = api.get(f"/api/conversations/{chat.id}/messages", params=query).json()
    return [message["text"] for message in page["messages"]]


def test_a_conversation_is_created_renamed_deleted_and_brought_back(api):
    made = api.post("/api/conversations", json={"title": "Novel", "kind": "book"}).json()
    assert (made["title"], made["kind"]) == ("Novel", "book")
    path = f"/api/conversations/{made['id']}"
    assert api.patch(path, json={"title": "Saga"}).json()["title"] == "Saga"
    assert api.delete(path).status_code == 204
    assert api.get(path).status_code == 404
    assert api.post(f"{path}/undelete").json()["title"] == "Saga"


def test_conversations_are_listed_in_pages_newest_first(api):
    for title in "abc":
        api.post("/api/conversations", json={"title": title})
    pages = [api.get("/api/conversations", params={"limit": 2, "offset": n}).json() for n in (0, 2)]
    assert [([c["title"] for c in page["conversations"]], page["more"]) for page in pages] == [
        (["c", "b"], True),
        (["a"], False),
    ]


def test_settings_are_kept(api, chat):
    path = f"/api/conversations/{chat.id}/settings"
    assert api.put(path, json={"system_prompt": "Be brief.", "temperature": 1}).status_code == 200
    assert api.get(path).json()["system_prompt"] == chat.settings.system_prompt == "Be brief."


def test_a_message_has_the_fields_that_it_has_in_python(api, reply):
    answer = api.get(f"/api/messages/{reply.id}")
    assert {field.name for field in dataclasses.fields(variorum.Message)} <= set(answer.json())
    assert answer.json()["full_version"] == "1.1"
    assert answer.headers["etag"] == f'"{reply.etag}"'


def test_any_text_comes_back_exactly(api, chat):
    text = " a\r\n\0\u2028😀 北京\t"
    api.post(f"/api/conversations/{chat.id}/messages", json={"role": "user", "text": text})
    assert texts(api, chat)[-1] == text


def test_html_comes_only_when_asked_for(api, reply):
    path = f"/api/messages/{reply.id}"
    assert api.get(path).json()["html"] is None
    assert api.get(path, params={"html": True}).json()["html"] == "<p>Lisbon.</p>\n"


def test_the_default_page_is_the_last_fifty(api, server):
    chat = server.library.create()
    with server.library.transaction():
        messages = [chat.append("user", str(n)) for n in range(60)]
    assert texts(api, chat) == [str(n) for n in range(10, 60)]
    assert texts(api, chat, before=messages[10].id, last=2) == ["8", "9"]
    assert texts(api, chat, after=messages[10].id, last=2) == ["11", "12"]
    assert len(texts(api, chat, all=True)) == 60


def test_forking_and_the_three_ways_to_switch(api, chat, reply):
    fork = api.post(f"/api/messages/{reply.id}/fork", json={"text": "Porto."}).json()
    assert (fork["full_version"], fork["versions"], fork["branched"]) == ("1.2", [1, 2], True)
    assert texts(api, chat, version=1)[-1] == "Lisbon."
    assert texts(api, chat, version="latest")[-1] == "Porto."
    for target, version in [
        ({"version": 1}, 1),
        ({"message": fork["id"]}, 2),
        ({"index": 1, "version": 1}, 1),
    ]:
        answer = api.post(f"/api/conversations/{chat.id}/switch", json=target)
        assert answer.json() == {"active_version": version}
        assert chat.active_version == version
    assert api.get(f"/api/messages/{chat.messages()[0].id}/versions").json() == {"versions": [1, 2]}


def test_a_stale_write_gets_the_current_message_and_changes_nothing(api, chat, reply):
    path = f"/api/messages/{reply.id}"
    read = {"If-Match": api.get(path).headers["etag"]}
    assert api.patch(path, json={"text": "First tab."}, headers=read).status_code == 200
    first = chat.history(reply).revisions()[0]
    for stale in (
        api.patch(path, json={"text": "Second tab."}, headers=read),
        api.post(f"{path}/revisions/{first.id}/restore", headers=read),
    ):
        assert (stale.status_code, stale.json()["code"], stale.json()["text"]) == (
            412,
            "conflict",
            "First tab.",
        )
    again = api.patch(path, json={"text": "Second tab."}, headers={"If-Match": stale.json()["etag"]})
    assert (again.json()["text"], again.json()["revision_count"]) == ("Second tab.", 3)


def test_history_is_listed_compared_and_restored(api, reply):
    path = f"/api/messages/{reply.id}"
    api.patch(path, json={"text": "Porto."})
    old, new = (revision["id"] for revision in api.get(f"{path}/revisions").json()["revisions"])
    assert [r["id"] for r in api.get(f"{path}/revisions?last=1").json()["revisions"]] == [new]
    assert api.get(f"{path}/revisions/{old}").json()["text"] == "Lisbon."
    spans = api.get(f"{path}/diff", params={"old": old, "new": new}).json()["spans"]
    assert [(s["op"], s["text"]) for s in spans] == [
        ("delete", "Lisbon"),
        ("insert", "Porto"),
        ("equal", "."),
    ]
    assert api.post(f"{path}/revisions/{old}/restore").json()["text"] == "Lisbon."


def test_a_program_records_its_own_models_reasoning(api, chat):
    body = {"role": "assistant", "text": "Yes.", "source": "GENERATE", "reasoning": "<b>*hm*"}
    message = api.post(f"/api/conversations/{chat.id}/messages", json=body).json()
    reasoning = api.get(f"/api/messages/{message['id']}/reasoning").json()
    assert reasoning == {"text": "<b>*hm*", "html": "<p>&lt;b&gt;<em>hm</em></p>\n"}


def test_an_upload_is_imported_once_and_leaves_no_file(api, server):
    export = json.dumps(
        {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Ho"}]}
    )
    first, second = (api.post("/api/imports?name=chat.json", content=export).json() for _ in range(2))
    assert texts(api, server.library.get(first["conversations"][0]["id"])) == ["Hi", "Ho"]
    assert (second["conversations"], len(second["skipped"])) == ([], 1)
    assert not list(server.library.folder.glob("upload*"))


def test_an_upload_that_is_no_export_is_refused_by_name(api, server):
    answer = api.post("/api/imports?name=notes.json", content=b'{"a": 1}')
    assert answer.status_code == 422
    assert "notes.json" in answer.json()["message"]
    assert server.library.conversations() == []


@pytest.mark.parametrize(
    ("media_type", "served_as", "disposition"),
    [
        ("image/png", "image/png", "inline"),
        ("image/svg+xml", "application/octet-stream", "attachment"),
        ("text/html", "application/octet-stream", "attachment"),
    ],
)
def test_an_attachment_can_never_run_as_script(api, server, media_type, served_as, disposition):
    content = b"<script>alert(1)</script>"
    file = {"filename": 'é "a".html', "file_data": f"data:{media_type};base64,{b64encode(content).decode()}"}
    export = {"messages": [{"role": "user", "content": [{"type": "file", "file": file}]}]}
    api.post("/api/imports?name=chat.json", json=export)
    path = f"/api/attachments/{server.library.conversations()[0].messages()[0].attachments[0].id}"
    answer = api.get(path)
    assert (answer.content, answer.headers["content-type"]) == (content, served_as)
    assert answer.headers["content-disposition"] == f"{disposition}; filename*=UTF-8''%C3%A9%20%22a%22.html"
    assert answer.headers["x-content-type-options"] == "nosniff"
    assert "sandbox" in answer.headers["content-security-policy"]
    assert server.client(user=server.library.accounts.add_user("other")).get(path).status_code == 404


def test_a_blank_parameter_counts_as_not_given_unless_it_is_a_text(api, chat):
    here = f"/api/conversations/{chat.id}"
    page = api.get(f"{here}/messages?version=&last=&before=&after=").json()
    assert [message["text"] for message in page["messages"]] == ["Where to?", "Lisbon."]
    assert len(api.get("/api/search?q=lisbon&history=").json()["hits"]) == 1
    assert api.get(f"{here}/occurrences?text=Lis&replacement=").json()["matches"][0]["replacement"] == ""


def test_a_fork_of_a_stale_copy_is_refused(api, chat, reply):
    read = api.get(f"/api/messages/{reply.id}").headers["ETag"]
    chat.edit(reply, "Faro.")
    answer = api.post(f"/api/messages/{reply.id}/fork", json={"text": "Porto."}, headers={"If-Match": read})
    assert (answer.status_code, answer.json()["text"], chat.versions()) == (412, "Faro.", [1])


def test_a_message_reads_the_same_alone_and_in_a_page(server, api):
    chat = server.library.create("Trip")
    message = chat.fork(chat.append("user", "Where to?"), "*Where* now?")
    alone = api.get(f"/api/messages/{message.id}?html=true").json()
    assert api.get(f"/api/conversations/{chat.id}/messages?html=true").json()["messages"] == [alone]
    assert api.get(f"/api/conversations/{chat.id}/view").json()["page"]["messages"] == [alone]


@pytest.mark.parametrize(("query", "size"), [("", 1), ("last=2", 60_000), ("last=500", 1), ("start=9", 1)])
def test_a_table_has_the_messages_of_the_page(server, api, query, size):
    chat = server.library.create("Trip")
    chat.append("user", "Where to?", attachments=[("map.txt", b"South")])
    chat.fork(chat.append("assistant", "Lisbon."), "*Porto*" + "!" * size)
    chat.append("user", "Why?" + "?" * size)
    view = api.get(f"/api/conversations/{chat.id}/view?{query}").json()
    table = api.get(f"/api/conversations/{chat.id}/view?table=true&{query}").json()
    messages, columns = view["page"].pop("messages"), table["page"].pop("columns")
    assert table == view
    assert columns["index"] == {"last=2": [1, 2], "start=9": []}.get(query, [0, 1, 2])
    names = api.get(f"/api/messages/{chat.messages()[0].id}").json().keys() - {"full_version", "branched"}
    assert columns == {name: [message[name] for message in messages] for name in names}


def test_a_transcript_has_the_texts_of_one_version(server, api):
    chat = server.library.create("Trip")
    assert api.get(f"/api/conversations/{chat.id}/transcript").json() == {"messages": []}
    chat.append("user", "Where to?")
    chat.fork(chat.append("assistant", "Lisbon."), "Porto. " * 500)
    for version in (1, 2):
        expected = [{"id": one.id, "role": one.role, "text": one.text} for one in chat.messages(version)]
        answer = api.get(f"/api/conversations/{chat.id}/transcript?version={version}")
        assert answer.json()["messages"] == expected
