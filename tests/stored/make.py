"""Stores a small library and a backup in today's formats, each with what it holds: python -m tests.stored.make

Files that exist stay as they are, since their format may be released.
"""

import gzip
import itertools
import json
import os
import tempfile
import time
from pathlib import Path

import variorum
from tests.fixtures.environment import PREFIXES
from tests.fixtures.provider import MockProvider, Think
from tests.stored import contents
from variorum import Settings
from variorum.agents import Agent, call
from variorum.formats.backup import VERSION
from variorum.store.migrations import FORMATS


def write_chat(library, provider):
    chat = library.create("Trip")
    chat.move_to(library.folders.create("Summer", library.folders.create("Travel")))
    chat.configure(Settings(system_prompt="Be brief.", temperature=0.5))
    chat.append("user", "Where to? 去哪里？\r\n\0😀", attachments=[("list.txt", b"Tent, stove")])
    provider.reply(Think("Somewhere warm."), "Lisbon.", usage=(9, 4))
    reply = chat.generate()
    history = chat.history(chat.edit(reply, "Lisbon, in May."))
    first, second = history.revisions()
    history.restore(first)
    history.label(first, "As it came")
    history.roll_back(second)
    chat.delete(chat.append("user", "Never mind."))
    chat.fork(reply.id, "Porto.")
    chat.name_version(2, "North")
    chat.switch(1)
    chat.pin()
    chat.plugin_data("example").set({"seen": True})
    library.delete(chat.duplicate("Old trip"))


def write_book(library):
    book = library.create("Saga", "book")
    book.set_history_limit(50)
    book.append("user", "Begin in winter.")
    snow = (
        "# One\n\n" + "Snow fell. " * 100
    )  # Long enough to be compressed, and its history to be differences.
    part = book.append("assistant", snow)
    for ending in ("Ann left.", "Ann stayed."):
        part = book.edit(part, snow + ending)
    book.as_of(book.changes(last=1)[0].created).name("Draft 1")
    book.summaries.write(part, "It snows.")
    book.notes.add("Ann", "A smith.", ["smith"], always=True)
    book.split(book.append("assistant", "# Two\n\nThaw. Spring."), 13)
    book.merge_into_previous(book.messages()[-1])
    run = library.runs.open(book, "Editor", "Shorten it.")
    call(run, "edit-part", {"message_id": book.messages()[-1].id, "text": "# Two\n\nThaw came."})
    run.apply()
    book.publish()


def store(name, data, held):
    if (contents.FILES / name).exists():
        return
    (contents.FILES / name).write_bytes(data)
    (contents.FILES / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(held).encode(), mtime=0))


def main():
    for name in [name for name in os.environ if name.startswith(PREFIXES)]:
        del os.environ[name]
    # Long ago, so that the statistics up to today hold all of it, whatever a machine's clock says.
    time.time_ns = itertools.count(1_700_000_000 * 10**9, 10**6).__next__
    with tempfile.TemporaryDirectory() as name, MockProvider() as provider:
        folder = Path(name)
        (folder / "key").write_bytes(contents.KEY_FILE)
        os.environ.update(VARIORUM_KEY_FILE=str(folder / "key"))
        with variorum.open(folder / "library.db") as library:
            author = library.acting_as(library.accounts.add_user("author", contents.PASSWORD, admin=True))
            author.accounts.create_token("script", "read")
            author.models.add("mock", url=provider.url, key=contents.PROVIDER_KEY)
            author.presets.save("Terse", Settings(max_tokens=50))
            author.agents.save(Agent("Pruner", "Cut adverbs."))
            write_chat(author, provider)
            write_book(author)
            backup = author.backup(folder / "backup.variorum").read_bytes()
            store(f"backup-{VERSION}.variorum", backup, contents.of_user(author))
            held = contents.of_library(library)
        store(
            f"library-{FORMATS[-1]}.db.gz", gzip.compress((folder / "library.db").read_bytes(), mtime=0), held
        )


if __name__ == "__main__":
    main()
