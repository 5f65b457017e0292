"""Sanctions as data, and claims about them, on made-up offences."""

from fractions import Fraction

import pytest

from kg.law.penalties import ROUBLE, SHARE, Amount, Offender, PenaltyKind, Standing
from kg.law.sanctions import read_sanctions
from tests.claims.support import checked

FINE = "наложение административного штрафа"
PARKING = (
    "Стоянка самоката на газоне -\n"
    f"влечет предупреждение или {FINE} на граждан в размере от пятисот до двух тысяч рублей; "
    "на должностных лиц - от десяти тысяч до двадцати тысяч рублей или дисквалификацию на срок "
    "от шести месяцев до одного года; на юридических лиц - от одного миллиона до трех миллионов "
    "рублей с конфискацией самоката."
)
LOSS = (
    "1. Утрата от десяти до ста самокатов -\n"
    f"влечет {FINE} на юридических лиц в размере от ста тысяч до двухсот тысяч рублей.\n"
    "2. Утрата более ста самокатов -\n"
    f"влечет {FINE} на юридических лиц в размере от трехсот тысяч до пятисот тысяч рублей.\n"
    "3. Повторная утрата самокатов -\n"
    f"влечет {FINE} на юридических лиц в размере от 1 до 3 процентов суммы выручки за "
    "календарный год, но не менее двух миллионов рублей и не более пяти миллионов рублей."
)


def test_each_offender_gets_the_shared_penalties_and_their_own():
    (sanction,) = read_sanctions(PARKING)
    assert sanction.is_whole and sanction.offence == "Стоянка самоката на газоне"
    assert [(p.kind, p.least, p.most) for p in sanction.on(Offender.OFFICIAL)] == [
        (PenaltyKind.WARNING, None, None),
        (PenaltyKind.FINE, Amount(10_000, ROUBLE), Amount(20_000, ROUBLE)),
        (PenaltyKind.DISQUALIFICATION, Amount(6, "месяц"), Amount(1, "год")),
    ]
    assert sanction.on(Offender.CITIZEN)[1].least == Amount(500, ROUBLE)
    assert sanction.on(Offender.LEGAL_ENTITY)[-1].standing is Standing.ADDED
    assert sanction.on(Offender.ENTREPRENEUR) == []


def test_a_range_or_a_repetition_selects_the_part():
    few, many, again = read_sanctions(LOSS)
    assert [s.ranges[0].holds(100) for s in (few, many)] == [True, False]
    assert many.ranges[0].holds(101) and many.ranges[0].unit == "самокат"
    assert [s.is_repeat for s in (few, many, again)] == [False, False, True]


def test_a_share_has_its_base_floor_and_ceiling():
    sanction = read_sanctions(LOSS)[-1]
    (fine,) = sanction.penalties
    assert sanction.is_whole and fine.most == Amount(Fraction(3, 100), SHARE)
    assert (fine.base, fine.floor, fine.ceiling) == ("суммы выручки за календарный год", 2e6, 5e6)


def test_only_the_opening_words_say_who():
    whom = "должностных лиц органов, регистрирующих юридических лиц,"
    (sanction,) = read_sanctions(f"Отказ -\nвлечет {FINE} на {whom} в размере ста рублей.")
    assert sanction.penalties[0].who == {Offender.OFFICIAL}


@pytest.mark.parametrize(
    "words",
    [
        f"{FINE} в размере одной трети цены, но не более одной второй залога",
        f"{FINE} в случае, если цена известна, на граждан в размере ста рублей",
        f"дисквалификацию должностных лиц на срок до года; {FINE} на граждан в размере ста рублей",
    ],
)
def test_what_is_not_read_in_full_says_so(words):
    (sanction,) = read_sanctions(f"Порча самоката -\nвлечет {words}.")
    assert not sanction.is_whole


@pytest.mark.parametrize(
    ("source", "claim", "verdict"),
    [
        (PARKING, "За стоянку на газоне компании грозит штраф от 1 до 3 млн руб.", "supported"),
        (PARKING, "Штраф для юрлица за стоянку на газоне — 1–3 млн рублей.", "supported"),
        (PARKING, "Максимальный штраф для гражданина составляет 2 000 рублей.", "supported"),
        (PARKING, "Должностному лицу грозит дисквалификация до 12 месяцев.", "supported"),
        (
            PARKING,
            "Штраф для граждан — до 2 000 рублей, для должностных лиц — до 20 000 рублей.",
            "supported",
        ),
        (
            PARKING,
            "Штраф для граждан — до 20 000 рублей, для должностных лиц — до 2 000 рублей.",
            "contradicted",
        ),
        (PARKING, "Гражданину грозит штраф от 1 до 3 млн руб.", "contradicted"),
        (PARKING, "Компанию могут оштрафовать на 2 млн рублей.", "not_stated"),
        (PARKING, "За стоянку на газоне грозит штраф до 2 000 рублей.", "not_stated"),
        (PARKING, "ИП грозит штраф до 20 000 рублей.", "not_stated"),
        (PARKING, "Гражданину грозит дисквалификация.", "not_stated"),
        (PARKING, "Компании грозит штраф или конфискация самоката.", "not_stated"),
        (PARKING, "Должностному лицу грозит штраф и дисквалификация.", "not_stated"),
        (LOSS, "За утрату 40 самокатов компании грозит штраф до 200 тыс. рублей.", "supported"),
        (LOSS, "За утрату 400 самокатов компании грозит штраф до 200 тыс. рублей.", "contradicted"),
        (LOSS, "За утрату самокатов компании грозит штраф до 200 тыс. рублей.", "not_stated"),
        (LOSS, "За утрату самокатов компании грозит штраф до 3% выручки.", "not_stated"),
        (LOSS, "За повторную утрату компании грозит штраф до 3% выручки.", "supported"),
    ],
)
def test_a_claim_is_compared_with_its_own_offenders_penalty(source, claim, verdict):
    result = checked(claim, source)
    assert result.verdict == verdict, result.reason
