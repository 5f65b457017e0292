"""What is loaded: acts, provisions, and the differences between editions."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query

from api.health import require_health
from api.holdings import ComparisonOut, Holdings, holdings
from api.routes.dependencies import App
from api.schemas import Cited
from kg.store.diff import compare
from kg.store.explanations import look_up_explained

router = APIRouter(tags=["library"])


@router.get("/health")
def health(app: App) -> dict[str, str]:
    """200 once the given files are loaded and a question can be answered and recorded."""
    require_health(app)
    return {"status": "ok"}


@router.get("/v1/acts")
def acts(app: App) -> Holdings:
    """The loaded editions, and the missing acts that they cite most."""
    return holdings(app.library)


@router.get("/v1/provisions")
def provisions(
    app: App,
    cite: Annotated[str, Query(max_length=1000, examples=["ч. 3.1 ст. 21 152-ФЗ"])],
    as_of: date | None = None,
) -> Cited:
    """The provision that a citation names, with its children and what explains it."""
    return Cited.explained(look_up_explained(app.library, cite, as_of), as_of)


@router.get("/v1/diff")
def diff(
    app: App,
    act: Annotated[str, Query(max_length=1000, examples=["152-ФЗ"])],
    since: Annotated[date | None, Query(alias="from")] = None,
    until: Annotated[date | None, Query(alias="to")] = None,
) -> ComparisonOut:
    """The editions that applied on two days, by default the last two, compared word by word."""
    return ComparisonOut.of(compare(app.library, act, since, until))
