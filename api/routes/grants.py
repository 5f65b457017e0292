"""The tools, and the review of calls that cannot be undone."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import Field, StrictInt

from api.access.user import CurrentUser, Reviewer
from api.routes.dependencies import App
from api.schemas import Request
from steering.tools.bus import ToolResult
from steering.tools.grants import Grant, GrantStatus
from steering.tools.tool import FaultCode, ToolError, ToolSpec

router = APIRouter(tags=["tools"])

_STATUSES = {
    FaultCode.UNKNOWN_TOOL: 404,
    FaultCode.NOT_FOUND: 404,
    FaultCode.FORBIDDEN: 403,
    FaultCode.INVALID_ARGUMENTS: 422,
    FaultCode.UNAVAILABLE: 503,
}


class ToolCall(Request):
    arguments: dict[str, Any] = Field(examples=[{"citation": "ч. 3.1 ст. 21 152-ФЗ"}])
    version: StrictInt | None = Field(None, description="Refuse if the tool's version is another.")
    conversation_id: str | None = Field(
        None, description="The conversation that a reading tool's call joins; `tools` by default."
    )


class Decision(Request):
    comment: str = Field("", max_length=2000)


@router.get("/v1/tools")
def tools(app: App) -> list[ToolSpec]:
    """Each tool with its version and JSON Schemas."""
    return app.tools.specs()


@router.post(
    "/v1/tools/{name}",
    response_model=ToolResult,
    responses={202: {"model": ToolResult, "description": "Not done: see `grant.status`."}},
)
def call(
    app: App, user: CurrentUser, name: str, request: ToolCall, response: Response
) -> ToolResult | Response:
    """Run a reading tool, or ask for a grant. A refusal has `code` and `fields` beside `detail`."""
    try:
        result = app.tools.call(
            name, request.arguments, user, request.version, request.conversation_id
        )
    except ToolError as error:
        return _refusal(error)
    if result.grant and result.grant.status is not GrantStatus.DONE:
        response.status_code = 202
    return result


@router.get("/v1/grants")
def queue(app: App, user: Reviewer) -> list[Grant]:
    """What waits for a reviewer, oldest first: of an opinion, only its unverified claims."""
    return app.tools.queue(user)


@router.get("/v1/grants/{grant_id}")
def grant(app: App, user: CurrentUser, grant_id: str) -> Grant:
    """A grant of your own, or any if you are a reviewer."""
    return app.tools.grant(grant_id, user)


@router.post("/v1/grants/{grant_id}/approve", response_model=Grant)
def approve(
    app: App, user: Reviewer, grant_id: str, decision: Decision | None = None
) -> Grant | Response:
    """Run the call, once. `status` and `error` say how it went."""
    try:
        return app.tools.approve(grant_id, user, (decision or Decision()).comment)
    except ToolError as error:
        return _refusal(error)


@router.post("/v1/grants/{grant_id}/reject")
def reject(app: App, user: Reviewer, grant_id: str, decision: Decision | None = None) -> Grant:
    """Refuse the call."""
    return app.tools.reject(grant_id, user, (decision or Decision()).comment)


def _refusal(error: ToolError) -> Response:
    fields = [field.model_dump() for field in error.fields]
    body = {"detail": str(error), "code": error.code, "fields": fields}
    return JSONResponse(body, _STATUSES.get(error.code, 400))
