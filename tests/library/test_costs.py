"""What a job costs on SQLite, counted in statements, rows fetched and steps of its engine."""

import json
from collections import Counter
from datetime import UTC, datetime
from functools import partial

import pytest

from tests.fixtures.models import asking
from variorum.store.database import Transaction


@pytest.fixture
def cost(sqlite_library, monkeypatch):
    counts, fetch = Counter(), Transaction.all

    def counted(*arguments, **values):
        rows = fetch(*arguments, **values)
        counts.update(queries=1, rows=len(rows))
        return rows

    monkeypatch.setattr(Transaction, "all", counted)

    def cost(action):
        with sqlite_library.database.write() as db:
            counts.clear()
            db.cursor.connection.set_progress_handler(lambda: counts.update(steps=1), 1)
            action()
            db.cursor.connection.set_progress_handler(None, 1)
        return counts.copy()

    return cost


def chat_of(library, length):
    chat = library.create("Long")
    with library.transaction():
        for number in range(length):
            chat.append(("user", "assistant")[number % 2], f"Message {number}")
    return chat


@pytest.mark.parametrize(
    "read", [lambda chat, reply: chat.siblings(reply), lambda chat, _: chat.map()], ids=["list", "map"]
)
def test_siblings_are_read_together(sqlite_library, cost, read):
    def siblings(count):
        chat = chat_of(sqlite_library, 2)
        reply = chat.messages()[1]
        for _ in range(count):
            chat.fork(reply)
        assert [one.version for one in chat.siblings(reply)] == list(range(2, count + 2))
        return cost(lambda: read(chat, reply))

    few, many = siblings(3), siblings(30)
    assert many["queries"] == few["queries"]
    assert many["rows"] <= 10 * few["rows"]


@pytest.mark.parametrize(
    "change",
    [
        lambda chat, first, last: chat.edit(first, "Other"),
        lambda chat, first, last: chat.insert("user", "More", before=last),
        lambda chat, first, last: chat.delete(last),
    ],
    ids=["edit", "insert", "delete"],
)
def test_undo_looks_only_at_the_messages_that_the_change_concerned(sqlite_library, cost, change):
    def steps(length):
        chat = chat_of(sqlite_library, length)
        before = chat.messages()
        change(chat, before[0], before[-1])
        spent = cost(lambda: chat.undo(chat.changes(last=1)[0]))
        assert [one.text for one in chat.messages()] == [one.text for one in before]
        return spent["steps"]

    # The less of two, since some writes also take a batch of texts into the search index.
    assert min(steps(200), steps(200)) <= min(steps(4), steps(4)) + 100


@pytest.mark.parametrize("origin", [{}, {"source": "GENERATE", "model": "mock"}])
def test_going_back_reads_no_more_of_a_long_history_than_its_count(sqlite_library, cost, origin):
    def steps(count):
        chat = sqlite_library.create()
        with sqlite_library.transaction():
            message = chat.append("assistant", "Draft", **origin)
            for number in range(count):
                message = chat.edit(message, f"Draft {number}")
        history = chat.history(message)
        return cost(partial(history.roll_back, history.revisions()[-2]))["steps"]

    # Counting reads only an index, in under four steps a revision.
    assert steps(5 + 320) <= steps(5) + 4 * 320


def test_undoing_a_replace_does_not_look_through_the_other_messages(sqlite_library, cost):
    def steps(length):
        chat = chat_of(sqlite_library, length)
        change = chat.replace("Message 0", "Opening")
        return cost(lambda: chat.undo(change))["steps"]

    assert steps(4) + 100 >= steps(200)


def test_the_unchanged_texts_of_a_moment_are_read_together(sqlite_library, cost):
    short, long = (chat_of(sqlite_library, length).as_of(datetime.now(UTC)) for length in (4, 40))
    assert cost(long.messages)["queries"] == cost(short.messages)["queries"]


def test_other_conversations_cost_a_filtered_list_and_the_trash_nothing(sqlite_library, cost):
    library = sqlite_library
    folder = library.folders.create("Shelf")
    chat = chat_of(library, 1)
    jobs = [
        lambda: library.at_risk(partial(chat.set_history_limit, 1), chat),
        lambda: library.overviews(50, pinned=True, archived=False),
        lambda: library.overviews(50, archived=True),
        lambda: library.overviews(50, folder=folder, pinned=False, archived=False),
        library.trash.entries,
        library.trash.counts,
    ]
    chat_of(library, 1)
    for job in jobs:  # Preparing a statement takes steps too.
        cost(job)
    before = [cost(job)["steps"] for job in jobs]
    for _ in range(20):
        chat_of(library, 1)
    assert [cost(job)["steps"] for job in jobs] == before


def test_the_trash_fetches_only_the_entries_that_are_asked_for(sqlite_library, cost):
    def rows(length):
        chat = chat_of(sqlite_library, length)
        *others, last = chat.messages()
        for message in (*others, last):
            chat.delete(message)
        trash = sqlite_library.trash
        return cost(lambda: (trash.entries(limit=3), trash.cleanup(only=[last], preview=True)))["rows"]

    assert rows(4) == rows(40)


def test_shares_trace_only_the_message_that_has_changed(sqlite_library, cost):
    def queries(length):
        chat = chat_of(sqlite_library, length)
        for message in chat.messages():
            last = chat.edit(message, f"{message.text} more", source="GENERATE")
        chat.shares()
        chat.edit(last, f"{last.text} still")
        spent = cost(chat.shares)
        assert chat.shares() == chat.authorship_report().shares
        return spent["queries"]

    assert queries(4) == queries(40)


def test_shares_are_traced_again_when_a_history_that_they_drew_on_is_cleared(library):
    chat = library.create("Trip")
    reply = chat.append("assistant", "Go to Lisbon", source="GENERATE")
    reply = chat.edit(reply, "Go to Lisbon by train")
    chat.fork(reply)
    assert (chat.shares().model, chat.shares().unknown) == (3, 0)
    chat.history(reply).clear(keep_saved=False)
    assert chat.shares() == chat.authorship_report().shares
    assert chat.shares().model == 0


def test_versions_that_were_never_active_cost_a_switch_nothing(sqlite_library, cost, tmp_path):
    steps = []
    for tries in (3, 3, 300):
        message = {"author": {"role": "user"}, "content": {"content_type": "text", "parts": ["Hello."]}}
        mapping = {str(number): {"parent": None, "message": message} for number in range(tries)}
        export = tmp_path / "export.json"
        export.write_text(json.dumps({"id": str(len(steps)), "mapping": mapping, "current_node": "0"}))
        (chat,) = sqlite_library.import_file(export).conversations
        steps.append(cost(partial(chat.switch, chat.message_at(0, 2)))["steps"])
    assert steps[2] <= steps[1]


def test_finding_the_versions_through_a_message_grows_with_their_number(sqlite_library, cost):
    def steps(forks):
        chat = chat_of(sqlite_library, 1)
        with sqlite_library.transaction():
            for _ in range(forks):
                chat.fork(chat.append("user", "Again."))
        return cost(partial(chat.versions_through, chat.message_at(0, 1)))["steps"]

    assert steps(100) < 12 * steps(10)


def test_replies_that_have_ended_cost_opening_a_chat_nothing(sqlite_library, provider, cost):
    chat, steps = asking(sqlite_library, provider), []
    for _ in range(4):
        chat.generate()
        steps.append(cost(partial(sqlite_library.generations.of, chat))["steps"])
    assert steps[3] == steps[1]


def test_new_values_do_not_make_sqlite_plan_a_statement_again(sqlite_library):
    chat, planned = chat_of(sqlite_library, 3), []
    with sqlite_library.database.read() as db:
        # It is asked whenever a statement is prepared.
        db.cursor.connection.set_authorizer(lambda *asked: planned.append(asked) or 0)
        chat.message_at(0, 1)
        first = len(planned)
        assert chat.message_at(2, 1).text == "Message 2"
        assert 0 < first == len(planned)
