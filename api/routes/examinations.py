"""A user's own documents. Another user's examination is a 404."""

from collections.abc import AsyncIterator
from datetime import date
from functools import partial
from itertools import chain
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser

from api import examining, schemas
from api.access.user import CurrentUser
from api.examining import Examined
from api.routes.dependencies import App
from api.routes.events import EVENTS, event, event_stream, with_progress
from api.routes.files import attachment, gives_files, received
from ingest.documents import MAX_DOCUMENT_BYTES, MAX_DOCUMENT_CHARS
from kg.errors import BadInputError, NotFoundError
from kg.progress import silent
from steering.runs.records.examination import Examination, Finding
from steering.runs.works import WorkKind

router = APIRouter(tags=["examinations"])


class ExaminationRequest(schemas.Request):
    text: str = Field("", max_length=MAX_DOCUMENT_CHARS, examples=["Отпуск работника — 21 день."])
    checklist: str | None = Field(None, max_length=200, description="By default it is recognised.")
    as_of: date | None = None
    stream: bool = Field(False, description="Server-sent `progress`, then `result` or `error`.")


class Decision(schemas.Request):
    decision: Literal["accepted", "dismissed"] | None


class ChecklistOut(BaseModel):
    id: str
    title: str


_SCHEMA = ExaminationRequest.model_json_schema()
_FILE = {"file": {"type": "string", "format": "binary"}}
_BODY = {
    "required": True,
    "content": {
        "application/json": {"schema": _SCHEMA},
        "multipart/form-data": {"schema": _SCHEMA | {"properties": _SCHEMA["properties"] | _FILE}},
    },
}


@router.get("/v1/checklists")
def checklists(app: App) -> list[ChecklistOut]:
    """The shipped checklists and the user's."""
    return [ChecklistOut(id=each.id, title=each.title) for each in app.checklists.all()]


@router.post(
    "/v1/examinations",
    response_model=Examined,
    responses={200: EVENTS},
    openapi_extra={"requestBody": _BODY},
)
async def examine(app: App, user: CurrentUser, request: Request) -> Examined | Response:
    """Examine a `text`, or a form's `file`, against the loaded acts."""
    given, file = await _read(request)
    work = partial(
        examining.examine, app, file or given.text, user.name, given.checklist, given.as_of
    )
    if not given.stream:
        return await run_in_threadpool(work, silent)
    events = with_progress(
        lambda progress, _: event("result", work(progress).model_dump(mode="json"))
    )
    # Until the file is read, a refusal can still be an HTTP status.
    return event_stream(chain([await run_in_threadpool(next, events)], events))


@router.get("/v1/examinations/{examination_id}")
def examination(app: App, user: CurrentUser, examination_id: str) -> Examined:
    """To erase it, erase its conversation. To ask about it, ask in that conversation."""
    return examining.stored(app, examination_id, user.name)


@router.patch("/v1/examinations/{examination_id}/findings/{finding_id}")
def decide(
    app: App, user: CurrentUser, examination_id: str, finding_id: str, request: Decision
) -> Finding:
    """Accept a finding, dismiss it, or with null take that back."""

    def finding_in(stored: Examination) -> Finding:
        found = next((each for each in stored.findings if each.id == finding_id), None)
        if found is None:
            raise NotFoundError("Такого замечания нет.")
        return found

    def decided(stored: Examination) -> Examination:
        finding_in(stored).decision = request.decision
        return stored

    record = {"finding": finding_id, "decision": request.decision}
    kind = WorkKind.EXAMINATION
    return finding_in(
        app.works.change(kind, Examination, examination_id, user.name, decided, record)
    )


@router.get("/v1/examinations/{examination_id}/export", **gives_files("docx"))
def export(
    app: App,
    user: CurrentUser,
    examination_id: str,
    report: Annotated[bool, Query(description="A report even if the file was a DOCX.")] = False,
) -> Response:
    """Your DOCX with a comment at each finding that was not dismissed, or else a report."""
    examined = examining.stored(app, examination_id, user.name)
    file = examining.as_docx(app, examined, user.name, as_report=report)
    return attachment(f"pravograph-{examined.id}.docx", file)


async def _read(request: Request) -> tuple[ExaminationRequest, tuple[str, bytes] | None]:
    body = await received(request, MAX_DOCUMENT_BYTES + 2**16)
    try:
        if not request.headers.get("content-type", "").startswith("multipart/form-data"):
            return ExaminationRequest.model_validate_json(body), None
        fields = await _form(request, body)
        upload = fields.pop("file", None)
        file = (
            (upload.filename or "", await upload.read()) if isinstance(upload, UploadFile) else None
        )
        return ExaminationRequest.model_validate({n: v for n, v in fields.items() if v}), file
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error


async def _form(request: Request, body: bytes) -> dict[str, Any]:
    async def whole() -> AsyncIterator[bytes]:
        yield body

    parser = MultiPartParser(request.headers, whole(), max_files=1)  # type: ignore[arg-type]
    # A client's document must not be left in a temporary file.
    parser.spool_max_size = len(body) + 1
    try:
        return dict(await parser.parse())
    except (MultiPartException, ValueError) as error:
        raise BadInputError("Форма повреждена: отправьте один файл в поле file.") from error
