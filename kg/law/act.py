"""An act, and one edition of it."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import date, datetime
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
    # A постановление of any body but the federal government and the courts.
    RESOLUTION = "postanovlenie"
    DIRECTIVE = "rasp"
    # A review of practice, or an information letter of a court's Presidium.
    PRACTICE_REVIEW = "obzor"
    # A court's постановление or определение in one case.
    COURT_RULING = "sud"
    LETTER = "pismo"
    OTHER = "akt"


class Force(StrEnum):
    """How far an act binds, from the strongest down. The values are in the API and in ledgers."""

    LAW = "law"
    SUBORDINATE = "subordinate"
    # The act was loaded under a bare title, which does not tell.
    UNKNOWN = "unknown"
    EXPLANATION = "explanation"
    NON_BINDING = "non_binding"

    @property
    def label(self) -> str:
        return _FORCE_LABELS[self]

    @property
    def explains(self) -> bool:
        """It comments on the law and is not a part of it."""
        return self in (Force.EXPLANATION, Force.NON_BINDING)


_FORCE_LABELS = {
    Force.LAW: "закон",
    Force.SUBORDINATE: "подзаконный акт",
    Force.UNKNOWN: "иной акт",
    Force.EXPLANATION: "разъяснение суда",
    Force.NON_BINDING: "письмо, не имеет обязательной силы",
}
_FORCES = {
    ActKind.CONSTITUTION: Force.LAW,
    ActKind.FEDERAL_CONSTITUTIONAL_LAW: Force.LAW,
    ActKind.FEDERAL_LAW: Force.LAW,
    ActKind.LAW: Force.LAW,
    ActKind.PLENUM_RULING: Force.EXPLANATION,
    ActKind.PRACTICE_REVIEW: Force.EXPLANATION,
    ActKind.COURT_RULING: Force.EXPLANATION,
    ActKind.LETTER: Force.NON_BINDING,
}
_STATE = re.compile(r"\b(?:РФ|России)\b")
_TOP_WORDS = {"st": "ст.", "p": "п.", "_": "абз.", "table": "таблица"}
_TOP = re.compile(rf"(?:annex.+?-)?({'|'.join(_TOP_WORDS)})(.+)")
_NAMED_TOPS = 4


@dataclass(frozen=True)
class Act:
    """An act is its kind, date, number and issuer: 63-ФЗ alone names two different laws."""

    kind: ActKind
    adopted: date | None
    number: str
    title: str
    # As it stands in a citation: 152-ФЗ, ТК РФ. The four parts of ГК РФ share one.
    name: str
    # Which separately adopted part of a code this is.
    code_part: int | None = None
    # In the genitive: ФСТЭК России, Московской области. Empty where the kind alone tells it: for
    # federal laws, and the decrees of the President, the Government and the Supreme Court's Plenum.
    issuer: str = ""

    @property
    def force(self) -> Force:
        if self.kind is ActKind.OTHER and not self.issuer:
            return Force.UNKNOWN
        return _FORCES.get(self.kind, Force.SUBORDINATE)

    @cached_property
    def id(self) -> str:
        number = self.number.upper().removesuffix("-ФЗ").removesuffix("-ФКЗ")
        # A number is unique only with its date. Old codes have no number, and excerpts no date.
        named = "" if self.kind is ActKind.CONSTITUTION else self.name
        words: tuple[str, ...]
        words = (self.adopted.isoformat(), number or named) if self.adopted else (self.name,)
        if self.kind is ActKind.PRACTICE_REVIEW and "(" in number:
            # «№ 2 (2023)» holds its year, and is often cited with no date.
            words = (number,)
        elif self.adopted and number:
            words = (*words, _STATE.sub("", self.issuer))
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
    # Empty for a whole act. For an excerpt, how the ids of its top-level provisions end: st374.
    excerpt: tuple[str, ...] = ()
    # Where and when its text was downloaded; unset for a user's file.
    fetched_from: str = field(default="", compare=False)
    fetched_at: datetime | None = field(default=None, compare=False)

    @cached_property
    def key(self) -> str:
        stated = f"_{self.effective}" if self.effective else ""
        return f"{self.act.id}@{self.amended}{stated}{self._extent}"

    @cached_property
    def series(self) -> str:
        """Only editions of one series succeed each other: the whole act's, or one excerpt's."""
        return self.act.id + self._extent

    @property
    def _extent(self) -> str:
        if len(self.excerpt) < 2:
            return "".join(f"~{top}" for top in self.excerpt)
        return (
            f"~{self.excerpt[0]}-{hashlib.sha256(' '.join(self.excerpt).encode()).hexdigest()[:8]}"
        )

    @property
    def excerpt_words(self) -> str:
        """What an excerpt holds: ст. 7, 9."""
        tops = [top for top in map(_TOP.fullmatch, self.excerpt) if top]
        if not tops:
            return ""
        numbers = [top[2] for top in tops if top[1] == tops[0][1]]
        rest = f" и ещё {len(tops) - _NAMED_TOPS}" if len(numbers) > _NAMED_TOPS else ""
        return f"{_TOP_WORDS[tops[0][1]]} {', '.join(numbers[:_NAMED_TOPS])}{rest}"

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
        part = f", выдержка: {self.excerpt_words}" if self.excerpt else ""
        return f"ред. от {self.amended:%d.%m.%Y}{stated}{part}"
