"""Dates as acts and their publishers print them."""

import re
from contextlib import suppress
from datetime import date, datetime

from kg.errors import BadInputError

_MONTHS = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря"
_MONTH_NUMBERS = {name: number for number, name in enumerate(_MONTHS.split(), 1)}
# Each month in any case.
MONTH = "|".join("ма[йяе]\\b" if name == "мая" else name[:-1] for name in _MONTH_NUMBERS)
DATE = (
    r"(?<![\d.])(?:\d\d?\.\d\d\.(?:\d{4}|\d\d(?= ?(?:г|[N№])))"
    rf"|[\"«]?\d\d?[\"»]? (?:{_MONTHS.replace(' ', '|')}) \d{{4}})(?!\d)"
)
DAY_AND_MONTH = rf"(?<![\d.])\d\d? (?:{_MONTHS.replace(' ', '|')})"
_DATE = re.compile(DATE, re.IGNORECASE)


def dates_in(text: str) -> list[date]:
    found = []
    for printed in _DATE.findall(text):
        day, month, year = re.findall(r"\w+", printed.lower())
        # Two-digit years are a habit of the last century.
        full_year = int(year) if len(year) == 4 else int(year) + (1900 if year > "30" else 2000)
        with suppress(ValueError):
            found.append(date(full_year, _MONTH_NUMBERS.get(month) or int(month), int(day)))
    return found


def read_date(text: str) -> date:
    """One date, as a person types it."""
    for form in ("%Y-%m-%d", "%d.%m.%Y"):
        with suppress(ValueError):
            return datetime.strptime(text.strip(), form).date()
    if len(found := dates_in(text)) == 1:
        return found[0]
    raise BadInputError(f"Не понята дата «{text}»: напишите 2024-08-08 или 08.08.2024.")
