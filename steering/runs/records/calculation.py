"""A computed date, sum or fine, with its working. They are stored, so fields are only added."""

import datetime as dt
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

from steering.runs.records.work import Work

# A number in JSON. Up to the largest sum allowed, a double prints back the same kopecks.
Money = Annotated[Decimal, PlainSerializer(float, when_used="json")]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Working(_Record):
    """One step, and the provision behind it. `key` is empty if that is not loaded."""

    text: str
    citation: str = ""
    key: str = ""


class Deadline(_Record):
    start: dt.date
    period: str
    date: dt.date
    # Of a period in hours whose start has a time.
    time: dt.time | None = None
    # It depends on a year whose moved days off are not known.
    provisional: bool = False
    steps: tuple[Working, ...]
    warnings: tuple[str, ...] = ()

    @property
    def words(self) -> str:
        clock = f" {self.time:%H:%M}" if self.time else ""
        return f"{self.date:%d.%m.%Y}{clock}{' (предварительно)' * self.provisional}"


class Row(_Record):
    first_day: dt.date
    last_day: dt.date
    days: int
    base: Money
    rate: str
    formula: str
    amount: Money


class Sum(_Record):
    rule: str
    title: str
    amount: Money
    first_day: dt.date
    last_day: dt.date
    total: Money
    rows: tuple[Row, ...]
    steps: tuple[Working, ...]
    warnings: tuple[str, ...] = ()


class Fine(_Record):
    """A sanction's own words for one offender, or for all if none was named."""

    citation: str
    key: str
    offence: str
    penalties: tuple[str, ...]
    # The article's notes on that offender, and the provision's warnings.
    warnings: tuple[str, ...] = ()


class Calculation(Work):
    format: Literal[1] = 1
    deadline: Deadline | None = None
    sum: Sum | None = None


class FactKind(StrEnum):
    DATE = "date"
    # A date with a time of day.
    MOMENT = "moment"
    SUM = "sum"
    COUNT = "count"
    # «01.03.2026-10.03.2026; …»
    PERIODS = "periods"
    ORGANISATION = "organisation"
    PERSON = "person"
    TEXT = "text"


class Fact(_Record):
    """Read from the user's words, or given by them. An empty `value` is a fact that is missing."""

    name: str
    title: str
    kind: FactKind
    value: str = ""
    # The words around it in the question.
    words: str = ""
    is_given: bool = False


class Worked(_Record):
    """A calculation in an answer. With no result, it is an offer: `needs` says what is lacking."""

    name: str = ""
    title: str
    citation: str = ""
    deadline: Deadline | None = None
    sum: Sum | None = None
    fines: tuple[Fine, ...] = ()
    needs: str = ""
    # The fields of a request that would compute it.
    request: dict[str, str] = Field(default_factory=dict)


class Paper(_Record):
    """A draft that can be made from the answer."""

    template: str
    title: str
