"""A document's clauses, and what was found of them."""

from datetime import date
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field

from steering.runs.records.work import Work


class Standing(StrEnum):
    """Worst first."""

    CONFLICTS = "conflicts"
    MISSING = "missing"
    UNDECIDED = "undecided"
    COMPLIES = "complies"

    @property
    def title_ru(self) -> str:
        return {
            Standing.CONFLICTS: "противоречит закону",
            Standing.MISSING: "нет обязательного условия",
            Standing.UNDECIDED: "решать юристу",
            Standing.COMPLIES: "соответствует норме",
        }[self]


class Basis(StrEnum):
    CHECKLIST = "checklist"
    # The document's own reference to the law.
    CITATION = "citation"
    # A provision that the search found, compared by the program or by the chat model.
    COMPARISON = "comparison"
    MODEL = "model"
    # Nothing was decided, and there is nothing in particular to ask.
    NONE = "none"


class ClauseText(BaseModel):
    label: str
    text: str
    is_heading: bool = False


class Law(BaseModel):
    """A provision as the examination read it. `entry` is its label in the run's ledger."""

    entry: str
    key: str
    citation: str
    edition: date
    text: str
    warnings: tuple[str, ...]


class Finding(BaseModel):
    id: str = ""
    # The clause's number. Empty, as `text` is, where a term is missing.
    clause: str
    text: str
    verdict: Standing
    citations: list[str]
    reason: str
    provisions: list[Law]
    basis: Basis
    # The checklist's item.
    item: str = ""
    # The clause's index in `clauses`.
    place: int | None = None
    decision: Literal["accepted", "dismissed"] | None = None

    @property
    def needs_attention(self) -> bool:
        return self.verdict is not Standing.COMPLIES and self.basis is not Basis.NONE


class Present(BaseModel):
    """A required term that the document has. That says nothing of whether it is lawful."""

    title: str
    citation: str
    clause: str


class Examination(Work):
    format: Literal[1] = 1
    examined_on: date
    as_of: date | None = None
    checklist: str | None = None
    clauses: list[ClauseText]
    findings: list[Finding]
    present: list[Present] = Field(default_factory=list)
    missing_acts: list[str] = Field(default_factory=list)
    notices: list[str] = Field(default_factory=list)
    # An earlier examination of nearly the same text.
    previous: str | None = None
