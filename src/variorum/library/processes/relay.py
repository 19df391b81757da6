"""Carries notes to and from the other processes that have the library open, on threads of its own."""

import json
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from typing import Any

from variorum.errors import StorageError
from variorum.store.channels import Channel

_GATHER_SECONDS = 0.03
_RECONNECT_SECONDS = 0.5


class Sender:
    """A write only adds to a list. The thread waits before it sends, and so lets the write's answer go first."""

    def __init__(self, send: Callable[[list[Any]], None]) -> None:
        self._send = send
        self._waiting: list[Any] = []
        self._lock = threading.Lock()
        self._hurry = threading.Event()
        # Python waits for this thread, so a program that ends without closing the library still sends.
        self._thread = ThreadPoolExecutor(1, "variorum-sender")

    def add(self, item: Any) -> None:
        with self._lock:
            self._waiting.append(item)
            is_first = len(self._waiting) == 1
        if is_first:
            try:
                self._thread.submit(self._gather)
            except RuntimeError:  # The library is closed, or Python is exiting.
                self._gather()

    def close(self) -> None:
        self._hurry.set()
        self._thread.shutdown()

    def _gather(self) -> None:
        self._hurry.wait(_GATHER_SECONDS)
        with self._lock:
            items, self._waiting = self._waiting, []
        # When the database is away, listeners lose it too, and read everything again on its return.
        with suppress(StorageError):
            self._send(items)


class Receiver:
    """Listens from the moment that it is made. `hear` gets each note, and None when some may have been lost."""

    def __init__(self, channel: Channel, hear: Callable[[Any], None]) -> None:
        self._channel, self._hear = channel, hear
        self._stopped = threading.Event()
        opened = ExitStack()
        try:
            receive = opened.enter_context(channel.listening())
        except StorageError:
            receive = None
        self.thread = threading.Thread(
            target=self._run, args=(opened, receive), name="variorum-receiver", daemon=True
        )
        self.thread.start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self, opened: ExitStack, receive: Callable[[], list[str] | None] | None) -> None:
        with suppress(StorageError), opened:
            if receive:
                self._follow(receive)
        while not self._stopped.wait(_RECONNECT_SECONDS):
            with suppress(StorageError), self._channel.listening() as receive:
                self._hear(None)
                self._follow(receive)

    def _follow(self, receive: Callable[[], list[str] | None]) -> None:
        while not self._stopped.is_set():
            notes = receive()
            for note in ["null"] if notes is None else notes:
                try:
                    heard = json.loads(note)
                except ValueError:
                    heard = None
                if not self._stopped.is_set():
                    self._hear(heard)
