"""The formulas, and the check that the loaded law still has the words they were written on."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path

import data
from kg.citations.resolving import look_up
from kg.errors import BadInputError
from kg.law.shelf import Shelf
from steering.procedures.approval import has_changed
from steering.procedures.loading import read_as
from steering.procedures.model import Frozen, Lines
from steering.runs.records.calculation import Working

DATA = Path(data.__file__).parent


class Formula(Frozen):
    rule: str
    title: str
    cite: Lines
    # Empty where the contract sets it.
    rate: str = ""
    # In per cent of the sum.
    cap: Decimal | None = None
    # Before this day the provision had another formula.
    since: date = date.min
    note: str = ""


class Formulas(Frozen):
    format: int
    formulas: tuple[Formula, ...]
    written_on: dict[str, str]


@cache
def formulas() -> Formulas:
    return read_as(Formulas, DATA / "formulas.yaml")[0]


@dataclass
class Worksheet:
    """The steps of one calculation, and what stands against relying on them."""

    shelf: Shelf
    steps: list[Working] = field(default_factory=list)
    _warnings: dict[str, None] = field(default_factory=dict)

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(self._warnings)

    def warn(self, text: str) -> None:
        self._warnings[text] = None

    def step(self, text: str, citation: str = "") -> None:
        key = self._checked(citation) if citation else ""
        self.steps.append(Working(text=text, citation=citation, key=key))

    def _checked(self, citation: str) -> str:
        try:
            found = look_up(citation, self.shelf)
        except BadInputError:
            self.warn(f"Норма {citation} не загружена: расчёт не сверен с её текстом.")
            return ""
        if has_changed(formulas().written_on, citation, found):
            self.warn(
                f"Формула написана по другому тексту {citation}: перечитайте норму, расчёт может "
                "быть неверен."
            )
        for warning in (each for provision in found for each in provision.warnings()):
            self.warn(f"{citation}: {warning}")
        return found[0].key
