"""The time and memory that importing a large ChatGPT export takes, against one a tenth of its size."""

import json
import random
import resource
import string
import sys
import time
import uuid
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import variorum

SMALL, LARGE = 50, 500
TIME_BOUND, MEMORY_BOUND = 12, 300
MESSAGES = 30
MEGABYTE = 10**6


def conversation(chance, sentences):
    """Short prompts and long replies, of which every fifth was retried."""
    mapping, parent = {}, None
    for number in range(MESSAGES):
        role, length = (("user", 3), ("assistant", 25))[number % 2]
        for _ in range(2 if number % 10 == 9 else 1):
            id = str(uuid.UUID(int=chance.getrandbits(128)))
            message = {
                "id": id,
                "author": {"role": role, "name": None, "metadata": {}},
                "create_time": 1.7e9 + number + chance.random(),
                "update_time": None,
                "content": {"content_type": "text", "parts": [" ".join(chance.choices(sentences, k=length))]},
                "status": "finished_successfully",
                "end_turn": True,
                "weight": 1.0,
                "metadata": {"model_slug": "model", "finish_details": {"type": "stop"}, "citations": []},
                "recipient": "all",
            }
            mapping[id] = {"id": id, "message": message, "parent": parent, "children": []}
            if parent:
                mapping[parent]["children"].append(id)
        parent = id
    return {"title": chance.choice(sentences), "id": parent, "mapping": mapping, "current_node": parent}


def write_export(path, megabytes):
    """Returns the number of messages."""
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(2, 9))) for _ in range(5000)]
    endings = (".", ".", ",", " — so.", ".\n\n")
    sentences = [" ".join(chance.choices(words, k=12)) + chance.choice(endings) for _ in range(5000)]
    messages = 0
    with path.open("wb") as file:
        while file.tell() < megabytes * MEGABYTE:
            chat = conversation(chance, sentences)
            file.write((b"," if messages else b"[") + json.dumps(chat).encode())
            messages += len(chat["mapping"])
        file.write(b"]")
    return messages


def imported(path, written):
    """The processor seconds and the peak megabytes of this process."""
    with TemporaryDirectory() as folder, variorum.open(Path(folder, "library.db")) as library:
        start = time.process_time()
        arrived = library.import_file(path).messages
        seconds = time.process_time() - start
    if arrived != written:
        raise SystemExit(f"Only {arrived:,} of {written:,} messages arrived.")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, peak / MEGABYTE


def run():
    """The small import is repeated for as long as the large one runs, so that both meet the same load."""
    # Each has a process of its own, which does not inherit this one's peak.
    processes = ProcessPoolExecutor(2, get_context("forkserver"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, processes:
        paths = {size: Path(folder, f"{size}.json") for size in (SMALL, LARGE)}
        written = {size: write_export(path, size) for size, path in paths.items()}
        large, small = processes.submit(imported, paths[LARGE], written[LARGE]), []
        while not (small and large.done()):
            small.append(processes.submit(imported, paths[SMALL], written[SMALL]).result())
    costs = {SMALL: tuple(map(mean, zip(*small, strict=True))), LARGE: large.result()}
    print(f"{'ChatGPT export':<16}{'messages':>10}{'CPU s':>10}{'peak MB':>10}")
    for size, (seconds, peak) in costs.items():
        print(f"{f'{size} MB':<16}{written[size]:>10,}{seconds:>10.1f}{peak:>10.0f}")
    ratio, peak = costs[LARGE][0] / costs[SMALL][0], costs[LARGE][1]
    print(f"CPU time: {ratio:.1f} times (bound {TIME_BOUND}). Memory: {peak:.0f} MB (bound {MEMORY_BOUND}).")
    return ratio <= TIME_BOUND and peak < MEMORY_BOUND


if __name__ == "__main__":
    sys.exit(0 if run() else 1)
