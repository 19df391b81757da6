import json
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from variorum.cli import main


class Shell:
    """Runs `variorum` in this process. An error that would print a traceback fails the test."""

    def run(self, *arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input=input, catch_exceptions=False)

    def __call__(self, *arguments, input=None):
        result = self.run(*arguments, input=input)
        assert result.exit_code == 0, result.output
        return result.stdout_bytes.decode().removesuffix("\n")

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def texts(self, conversation, *options):
        return [message["text"] for message in self.json("show", conversation, *options)]

    def refusal(self, *arguments, input=None):
        """The one line of a command that fails and prints no result."""
        result = self.run(*arguments, input=input)
        assert (result.exit_code, result.stdout) == (1, "")
        [line] = result.stderr.splitlines()
        return line

    def start(self, *arguments, **options):
        """A process of its own, for what needs a real signal, pipe or terminal."""
        # A shell's background job ignores interrupts, and would pass that on. A handler is not passed on.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        return subprocess.Popen([sys.executable, "-m", "variorum", *arguments], **options)


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("VARIORUM_DB", str(tmp_path / "library.db"))
    return Shell()


@pytest.fixture
def trip(shell):
    """Conversation c1, with the question m1 and the answer m2."""
    chat = shell("new", "Trip")
    shell("append", chat, "Where to?")
    shell("append", chat, "Lisbon.", "--role", "assistant")
    return chat
