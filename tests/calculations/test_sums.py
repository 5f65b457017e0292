import io
from datetime import date, timedelta
from decimal import Decimal

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.citations.parsed_shelf import ParsedShelf
from kg.errors import BadInputError
from steering.calculations.key_rate import KeyRates
from steering.calculations.requests import SumRequest
from steering.calculations.sums import compute_sum
from tests.support.applications import client_of, run

INTEREST, CONTRACT = "ст. 395 ГК РФ", "ст. 330 ГК РФ"


@pytest.fixture(scope="module")
def computed(tmp_path_factory):
    shipped = KeyRates(tmp_path_factory.mktemp("rates") / "none.yaml").table()

    def compute(rule, amount, first, last, table=shipped, **more):
        request = SumRequest(rule=rule, amount=amount, first_day=first, last_day=last, **more)
        return compute_sum(request, table, ParsedShelf([]))

    return compute


@pytest.mark.parametrize(
    ("rule", "amount", "first", "last", "more", "total"),
    [
        ("ст. 23 ЗоЗПП", 89990, "2025-03-01", "2025-04-30", {}, "54893.90"),
        ("п. 1 ст. 23 Закона РФ № 2300-1", 1000, "2025-01-01", "2025-12-31", {}, "3650"),
        ("ст. 23.1 Закона о защите прав потребителей", 1000, "2025-01-01", "2025-01-10", {}, "50"),
        ("ст. 23.1 ЗоЗПП", 1000, "2025-01-01", "2025-12-31", {}, "1000"),
        ("ст. 28 ЗоЗПП", 1000, "2025-01-01", "2025-02-03", {}, "1000"),
        # 100 000 × 10 × 21% / 150
        ("ст. 236 ТК РФ", 100000, "2025-01-01", "2025-01-10", {}, "1400"),
        # 31 days of 366 and 31 of 365, at 21%: 1778,69 + 1783,56
        (INTEREST, 100000, "2024-12-01", "2025-01-31", {}, "3562.25"),
        # 8 days at 21% and 22 at 20%: 460,27 + 1205,48
        ("статья 395 гк", 100000, "2025-06-01", "2025-06-30", {}, "1665.75"),
        (CONTRACT, 100000, "2025-01-01", "2025-12-31", {"rate": "0,1% в день", "cap": 10}, "10000"),
        (CONTRACT, 100000, "2025-01-01", "2025-01-10", {"rate": "1/300 ключевой ставки"}, "700"),
        (CONTRACT, 100000, "2025-01-01", "2025-12-31", {"rate": "12% годовых"}, "12000"),
    ],
)
def test_worked_examples(computed, rule, amount, first, last, more, total):
    assert computed(rule, amount, first, last, **more).total == Decimal(total)


def test_the_day_of_a_payment_still_counts_in_full(computed):
    payments = [{"day": "2025-01-05", "amount": 600}, {"day": "2025-01-07", "amount": 400}]

    result = computed(
        CONTRACT, 1000, "2025-01-01", "2025-01-31", rate="1% в день", payments=payments
    )

    assert [(row.days, row.base, row.amount) for row in result.rows] == [(5, 1000, 50), (2, 400, 8)]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.dates(date(2016, 8, 1), date(2024, 1, 1)),
    st.integers(0, 300),
    st.integers(1, 300),
    st.decimals(1, 10**9, places=2),
)
def test_rows_cover_each_day_once_and_a_period_is_the_sum_of_its_halves(
    computed, first, a, b, amount
):
    middle, last = first + timedelta(a), first + timedelta(a + b)
    whole = computed(INTEREST, amount, first, last)
    halves = (
        computed(INTEREST, amount, first, middle),
        computed(INTEREST, amount, middle + timedelta(1), last),
    )

    assert sum(row.days for row in whole.rows) == a + b + 1
    assert abs(whole.total - sum(half.total for half in halves)) <= Decimal("0.01")


def test_past_the_table_the_rate_is_asked_for_and_the_table_can_be_extended(computed, tmp_path):
    rates = KeyRates(tmp_path / "rates" / "key-rate.yaml")
    beyond = rates.table().known_until + timedelta(1)
    with pytest.raises(BadInputError, match="Ключевая ставка известна по"):
        computed(INTEREST, 36500, beyond - timedelta(5), beyond)

    assert computed(INTEREST, 36500, beyond, beyond, key_rates={beyond: 10}).total == 10
    rates.extend({beyond: Decimal("12.5")}, beyond)
    assert computed(INTEREST, 36500, beyond, beyond, rates.table()).total == Decimal("12.5")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"amount": -5}, "больше нуля"),
        ({"last_day": "2024-12-31"}, "раньше начала"),
        ({"first_day": "2025-02-30"}, "first_day"),
        ({"rule": "ст. 395 ТК РФ"}, "Формулы для"),
        ({"first_day": "2016-07-31"}, "другая формула"),
        ({"rule": CONTRACT}, "Укажите ставку"),
        ({"payments": [{"day": "2025-01-02", "amount": 2000}]}, "больше самой суммы"),
    ],
)
def test_bad_input_gets_its_cause(own_laws, change, cause):
    asked = {"rule": INTEREST, "amount": 1000, "first_day": "2025-01-01", "last_day": "2025-01-31"}

    reply = client_of(own_laws).post("/v1/calculations/sum", json=asked | change)

    assert reply.status_code in (400, 422) and cause in reply.text


def test_a_result_is_kept_exported_and_erased(own_laws):
    client = client_of(own_laws)
    asked = {
        "rule": "ст. 23 ЗоЗПП",
        "amount": 89990,
        "first_day": "2025-03-01",
        "last_day": "2025-04-30",
    }
    result = client.post("/v1/calculations/sum", json=asked).json()
    path = f"/v1/calculations/{result['id']}"

    sheet = openpyxl.load_workbook(
        io.BytesIO(client.get(f"{path}/export?format=xlsx").content)
    ).active
    (table,) = docx.Document(io.BytesIO(client.get(f"{path}/export").content)).tables
    assert result["total"] == sheet["G5"].value == 54893.9
    assert table.cell(1, 6).text == "54 893,90"

    client.delete(f"/v1/conversations/{client.get(path).json()['conversation_id']}")
    assert client.get(path).status_code == 404


def test_the_command_takes_what_people_type(own_laws):
    done = run(own_laws, "calc", "sum", "ст. 23 ЗоЗПП", "89 990 руб.", "1.3.2025", "30 апреля 2025")

    assert "Итого: 54 893,90 руб." in done.stdout
