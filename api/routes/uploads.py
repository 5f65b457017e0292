"""Loading a file from the browser. Progress is the response itself, so no process keeps state."""

import queue
import threading
from collections.abc import Iterator
from datetime import date
from pathlib import Path, PurePosixPath
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from api import schemas
from api.access.user import Admin
from api.loading import FileResult, load_file
from api.routes.dependencies import App
from api.routes.streaming import event
from api.wiring import Application
from ingest.convert import MAX_BYTES, SUFFIXES
from kg.errors import BadInputError, PravographError

router = APIRouter(tags=["library"])

_QUIET_SECONDS = 15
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


Updates = queue.SimpleQueue[Step | FileResult | Exception]


@router.post(
    "/v1/uploads",
    response_class=StreamingResponse,
    responses={200: {"content": {"text/event-stream": {}}}},
    openapi_extra=_OPENAPI,
)
async def upload(
    app: App, user: Admin, request: Request, given: Annotated[Upload, Query()]
) -> StreamingResponse:
    """Load the file that is the body. Server-sent events: `progress`, and last `result` or `error`.

    The load goes on if the client leaves.
    """
    suffix = PurePosixPath(given.name).suffix.lower()
    if suffix not in SUFFIXES:
        raise BadInputError(f"{given.name}: можно загрузить {', '.join(sorted(SUFFIXES))}.")
    updates: Updates = queue.SimpleQueue()
    # The file stays in memory, where it is read anyway, so a killed server leaves none behind.
    # The client's name for it never becomes a path.
    work = (app, Path(f"upload{suffix}"), await _receive(request), given, updates)
    threading.Thread(target=_load, args=work, name="upload", daemon=True).start()
    headers = {"X-Accel-Buffering": "no"}
    return StreamingResponse(_events(updates), media_type="text/event-stream", headers=headers)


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


def _load(app: Application, path: Path, data: bytes, given: Upload, updates: Updates) -> None:
    def progress(step: str, done: int = 0, total: int = 0) -> None:
        updates.put(Step(step=step.replace(path.name, given.name), done=done, total=total))

    try:
        options = given.model_dump(exclude={"name"})
        result = load_file(app, path, progress=progress, data=data, **options)
        error = result.error and result.error.replace(path.name, given.name)
        updates.put(FileResult(file=given.name, acts=result.acts, error=error))
    except Exception as failure:
        updates.put(failure)


def _events(updates: Updates) -> Iterator[str]:
    while True:
        try:
            update = updates.get(timeout=_QUIET_SECONDS)
        except queue.Empty:
            # Keeps a proxy from closing the connection during a long step.
            yield ": waiting\n\n"
            continue
        if isinstance(update, Step):
            yield event("progress", update.model_dump())
        elif isinstance(update, FileResult):
            yield event("result", update.model_dump(mode="json"))
            return
        elif isinstance(update, PravographError):
            yield event("error", {"detail": str(update)})
            return
        else:
            raise update
