"""Agents, their runs, and the review of a run."""

from dataclasses import asdict, dataclass

from variorum import agents
from variorum.library.past.changes import Change
from variorum.library.past.keeping import Risk
from variorum.library.review.applying import Choice
from variorum.library.review.reviewing import Review
from variorum.rendering import render
from variorum.rules.agents import Agent, RunStatus
from variorum.rules.agents import LogEntry as LibraryEntry
from variorum.rules.merge import Side
from variorum.server.endpoints import Body, Caller, Number, Router
from variorum.server.routes.limits import Preview

router = Router(tags=["agents"])


@dataclass(frozen=True)
class AgentList:
    agents: list[Agent]


class NewAgent(Body):
    name: str
    description: str = ""
    instructions: str = ""
    commands: tuple[str, ...] | None = None
    """Null allows all."""
    model: str | None = None
    max_rounds: Number = Agent("").max_rounds
    max_tokens: Number = Agent("").max_tokens


@dataclass(frozen=True)
class RunList:
    runs: list[RunStatus]


class NewRun(Body):
    agent: str
    """Its id or name."""
    task: str
    model: str | None = None


@dataclass(frozen=True)
class LogEntry(LibraryEntry):
    html: str | None
    """Of what the agent said or asked."""

    @staticmethod
    def of(entry: LibraryEntry) -> LogEntry:
        html = render(entry.text) if entry.kind in ("reply", "question") else None
        return LogEntry(**asdict(entry), html=html)


@dataclass(frozen=True)
class RunLog:
    run: RunStatus
    entries: list[LogEntry]


class Resumption(Body):
    text: str | None = None
    """An answer to its question, or what to do next."""


class NewCheckpoint(Body):
    name: str = ""


class ChosenProposal(Body):
    id: str
    sides: tuple[Side, ...] | None = None
    """Whose words to take at each conflict."""
    text: str | None = None
    """Your own wording, in place of the proposed text."""


class Application(Body):
    take: list[ChosenProposal] | None = None
    """Null takes everything, unless there is a conflict."""
    etag: str | None = None
    """The review's. If either side has changed what it showed, nothing is applied."""


@dataclass(frozen=True)
class Applied:
    change: Change | None
    risk: Risk | None
    """Only for a preview."""


@router.get("/agents")
def list_agents(caller: Caller) -> AgentList:
    """The ready-made ones, then your own."""
    return AgentList(agents.available(caller.library))


@router.post("/agents", status_code=201)
def add_agent(caller: Caller, body: NewAgent) -> Agent:
    return agents.save(caller.library, Agent(**dict(body)))


@router.put("/agents/{id}")
def change_agent(caller: Caller, id: str, body: NewAgent) -> Agent:
    return agents.save(caller.library, Agent(**dict(body), id=caller.library.agents.get(id).id))


@router.delete("/agents/{id}")
def remove_agent(caller: Caller, id: str) -> None:
    caller.library.agents.remove(id)


@router.get("/conversations/{id}/runs")
def list_runs(caller: Caller, id: str) -> RunList:
    """Newest first. Only the first can be open."""
    return RunList([run.status() for run in caller.library.runs.of(id)])


@router.post("/conversations/{id}/runs", status_code=201)
def start_run(caller: Caller, id: str, body: NewRun) -> RunStatus:
    """Answers at once. A `change` event with the action `run` tells of each step."""
    return agents.start(caller.library.get(id), body.agent, body.task, body.model).status()


@router.get("/runs/{id}")
def get_run(caller: Caller, id: str, since: str | None = None) -> RunLog:
    """With its log: all of it, or what follows the entry `since`."""
    run = caller.library.runs.get(id)
    return RunLog(run.status(), list(map(LogEntry.of, run.log(since))))


@router.post("/runs/{id}/pause")
def pause_run(caller: Caller, id: str) -> RunStatus:
    return caller.library.runs.get(id).pause()


@router.post("/runs/{id}/resume")
def resume_run(caller: Caller, id: str, body: Resumption) -> RunStatus:
    return agents.resume(caller.library.runs.get(id), body.text).status()


@router.post("/runs/{id}/stop")
def stop_run(caller: Caller, id: str) -> RunStatus:
    return caller.library.runs.get(id).stop()


@router.post("/runs/{id}/checkpoints", status_code=201)
def take_checkpoint(caller: Caller, id: str, body: NewCheckpoint) -> LogEntry:
    return LogEntry.of(caller.library.runs.get(id).checkpoint(body.name))


@router.post("/runs/{id}/checkpoints/{checkpoint}/return")
def go_back_to_checkpoint(caller: Caller, id: str, checkpoint: str) -> None:
    caller.library.runs.get(id).go_back(checkpoint)


@router.get("/runs/{id}/review")
def review_run(caller: Caller, id: str) -> Review:
    return caller.library.runs.get(id).review()


@router.post("/runs/{id}/apply")
def apply_run(caller: Caller, id: str, body: Application, preview: Preview = False) -> Applied:
    run = caller.library.runs.get(id)
    take = None if body.take is None else [Choice(**dict(one)) for one in body.take]
    return Applied(None, run.at_risk(take)) if preview else Applied(run.apply(take, body.etag), None)


@router.post("/runs/{id}/discard")
def discard_run(caller: Caller, id: str) -> None:
    caller.library.runs.get(id).discard()
