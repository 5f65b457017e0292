"""POST /v1/search."""

from datetime import date

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from api.routes.dependencies import App
from api.schemas import Question, Request
from api.search_result import SearchOut
from kg.law.act import ActKind
from kg.store.asked import as_asked
from retrieval.options import MAX_K, Mode

router = APIRouter()


class SearchRequest(Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"query": "срок уведомления об утечке данных", "k": 5}]}
    )

    query: Question
    mode: Mode | None = None
    k: int | None = Field(None, ge=1, le=MAX_K)
    as_of: date | None = None
    acts: list[str] | None = Field(None, max_length=100)
    kinds: list[ActKind] | None = None


@router.post("/v1/search")
def search(request: SearchRequest, app: App) -> SearchOut:
    """Find provisions, best first, with their triplets and the context that a model would read."""
    chosen = app.library.shelf(request.as_of, request.acts or ()).of_kinds(request.kinds or ())
    shelf = as_asked(chosen, request.query)
    result = app.searcher.search(request.query, shelf, request.mode, request.k)
    return SearchOut.of(result, request.as_of)
