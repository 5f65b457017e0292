"""The last day of a period, by ст. 191–193 ГК РФ or ст. 14 ТК РФ."""

import calendar
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from kg.errors import BadInputError
from kg.law.shelf import Shelf
from kg.russian.periods import Period, read_period
from steering.calculations.grounds import Worksheet
from steering.calculations.requests import Counting, Days, DeadlineRequest
from steering.calculations.workdays import DAY, is_known, is_working
from steering.runs.records.calculation import Deadline

_BEGINS = {
    Counting.CIVIL: "ст. 191 ГК РФ",
    Counting.LABOUR: "ч. 2 ст. 14 ТК РФ",
    Counting.LABOUR_ARISING: "ч. 1 ст. 14 ТК РФ",
}
_HALF_YEAR = Period(months=6)


def deadline(request: DeadlineRequest, shelf: Shelf) -> Deadline:
    period, sheet = read_period(request.period), Worksheet(shelf)
    if (period.hours or request.before) and (request.excluded or request.suspended):
        raise BadInputError("При счёте в часах и назад периоды не исключаются.")
    if request.suspended and (period.working_days or request.excluded):
        raise BadInputError(
            "Приостановление давности не сочетается с рабочими днями и исключёнными периодами: "
            "считайте по очереди."
        )
    clock, years = None, list[int]()
    if period.hours:
        end, clock = _by_the_clock(request, period.hours, sheet)
    else:
        count = _Count(request, period, sheet)
        end = count.back() if request.before else count.forward()
        first, last = sorted((request.start + DAY if period.working_days else end, end))
        years = [year for year in range(first.year, last.year + 1) if not is_known(year)]
    if years:
        sheet.warn(
            f"Переносы выходных на {years[0]} год программе неизвестны: дата предварительная, "
            "сверьте её с постановлением Правительства."
        )
    return Deadline(
        start=request.start,
        period=request.period.strip(),
        date=end,
        time=clock,
        provisional=bool(years),
        steps=tuple(sheet.steps),
        warnings=sheet.warnings,
    )


def shifted(day: date, period: Period, sign: int = 1) -> date:
    """A month that has no such day ends on its last."""
    year, month = divmod(day.year * 12 + day.month - 1 + sign * period.months, 12)
    last = calendar.monthrange(year, month + 1)[1]
    return date(year, month + 1, min(day.day, last)) + sign * period.days * DAY


def _by_the_clock(
    request: DeadlineRequest, hours: int, sheet: Worksheet
) -> tuple[date, time | None]:
    if request.time is None and hours % 24:
        raise BadInputError("Для срока в часах укажите время события.")
    moment = datetime.combine(request.start, request.time or time())
    end = moment + timedelta(hours=-hours if request.before else hours)
    when = f"в {end:%H:%M}" if request.time else "в тот же час, в который случилось событие"
    sheet.step(f"Часы считаются подряд от момента события: срок истекает {end:%d.%m.%Y} {when}.")
    sheet.step("На рабочий день такой срок не переносится: правил о часах в ГК РФ и ТК РФ нет.")
    return end.date(), request.time and end.time()


@dataclass(frozen=True)
class _Count:
    request: DeadlineRequest
    period: Period
    sheet: Worksheet

    @property
    def _is_civil(self) -> bool:
        return self.request.counting is Counting.CIVIL

    def forward(self) -> date:
        request = self.request
        is_same_day = request.counting is Counting.LABOUR_ARISING
        first = request.start + DAY * (not is_same_day)
        since = "с самого дня события" if is_same_day else "со дня, следующего за событием"
        self.sheet.step(f"Срок течёт {since}: с {first:%d.%m.%Y}.", _BEGINS[request.counting])
        if self.period.working_days:
            return self._working(first, 1)
        end = shifted(request.start, self.period)
        # A month from 31 January ends with February, whichever day it is counted from.
        is_short_month = self.period.months and not self.period.days and end.day < request.start.day
        end -= DAY * (is_same_day and not is_short_month)
        self.sheet.step(f"Срок «{request.period.strip()}» истекает {end:%d.%m.%Y}.", self._ends())
        if "квартал" in self.period.units:
            self.sheet.warn(
                "Квартал взят как три месяца; кварталы года отсчитываются с его начала."
            )
        return self._on_a_working_day(self._suspended(first, self._extended(first, end)))

    def back(self) -> date:
        start = self.request.start
        if self.period.working_days:
            end = self._working(start - DAY, -1)
        else:
            end = shifted(start, self.period, -1)
            self.sheet.step(f"Срок отсчитан назад от {start:%d.%m.%Y}: {end:%d.%m.%Y}.")
        self.sheet.warn(
            "Правил обратного счёта в законе нет. День самого действия иногда не засчитывают, а "
            "с выходного он не переносится: надёжнее действовать на рабочий день раньше."
        )
        return end

    def _ends(self) -> str:
        units = self.period.units
        if not self._is_civil:
            return "ч. 3 ст. 14 ТК РФ"
        points = {"месяц": 3, "квартал": 2, "год": 1, "неделя": 4}
        return next((f"п. {n} ст. 192 ГК РФ" for unit, n in points.items() if unit in units), "")

    def _working(self, first: date, sign: int) -> date:
        excluded = list(_merged(self.request.excluded, first))
        day, left = first - sign * DAY, self.period.working_days
        while left:
            day += sign * DAY
            left -= is_working(day) and not any(low <= day <= high for low, high in excluded)
        for low, high in (span for span in excluded if span[0] <= day):
            self.sheet.step(f"Дни с {low:%d.%m.%Y} по {high:%d.%m.%Y} не считаются.")
        self.sheet.step(
            f"По производственному календарю пятидневной недели {self.period.working_days}-й "
            f"рабочий день — {day:%d.%m.%Y}. Региональные праздники не учтены."
        )
        return day

    def _extended(self, first: date, end: date) -> date:
        for low, high in _merged(self.request.excluded, first):
            if low <= end:
                end += high - low + DAY
                self.sheet.step(
                    f"Дни с {low:%d.%m.%Y} по {high:%d.%m.%Y} ({(high - low).days + 1}) не "
                    f"считаются: срок продлён до {end:%d.%m.%Y}."
                )
        return end

    def _suspended(self, first: date, end: date) -> date:
        """Only its last half year can be suspended, so what remains is always made up to that."""
        is_short = shifted(first, self.period) <= shifted(first, _HALF_YEAR)
        for low, high in _merged(self.request.suspended, first):
            days = f"с {low:%d.%m.%Y} по {high:%d.%m.%Y}"
            if low <= end and (is_short or high > shifted(end, _HALF_YEAR, -1)):
                end = shifted(high, self.period if is_short else _HALF_YEAR)
                text = f"Давность приостановлена {days}, а остаток удлинён: до {end:%d.%m.%Y}."
                self.sheet.step(text, "п. 4 ст. 202 ГК РФ")
            else:
                text = f"Препятствие {days} не приходится на последние шесть месяцев срока."
                self.sheet.step(text, "п. 2 ст. 202 ГК РФ")
        return end

    def _on_a_working_day(self, end: date) -> date:
        if "сутки" in self.period.units:
            self.sheet.warn("Срок в сутках на рабочий день не перенесён: сверьте с вашей нормой.")
            return end
        day = end
        while not is_working(day):
            day += DAY
        moved = f"нерабочий день: срок истекает в ближайший рабочий, {day:%d.%m.%Y}"
        self.sheet.step(
            f"{end:%d.%m.%Y} — {moved if day != end else 'рабочий день, переноса нет'}.",
            "ст. 193 ГК РФ" if self._is_civil else "ч. 4 ст. 14 ТК РФ",
        )
        return day


def _merged(spans: Sequence[Days], first: date) -> Iterator[tuple[date, date]]:
    """From `first` on, in order. A day of both sickness and leave is excluded once."""
    clipped = sorted((max(s.first_day, first), s.last_day) for s in spans if s.last_day >= first)
    while clipped:
        low, high = clipped.pop(0)
        while clipped and clipped[0][0] <= high + DAY:
            high = max(high, clipped.pop(0)[1])
        yield low, high
