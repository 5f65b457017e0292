"""An administrative offence's sanction as data: who is liable, to what, from and to how much."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from kg.russian.ranges import Range

ROUBLE = "рубль"
# A multiple or a share of a penalty's `base`: 2 for «двукратный», 3/100 for «трех процентов».
SHARE = "доля"


class Offender(StrEnum):
    CITIZEN = "гражданин"
    OFFICIAL = "должностное лицо"
    ENTREPRENEUR = "индивидуальный предприниматель"
    LEGAL_ENTITY = "юридическое лицо"


class PenaltyKind(StrEnum):
    WARNING = "предупреждение"
    FINE = "штраф"
    CONFISCATION = "конфискация"
    DEPRIVATION = "лишение специального права"
    ARREST = "административный арест"
    EXPULSION = "выдворение"
    DISQUALIFICATION = "дисквалификация"
    SUSPENSION = "приостановление деятельности"
    WORKS = "обязательные работы"
    STADIUM_BAN = "запрет на посещение соревнований"


class Standing(StrEnum):
    # One of the alternatives that «или» and «либо» join.
    MAIN = "main"
    # Comes with the main penalty before it: «с конфискацией».
    ADDED = "added"
    # «с конфискацией или без таковой»
    OPTIONAL = "optional"


@dataclass(frozen=True)
class Amount:
    value: Fraction
    # ROUBLE, SHARE, or a unit of time as it is written: «сутки», «месяц».
    unit: str


@dataclass(frozen=True)
class Penalty:
    # Empty if the text names no one, or someone of another kind: «на водителя».
    who: frozenset[Offender]
    # The text's words for them, which may be narrower: «юридических лиц, являющихся…».
    whom: str
    kind: PenaltyKind
    standing: Standing = Standing.MAIN
    # Equal for a fixed amount. «До девяноста суток» has no least.
    least: Amount | None = None
    most: Amount | None = None
    # The words after the amount: «суммы выручки…», «за каждый случай».
    base: str = ""
    # In roubles, of a fine that is a share: «но не менее…», «и не более…».
    floor: Fraction | None = None
    ceiling: Fraction | None = None
    # Its words in the text, `text[start:end]`, and those that it shares with other offenders'.
    spans: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class Sanction:
    offence: str
    # The offence's numbers, which select this part among its neighbours.
    ranges: tuple[Range, ...]
    # «Повторное совершение…», «…лицом, ранее подвергнутым…»
    is_repeat: bool
    penalties: tuple[Penalty, ...]
    # False if a number was left over or an amount is missing. Compute nothing from it then.
    is_whole: bool
    # Of «влечет» in the text.
    start: int

    def on(self, offender: Offender) -> list[Penalty]:
        """As this text has them. A note may put an entrepreneur with officials or companies."""
        names_anyone = any(penalty.whom for penalty in self.penalties)
        return [p for p in self.penalties if offender in p.who or not names_anyone]
