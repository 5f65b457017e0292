"""What the caller has made, and the matters that they keep it in. Another user's is a 404."""

from typing import Annotated, Self

from fastapi import APIRouter, Query, Response
from pydantic import Field, StringConstraints, model_validator

from api.access.user import CurrentUser
from api.matters import MatterOut, matter_blocks, opened, saved
from api.routes.dependencies import App, Offset
from api.routes.files import attachment, gives_files
from api.schemas import Request
from steering.opinion.formats import docx
from steering.runs.erasure import Erasure
from steering.runs.history import History, MadeKind, history
from steering.runs.matters import Item, Matter
from steering.runs.store import new_id

router = APIRouter(tags=["matters"])

Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Note = Annotated[str, StringConstraints(max_length=20_000)]


class NewMatter(Request):
    title: Title
    note: Note = ""


class MatterChange(Request):
    title: Title | None = None
    note: Note | None = None


class ItemNote(Request):
    note: Note = ""


class NewItem(ItemNote):
    conversation_id: str | None = Field(None, max_length=200, description="From /v1/history.")
    provision: str | None = Field(None, max_length=1000, description="A provision's key or id.")

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        if (self.conversation_id is None) == (self.provision is None):
            raise ValueError("укажите что-то одно, conversation_id или provision")
        return self


@router.get("/v1/history")
def made(
    app: App,
    user: CurrentUser,
    kind: MadeKind | None = None,
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
) -> History:
    """Your conversations, checked texts, examined documents and calculations, the latest first."""
    return history(app.runs.database, user.name, kind=kind, offset=offset, limit=limit)


@router.get("/v1/matters")
def matters(app: App, user: CurrentUser) -> list[Matter]:
    """The most recently changed first."""
    return app.matters.all(user.name)


@router.post("/v1/matters")
def create(app: App, user: CurrentUser, request: NewMatter) -> Matter:
    """Open a matter."""
    return app.matters.create(request.title, request.note, user.name)


@router.get("/v1/matters/{matter_id}")
def matter(app: App, user: CurrentUser, matter_id: str) -> MatterOut:
    """Its items. A saved provision comes with how it stands today."""
    return opened(app, matter_id, user.name)


@router.patch("/v1/matters/{matter_id}")
def describe(app: App, user: CurrentUser, matter_id: str, request: MatterChange) -> Matter:
    """Change its title or its note."""
    return app.matters.describe(matter_id, user.name, request.title, request.note)


@router.delete("/v1/matters/{matter_id}")
def erase(app: App, user: CurrentUser, matter_id: str) -> Erasure:
    """Erase it with its notes and saved provisions. Its conversations stay."""
    return app.matters.erase(matter_id, user.name)


@router.get("/v1/matters/{matter_id}/export", **gives_files("docx"))
def export(app: App, user: CurrentUser, matter_id: str) -> Response:
    """All of it as one DOCX."""
    found = opened(app, matter_id, user.name)
    return attachment(f"pravograph-{found.id}.docx", docx(matter_blocks(app, found, user.name)))


@router.post("/v1/matters/{matter_id}/items")
def add(app: App, user: CurrentUser, matter_id: str, request: NewItem) -> Item:
    """File something that you made, or save a provision."""
    item = Item(id=new_id(), note=request.note, conversation_id=request.conversation_id)
    if request.provision is not None:
        item.provision = saved(app.library, request.provision)
    return app.matters.add(matter_id, user.name, item)


@router.patch("/v1/matters/{matter_id}/items/{item_id}")
def annotate(app: App, user: CurrentUser, matter_id: str, item_id: str, request: ItemNote) -> Item:
    """Replace an item's note."""
    return app.matters.annotate(matter_id, item_id, user.name, request.note)


@router.delete("/v1/matters/{matter_id}/items/{item_id}", status_code=204)
def remove(app: App, user: CurrentUser, matter_id: str, item_id: str) -> None:
    """Take an item out, with its note."""
    app.matters.remove(matter_id, item_id, user.name)
