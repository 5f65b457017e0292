"""The federal production calendar, for a five-day week."""

from datetime import date, timedelta
from functools import cache

DAY = timedelta(days=1)
_SATURDAY = 5
# 8 March 2014 was a Saturday, and the library does not move it.
_OMITTED_DAYS_OFF = frozenset({date(2014, 3, 10)})


def is_known(year: int) -> bool:
    """Whether the government's decree on that year's moved days is in the library."""
    from holidays.countries.russia import RussiaStaticHolidays

    return year in RussiaStaticHolidays.special_public_holidays


def is_working(day: date) -> bool:
    days_off, worked = _year(day.year)
    return day in worked or not (day in days_off or day.weekday() >= _SATURDAY)


@cache
def _year(year: int) -> tuple[set[date], set[date]]:
    """The holidays and moved days off, and the weekend days that are worked."""
    from holidays.countries.russia import Russia

    calendar = Russia(years=year)
    days_off = {*calendar, *_OMITTED_DAYS_OFF}
    # With no decree, ч. 2 ст. 112 ТК РФ still moves a weekend's holiday, except January's.
    for day in () if is_known(year) else sorted(calendar):
        if day.weekday() >= _SATURDAY and day.month > 1:
            days_off.add(day + DAY * (7 - day.weekday()))
    return days_off, set(calendar.weekend_workdays)
