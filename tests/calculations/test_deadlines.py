from datetime import date, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.citations.parsed_shelf import ParsedShelf
from kg.errors import BadInputError
from steering.calculations.deadlines import deadline
from steering.calculations.facts import read_spans
from steering.calculations.requests import DeadlineRequest
from steering.calculations.workdays import is_working

NO_LAW = ParsedShelf([])
seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
days = st.dates(date(2013, 1, 1), date(2030, 1, 1))


def end(start, period, shelf=NO_LAW, excluded="нет", suspended="нет", **more):
    spans = {"excluded": read_spans(excluded), "suspended": read_spans(suspended)}
    return deadline(DeadlineRequest(start=start, period=period, **spans, **more), shelf)


@pytest.mark.parametrize(
    ("start", "period", "last"),
    [
        ("2025-03-03", "10 дней", "2025-03-13"),
        ("2025-03-05", "десять календарных дней", "2025-03-17"),
        ("2025-04-28", "10 рабочих дней", "2025-05-16"),
        ("2025-04-28", "10 р.д.", "2025-05-16"),
        ("2025-10-31", "1 рабочий день", "2025-11-01"),
        ("2025-12-26", "3 рабочих дня", "2026-01-12"),
        ("2025-03-04", "две недели", "2025-03-18"),
        ("2025-03-04", "полмесяца", "2025-03-19"),
        ("2025-01-31", "месяц", "2025-02-28"),
        ("2024-01-31", "1 месяц", "2024-02-29"),
        ("2024-02-29", "1 год", "2025-02-28"),
        ("2025-01-15", "полгода", "2025-07-15"),
        ("2024-01-15", "1,5 года", "2025-07-15"),
        ("2022-12-31", "три года", "2026-01-12"),
        ("2026-03-06", "24 часа", "2026-03-07"),
    ],
)
def test_worked_examples(start, period, last):
    assert end(start, period).date.isoformat() == last


def test_hours_run_through_days_off():
    result = end("2026-03-06", "72 часа", time=time(14, 30))

    assert result.words == "09.03.2026 14:30"


def test_a_right_that_arises_counts_its_first_day():
    assert end("2025-04-01", "3 месяца", counting="labour_arising").date == date(2025, 6, 30)


def test_sickness_within_leave_is_excluded_once_and_a_later_one_not_at_all():
    spans = "10.03.2025-19.03.2025; 15.03.2025-21.03.2025; 01.06.2025-10.06.2025"

    assert end("2025-03-03", "месяц", excluded=spans, counting="labour").date == date(2025, 4, 15)


def test_an_obstacle_suspends_only_the_last_half_year_and_leaves_six_months():
    early = end("2022-03-03", "3 года", suspended="01.04.2022-01.10.2022")
    late = end("2022-03-03", "3 года", suspended="01.02.2025-10.02.2025")

    assert (early.date, late.date) == (date(2025, 3, 3), date(2025, 8, 11))


def test_counting_back_does_not_move_forward_off_a_day_off():
    assert end("2025-03-12", "три дня", before=True).date == date(2025, 3, 9)


def test_each_year_has_the_working_days_of_its_production_calendar():
    def total(year):
        each = (date(year, 1, 1) + timedelta(n) for n in range(366))
        return sum(is_working(day) for day in each if day.year == year)

    years = range(2013, 2028)
    assert [total(year) for year in years] == [247 + (year in (2020, 2024)) for year in years]


def test_a_year_with_no_decree_is_provisional_and_still_moves_a_weekend_s_holiday():
    # 9 May 2043 is a Saturday.
    result = end("2043-05-08", "1 рабочий день")

    assert (result.date, result.provisional) == (date(2043, 5, 12), True)
    assert not end("2025-05-07", "1 рабочий день").provisional


@seeded
@given(days, st.integers(1, 300))
def test_exactly_that_many_working_days_pass(start, count):
    last = end(start, f"{count} рабочих дней").date
    passed = [start + timedelta(n) for n in range(1, (last - start).days + 1)]

    assert is_working(last) and sum(map(is_working, passed)) == count


@seeded
@given(days, st.integers(1, 99), st.sampled_from(["дней", "недель", "месяцев"]))
def test_a_later_start_never_ends_sooner_and_no_end_is_a_day_off(start, count, unit):
    one, other = (end(start + timedelta(n), f"{count} {unit}").date for n in (0, 1))

    assert start < one <= other and is_working(one)


@pytest.mark.parametrize(
    "period", ["", "скоро", "-3 дня", "0 дней", "3-5 дней", "1,5 дня", "500 лет", "8 часов", "10"]
)
def test_a_period_that_cannot_be_counted_is_refused(period):
    with pytest.raises(BadInputError):
        end("2025-03-03", period or " ")


def test_each_step_opens_its_provision_and_an_amendment_is_flagged(corpus_shelf, monkeypatch):
    from steering.calculations import grounds

    result = end("2025-03-05", "1 месяц", corpus_shelf)
    assert [s.citation for s in result.steps] == [
        "ст. 191 ГК РФ",
        "п. 3 ст. 192 ГК РФ",
        "ст. 193 ГК РФ",
    ]
    assert all(step.key for step in result.steps) and not result.warnings

    monkeypatch.setitem(grounds.formulas().written_on, "ст. 193 ГК РФ", "another text")
    assert "по другому тексту ст. 193" in end("2025-03-05", "1 месяц", corpus_shelf).warnings[0]
    assert "не загружена" in end("2025-03-05", "1 месяц").warnings[0]
