"""Interest and penalties, as a table by period. Each row is rounded to a kopeck, half up."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

from kg.citations.act_names import find_acts
from kg.errors import BadInputError
from kg.law.known_acts import catalog
from kg.law.shelf import Shelf
from kg.russian.money import decimal_words, roubles
from steering.calculations.grounds import Formula, Worksheet, formulas
from steering.calculations.key_rate import RateTable
from steering.calculations.requests import SumRequest
from steering.calculations.workdays import DAY
from steering.runs.records.calculation import Row, Sum

_KOPECK = Decimal("0.01")
_ARTICLE = re.compile(r"\bст(?:\.|ать\w+)? ?(\d+(?:\.\d+)?)", re.IGNORECASE)
_PERCENT = re.compile(
    r"(?P<size>\d{1,4}(?:[.,]\d{1,4})?) ?(?:%|процент\w*) "
    r"(?:(?P<daily>в день|за (?:каждый )?день(?: просрочки)?)|годовых|в год)"
)
_KEY = re.compile(r"(?:1/(?P<part>[1-9]\d{0,3}) )?ключев\w+ ставк\w(?: в день)?")
_MORATORIUM = date(2022, 4, 1), date(2022, 10, 1)


@dataclass(frozen=True)
class _Rate:
    # In per cent. None is the key rate.
    size: Decimal | None
    # What a day's share of it is. None is the days of the year.
    divisor: int | None


def formula_for(rule: str) -> Formula:
    known = formulas().formulas
    article, named = _ARTICLE.search(rule), find_acts(rule)
    for formula in known:
        own = find_acts(formula.rule)[0]
        acts = [each.act for each in catalog().acts if own.fit(each.act)]
        is_its_act = any(mention.fit(act) for mention in named for act in acts)
        if article and _ARTICLE.findall(formula.rule) == [article[1]] and is_its_act:
            return formula
    raise BadInputError(
        f"Формулы для «{rule}» нет. Есть: {'; '.join(formula.rule for formula in known)}."
    )


def compute_sum(request: SumRequest, table: RateTable, shelf: Shelf) -> Sum:
    formula, sheet = formula_for(request.rule), Worksheet(shelf)
    _require_fit(request, formula)
    words = request.rate.strip() or formula.rate
    rate = _read_rate(words)
    if request.key_rates:
        table = table.continued(request.key_rates, request.last_day, "ставки, указанные вами")
    sheet.step(f"Ставка: {words}{' по договору' * bool(request.rate)}.", formula.cite[0])
    sheet.step("Первый и последний дни просрочки входят в расчёт.", formula.cite[-1])
    if rate.size is None:
        sheet.step(f"Ключевая ставка по {table.known_until:%d.%m.%Y}. Источник: {table.source}.")
    for payment in sorted(request.payments, key=lambda payment: payment.day):
        sheet.step(
            f"Платёж {roubles(payment.amount)} руб. от {payment.day:%d.%m.%Y} уменьшает сумму со "
            "следующего дня."
        )
    rows = tuple(_rows(request, rate, table))
    total = sum((row.amount for row in rows), Decimal(0))
    if cap := request.cap or formula.cap:
        most = _rounded(request.amount * cap / 100)
        outcome = "итог ограничен им" if total > most else "он не достигнут"
        text = f"Предел — {decimal_words(cap)}% суммы, {roubles(most)} руб.: {outcome}."
        sheet.step(text, formula.cite[0])
        total = min(total, most)
    if formula.note:
        sheet.step(formula.note)
    if request.first_day <= _MORATORIUM[1] and request.last_day >= _MORATORIUM[0]:
        sheet.warn(
            "Мораторий с 01.04.2022 по 01.10.2022 (постановление Правительства РФ № 497) не "
            "учтён: проверьте, распространялся ли он на должника."
        )
    return Sum(
        rule=formula.rule,
        title=formula.title,
        amount=request.amount,
        first_day=request.first_day,
        last_day=request.last_day,
        total=total,
        rows=rows,
        steps=tuple(sheet.steps),
        warnings=sheet.warnings,
    )


def _require_fit(request: SumRequest, formula: Formula) -> None:
    if not (request.rate or formula.rate):
        raise BadInputError("Укажите ставку по договору (rate), например «0,1% в день».")
    if formula.rate and (request.rate or request.cap):
        raise BadInputError(
            f"Ставку и предел по {formula.rule} задаёт закон. Договорные — по ст. 330 ГК РФ."
        )
    if request.first_day < formula.since:
        raise BadInputError(
            f"До {formula.since:%d.%m.%Y} в {formula.rule} была другая формула: начните расчёт с "
            "этого дня."
        )
    if any(not request.first_day <= p.day <= request.last_day for p in request.payments):
        raise BadInputError("Платёж вне периода просрочки: более ранний вычтите из суммы сами.")
    if sum(payment.amount for payment in request.payments) > request.amount:
        raise BadInputError("Платежи больше самой суммы.")


def _read_rate(words: str) -> _Rate:
    said = " ".join(words.lower().split())
    if (given := _PERCENT.fullmatch(said)) and (size := Decimal(given["size"].replace(",", "."))):
        return _Rate(size, 1 if given["daily"] else None)
    if key := _KEY.fullmatch(said):
        return _Rate(None, int(key["part"]) if key["part"] else None)
    raise BadInputError(
        f"Не понята ставка «{words}»: напишите «0,1% в день», «20% годовых» или «1/300 ключевой "
        "ставки»."
    )


def _rows(request: SumRequest, rate: _Rate, table: RateTable) -> Iterator[Row]:
    first, end = request.first_day, request.last_day + DAY
    changes = {payment.day + DAY for payment in request.payments}
    if rate.size is None:
        changes |= {*table.rates, table.known_until + DAY}
    if rate.divisor is None:
        changes |= {date(year, 1, 1) for year in range(first.year, end.year + 1)}
    # Neighbours with the same terms are one row, as courts' calculators have them.
    spans: list[tuple[date, date, tuple[Decimal, Decimal, int]]] = []
    for low, high in pairwise(sorted({first, end, *(d for d in changes if first < d < end)})):
        base = request.amount - sum(p.amount for p in request.payments if p.day < low)
        if not base:
            break
        terms = base, rate.size or table.on(low), rate.divisor or 365 + calendar.isleap(low.year)
        spans.append((spans.pop()[0] if spans and spans[-1][2] == terms else low, high, terms))
    for low, high, (base, size, divisor) in spans:
        days, percent = (high - low).days, f"{decimal_words(size)}%"
        yield Row(
            first_day=low,
            last_day=high - DAY,
            days=days,
            base=base,
            rate=percent,
            formula=f"{roubles(base)} × {days} × {percent}{f' / {divisor}' * (divisor > 1)}",
            amount=_rounded(base * days * size / (100 * divisor)),
        )


def _rounded(amount: Decimal) -> Decimal:
    return amount.quantize(_KOPECK, ROUND_HALF_UP)
