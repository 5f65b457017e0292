"""The register of a party's duties and powers."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel

from api.routes.dependencies import App
from api.routes.files import attachment, gives_files
from kg.store import duties
from kg.store.duties import INCOMPLETE, Registered
from steering.opinion.sheets import xlsx

router = APIRouter(tags=["graph"])

_COLUMNS = {
    "Норма": 26,
    "Кто": 30,
    "Модальность": 14,
    "Что": 70,
    "Срок": 28,
    "Условие": 40,
    "Ответственность": 60,
    "Предупреждения": 40,
}


class Register(BaseModel):
    # Every party of these acts, with the number of its rows.
    parties: dict[str, int]
    duties: list[Registered]
    notice: str = INCOMPLETE


@dataclass(frozen=True)
class Asked:
    party: Annotated[str, Query(max_length=1000, description="One of `parties`.")] = ""
    act: Annotated[list[str] | None, Query(max_length=100)] = None
    as_of: date | None = None


@router.get("/v1/duties")
def register(app: App, asked: Annotated[Asked, Depends()]) -> Register:
    """What a party must, may or may not do. With no party, the bans on everyone."""
    shelf = app.library.shelf(asked.as_of, list(filter(None, asked.act or ())))
    found = duties.register(shelf, app.library.shelf(asked.as_of), asked.party)
    return Register(parties=duties.parties(shelf), duties=found)


@router.get("/v1/duties/export", **gives_files("xlsx"))
def export(app: App, asked: Annotated[Asked, Depends()]) -> Response:
    """The same as a spreadsheet."""
    rows = [
        (
            *(duty.citation, duty.who, duty.modality.value, duty.action, duty.deadline),
            *(duty.condition, "\n".join(duty.penalties), " ".join(duty.warnings)),
        )
        for duty in register(app, asked).duties
    ]
    return attachment("pravograph-duties.xlsx", xlsx([INCOMPLETE], _COLUMNS, rows))
