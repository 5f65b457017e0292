"""Loading a file from the browser."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.sse import EventSourceResponse
from pydantic import Field

from api import schemas
from api.access.user import Admin
from api.loading import FileResult, load_file
from api.routes.dependencies import App
from api.routes.events import EVENTS, WAITING, event, event_stream, in_background
from api.routes.files import received
from api.upload_log import Logged, Step, UploadLog
from api.wiring import Application
from ingest.convert import MAX_BYTES, SUFFIXES
from kg.errors import BadInputError, PravographError

router = APIRouter(tags=["library"])

_OPENAPI = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


class Upload(schemas.Request):
    name: str = Field(
        max_length=255,
        examples=["law.pdf"],
        description="The file's name; its suffix is its format.",
    )
    replace: bool = Field(False, description="Replace a loaded edition of the same dates.")
    act: str | None = Field(None, max_length=1000, description="Overrides the title block.")
    edition: date | None = Field(None, description="Overrides the title block's «ред. от».")
    effective: date | None = Field(None, description="The day that this text took effect.")


Update = Logged | Step | FileResult


@router.post(
    "/v1/uploads",
    response_class=Response,
    responses={200: EVENTS},
    openapi_extra=_OPENAPI,
)
async def upload(
    app: App, user: Admin, request: Request, given: Annotated[Upload, Query()]
) -> EventSourceResponse:
    """Load the file that is the body.

    Server-sent events: `started`, `progress`, and last `result` or `error`. The load goes on if the
    client leaves.
    """
    suffix = PurePosixPath(given.name).suffix.lower()
    if suffix not in SUFFIXES:
        raise BadInputError(f"{given.name}: можно загрузить {', '.join(sorted(SUFFIXES))}.")
    # The file stays in memory, where it is read anyway, so a killed server leaves none behind.
    # The client's name for it never becomes a path.
    data = await received(request, MAX_BYTES)
    load = partial(_load, app, Path(f"upload{suffix}"), data, given, user.name)
    return event_stream(map(_event, in_background(load)))


@router.get("/v1/uploads")
def uploads(app: App, user: Admin) -> list[Logged]:
    """Your recent uploads, oldest first, each with its progress or its result."""
    return _log(app).of(user.name)


@router.delete("/v1/uploads/{upload_id}", status_code=204)
def forget(app: App, user: Admin, upload_id: str) -> None:
    """Take a finished upload off that list. The act stays."""
    _log(app).forget(upload_id, user.name)


def _log(app: Application) -> UploadLog:
    return UploadLog(app.settings.home / "cache" / "uploads")


def _load(
    app: Application,
    path: Path,
    data: bytes,
    given: Upload,
    owner: str,
    tell: Callable[[Update], None],
) -> Update:
    log = _log(app)
    logged = log.begin(given.name, owner)
    tell(logged.model_copy())

    def progress(step: str, done: int = 0, total: int = 0) -> None:
        reached = Step(step=step.replace(path.name, given.name), done=done, total=total)
        log.step(logged, reached)
        tell(reached)

    logged_result = FileResult(file=given.name, acts=[], error="Загрузка прервана сбоем.")
    try:
        result = load_file(
            app, path, progress=progress, data=data, **given.model_dump(exclude={"name"})
        )
        logged_result.acts = result.acts
        logged_result.error = result.error and result.error.replace(path.name, given.name)
    except PravographError as error:
        logged_result.error = str(error)
        raise
    finally:
        log.write(logged.model_copy(update={"result": logged_result}))
    return logged_result


def _event(update: Update | None) -> bytes:
    if update is None:
        return WAITING
    names = {Logged: "started", Step: "progress", FileResult: "result"}
    return event(names[type(update)], update.model_dump(mode="json"))
