"""A request that has to wait keeps no other waiting."""

import json
import sqlite3
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from importlib import import_module

import pytest


@contextmanager
def sent(api, path, body):
    """A POST that is on its way. Yields how to wait for its status."""
    with closing(HTTPConnection("127.0.0.1", api.base_url.port, timeout=30)) as connection:
        connection.request("POST", path, json.dumps(body), {"Authorization": api.headers["Authorization"]})
        yield lambda: connection.getresponse().status


def shown(api, chat):
    for _ in range(3):  # The first may overtake a request that was sent before it.
        view = api.get(f"/api/conversations/{chat.id}/view", timeout=10).json()
    return [message["text"] for message in view["page"]["messages"]]


@contextmanager
def another_program(library):
    with closing(sqlite3.connect(library.database.engine.url.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize("writer", [another_program, lambda library: library.transaction()])
def test_a_write_waits_for_another_and_is_stored_once(server, api, chat, writer):
    path = f"/api/conversations/{chat.id}/messages"
    assert api.post(path, json={"role": "user", "text": "Why?"}).status_code == 200
    with ExitStack() as pending:
        with writer(server.library):
            status = pending.enter_context(sent(api, path, {"role": "user", "text": "When?"}))
            assert shown(api, chat) == ["Where to?", "Lisbon.", "Why?"]
        assert status() == 200
    assert shown(api, chat) == ["Where to?", "Lisbon.", "Why?", "When?"]


def test_a_slow_plugin_holds_up_only_the_write_that_it_hears_of(api, chat, install):
    source = """
        import threading
        from variorum.plugins import hookimpl
        go_on = threading.Event()

        @hookimpl
        def revision_recorded():
            go_on.wait(20)
    """
    install("slow", source)
    slow = import_module("plugin_slow")
    with sent(api, f"/api/conversations/{chat.id}/messages", {"role": "user", "text": "Why?"}) as status:
        assert shown(api, chat)[:2] == ["Where to?", "Lisbon."]
        slow.go_on.set()
        assert status() == 200
