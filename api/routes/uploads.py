"""Loading a file from the browser. Progress is the response itself, so no process keeps state."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.sse import EventSourceResponse
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from api import schemas
from api.access.user import Admin
from api.loading import FileResult, load_file
from api.routes.dependencies import App
from api.routes.events import EVENTS, WAITING, event, event_stream, in_background
from api.wiring import Application
from ingest.convert import MAX_BYTES, SUFFIXES
from kg.errors import BadInputError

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


class Step(BaseModel):
    step: str
    done: int
    # 0 where the step's length is not known.
    total: int


Update = Step | FileResult


@router.post(
    "/v1/uploads",
    response_class=Response,
    responses={200: EVENTS},
    openapi_extra=_OPENAPI,
)
async def upload(
    app: App, user: Admin, request: Request, given: Annotated[Upload, Query()]
) -> EventSourceResponse:
    """Load the file that is the body. Server-sent events: `progress`, and last `result` or `error`.

    The load goes on if the client leaves.
    """
    suffix = PurePosixPath(given.name).suffix.lower()
    if suffix not in SUFFIXES:
        raise BadInputError(f"{given.name}: можно загрузить {', '.join(sorted(SUFFIXES))}.")
    # The file stays in memory, where it is read anyway, so a killed server leaves none behind.
    # The client's name for it never becomes a path.
    load = partial(_load, app, Path(f"upload{suffix}"), await _receive(request), given)
    return event_stream(map(_event, in_background(load)))


async def _receive(request: Request) -> bytes:
    declared = request.headers.get("content-length", "")
    _require_small(int(declared) if declared.isdecimal() else 0)
    data = bytearray()
    try:
        async for chunk in request.stream():
            _require_small(len(data) + len(chunk))
            data += chunk
    except ClientDisconnect as error:
        raise BadInputError("Файл передан не целиком: загрузите его снова.") from error
    return bytes(data)


def _require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise HTTPException(413, f"Файл больше {MAX_BYTES // 2**20} МБ: разделите его.")


def _load(
    app: Application, path: Path, data: bytes, given: Upload, tell: Callable[[Update], None]
) -> Update:
    def progress(step: str, done: int = 0, total: int = 0) -> None:
        tell(Step(step=step.replace(path.name, given.name), done=done, total=total))

    options = given.model_dump(exclude={"name"})
    result = load_file(app, path, progress=progress, data=data, **options)
    error = result.error and result.error.replace(path.name, given.name)
    return FileResult(file=given.name, acts=result.acts, error=error)


def _event(update: Update | None) -> bytes:
    if update is None:
        return WAITING
    name = "progress" if isinstance(update, Step) else "result"
    return event(name, update.model_dump(mode="json"))
