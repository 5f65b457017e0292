"""What a calculation is asked with: by a route, a command, a tool or a procedure's step."""

import datetime as dt
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from kg.errors import BadInputError

_FIRST_YEAR, _LAST_YEAR = 1992, 2100
_MOST_ROUBLES = 10**13
_MOST_LISTED = 500


def _plausible(day: dt.date) -> dt.date:
    if not _FIRST_YEAR <= day.year <= _LAST_YEAR:
        raise BadInputError(f"Год {day.year} вне пределов {_FIRST_YEAR}–{_LAST_YEAR}.")
    return day


def _money(amount: Decimal) -> Decimal:
    if not 0 < amount < _MOST_ROUBLES:
        raise BadInputError("Сумма должна быть больше нуля и меньше десяти триллионов рублей.")
    if amount != round(amount, 2):
        raise BadInputError("В сумме не может быть долей копейки.")
    return amount


Day = Annotated[dt.date, AfterValidator(_plausible)]
Roubles = Annotated[Decimal, AfterValidator(_money)]
Percent = Annotated[Decimal, Field(gt=0, le=1000, decimal_places=4)]


class _Request(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Days(_Request):
    """Both days count."""

    first_day: Day
    last_day: Day

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.last_day < self.first_day:
            raise BadInputError(
                f"Конец периода {self.last_day:%d.%m.%Y} раньше начала {self.first_day:%d.%m.%Y}."
            )
        return self


class Counting(StrEnum):
    # ст. 191–193 ГК РФ.
    CIVIL = "civil"
    # ст. 14 ТК РФ: from the next day, or from the day itself where rights arise.
    LABOUR = "labour"
    LABOUR_ARISING = "labour_arising"


class DeadlineRequest(_Request):
    start: Day = Field(description="The event's day.")
    period: str = Field(min_length=1, max_length=200, examples=["10 рабочих дней"])
    time: dt.time | None = Field(None, description="Of the event, for a period in hours.")
    counting: Counting = Counting.CIVIL
    before: bool = Field(False, description="Count back: «не позднее чем за три дня до».")
    excluded: tuple[Days, ...] = Field(
        (), max_length=_MOST_LISTED, description="Days that do not count, such as sick leave."
    )
    suspended: tuple[Days, ...] = Field(
        (), max_length=_MOST_LISTED, description="Obstacles to a suit under п. 1 ст. 202 ГК РФ."
    )


class Payment(_Request):
    day: Day
    amount: Roubles


class SumRequest(Days):
    rule: str = Field(min_length=1, max_length=200, examples=["ст. 395 ГК РФ"])
    amount: Roubles = Field(examples=[100000])
    payments: tuple[Payment, ...] = Field(
        (), max_length=_MOST_LISTED, description="Part payments of the sum itself."
    )
    rate: str = Field("", max_length=100, description="The contract's: «0,1% в день».")
    cap: Percent | None = Field(None, description="The contract's limit, in per cent of the sum.")
    key_rates: dict[Day, Percent] = Field(
        default_factory=dict,
        max_length=_MOST_LISTED,
        description="Past the table's end: each rate from its first day, up to `last_day`.",
    )
