"""A clause's figure against a provision's limit, across units and in the right direction."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction

from kg.russian.quantities import Quantity, find_quantities
from kg.russian.words import Phrase, printed, read_words

_TIME = r"(\d\d?)(?:[:.\-](\d\d))?(?: ?ч\w*\.?)?(?: (\d\d) мин\w*\.?)?"
_CLOCK = re.compile(rf"\bс {_TIME} до {_TIME}")
# Such a figure says when something begins or whom it concerns, not how much of it there is.
_ASIDE = re.compile(
    r"(?:через|спустя|истечени\w+|после|возраст\w*(?: (?:до|от))?"
    r"|старше|моложе|достиг\w+|первы\w+)$"
)
_DAYS = {"неделя": (7, 7), "месяц": (28, 31), "квартал": (90, 92), "год": (365, 366)}
_HOURS = ("минута", "час")


@dataclass(frozen=True)
class Figure:
    quantity: Quantity
    words: str


class Comparison(Enum):
    WITHIN = auto()
    BEYOND = auto()
    # Ninety days may be more or less than three months.
    UNSURE = auto()


def figures_in(text: str) -> list[Figure]:
    """«с 12:00 до 13:00» is sixty minutes."""
    phrase = Phrase(read_words(_CLOCK.sub(_minutes, text)))
    found = []
    for quantity in find_quantities(phrase):
        before = " ".join(word.text for word in phrase.words[: quantity.place.start][-2:])
        is_year = quantity.unit == "год" and quantity.value > 1000
        is_bare = quantity.adjectival and quantity.value == 1
        if not (_ASIDE.search(before) or is_year or is_bare):
            found.append(Figure(quantity, printed(phrase.at(quantity.place))))
    return found


def figure_of(text: str) -> Figure | None:
    found = figures_in(text)
    return replace(found[0], words=text) if len(found) == 1 else None


def comparable(figures: Sequence[Figure], limit: Figure, units: Sequence[str]) -> Iterator[Figure]:
    wanted = limit.quantity
    for figure in figures:
        given = figure.quantity
        is_alike = _kind(given) == _kind(wanted) and (not units or given.unit in units)
        # With no «в неделю», eight hours are a day's and forty-eight a week's.
        is_like_span = given.per == wanted.per or (not given.per and given.value > wanted.value / 2)
        if is_alike and (not wanted.per or is_like_span):
            yield figure


def compare(figure: Figure, limit: Figure, *, is_ceiling: bool) -> Comparison:
    given, allowed = figure.quantity, limit.quantity
    is_working = (given.counting == "рабочий", allowed.counting == "рабочий")
    if given.measure[1] == allowed.measure[1] and is_working[0] == is_working[1]:
        ours, theirs = (given.measure[0],) * 2, (allowed.measure[0],) * 2
    else:
        ours, theirs = _span(given), _span(allowed)
    low, high = (ours, theirs) if is_ceiling else (theirs, ours)
    if low[1] <= high[0]:
        return Comparison.WITHIN
    return Comparison.BEYOND if low[0] > high[1] else Comparison.UNSURE


def _kind(quantity: Quantity) -> str:
    if quantity.unit == "процент" or (not quantity.unit and quantity.value < 1):
        return "share"
    return "hours" if quantity.unit in _HOURS else quantity.dimension


def _span(quantity: Quantity) -> tuple[Fraction, Fraction]:
    """The least and the most that it can be, in days or as a share."""
    value = quantity.value
    if quantity.unit == "процент":
        return value / 100, value / 100
    if quantity.counting == "рабочий":
        # From a six-day week begun on a Monday to a five-day one begun on a Friday.
        return value + (value - 1) // 6, value + 2 * -(-value // 5)
    if quantity.unit == "месяц" and value > 1:
        return value * 30 - 1, value * Fraction(92, 3) + 1
    least, most = _DAYS.get(quantity.unit, (1, 1))
    return value * least, value * most


def _minutes(clock: re.Match[str]) -> str:
    hour, *minute, end_hour, one, other = (int(part or 0) for part in clock.groups())
    minutes = (end_hour - hour) * 60 + one + other - sum(minute)
    # «с 14 до 18 лет» is no time of day.
    is_time = any(clock.groups()[1:3]) or "ч" in clock[0]
    return f"{minutes} минут" if is_time and minutes > 0 else clock[0]
