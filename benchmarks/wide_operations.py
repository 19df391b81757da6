"""The operations that `wide` measures, each with what its job grows with.

An operation is a function of the subject. If it must prepare or tidy up, it yields what is to be timed.
"""

from collections.abc import Callable
from contextlib import contextmanager, nullcontext
from functools import partial
from inspect import isgeneratorfunction
from typing import NamedTuple
from urllib.parse import quote

from click.testing import CliRunner

from variorum import agents
from variorum.cli import main
from variorum.rendering import render

NOTHING = frozenset()
TEXT, REVISIONS, SIBLINGS, MESSAGES, TRASH = (
    frozenset([name]) for name in ("text", "revisions", "siblings", "messages", "trash")
)
OTHERS = TRASH | {"library"}
TREE = MESSAGES | SIBLINGS
TEXTS = TREE | TEXT
CONVERSATION = TEXTS | REVISIONS
ALL = CONVERSATION | OTHERS


class Operation(NamedTuple):
    name: str
    needs: frozenset
    action: Callable
    tried_on: frozenset = ALL

    def prepared(self, subject):
        if isgeneratorfunction(self.action):
            return contextmanager(self.action)(subject)
        return nullcontext(partial(self.action, subject))


def undone(action):
    def operation(s):
        yield partial(action, s)
        s.chat.undo(s.chat.changes(last=1)[0])

    return operation


def undoing(action):
    def operation(s):
        action(s)
        yield partial(s.chat.undo, s.chat.changes(last=1)[0])

    return operation


def dropped(make):
    def operation(s):
        made = []
        yield lambda: made.extend(make(s))
        for chat in made:
            s.library.delete(chat)
        s.library.trash.cleanup(only=made)

    return operation


def replace(s):
    s.chat.replace(s.common, "other")


def edit(s):
    yield partial(s.chat.edit, s.message, s.prose.revised(s.text))


def generate(s):
    yield s.chat.generate
    s.chat.delete(s.chat.messages(last=1)[0])


def fork(s):
    version = s.chat.active_version
    yield partial(s.chat.fork, s.message)
    s.chat.delete(s.chat.messages(last=1)[0])
    s.chat.switch(version)


def undelete(s):
    s.chat.delete(s.message)
    yield partial(s.chat.undelete, s.message)


def diff(s):
    s.edit()
    yield partial(s.history.diff, *s.history.revisions(last=2))


def rewritten_diff(s):
    old = s.history.revisions(last=1)[0]
    s.chat.edit(s.message, s.prose.text(old.words))
    yield partial(s.history.diff, old, s.history.revisions(last=1)[0])
    s.history.roll_back(old)


def roll_back(s):
    s.edit()
    yield partial(s.history.roll_back, s.history.revisions(last=2)[0])


def restore(s):
    s.edit()
    yield partial(s.history.restore, s.history.revisions(last=2)[0])


def after_an_edit(action):
    def operation(s):
        action(s)
        s.edit()
        yield partial(action, s)

    return operation


def export(suffix):
    return lambda s: s.chat.export(s.folder / f"export{suffix}")


def import_file(s):
    export(".json")(s)
    yield from dropped(lambda s: s.library.import_file(s.folder / "export.json").conversations)(s)


def import_again(s):
    export(".json")(s)
    again = partial(s.library.import_file, s.folder / "export.json")
    (chat,) = again().conversations
    yield again
    s.library.delete(chat)
    s.library.trash.cleanup(only=[chat])


def restore_backup(s):
    path = s.chat.backup(s.folder / "chat.variorum")
    yield from dropped(lambda s: s.library.restore(path).conversations)(s)


def purge(s):
    s.library.delete(copy := s.chat.duplicate())
    yield partial(s.library.trash.cleanup, only=[copy])


def trash_conversation(s):
    yield partial(s.library.delete, s.chat)
    s.library.undelete(s.chat)


def out_of_the_trash(s):
    s.library.delete(chat := s.library.create("Gone"))
    yield partial(s.library.trash.undelete, chat)


def start_run(s):
    yield partial(s.library.runs.open, s.chat, "Editor")
    s.library.runs.open_on(s.chat).discard()


def in_a_run(step):
    def operation(s):
        run = s.library.runs.open(s.chat, "Editor")
        agents.call(run, "edit-part", {"message_id": s.message, "text": s.prose.revised(s.text)})
        yield getattr(run, step)
        if s.library.runs.open_on(s.chat):
            run.discard()

    return operation


def rendering(s):
    yield partial(render, s.prose.revised(s.text))


def many_writes(s):
    """As many appends as the conversation has messages."""
    chat = s.library.create("Many")

    def write():
        with s.library.transaction():
            for _ in range(s.chat.page(last=0).length):
                chat.append("user", "More")

    yield write
    s.library.delete(chat)
    s.library.trash.cleanup(only=[chat])


def get(path):
    def operation(s):
        address = path.format(c=f"conversations/{s.chat.id}", m=f"messages/{s.message}", word=quote(s.common))
        yield partial(s.client.time, "GET", f"/api/{address}")

    return operation


def send(method, path, body):
    def operation(s):
        address = path.format(c=f"conversations/{s.chat.id}", m=f"messages/{s.message}")
        yield partial(s.client.time, method, f"/api/{address}", body(s))

    return operation


def screen(path, then=None):
    """Loading it or, with `then`, what is done on it."""

    def operation(s):
        load = partial(s.tab.open, path.format(c=s.chat.id, m=s.message))
        if then:
            load()
        yield partial(then, s) if then else load
        s.tab.leave()

    return operation


def pressing(name):
    return lambda s: s.tab.press(name)


def searching(s):
    s.tab.press("Search")
    s.tab.page.locator("dialog input").first.fill(s.common)
    s.tab.page.locator("dialog li").first.wait_for(state="attached")
    s.tab.rest()


def command(line):
    def operation(s):
        words = line.format(c=s.chat.id, m=s.message, word=s.common).split()
        result = CliRunner().invoke(main, ["--db", s.location, *words], catch_exceptions=False)
        if result.exit_code:
            raise RuntimeError(result.output)

    return operation


OPERATIONS = [
    Operation(*row)
    for row in [
        ("read a page", TEXT | SIBLINGS, lambda s: s.chat.messages(last=50)),
        ("read all", TEXTS, lambda s: s.chat.messages()),
        ("tree", TEXTS, lambda s: s.chat.tree()),
        ("siblings", SIBLINGS, lambda s: s.chat.siblings(s.last)),
        ("map", TREE, lambda s: s.chat.map()),
        ("compare", TEXT | SIBLINGS, lambda s: s.chat.compare(1, "latest", limit=3)),
        ("contents", MESSAGES, lambda s: s.chat.contents()),
        ("render", TEXT, rendering),
        ("append", NOTHING, undone(lambda s: s.chat.append("user", s.prose.text(30)))),
        ("prompt", NOTHING, lambda s: s.chat.prompt(draft="Go on."), ALL - TEXT),
        ("generate", NOTHING, generate, ALL - TEXT),
        ("edit", TEXT, edit),
        ("undo an edit", TEXT, undoing(lambda s: s.chat.edit(s.message, s.prose.revised(s.text)))),
        ("fork", TEXT, fork),
        ("switch", NOTHING, lambda s: s.chat.switch(s.first)),
        ("insert", SIBLINGS, undone(lambda s: s.chat.insert("user", "More", after=s.message))),
        ("insert at the top", TREE, undone(lambda s: s.chat.insert("user", "More", after=s.first))),
        ("undo an insert", SIBLINGS, undoing(lambda s: s.chat.insert("user", "More", after=s.message))),
        ("delete", SIBLINGS, undone(lambda s: s.chat.delete(s.message))),
        ("delete all", TREE, undone(lambda s: s.chat.delete(s.first, descendants=True))),
        ("undelete", TEXT | SIBLINGS, undelete),
        ("split", TEXT | SIBLINGS, undone(lambda s: s.chat.split(s.message, len(s.text) // 2))),
        ("merge", TEXT, undone(lambda s: s.chat.merge_into_previous(s.last)), ALL - SIBLINGS),
        ("move", NOTHING, undone(lambda s: s.chat.move(s.message, after=s.next)), ALL - SIBLINGS),
        ("history page", REVISIONS, lambda s: s.history.page()),
        ("diff", TEXT, diff),
        ("diff of a rewrite", TEXT, rewritten_diff),
        ("restore a revision", TEXT, restore),
        ("roll back", TEXT, roll_back),
        ("authorship", TEXT | REVISIONS, lambda s: s.history.authorship()),
        ("authorship report", CONVERSATION, lambda s: s.chat.authorship_report()),
        ("changes", NOTHING, lambda s: s.chat.changes(last=50)),
        ("timeline", SIBLINGS | REVISIONS | MESSAGES, lambda s: s.chat.timeline(200)),
        ("as of", TEXTS, lambda s: s.chat.as_of(s.moment).messages()),
        ("since a moment", CONVERSATION, lambda s: s.chat.as_of(s.moment).since()),
        ("take a moment", TEXTS, dropped(lambda s: [s.chat.as_of(s.moment).take()])),
        ("search, common", TEXT | SIBLINGS, lambda s: s.library.search(s.common, limit=10)),
        ("search, rare", TEXTS | OTHERS, lambda s: s.library.search(s.rare)),
        ("search, phrase", TEXTS | OTHERS, lambda s: s.library.search(s.phrase)),
        ("search, phrase in history", ALL, lambda s: s.library.search(s.phrase, history=True)),
        (
            "search, active version",
            TEXT | SIBLINGS,
            lambda s: s.library.search(s.common, limit=10, all_versions=False),
        ),
        ("search in the chat", TEXTS, lambda s: s.chat.search(s.common)),
        ("occurrences", TEXTS, lambda s: s.chat.occurrences(s.common, replacement="other", limit=200)),
        ("replace", TEXTS, undone(replace)),
        ("undo a replace", TEXTS, undoing(replace)),
        ("statistics", NOTHING, after_an_edit(lambda s: s.chat.statistics())),
        ("statistics of all", NOTHING, after_an_edit(lambda s: s.library.statistics())),
        ("statistics as CSV", OTHERS, lambda s: s.library.statistics_csv()),
        ("shares", CONVERSATION, after_an_edit(lambda s: s.chat.shares())),
        ("shares of all", ALL, after_an_edit(lambda s: s.library.shares())),
        *(
            (f"export {suffix}", TEXTS, export(suffix))
            for suffix in (".md", ".html", ".docx", ".epub", ".json", ".sillytavern.jsonl", ".jsonl")
        ),
        ("import", TEXTS, import_file),
        ("import again", TEXTS, import_again),
        ("back up", CONVERSATION, lambda s: s.chat.backup(s.folder / "chat.variorum")),
        ("restore a backup", CONVERSATION, restore_backup),
        ("duplicate", TEXTS, dropped(lambda s: [s.chat.duplicate()])),
        ("purge a conversation", TEXTS, purge),
        ("many writes at once", MESSAGES, many_writes, MESSAGES),
        ("list", NOTHING, lambda s: s.library.overviews(50)),
        ("list the pinned", NOTHING, lambda s: s.library.overviews(50, pinned=True)),
        ("list a folder", NOTHING, lambda s: s.library.overviews(50, folder=s.shelf)),
        ("move to a folder", NOTHING, lambda s: s.chat.move_to(s.shelf)),
        ("trash a conversation", NOTHING, trash_conversation),
        ("out of the Trash", NOTHING, out_of_the_trash),
        ("Trash page", NOTHING, lambda s: s.library.trash.entries(limit=50), OTHERS),
        ("Trash counts", TRASH, lambda s: s.library.trash.counts()),
        ("Cleanup preview", TRASH, lambda s: s.library.trash.cleanup(preview=True), OTHERS),
        ("limit preview", ALL, lambda s: s.library.at_risk(partial(s.library.set_history_limit, 1))),
        (
            "limit preview, one",
            CONVERSATION,
            lambda s: s.library.at_risk(partial(s.chat.set_history_limit, 1), s.chat),
        ),
        ("clear preview", CONVERSATION, lambda s: s.chat.clear_history(preview=True)),
        ("start a run", TEXTS, start_run),
        ("review a run", TEXTS, in_a_run("review")),
        ("apply a run", CONVERSATION, in_a_run("apply")),
        ("discard a run", TEXTS, in_a_run("discard")),
        ("HTTP view", TEXT | SIBLINGS, get("{c}/view?table=true")),
        ("HTTP edit", TEXT, send("PATCH", "{m}", lambda s: {"text": s.prose.revised(s.text)})),
        ("HTTP history", REVISIONS, get("{m}/history")),
        ("HTTP map", TREE, get("{c}/map")),
        ("HTTP search", TEXT | SIBLINGS, get("search?q={word}&limit=10")),
        ("HTTP statistics", NOTHING, get("statistics")),
        ("HTTP list", NOTHING, get("conversations?limit=50")),
        ("HTTP trash", TRASH, get("trash"), OTHERS),
        ("command list", OTHERS, command("list")),
        ("command show", TEXTS, command("show {c}")),
        ("command tree", TEXTS, command("tree {c}")),
        ("command history", REVISIONS, command("history {m}")),
        ("command search", TEXT | SIBLINGS, command("search {word} --limit 10")),
        ("command stats", NOTHING, command("stats")),
        ("browser, a chat", TEXT, screen("/c/{c}")),
        ("browser, history", TEXT, screen("/c/{c}/history/{m}")),
        ("browser, map", TEXTS, screen("/c/{c}", pressing("Map of versions"))),
        ("browser, find", TEXT, screen("/", searching)),
        ("browser, the past", TEXTS, screen("/c/{c}/past")),
        ("browser, statistics", TEXT, screen("/c/{c}/statistics")),
        ("browser, statistics of all", OTHERS, screen("/statistics"), OTHERS),
        ("browser, Trash", NOTHING, screen("/trash"), OTHERS),
        ("verify", ALL, lambda s: s.library.verify()),
        ("clear history", CONVERSATION, lambda s: s.chat.clear_history()),
        ("Cleanup", ALL, lambda s: s.library.trash.cleanup()),
    ]
]
