"""An act, and one edition of it."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property


class ActKind(StrEnum):
    """The values begin stored ids, so they never change. A code is a law of its time's kind."""

    CONSTITUTION = "konst"
    FEDERAL_CONSTITUTIONAL_LAW = "fkz"
    FEDERAL_LAW = "fz"
    LAW = "zakon"
    PRESIDENTIAL_DECREE = "ukaz"
    GOVERNMENT_DECREE = "post"
    ORDER = "prikaz"
    PLENUM_RULING = "plenum"
    OTHER = "akt"


@dataclass(frozen=True)
class Act:
    """An act is its kind, date and number: 63-ФЗ alone names two different laws."""

    kind: ActKind
    adopted: date | None
    number: str
    title: str
    # As it stands in a citation: 152-ФЗ, ТК РФ. The four parts of ГК РФ share one.
    name: str
    # Which separately adopted part of a code this is.
    code_part: int | None = None

    @cached_property
    def id(self) -> str:
        number = self.number.upper().removesuffix("-ФЗ").removesuffix("-ФКЗ")
        # A number is unique only with its date. Old codes have no number, and excerpts no date.
        named = "" if self.kind is ActKind.CONSTITUTION else self.name
        words = (self.adopted.isoformat(), number or named) if self.adopted else (self.name,)
        slug = "-".join("".join(c if c.isalnum() else " " for c in " ".join(words)).split())
        return f"{self.kind}-{slug.lower()}"


@dataclass(frozen=True)
class Edition:
    """One text of one act: a Codex node."""

    act: Act
    # «ред. от». It is not always the day that the text took effect.
    amended: date
    effective: date | None = None
    # The file marks the act as repealed. For a given day ask `is_repealed`.
    repealed: bool = False
    ocr: bool = False
    # Hash of the content. Two editions are equal only if their text is, which makes caching safe.
    digest: str = ""
    # The first day on which the act is not law,
    repealed_from: date | None = None
    # or only the date of the repealing act, before which it still was.
    repealed_by: date | None = None
    # `repealed_from` as another loaded edition states it: a repeal ends them all. Never stored.
    ended: date | None = field(default=None, compare=False)

    @cached_property
    def key(self) -> str:
        stated = f"_{self.effective}" if self.effective else ""
        return f"{self.act.id}@{self.amended}{stated}"

    @property
    def applies_from(self) -> date:
        return self.effective or self.amended

    @property
    def repeal_day(self) -> date | None:
        return self.repealed_from or self.ended

    def is_repealed(self, on: date | None = None) -> bool:
        """On a day, today by default. A repeal of which no date is known holds on every day."""
        day = on or date.today()
        if self.repeal_day:
            return day >= self.repeal_day
        return self.repealed and day >= (self.repealed_by or date.min)

    @property
    def repeal_words(self) -> str:
        return "утратил силу" + (f" с {self.repeal_day:%d.%m.%Y}" if self.repeal_day else "")

    @property
    def dates(self) -> str:
        stated = f", действует с {self.effective:%d.%m.%Y}" if self.effective else ""
        return f"ред. от {self.amended:%d.%m.%Y}{stated}"
