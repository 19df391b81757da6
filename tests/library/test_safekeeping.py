import sqlite3
import threading
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

import variorum
from tests.library.test_backups import furnished, histories_of
from tests.store.test_migrations import engine_for
from variorum.store import migrations


def test_a_backup_is_taken_once_a_day_and_only_the_newest_stay(library, clock, monkeypatch):
    monkeypatch.setenv("VARIORUM_BACKUPS_KEPT", "2")
    assert library.backups.take_if_due() is None, "an empty library needs none"
    library.create("Trip")
    taken = []
    for day in (1, 2, 3):
        clock(f"2030-03-0{day}T12:00Z")
        taken.append(library.backups.take_if_due())
        clock(f"2030-03-0{day}T23:00Z")
        assert library.backups.take_if_due() is None
    assert [Path(one.path) for one in library.backups.state().backups] == [taken[2], taken[1]]
    assert sorted(library.backup_folder.iterdir()) == taken[1:]
    assert [path.stat().st_mode & 0o777 for path in (taken[2], library.backup_folder)] == [0o600, 0o700]


def test_of_several_servers_one_takes_the_daily_backup(library, location):
    library.create("Trip")
    taken = []
    with variorum.open(location) as second, variorum.open(location) as third:
        threads = [
            threading.Thread(target=lambda one=one: taken.append(one.backups.take_if_due()))
            for one in (library, second, third)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert taken.count(None) == 2


def test_a_failure_shows_and_the_last_good_backup_restores_in_full(location, clock):
    with variorum.open(location) as library:
        book = furnished(library)
        before = histories_of(book), library.statistics().author.net_words
        (token, revoked), (_, valid) = (library.accounts.create_token() for _ in range(2))
        good = library.backups.take_if_due()
        library.accounts.revoke_token(token)
        book.append("assistant", "Written later.")
        folder = library.backup_folder
        aside = folder.rename(folder.with_name("aside"))
        folder.touch()  # Not even the superuser can write into this.
        clock("2099-01-01T00:00Z")
        with pytest.raises(variorum.StorageError, match="cannot be written"):
            library.backups.take_if_due()
        assert "cannot be written" in library.backups.state().failure.message
        folder.unlink()
        aside.rename(folder)
        with pytest.raises(variorum.Conflict, match="in use"):
            variorum.restore_library(good, location)
    kept = variorum.restore_library(good, location)
    with variorum.open(location) as library:
        book = library.get(book.id)
        assert (histories_of(book), library.statistics().author.net_words) == before
        assert [library.accounts.identify(secret) is None for secret in (revoked, valid)] == [True, False]
        assert len(library.search("Snow")) == 1
        book.append("assistant", "Anew.")
        assert library.verify() == []
    with variorum.open(kept) as old:
        assert old.get(book.id).messages()[-1].text == "Written later."


def test_a_damaged_backup_replaces_nothing(location, tmp_path):
    with variorum.open(location) as library:
        furnished(library)
        data = library.backups.take().read_bytes()
    for damaged in (data[: len(data) // 2], b"", b"words"):
        (tmp_path / "damaged.db").write_bytes(damaged)
        with pytest.raises(variorum.Invalid, match="damaged"):
            variorum.restore_library(tmp_path / "damaged.db", location)
    with variorum.open(location) as library:
        assert [one.title for one in library.conversations()] == ["Saga"]


def test_a_library_that_cannot_be_opened_is_restored_and_kept(library, tmp_path):
    book = furnished(library)
    (place := tmp_path / "broken.db").write_bytes(b"rot" * 999)
    assert variorum.restore_library(library.backups.take(), place).read_bytes() == b"rot" * 999
    with variorum.open(place) as restored:
        assert (histories_of(restored.get(book.id)), restored.verify()) == (histories_of(book), [])


def test_a_migration_is_preceded_by_a_backup_in_the_old_format(location, tmp_path):
    engine = engine_for(location)
    migrations.bring_up_to_date(engine, "0001")
    with engine.connect() as connection:
        connection.exec_driver_sql("INSERT INTO users (name, admin, created) VALUES ('ann', TRUE, 1)")
    engine.dispose()
    with variorum.open(location) as library:
        (backup,) = library.backups.state().backups
    engine = engine_for(backup.path)
    with engine.connect() as connection:
        assert (backup.kind, connection.execute(migrations.format_table.select()).scalar()) == (
            "before-migration",
            "0001",
        )
    engine.dispose()
    assert variorum.restore_library(backup.path, tmp_path / "new.db") is None
    with variorum.open(tmp_path / "new.db") as library:
        assert library.user.name == "ann"


def test_only_an_administrator_reaches_the_librarys_backups(sqlite_library):
    with pytest.raises(variorum.Forbidden):
        sqlite_library.acting_as(sqlite_library.accounts.add_user("ann")).backups.state()


def break_entries(connection, path):
    connection.execute("UPDATE search_entries_data SET block = x'ff' WHERE id > 10")


def break_page(connection, path, table="search_words"):
    ((page, size),) = connection.execute(
        "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?", [table]
    )
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def damaged_library(path, damage):
    with variorum.open(path) as library, library.transaction():
        chat = library.create("Birds")
        for number in range(40):
            chat.append("user", f"heron{number}.")
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        damage(connection, path)
    return variorum.open(path)


@pytest.mark.parametrize("damage", [break_entries, break_page])
def test_a_damaged_search_index_stops_neither_a_backup_nor_a_restore(tmp_path, damage):
    path, restored = tmp_path / "birds.db", tmp_path / "restored.db"
    with damaged_library(path, damage) as library:
        backup = library.backups.take_if_due()
    variorum.restore_library(path, restored)
    for sound in (backup, restored):
        with variorum.open(sound) as library:
            assert [hit.message.text for hit in library.search("heron7")] == ["heron7."]
            assert library.verify() == []


def test_a_library_with_a_damaged_table_gives_no_backup(tmp_path):
    with damaged_library(tmp_path / "birds.db", partial(break_page, table="changes")) as library:
        with pytest.raises(variorum.StorageError, match="is damaged"):
            library.backups.take()
        assert library.backups.state().backups == []
