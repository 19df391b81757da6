"""Where one feature meets another, and arguments of the wrong kind."""

import json
import re
from datetime import UTC, datetime, timedelta, timezone

import pytest

import variorum
from tests.fixtures.models import asking, eventually, started
from tests.fixtures.provider import PATIENCE, Pause
from variorum import agents
from variorum.library.generating.asking import ASKING
from variorum.store.schema import generations


@pytest.fixture
def chat(library, provider):
    return asking(library, provider)


def texts(chat):
    return [[message.text for message in chat.messages(version)] for version in chat.versions()]


def stored_generations(library):
    with library.database.engine.connect() as connection:
        return repr(connection.execute(generations.select()).all())


def test_purging_a_message_takes_its_redrafts_and_no_others(library, chat, provider):
    kept, purged = chat.append("assistant", "Lisbon."), chat.append("assistant", "A secret.")
    other = chat.redraft(kept)
    provider.reply("The secret.")
    chat.redraft(purged, "Keep the secret.")
    provider.reply("Still ", pause := Pause(), "secret.")
    chat.redrafts.start(purged)
    assert pause.reached.wait(PATIENCE)

    chat.delete(purged)
    library.trash.cleanup()
    pause.release()
    eventually(lambda: not ASKING)

    assert chat.redrafts.list() == [other]
    assert "secret" not in stored_generations(library)
    assert library.verify() == []


@pytest.mark.parametrize("action", ["reply", "regenerate"])
def test_a_reply_whose_message_was_purged_lands_on_the_version_that_asked(library, chat, provider, action):
    message = chat.append("user" if action == "reply" else "assistant", "North.")
    provider.reply("Por", pause := Pause(), "to.")
    generation = started(chat, library, "Por", action=action)
    chat.delete(message)
    library.trash.cleanup()
    pause.release()
    library.generations.wait(generation)
    assert texts(chat) == [["Where to?", "Porto."]]


def saved(path, chats):
    """An Open WebUI export, from each chat's first messages as (id, text, time)."""
    rows = []
    for title, firsts in chats.items():
        messages = {id: {"role": "user", "content": text, "timestamp": time} for id, text, time in firsts}
        rows.append({"id": title, "title": title, "chat": {"history": {"messages": messages}}})
    path.write_text(json.dumps(rows))
    return path


def test_an_import_passes_over_a_conversation_that_a_run_holds(library, tmp_path):
    first = [("a", "Oil?", 1_700_000_000)]
    (held,) = library.import_file(saved(tmp_path / "e.json", {"Lamps": first})).conversations
    library.runs.open(held, "Editor")
    with pytest.raises(variorum.Locked):
        held.append("user", "Gas?")

    report = library.import_file(saved(tmp_path / "e.json", {"Lamps": first, "Wicks": first}))
    assert [chat.title for chat in report.conversations] == ["Wicks"]
    assert [(skipped.name, skipped.kind) for skipped in report.skipped] == [("Lamps", "locked")]


def test_first_messages_are_numbered_by_age_however_the_file_orders_its_keys(sqlite_library, tmp_path):
    firsts = [("a", "Gas?", 1_700_000_100), ("b", "Oil?", 1_700_000_000)]
    (chat,) = sqlite_library.import_file(saved(tmp_path / "e.json", {"Lamps": firsts})).conversations
    assert texts(chat) == [["Oil?"], ["Gas?"]]


def test_an_import_finds_a_file_in_the_home_folder(sqlite_library, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    saved(tmp_path / "e.json", {"Lamps": [("a", "Oil?", 1_700_000_000)]})
    assert sqlite_library.import_file("~/e.json").messages == 1


@pytest.mark.parametrize("version", [True, 1.0, "1"])
def test_what_only_looks_like_a_version_is_refused(sqlite_library, version):
    chat = sqlite_library.create("Trip")
    chat.append("user", "Where to?")
    for action in (lambda: chat.messages(version), lambda: chat.append("user", "When?", version)):
        with pytest.raises(variorum.Invalid, match="A version is a whole number"):
            action()


def test_a_search_without_a_limit_is_refused_and_not_empty(sqlite_library):
    with pytest.raises(variorum.Invalid, match="limit"):
        sqlite_library.search("trip", limit=None)


def test_a_cleanup_refuses_a_time_without_a_zone(sqlite_library):
    sqlite_library.delete(sqlite_library.create("Trip"))
    with pytest.raises(variorum.Invalid, match="zone"):
        sqlite_library.trash.cleanup(before=datetime.now(UTC).replace(tzinfo=None))
    assert len(sqlite_library.trash.entries()) == 1


def test_a_moment_at_the_edge_of_the_calendar_can_be_named_listed_and_backed_up(sqlite_library, tmp_path):
    chat = sqlite_library.create("Trip")
    named = chat.as_of(datetime.min.replace(tzinfo=timezone(timedelta(hours=14)))).name("Before all")
    assert chat.moments() == [named]
    (copy,) = sqlite_library.restore(chat.backup(tmp_path / "trip.variorum")).conversations
    assert copy.moments() == [named]


@pytest.mark.parametrize(
    "settings",
    [{"max_tokens": 2048.0}, {"temperature": "0.7"}, {"temperature": True}, {"system_prompt": 0}],
    ids=str,
)
def test_a_setting_that_a_backup_could_not_restore_is_refused(sqlite_library, settings):
    with pytest.raises(variorum.Invalid):
        sqlite_library.create("Trip").configure(variorum.Settings(**settings))


def test_a_length_that_was_stored_as_a_fraction_is_restored(sqlite_library, tmp_path):
    chat = sqlite_library.create("Trip")
    chat.configure(variorum.Settings(max_tokens=2048))
    path = chat.backup(tmp_path / "trip.jsonl")
    text, count = re.subn(r'("max_tokens": ?2048)', r"\1.0", path.read_text())
    path.write_text(text)
    (copy,) = sqlite_library.restore(path).conversations
    assert (count, repr(copy.settings.max_tokens)) == (1, "2048")


def test_an_agents_limits_are_whole_numbers(sqlite_library):
    with pytest.raises(variorum.Invalid, match="whole numbers"):
        sqlite_library.agents.save(agents.Agent("Editor", max_tokens=1e6))


def test_a_fork_without_history_does_not_give_a_models_words_to_a_person(library):
    book = library.create("Tides", "book")
    book.set_history_limit(0)
    fork = book.fork(book.append("assistant", "The sea rose.", source="GENERATE"), "The sea rose fast.")
    history = book.history(fork)
    assert (len(history.revisions()), [span.by for span in history.authorship()]) == (1, ["unknown"])
    assert (book.shares().person, book.shares().unknown) == (0, 4)
    assert library.verify() == []


def undo_a_split(book, first, second):
    book.split(book.merge_into_previous(second), len(first.text))
    return book.undo(book.changes(last=1)[0])


def apply_an_agents_merge(book, first, second):
    run = book.library.runs.open(book, "Editor")
    agents.call(run, "merge-part", {"message_id": second.id})
    return run.apply()


@pytest.mark.parametrize("join", [undo_a_split, apply_an_agents_merge])
def test_a_join_is_not_undone_once_its_second_half_is_purged(library, join):
    book = library.create("Tides", "book")
    change = join(book, book.append("assistant", "It rose."), book.append("assistant", "It fell."))
    library.trash.cleanup()
    with pytest.raises(variorum.Conflict, match="purged"):
        book.undo(change)
    assert [part.text for part in book.messages()] == ["It rose.\n\nIt fell."]


def test_a_split_is_not_undone_once_its_first_half_is_purged(sqlite_library):
    book = sqlite_library.create("Tides", "book")
    first = book.split(book.append("assistant", "It rose. It fell."), 9)
    (split,) = book.changes(last=1)
    book.delete(first)
    sqlite_library.trash.cleanup()
    with pytest.raises(variorum.Conflict, match="purged"):
        book.undo(split)
    assert [part.text for part in book.messages()] == ["It fell."]


def test_a_run_is_still_undone_when_a_part_that_it_only_deleted_is_purged(sqlite_library):
    book = sqlite_library.create("Tides", "book")
    first, second = book.append("assistant", "It rose."), book.append("assistant", "It fell.")
    run = sqlite_library.runs.open(book, "Editor")
    agents.call(run, "edit-part", {"message_id": first.id, "text": "It rose fast."})
    agents.call(run, "delete-part", {"message_id": second.id})
    change = run.apply()
    sqlite_library.trash.cleanup()
    book.undo(change)
    assert [part.text for part in book.messages()] == ["It rose."]


def test_a_continuation_keeps_its_start_when_that_has_come_back_as_another_revision(library, provider):
    chat = asking(library, provider)
    chat.set_history_limit(0)
    chat.append("assistant", "Lisbon,")
    provider.reply(" in", pause := Pause(), " May.")
    generation = library.generations.start(chat, action="continue")
    chat.undo(chat.replace("Lisbon", "Porto"))
    pause.release()
    assert library.generations.wait(generation).text == "Lisbon, in May."


def test_the_copy_of_a_run_is_not_at_risk_from_a_lower_limit(sqlite_library):
    book = sqlite_library.create("Tides", "book")
    part = book.append("assistant", "It rose.")
    run = sqlite_library.runs.open(book, "Editor")
    agents.call(run, "edit-part", {"message_id": part.id, "text": "It fell."})
    risk = sqlite_library.at_risk(lambda: sqlite_library.set_history_limit(1))
    assert (risk.conversations, risk.revisions) == (1, 0)
