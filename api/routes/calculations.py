"""Deadlines and sums. Each result is kept for its owner; erase its conversation to erase it."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from api import calculating
from api.access.user import CurrentUser
from api.calculating import DeadlineOut, SumOut
from api.routes.dependencies import App
from api.routes.files import attachment, gives_files
from kg.errors import BadInputError
from steering.calculations.grounds import Formula, formulas
from steering.calculations.requests import DeadlineRequest, SumRequest
from steering.runs.records.calculation import Calculation
from steering.runs.works import WorkKind

router = APIRouter(tags=["calculations"])


class Rules(BaseModel):
    formulas: tuple[Formula, ...]
    key_rate_known_until: date


@router.post("/v1/calculations/deadline")
def deadline(app: App, user: CurrentUser, request: DeadlineRequest) -> DeadlineOut:
    """The last day of a period, with each step and its provision."""
    return calculating.deadline(app, request, user.name)


@router.post("/v1/calculations/sum")
def total(app: App, user: CurrentUser, request: SumRequest) -> SumOut:
    """Interest or a penalty, as a table by period."""
    return calculating.total(app, request, user.name)


@router.get("/v1/calculations/rules")
def rules(app: App) -> Rules:
    """What `rule` can be, and the day to which the key rate is known."""
    known_until = app.key_rates.table().known_until
    return Rules(formulas=formulas().formulas, key_rate_known_until=known_until)


@router.get("/v1/calculations/{calculation_id}")
def calculation(app: App, user: CurrentUser, calculation_id: str) -> Calculation:
    """As it was computed."""
    return app.works.get(WorkKind.CALCULATION, Calculation, calculation_id, user.name)


@router.get("/v1/calculations/{calculation_id}/export", **gives_files("docx", "xlsx"))
def export(
    app: App,
    user: CurrentUser,
    calculation_id: str,
    form: Annotated[Literal["docx", "xlsx"], Query(alias="format")] = "docx",
) -> Response:
    """A sum's table."""
    stored = calculation(app, user, calculation_id)
    if stored.sum is None:
        raise BadInputError("В файл выгружается только расчёт суммы.")
    return attachment(f"pravograph-{stored.id}.{form}", calculating.as_file(stored.sum, form))
