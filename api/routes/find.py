"""GET /v1/find: every place that has given words."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response

from api.finding import MAX_LIMIT, MOST_EXPORTED, Found, Sought, find, found_blocks, found_rows
from api.routes.dependencies import App, Offset
from api.routes.files import attachment, gives_files
from api.spreadsheet import as_csv
from kg.errors import BadInputError
from kg.law.act import ActKind
from steering.opinion.formats import docx

router = APIRouter(tags=["search"])


def _sought(
    q: Annotated[str, Query(examples=['"десяти рабочих дней" -уведомление'])],
    act: Annotated[list[str] | None, Query(max_length=100)] = None,
    kind: Annotated[list[ActKind] | None, Query()] = None,
    as_of: date | None = None,
) -> Sought:
    return Sought(q, list(filter(None, act or ())), kind or (), as_of)


Wanted = Annotated[Sought, Depends(_sought)]


@router.get("/v1/find")
def places(
    app: App,
    sought: Wanted,
    offset: Offset = 0,
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = 20,
) -> Found:
    """Provisions with all the words in any form and each "phrase" as typed, less any -word."""
    return find(app.library, sought, offset, limit)


@router.get("/v1/find/export", **gives_files("csv", "docx"))
def export(
    app: App,
    sought: Wanted,
    form: Annotated[Literal["csv", "docx"], Query(alias="format")] = "csv",
) -> Response:
    """All the hits in one file."""
    found = find(app.library, sought, 0, MOST_EXPORTED)
    if found.total > MOST_EXPORTED:
        raise BadInputError(f"Найдено больше {MOST_EXPORTED} положений: сузьте запрос.")
    file = as_csv(found_rows(found)) if form == "csv" else docx(found_blocks(sought.query, found))
    return attachment(f"pravograph-find.{form}", file)
