"""The libraries that `wide` measures on. Each has one thing that grows."""

import json
import random
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from sqlalchemy import func, insert, select, text

from benchmarks.serving import Client
from benchmarks.wide_browser import Tab
from tests.fixtures.provider import MockProvider
from tests.fixtures.server import serving
from variorum.store import schema
from variorum.store.statements import Statement

# The first and last letter, the longest word, and what stands between words and after sentences.
SCRIPTS = {
    "Latin": ("a", "z", 9, " ", ". "),
    "Chinese": ("一", "宀", 2, "", "。"),
    "Arabic": ("ا", "غ", 7, " ", "، "),
    "Hindi": ("क", "ह", 4, " ", "। "),
}


class Prose:
    """Made-up words, as unevenly common as real ones."""

    def __init__(self, script):
        first, last, longest, self.space, self.stop = SCRIPTS[script]
        self.chance = chance = random.Random(1)
        letters = [chr(code) for code in range(ord(first), ord(last) + 1)]
        if script == "Hindi":
            letters = [letter + vowel for letter in letters for vowel in ("", "ा", "ि", "ु", "े")]
        self.words = ["".join(chance.choices(letters, k=chance.randint(2, longest))) for _ in range(5000)]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def text(self, length):
        words = self.chance.choices(self.words, cum_weights=self.weights, k=length)
        return "".join(
            self.space.join(words[start : start + 12]) + (self.stop if start % 60 < 48 else "\n\n")
            for start in range(0, length, 12)
        ).strip()

    def revised(self, text):
        at = self.chance.randrange(len(text))
        return text[:at] + self.text(2) + text[at:]


class Input(NamedTuple):
    name: str
    grows: str
    usual: int
    fill: Callable
    script: str = "Latin"
    operations: str = ""
    """A regular expression for those of a short run."""


class Subject:
    """A library, with the conversation and the message that the operations work on."""

    def __init__(self, given, size, library, location, folder, stack, browser=None):
        self.library, self.location, self.folder, self._stack = library, location, folder, stack
        self._browser = browser
        self.prose = Prose(given.script)
        self.common, self.rare = self.prose.words[0], self.prose.words[-1]
        self.phrase = f'"{self.prose.space.join(self.prose.words[:3] * 2)}"'
        # A small context, so that a prompt's job is the same at every size.
        library.models.add("mock", url=stack.enter_context(MockProvider()).url, context=2000)
        given.fill(self, size)
        self.history = self.chat.history(self.message)
        self.edit()
        self.moment = datetime.now(UTC)
        self.shelf = library.folders.create("Shelf")

    def start(self, lengths):
        """The message is the third from the end, where people mostly work."""
        self.chat = self.imported(lengths)
        self.first = self.chat.message_at(0, 1).id
        self.message, self.next, self.last = (one.id for one in self.chat.messages(last=3))

    def imported(self, lengths):
        turns = [
            {"role": ("user", "assistant")[number % 2], "content": self.prose.text(length)}
            for number, length in enumerate(lengths)
        ]
        path = self.folder / "start.json"
        path.write_text(json.dumps({"messages": turns}), encoding="utf-8")
        return self.library.import_file(path).conversations[0]

    @property
    def text(self):
        return self.chat.message(self.message).text

    def edit(self):
        self.chat.edit(self.message, self.prose.revised(self.text))

    @cached_property
    def _server(self):
        return self._stack.enter_context(serving(self.library, port=0))

    @cached_property
    def client(self):
        return Client(int(self._server.url.rpartition(":")[2]), self.library.accounts.create_token()[1])

    @cached_property
    def tab(self):
        tab = Tab(self._browser, self._server)
        self._stack.callback(tab.page.context.close)
        return tab


def chat_of(words):
    return lambda subject, size: subject.start([words] * size)


def replies(subject, size):
    """A chat that a model took part in has a record of each request, which an imported one lacks."""
    subject.start([60] * 4)
    for _ in range(size // 2):
        subject.chat.append("user", subject.prose.text(20))
        subject.chat.generate()
    subject.message, subject.next, subject.last = (one.id for one in subject.chat.messages(last=3))


def huge_message(subject, size):
    subject.start([50, 50, 50, size, 50, 50])


def repeating(action):
    def fill(subject, size):
        subject.start([60] * 6)
        with subject.library.transaction():
            for number in range(size):
                action(subject, number)
        subject.chat.switch(1)

    return fill


def sibling(subject, _):
    subject.chat.fork(subject.last, subject.prose.text(60), source="GENERATE")


def deeper_fork(subject, _):
    subject.chat.fork(
        subject.chat.append("user", subject.prose.text(20)), subject.prose.text(20), source="GENERATE"
    )


def forks(subject, size):
    repeating(deeper_fork)(subject, size)
    subject.chat.switch("latest")
    subject.message, subject.next, subject.last = (
        subject.chat.append(role, subject.prose.text(60)).id for role in ("assistant", "user", "assistant")
    )


def revision(subject, _):
    subject.chat.edit(subject.message, subject.prose.text(60))


def conversation(subject, _):
    subject.library.create(subject.prose.text(4)).append("user", subject.prose.text(30))


def trashed(subject, _):
    chat = subject.library.create(subject.prose.text(4))
    first = chat.append("user", subject.prose.text(10))
    chat.delete(chat.append("assistant", subject.prose.text(10)))
    chat.edit(first, subject.prose.text(10))
    chat.history(first).trash(chat.history(first).revisions()[0])


def copied_rows(subject, size):
    """One chat of 1,000 messages, copied with SQL. The copies have no statistics."""
    subject.imported([30] * 1000)
    tables = (schema.conversations, schema.versions, schema.changes, schema.messages, schema.revisions)
    step, links = 10_000, {"id", "conversation_id", "message_id", "parent_id", "change_id"}
    with subject.library.database.write() as db:
        for table in tables:
            key = table.c.get("id", table.c.get("conversation_id"))
            names = [column.name for column in table.c if not column.name.startswith("outside_")]
            for shift in range(step, size // 1000 * step, step):
                row = (table.c[name] + shift if name in links else table.c[name] for name in names)
                db.run(Statement(insert(table).from_select(names, select(*row).where(key < step))))
            if db.dialect.name == "postgresql" and "id" in table.c:
                db.run(Statement(select(func.setval(text(f"'{table.name}_id_seq'"), func.max(key)))))
    subject.library.reindex()
    subject.start([60] * 6)


_OF_WORDS = "search|^edit|diff|render|occurrences|^authorship$|^import$|export .html|HTTP view"
_NO_BROWSER = "^(?!browser)"

INPUTS = [
    Input("100 in Latin", "messages", 100, chat_of(100)),
    *(Input(f"100 in {name}", "messages", 100, chat_of(100), name, _OF_WORDS) for name in list(SCRIPTS)[1:]),
    Input("replies", "messages", 200, replies, operations=_NO_BROWSER),
    Input("huge message", "text", 20_000, huge_message, operations="^(?!browser)|a chat"),
    Input("huge in Chinese", "text", 20_000, huge_message, "Chinese", _OF_WORDS),
    Input("tiny messages", "messages", 500, chat_of(1), operations=_NO_BROWSER),
    Input("siblings", "siblings", 100, repeating(sibling), operations="^(?!browser)|a chat|map"),
    Input("forks", "messages", 100, forks, operations="^(?!browser)|map"),
    Input("revisions", "revisions", 500, repeating(revision), operations="^(?!browser)|history"),
    Input("conversations", "library", 1000, repeating(conversation), operations="^(?!browser)|a chat|all"),
    Input("trash", "trash", 200, repeating(trashed), operations="Trash|Cleanup|list"),
]
MILLION = Input("a million", "library", 100_000, copied_rows)
