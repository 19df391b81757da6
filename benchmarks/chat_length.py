"""What a request costs in a long chat, as a multiple of its cost in one of 100 messages."""

import json
import random
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import variorum
from benchmarks.serving import serving

BOUND = 1.5
WARM_UP, ROUNDS, SHORT_CHATS = 20, 200, 10
WORDS = "river lamp window of the and quietly remembered a harbour she said".split()  # noqa: SIM905
# Each long chat is compared with short ones of its own shape.
CASES = [(10_000, False), (100_000, False), (100_000, True)]


def prose(chance):
    return " ".join(chance.choices(WORDS, k=80))


class Chat:
    """With `forked`, every other message is the second of two siblings, so the path crosses a version there."""

    def __init__(self, library, folder, length, forked, chance):
        mapping = {}
        for index in range(length):
            for id in (f"first try {index}", str(index))[not (forked and index % 2) :]:
                content = {"content_type": "text", "parts": [prose(chance)]}
                message = {"author": {"role": ("user", "assistant")[index % 2]}, "content": content}
                mapping[id] = {"parent": str(index - 1), "message": message}
        export = Path(folder, "export.json")
        export.write_text(json.dumps({"id": str(chance.random()), "mapping": mapping, "current_node": id}))
        (chat,) = library.import_file(export).conversations
        (self.middle,) = chat.page(last=1, start=length // 2).messages
        self.path = f"/api/conversations/{chat.id}"
        self.version = chat.active_version
        self.sibling = chat.fork(self.middle).version
        chat.switch(self.version)


def operations(chance):
    """Each makes the request for a chat and the number of the visit."""
    return {
        "open": lambda chat, n: ("GET", f"{chat.path}/view?last=50&table=true"),
        "open in the middle": lambda chat, n: (
            "GET",
            f"{chat.path}/view?table=true&last=50&start={chat.middle.index}",
        ),
        "append": lambda chat, n: ("POST", f"{chat.path}/messages", {"role": "user", "text": prose(chance)}),
        "edit": lambda chat, n: ("PATCH", f"/api/messages/{chat.middle.id}", {"text": prose(chance)}),
        "switch": lambda chat, n: (
            "POST",
            f"{chat.path}/switch",
            {"index": chat.middle.index, "version": chat.middle.version if n % 2 else chat.sibling},
        ),
        "fork": lambda chat, n: ("POST", f"/api/messages/{chat.middle.id}/fork", {"text": prose(chance)}),
    }


def run():
    chance = random.Random(1)
    ratios = []
    for length, forked in CASES:
        with TemporaryDirectory() as folder:
            location = str(Path(folder, "library.db"))
            with variorum.open(location) as library:
                # Several short ones, so that the appends leave them short.
                short = [Chat(library, folder, 100, forked, chance) for _ in range(SHORT_CHATS)]
                long = Chat(library, folder, length, forked, chance)
                _, token = library.accounts.create_token()
            print(f"{'Median ms, forked' if forked else 'Median ms':<24}{100:>8,}{length:>8,}{'ratio':>8}")
            with serving(location, token) as client:
                ratios += [
                    compare(client, short, long, *operation) for operation in operations(chance).items()
                ]
    return max(ratios) <= BOUND


def compare(client, short_chats, long_chat, name, request):
    seconds = [], []
    for number in range(WARM_UP + ROUNDS):  # In turns, so that the machine's load falls on both alike.
        visit, which = divmod(number, SHORT_CHATS)
        seconds[0].append(client.time(*request(short_chats[which], visit)))
        seconds[1].append(client.time(*request(long_chat, number)))
    short, long = (median(times[WARM_UP:]) * 1000 for times in seconds)
    ratio = long / short
    print(f"{name:<24}{short:>8.2f}{long:>8.2f}{ratio:>8.2f}{f'  over {BOUND}' if ratio > BOUND else ''}")
    return ratio
