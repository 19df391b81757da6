"""What every feature costs at the usual size and at ten times that, and whether it grows faster than its job.

Costs are processor time, with that of PostgreSQL's and Chromium's processes, which only Linux lets us read. The
server and the commands run in this process, so starting up is left out. Options: python -m benchmarks.wide --help
"""

import argparse
import gc
import re
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from inspect import unwrap
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pytest

import variorum
from benchmarks.wide_browser import CHROMIUM, chromium
from benchmarks.wide_inputs import INPUTS, MILLION, Subject
from benchmarks.wide_operations import OPERATIONS
from tests.fixtures.postgresql import postgresql
from variorum.store.statements import Statement

TIMES, SMALL = 10, 6
SHORT_ON_POSTGRESQL = ("100 in Latin", "siblings", "conversations")
# Growth is held to twice what the job needs. Below a few milliseconds, noise decides.
SLACK, NOTICEABLE = 2, 10
ROUNDS, ENOUGH = 3, 60

# These are marked as misses, but do not fail the run.
KNOWN = (
    # A day's sums are renewed from all conversations that changed on it, and here all did.
    "conversations: statistics",
    "conversations: statistics of all",
)


class Cost(NamedTuple):
    milliseconds: float
    statements: int


class Result(NamedTuple):
    name: str
    usual: Cost
    large: Cost
    needed: int

    @property
    def growth(self):
        return self.large.milliseconds / self.usual.milliseconds

    @property
    def waste(self):
        """Milliseconds beyond what the job's own growth explains."""
        return self.large.milliseconds - self.needed * self.usual.milliseconds

    @property
    def missed(self):
        return self.growth > SLACK * self.needed and self.waste > NOTICEABLE

    def __str__(self):
        return (
            f"{self.name:<56}{self.usual.milliseconds:>9.1f}{self.large.milliseconds:>9.1f}{self.growth:>7.1f}"
            f"{self.needed:>5}{self.usual.statements:>8}{self.large.statements:>8}{' !' * self.missed}"
        )


@contextmanager
def counting_statements():
    prepare, count = Statement.prepare, [0]

    def counted(*arguments):
        count[0] += 1
        return prepare(*arguments)

    Statement.prepare = counted
    try:
        yield count
    finally:
        Statement.prepare = prepare


def other_processes(operation, subject):
    if sys.platform != "linux":
        return []
    found = subject.tab.processes() if operation.name.startswith("browser") else []
    if subject.library.database.engine.name == "postgresql":
        with subject.library.database.read() as db:
            rows = db.cursor.execute("SELECT pid FROM pg_stat_activity WHERE datname = current_database()")
            found += [pid for (pid,) in rows]
    return found


def clocks(processes):
    seconds = {None: time.process_time()}
    for pid in processes:
        with suppress(OSError):  # It has ended.
            seconds[pid] = time.clock_gettime(~pid << 3 | 2)  # What clock_getcpuclockid gives.
    return seconds


def once(operation, subject):
    with operation.prepared(subject) as action, counting_statements() as count:
        processes = other_processes(operation, subject)
        gc.freeze()  # Else a collection of all that the benchmark holds falls on one operation.
        before = clocks(processes)
        action()
        spent = sum(now - before[pid] for pid, now in clocks(processes).items())
        return Cost(spent * 1000, count[0])


def measure(operation, small, *subjects):
    """Medians of a few rounds, or of one for a long job. The small subject bears imports and compiling."""
    once(operation, small)
    rounds = []
    while len(rounds) < ROUNDS and sum(large.milliseconds for _, large in rounds) < ENOUGH:
        rounds.append([once(operation, subject) for subject in subjects])
    return [
        Cost(median(cost.milliseconds for cost in costs), costs[-1].statements)
        for costs in zip(*rounds, strict=True)
    ]


def results(given, operations, server, browser):
    with ExitStack() as stack:
        subjects = []
        for size in (SMALL, given.usual, given.usual * TIMES):
            folder = Path(stack.enter_context(TemporaryDirectory()))
            location = stack.enter_context(server.database()) if server else str(folder / "library.db")
            library = stack.enter_context(variorum.open(location))
            subjects.append(Subject(given, size, library, location, folder, stack, browser))
        for operation in operations:
            needed = TIMES if given.grows in operation.needs else 1
            name = f"{'PostgreSQL' if server else 'SQLite'}, {given.name}: {operation.name}"
            yield Result(name, *measure(operation, *subjects), needed)


def plan(database, inputs, operations, full):
    """Each input with its operations. Each statement costs PostgreSQL a round trip, so its short run is smaller."""
    if smaller := database == "postgresql" and not full:
        inputs = [one._replace(usual=one.usual // TIMES) for one in inputs if one.name in SHORT_ON_POSTGRESQL]
    for given in inputs:
        patterns = [operations] if full else [operations, given.operations]
        if not CHROMIUM or smaller:
            patterns.append("^(?!browser)")
        chosen = [
            one
            for one in OPERATIONS
            if given.grows in one.tried_on and all(re.search(pattern, one.name) for pattern in patterns)
        ]
        if chosen:
            yield given, chosen


def run(databases=("sqlite", "postgresql"), inputs="", operations="", million=False, full=False, every=False):
    wanted = [MILLION] if million else [one for one in INPUTS if re.search(inputs, one.name)]
    if not CHROMIUM:
        print("The browser is not timed, since Chromium is missing.")
    found = []
    with ExitStack() as stack:
        browser = CHROMIUM and stack.enter_context(chromium())
        for database in databases:
            try:
                server = database != "sqlite" and stack.enter_context(contextmanager(unwrap(postgresql))())
            except pytest.skip.Exception as missing:
                print(missing)
                continue
            for given, chosen in plan(database, wanted, operations, full or million):
                print(f"Timing {len(chosen)} operations on {database}, {given.name}", file=sys.stderr)
                for result in results(given, chosen, server, browser):
                    found.append(result)
                    if every:
                        print(result, flush=True)
    print(f"\nThe worst of {len(found)}, by the time that their jobs do not explain. A ! marks a miss.")
    print(f"{'':<56}{'ms':>9}{'10x ms':>9}{'growth':>7}{'job':>5}{'SQL':>8}{'10x SQL':>8}")
    print(*sorted(found, key=lambda result: (result.missed, result.waste), reverse=True)[:10], sep="\n")
    return not any(result.missed and not result.name.endswith(KNOWN) for result in found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--databases", nargs="+", choices=["sqlite", "postgresql"], default=argparse.SUPPRESS)
    parser.add_argument("--inputs", default="", help="a regular expression for their names")
    parser.add_argument("--operations", default="", help="a regular expression for their names")
    parser.add_argument("--million", action="store_true", help="only a library of a million messages")
    parser.add_argument("--full", action="store_true", help="every operation on every input, at full size")
    parser.add_argument("--every", action="store_true", help="print every result, and not only the worst")
    sys.exit(not run(**vars(parser.parse_args())))
