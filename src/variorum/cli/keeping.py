"""Commands on how much is kept: history limits, clearing, and the Trash."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

import click

from variorum.cli.output import counted, note, when, write, write_json, write_list
from variorum.cli.parameters import json_option
from variorum.cli.program import main, open_library

_KINDS = ["folder", "conversation", "message", "revision"]

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
_labelled_option = click.option("--labelled", is_flag=True, help="Remove labelled revisions too.")


def confirm(question: str, yes: bool) -> None:
    """For what cannot be undone."""
    if not yes:
        click.confirm(question, abort=True, err=True)


@main.command()
@click.argument("id", required=False)
@click.option("--set", "value", type=click.IntRange(0, 10**9), metavar="N", help="0 means no history.")
@click.option("--unset", is_flag=True, help="Take the limit at this level away.")
@json_option
def limit(id: str | None, value: int | None, unset: bool, as_json: bool) -> None:
    """Show or set how many revisions a message keeps.

    ID is a conversation or a folder. Without it, the limit is your own. The smallest that is set holds.
    """
    library = open_library()
    folder, conversation = (id, None) if id and id.startswith("f") else (None, id)
    if value is not None or unset:
        change: Callable[[], object]
        if folder:
            change = partial(library.folders.set_history_limit, folder, value)
        else:
            change = partial(
                (library.get(conversation) if conversation else library).set_history_limit, value
            )
        risk = library.at_risk(change, conversation)
        change()
        if risk.revisions:
            note(
                f"{counted(risk.revisions, 'revision')} over the limit will go with their messages' next edits."
            )
    field = library.limit_field(conversation, folder)
    if as_json:
        write_json(field)
    elif field.in_force.value is None:
        write("No limit")
    else:
        write(
            f"{field.in_force.value}, from the {field.in_force.origin} {field.in_force.folder_id or ''}".rstrip()
        )


@main.command()
@click.argument("id")
@click.option("--trash", "only_trash", is_flag=True, help="Only the trashed revisions.")
@_labelled_option
@yes_option
def clear(id: str, only_trash: bool, labelled: bool, yes: bool) -> None:
    """Clear the history of a message or a conversation, for good.

    The current texts stay, and so do labelled revisions and what a model first wrote.
    """
    library = open_library()
    if id.startswith("m"):
        history = library.conversation_of(id).history(id)
        remove = history.empty_trash if only_trash else history.clear
    else:
        chat = library.get(id)
        remove = chat.empty_trash if only_trash else chat.clear_history
    if count := remove(not labelled, preview=True):
        confirm(f"Remove {counted(count, 'revision')} for good?", yes)
    note(f"Removed {counted(remove(not labelled), 'revision')}.")


@main.command()
@click.option("--kind", type=click.Choice(_KINDS))
@json_option
def trash(kind: str | None, as_json: bool) -> None:
    """List what is in the Trash, the latest first."""
    write_list(
        open_library().trash.entries(kind),
        {
            "ID": lambda entry: entry.id,
            "KIND": lambda entry: entry.kind,
            "DELETED": lambda entry: when(entry.deleted),
            "IN": lambda entry: entry.conversation_id or "",
            "TITLE": lambda entry: entry.title,
        },
        as_json=as_json,
        empty="The Trash is empty.",
    )


@main.command()
@click.argument("id")
@click.option("--with-content", is_flag=True, help="Also what a folder holds, or all below a message.")
def delete(id: str, with_content: bool) -> None:
    """Move a conversation, a folder or a message to the Trash."""
    library = open_library()
    if id.startswith("f"):
        library.folders.delete(id, with_content)
    elif id.startswith("m"):
        library.conversation_of(id).delete(id, with_content)
    else:
        library.delete(id)
    note(f"Moved to the Trash. `variorum undelete {id}` brings it back.")


@main.command()
@click.argument("id")
def undelete(id: str) -> None:
    """Take a folder, a conversation, a message or a revision out of the Trash."""
    open_library().trash.undelete(id)


@main.command()
@click.argument("ids", nargs=-1)
@click.option("--kind", "kinds", type=click.Choice(_KINDS), multiple=True)
@click.option("--older-than", type=click.IntRange(0, 10**5), metavar="DAYS")
@_labelled_option
@yes_option
def cleanup(
    ids: tuple[str, ...], kinds: tuple[str, ...], older_than: int | None, labelled: bool, yes: bool
) -> None:
    """Purge what is in the Trash, or only IDS, for good."""
    purge = partial(open_library().trash.cleanup, kinds or _KINDS, ids or None, keep_saved=not labelled)
    before = None if older_than is None else datetime.now(UTC) - timedelta(days=older_than)
    plan = purge(before, preview=True)
    counts = [plan.folders, plan.conversations, plan.messages, plan.revisions]
    if not any(counts):
        note("There is nothing to purge.")
        return
    listed = ", ".join(counted(count, kind) for count, kind in zip(counts, _KINDS, strict=True) if count)
    confirm(f"Purge {listed} for good?", yes)
    purge(plan.before)
    note(f"Purged {listed}.")
