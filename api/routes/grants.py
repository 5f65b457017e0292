"""The tools, and the review of calls that cannot be undone."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field, StrictInt

from api.access.user import CurrentUser, Reviewer
from api.routes.dependencies import App, Offset
from api.schemas import Request
from steering.tools.bus import ToolResult
from steering.tools.grants import Grant, GrantStatus
from steering.tools.tool import ToolSpec

router = APIRouter(tags=["tools"])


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
    responses={202: {"model": ToolResult, "description": "Not done: see `grant.status`."}},
)
def call(
    app: App, user: CurrentUser, name: str, request: ToolCall, response: Response
) -> ToolResult:
    """Run a reading tool, or ask for a grant. A refusal has `code` and `fields` beside `detail`."""
    result = app.tools.call(name, request.arguments, user, request.version, request.conversation_id)
    if result.grant and result.grant.status is not GrantStatus.DONE:
        response.status_code = 202
    return result


@router.get("/v1/grants")
def queue(app: App, user: Reviewer) -> list[Grant]:
    """What waits for a reviewer, oldest first. A release has its `preview`."""
    return app.tools.queue(user)


@router.get("/v1/grants/decided")
def decided(
    app: App, user: Reviewer, offset: Offset = 0, limit: Annotated[int, Query(ge=1, le=200)] = 20
) -> list[Grant]:
    """What has been decided, with its outcome, the latest first."""
    return app.tools.decided(user, offset, limit)


@router.get("/v1/grants/{grant_id}")
def grant(app: App, user: CurrentUser, grant_id: str) -> Grant:
    """A grant of your own, or any if you are a reviewer."""
    return app.tools.grant(grant_id, user)


@router.post("/v1/grants/{grant_id}/approve")
def approve(app: App, user: Reviewer, grant_id: str, decision: Decision | None = None) -> Grant:
    """Run the call, once. `status` and `error` say how it went."""
    return app.tools.approve(grant_id, user, (decision or Decision()).comment)


@router.post("/v1/grants/{grant_id}/reject")
def reject(app: App, user: Reviewer, grant_id: str, decision: Decision | None = None) -> Grant:
    """Refuse the call."""
    return app.tools.reject(grant_id, user, (decision or Decision()).comment)


@router.post("/v1/grants/{grant_id}/confirm")
def confirm(app: App, user: Reviewer, grant_id: str, decision: Decision | None = None) -> Grant:
    """Record that a call of unknown outcome was done: the recipient has the opinion."""
    return app.tools.confirm(grant_id, user, (decision or Decision()).comment)
