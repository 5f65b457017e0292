"""The portal's replies, as far as they are read. They come over plain HTTP and are not trusted."""

import re
from datetime import date, datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from kg.russian.dates import dates_in

# «199. на 01.03.2027 (№ 246-ФЗ от 26.07.2026), …». A court's ruling, № 5-П, rewords nothing.
_AMENDMENT = re.compile(r"№ ?(?!\d+-П\b)[^\s()]{1,30} от ([\d.]{10})")
# Editions of these types have no day, or never take effect.
_NEVER_DUE = (1, 2)

Day = Annotated[date, BeforeValidator(lambda day: datetime.strptime(str(day), "%Y%m%d").date())]
Words = Annotated[
    str,
    BeforeValidator(lambda words: words or ""),
    AfterValidator(lambda words: " ".join(words[:3000].split())),
]
OrNone = BeforeValidator(lambda items: items or [])


class Card(BaseModel):
    hash: str = Field(alias="dochash", pattern=r"^\w{1,128}$")
    title: Words = Field("", alias="docnames")
    # «Кодекс Российской Федерации от 30.12.2001 № 197-ФЗ».
    requisites: Words = Field("", alias="docpassing")
    number: Words = Field("", alias="docpass0number")
    adopted: Day = Field(alias="docpass0date")
    state: Words = Field("", alias="docstate")

    @property
    def is_repealed(self) -> bool:
        return bool(re.match(r"(?i)утратил|не действует|отмен[её]н", self.state))


class Page(BaseModel):
    """Where nothing is found, `docs` is absent."""

    cards: Annotated[list[Card], OrNone] = Field([], alias="docs")
    total: int | None = Field(None, alias="docscount")


class Redaction(BaseModel):
    id: int = Field(alias="redid")
    # The day that it takes effect.
    day: Day = Field(alias="reddate")
    caption: Words = Field("", alias="redcaption")
    type: int | None = Field(0, alias="redtype")
    is_actual: bool | None = Field(False, alias="actual")
    # An edition is listed before its text is ready.
    is_completed: bool | None = Field(None, alias="redcompleted")
    has_contents: bool | None = Field(None, alias="hascontent")

    @property
    def is_due(self) -> bool:
        return self.type not in _NEVER_DUE

    @property
    def amended(self) -> date | None:
        """The date of the act that made it."""
        return max(dates_in(" ".join(_AMENDMENT.findall(self.caption))), default=None)


class Redactions(BaseModel):
    hash: str | None = Field(None, alias="dochash")
    listed: Annotated[list[Redaction], OrNone] = Field([], alias="redactions")
    # In Moscow, where editions take effect.
    today: Annotated[date, BeforeValidator(lambda moment: str(moment)[:10])] = Field(
        default_factory=date.today, alias="serverdate"
    )


class Text(BaseModel):
    html: Annotated[str, BeforeValidator(lambda html: html or "")] = Field("", alias="redtext")


class Heading(BaseModel):
    unit: Words = ""
    caption: Words = ""


class Contents(BaseModel):
    headings: Annotated[list[Heading], OrNone] = Field([], alias="data")


def error_in(reply: Any) -> str:
    """A failure comes with status 200."""
    error = reply.get("error") if isinstance(reply, dict) else None
    return "" if error in (None, "", "None") else " ".join(str(error)[:200].split())
