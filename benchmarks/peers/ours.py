"""Variorum, as a server and as a library."""

import sys
from pathlib import Path

import workload
from client import Client

import variorum


class Server:
    ready_path = "/api/health"

    def __init__(self) -> None:
        self.http = Client()
        self.ids: dict[str, list[str]] = {}  # Of each chat's first messages. The web client holds these too.

    def command(self, data: Path, port: int) -> tuple[list[str], dict[str, str]]:
        self.location = data / "library.db"
        program = [sys.executable, "-m", "variorum", "serve", "--no-browser", f"--port={port}"]
        return program, {"VARIORUM_DB": str(self.location)}

    def login(self) -> None:
        with variorum.open(self.location) as library:
            self.http.headers["Authorization"] = f"Bearer {library.accounts.create_token()[1]}"

    def create(self, texts: list[str]) -> str:
        messages = [{"role": workload.role(index), "content": text} for index, text in enumerate(texts)]
        chat: str = self.http.call("POST", "/api/imports", messages)["conversations"][0]["id"]
        self.ids[chat] = [message["id"] for message in self.everything(chat)]
        return chat

    def open(self, chat: str) -> None:
        self.http.call("GET", f"/api/conversations/{chat}/view?last=50&table=true")

    def append(self, chat: str, text: str) -> None:
        self.http.call(
            "POST", f"/api/conversations/{chat}/messages?html=true", {"role": "user", "text": text}
        )

    def edit(self, chat: str, index: int, text: str) -> None:
        self.http.call("PATCH", f"/api/messages/{self.ids[chat][index]}?html=true", {"text": text})

    def fork(self, chat: str, index: int, text: str) -> None:
        self.http.call("POST", f"/api/messages/{self.ids[chat][index]}/fork?html=true", {"text": text})

    def switch(self, chat: str, index: int, branch: int) -> None:
        self.http.call("POST", f"/api/conversations/{chat}/switch", {"index": index, "version": branch + 1})

    def search(self, word: str) -> int:
        return len(self.http.call("GET", f"/api/search?q={word}&limit=50")["hits"])

    def read(self, chat: str) -> list[str]:
        return [message["text"] for message in self.everything(chat)]

    def everything(self, chat: str) -> list[dict[str, str]]:
        return self.http.call("GET", f"/api/conversations/{chat}/transcript")["messages"]

    def page_of(self, chat: str) -> tuple[str, dict[str, str], dict[str, str]]:
        with variorum.open(self.location) as library:
            return f"/c/{chat}", {f"variorum-{self.http.port}": library.accounts.start_session()}, {}


class Library:
    def __init__(self, directory: Path) -> None:
        self.library = variorum.open(directory / "library.db")
        self.chat = self.library.create("Chat")
        self.ids: list[str] = []

    def append(self, text: str) -> None:
        self.ids.append(self.chat.append(workload.role(len(self.ids)), text).id)

    def read(self) -> list[str]:
        return [message.text for message in self.chat.messages()]

    def fork(self, index: int, text: str) -> None:
        self.chat.fork(self.ids[index], text)

    def close(self) -> None:
        self.library.close()
