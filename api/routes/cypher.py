"""The Cypher console over HTTP."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from api.routes.dependencies import App
from api.schemas import Request
from kg.console.running import QueryResult

router = APIRouter(tags=["cypher"])


class CypherRequest(Request):
    query: str = Field(examples=["MATCH (c:Codex) RETURN c.name, c.edition"])
    parameters: dict[str, Any] | None = None


@router.post("/v1/cypher")
def cypher(app: App, request: CypherRequest) -> QueryResult:
    """Run a read-only query. One that is refused, or runs out of time, is a 400."""
    return app.console.run(request.query, request.parameters)
