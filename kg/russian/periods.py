"""A period as a person types it, and the periods in a provision with what each runs from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from kg.errors import BadInputError
from kg.russian.quantities import Quantity, find_quantities
from kg.russian.words import Phrase, printed, read_words

_MONTHS = {"месяц": 1, "квартал": 3, "год": 12}
_DAYS = {"день": 1, "сутки": 1, "неделя": 7}
_UNITS = {*_MONTHS, *_DAYS, "час"}
_HALF_MONTH_DAYS = 15
_MOST_YEARS = 100
_EVENT_WORDS = 8
_SHORT = {r"(?:р|раб)\.? ?(?:д|дн)\b\.?": "рабочих дней", r"к\. ?д\b\.?": "календарных дней"}
_SINCE = re.compile(
    r" (?:срок )?((?:со? (?:дня|даты|момента)|после|до(?! истечения|стижения)) [^,.;:()]{3,120})"
)


@dataclass(frozen=True)
class Period:
    """Months and days go together. Working days and hours stand alone."""

    months: int = 0
    days: int = 0
    working_days: int = 0
    hours: int = 0
    # Those that it was written in.
    units: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Term:
    words: str
    # «со дня предъявления требования», «до увольнения».
    since: str

    @property
    def runs_back(self) -> bool:
        return self.since.startswith("до ")


def read_period(text: str) -> Period:
    said = text.strip().lower()
    for short, full in _SHORT.items():
        said = re.sub(short, f" {full}", said)
    parts = find_quantities(Phrase(read_words(f"в течение {said}")))
    is_plain = parts and all(part.unit in _UNITS for part in parts)
    is_one = len({part.unit for part in parts}) == len(parts) and "или" not in said.split()
    if not (is_plain and is_one) or re.search(r"(?:^|\s)[-−–]\s?\d|\d ?[-–] ?\d", said):
        raise BadInputError(
            f"Не понят срок «{text}»: напишите, например, «10 рабочих дней» или «3 года»."
        )
    amounts = dict.fromkeys(("months", "days", "working_days", "hours"), Fraction(0))
    for part in parts:
        name, factor = _measure(part)
        amounts[name] += part.value * factor
    if amounts["months"] % 1 == Fraction(1, 2):
        amounts["months"] -= Fraction(1, 2)
        amounts["days"] += _HALF_MONTH_DAYS
    if any(amount % 1 for amount in amounts.values()) or not any(amounts.values()):
        raise BadInputError(f"Срок «{text}» должен быть целым числом часов, дней или месяцев.")
    whole = {name: int(amount) for name, amount in amounts.items()}
    period = Period(**whole, units=frozenset(part.unit for part in parts))
    if (period.working_days or period.hours) and len(parts) > 1:
        raise BadInputError(
            "Часы и рабочие дни не складываются с другими сроками: считайте порознь."
        )
    days = period.months * 30 + period.days + period.working_days + period.hours // 24
    if days > _MOST_YEARS * 366:
        raise BadInputError(f"Срок длиннее {_MOST_YEARS} лет.")
    return period


def terms_in(text: str) -> Iterator[Term]:
    """Only those that say what they run from."""
    phrase = Phrase(read_words(text))
    for quantity in find_quantities(phrase):
        words = phrase.at(quantity.place)
        since = _SINCE.match(text, words[-1].end) if words else None
        if since and quantity.unit in _UNITS and not quantity.per:
            yield Term(printed(words, len(words)), _opening(since[1]))


def _measure(part: Quantity) -> tuple[str, int]:
    if part.counting in ("рабочий", "банковский"):
        if part.unit != "день":
            raise BadInputError("Рабочими считаются только дни: часы и недели зависят от графика.")
        return "working_days", 1
    if part.unit == "час":
        return "hours", 1
    return ("months", _MONTHS[part.unit]) if part.unit in _MONTHS else ("days", _DAYS[part.unit])


def _opening(since: str) -> str:
    """With no comma after the event, the rest of the sentence runs on."""
    words = re.split(" (?:либо|или) со? ", since)[0].split()
    return " ".join(words[:_EVENT_WORDS]) + "…" * (len(words) > _EVENT_WORDS)
