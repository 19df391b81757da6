"""Folders, and pinning, archiving, moving and deleting conversations."""

from dataclasses import dataclass

from pydantic import Field

from variorum.rules.folders import Folder
from variorum.server.endpoints import Body, Caller, Router
from variorum.server.routes.limits import Outcome, Preview, unless_preview

router = Router(tags=["folders"])


@dataclass
class Folders:
    folders: list[Folder]


class FolderName(Body):
    name: str


class NewFolder(FolderName):
    parent_id: str | None = None


class FolderPlace(Body):
    parent_id: str | None


class Arrangement(Body):
    """What is left out stays as it is."""

    ids: list[str] = Field(max_length=10_000)
    pinned: bool | None = None
    archived: bool | None = None
    deleted: bool | None = None
    folder_id: str | None = None
    """Null is the top level."""


@router.get("/folders")
def list_folders(caller: Caller) -> Folders:
    return Folders(caller.library.folders.all())


@router.post("/folders")
def create_folder(caller: Caller, body: NewFolder) -> Folder:
    return caller.library.folders.create(body.name, body.parent_id)


@router.patch("/folders/{id}")
def rename_folder(caller: Caller, id: str, body: FolderName) -> Folder:
    return caller.library.folders.rename(id, body.name)


@router.post("/folders/{id}/move")
def move_folder(caller: Caller, id: str, body: FolderPlace, preview: Preview = False) -> Outcome:
    return unless_preview(caller, preview, lambda: caller.library.folders.move(id, body.parent_id))


@router.delete("/folders/{id}")
def delete_folder(caller: Caller, id: str, content: bool = False, preview: Preview = False) -> Outcome:
    """Move it to the trash. What it holds moves up or, with `content`, is trashed with it."""
    return unless_preview(caller, preview, lambda: caller.library.folders.delete(id, content))


@router.post("/folders/{id}/undelete")
def undelete_folder(caller: Caller, id: str) -> Folder:
    return caller.library.folders.undelete(id)


@router.patch("/conversations")
def arrange_conversations(caller: Caller, body: Arrangement, preview: Preview = False) -> Outcome:
    """Pin, archive, move, delete or undelete many conversations: all of them, or none."""
    library = caller.library

    def arrange() -> None:
        with library.transaction():
            for id in sorted(set(body.ids)):
                if body.deleted is False:
                    library.undelete(id)
                if "folder_id" in body.model_fields_set:
                    library.get(id).move_to(body.folder_id)
                if body.pinned is not None:
                    library.get(id).pin(body.pinned)
                if body.archived is not None:
                    library.get(id).archive(body.archived)
                if body.deleted:
                    library.delete(id)

    only = body.ids[0] if len(body.ids) == 1 and body.deleted is None else None
    return unless_preview(caller, preview, arrange, only)
