"""Time Variorum and its peers on one fixed workload. Run install.sh first."""

import argparse
import json
import signal
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median

import browser
import chart
import floor
import measure
import ours
import targets
from adapter import PEERS, App
from measure import Figure
from peer_openwebui import OpenWebUI
from peer_sillytavern import SillyTavern
from process import clean_env
from targets import Results

APPS: dict[str, Callable[[], App]] = {
    "variorum": ours.Server,
    "sillytavern": SillyTavern,
    "openwebui": OpenWebUI,
}
PARTS = ["chat", "library", "browser", "python"]
ROUNDS = 5  # Of each chat, each in new files. One round of a row lasts too short a time to be typical.
STORE_LIMIT = 1000  # LangGraph's default file grows with the square of the chat's length.


def servers(names: list[str], parts: list[str], sizes: list[int]) -> Results:
    results: Results = {name: [] for name in names}
    chats = [partial(measure.one_chat, size=size) for size in sizes if "chat" in parts]
    others = [measure.many_chats] * ("library" in parts) + [browser.cold_chat] * ("browser" in parts)
    # A round of Open WebUI takes minutes, and it is never the faster peer in these rows.
    again = [name for name in names if name != "openwebui"]
    turns = [(one, names) for one in chats + others] + [(one, again) for one in chats] * (ROUNDS - 1)
    for workload, taking_part in turns:
        print(f"measuring {', '.join(taking_part)}", file=sys.stderr)
        # Row by row, since a shared machine can halve its speed from one minute to the next.
        with ExitStack() as servers:
            runs = [servers.enter_context(closing(workload(APPS[name]()))) for name in taking_part]
            for row in zip(*runs, strict=True):
                for name, figure in zip(taking_part, row, strict=True):
                    results[name] += [figure] if figure else []
    return {name: medians(figures) for name, figures in results.items()}


def medians(figures: list[Figure]) -> list[Figure]:
    rounds = defaultdict(list)
    for figure in figures:
        rounds[figure._replace(value=0)].append(figure.value)
    return [row._replace(value=median(values)) for row, values in rounds.items()]


def libraries(sizes: list[int]) -> Results:
    sizes = [size for size in sizes if size <= STORE_LIMIT]
    results = {"variorum": [figure for size in sizes for figure in measure.one_store(ours.Library, size)]}
    script = Path(__file__).with_name("peer_langgraph.py")
    args = [str(PEERS / "langgraph/bin/python"), "-B", str(script), *map(str, sizes)]
    output = subprocess.check_output(args, env=clean_env(PEERS) | {"LANGSMITH_TRACING": "false"})
    return results | {name: [Figure(*row) for row in rows] for name, rows in json.loads(output).items()}


def sizes(text: str) -> list[int]:
    lengths = [int(part) for part in text.split(",")]
    if min(lengths) < 2:
        raise argparse.ArgumentTypeError("a chat needs at least 2 messages")
    return lengths


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", action="append", choices=list(APPS)[1:], help="repeatable; default: both")
    parser.add_argument("--part", action="append", choices=PARTS, help="repeatable; default: all")
    parser.add_argument("--sizes", type=sizes, default="100,1000,10000", help="chat lengths")
    parser.add_argument("--chart", type=Path, help="write the chart of cost against length to this SVG file")
    options = parser.parse_args()
    parts = options.part or PARTS
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the server stops too.
    held = []
    if parts != ["python"]:
        results = servers(["variorum", *(options.peer or list(APPS)[1:])], parts, options.sizes)
        held.append(targets.compare(results, targets.SERVER))
        if options.chart:
            options.chart.write_text(chart.draw(results))
    if "python" in parts:
        rounds = [libraries(options.sizes) for _ in range(ROUNDS)]
        results = {name: medians([row for one in rounds for row in one[name]]) for name in rounds[0]}
        held.append(targets.compare(results, targets.LIBRARY))
    print(f"\nOne bare durable commit: {floor.commit():.2f} ms. One empty request: {floor.request():.2f} ms.")
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
