"""The caller's own conversations."""

from typing import Annotated

from fastapi import APIRouter, Query

from api.access.user import CurrentUser
from api.routes.dependencies import App, Offset
from kg.errors import NotFoundError
from steering.runs.erasure import Erasure, erase_conversation, owners_of
from steering.runs.model import Conversation, Run

router = APIRouter(tags=["conversations"])


@router.get("/v1/conversations")
def conversations(
    app: App,
    user: CurrentUser,
    limit: Annotated[int, Query(ge=1, le=500)] = 50,
    offset: Offset = 0,
) -> list[Conversation]:
    """The most recently active first."""
    return app.runs.conversations(user.name, limit, offset)


@router.get("/v1/conversations/{conversation_id}")
def conversation(app: App, user: CurrentUser, conversation_id: str) -> list[Run]:
    """Its runs, oldest first: none, if it holds only calls of the reading tools."""
    runs = app.runs.conversation(conversation_id, user.name)
    if runs or user.name in owners_of(app.runs.database, conversation_id):
        return runs
    raise NotFoundError("Беседа не найдена.")


@router.delete("/v1/conversations/{conversation_id}")
def erase(app: App, user: CurrentUser, conversation_id: str) -> Erasure:
    """Erase its runs, tool calls, ledgers, grants and audit texts. The chain still verifies."""
    return erase_conversation(app.runs.database, conversation_id, user.name, by="owner")
