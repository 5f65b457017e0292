from fractions import Fraction

import pytest

from kg.russian.bounds import Bound
from kg.russian.quantities import find_quantities
from kg.russian.words import Phrase, read_words


def quantities(text):
    return find_quantities(Phrase(read_words(text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("двадцати четырёх часов", [(24, "час")]),
        ("сорока восьми часов", [(48, "час")]),
        ("ста восьмьюдесятью днями", [(180, "день")]),
        ("трое суток", [(3, "сутки")]),
        ("в течение суток", [(1, "сутки")]),
        ("в течение года", [(1, "год")]),
        ("3-х дней", [(3, "день")]),
        ("10 (десяти) дней", [(10, "день")]),
        ("10-дневный срок", [(10, "день")]),
        ("двадцатичетырехчасовой срок", [(24, "час")]),
        ("в месячный срок", [(1, "месяц")]),
        ("полгода", [("1/2", "год")]),
        ("полутора лет", [("3/2", "год")]),
        ("два с половиной месяца", [("5/2", "месяц")]),
        ("от шести до 14 лет", [(6, "год"), (14, "год")]),
        ("70 (при двойне - 84) дней", [(70, "день"), (84, "день")]),
        ("пятнадцатого числа", [(15, "число")]),
        ("15-го числа", [(15, "число")]),
        ("двух третей", [("2/3", "")]),
        ("одной сто пятидесятой ставки", [("1/150", "")]),
        ("1/300 ставки", [("1/300", "")]),
        ("в полуторном размере", [("3/2", "крат")]),
        ("в 2-кратном размере", [(2, "крат")]),
        ("в три раза", [(3, "крат")]),
        ("50 000 рублей", [(50_000, "рубль")]),
        ("двухсот пятидесяти тысяч рублей", [(250_000, "рубль")]),
        ("1,5 млн руб.", [(1_500_000, "рубль")]),
        ("20%", [(20, "процент")]),
        ("01.03.2025", [(1, "01.03.2025")]),
        ("в пункте 2 части 7 статьи 15.3-1", []),
        ("частями первой и третьей статьи 81", []),
        ("закон от 14 июля 2022 года N 255-ФЗ", []),
        ("третьему лицу одной из сторон за первый год работы", []),
    ],
)
def test_numbers_are_read_in_words_and_digits(text, expected):
    found = [(quantity.value, quantity.unit) for quantity in quantities(text)]
    assert found == [(Fraction(value), unit) for value, unit in expected]


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ("24 часа", "одни сутки", True),
        ("две недели", "14 дней", True),
        ("полгода", "шесть месяцев", True),
        ("полчаса", "30 минут", True),
        ("один месяц", "30 дней", False),
        ("один день", "24 часа", False),
    ],
)
def test_only_what_is_always_equal_is_equal(one, other, equal):
    assert (quantities(one)[0].measure == quantities(other)[0].measure) is equal


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("не более 5 дней", Bound.AT_MOST),
        ("в срок, не превышающий 5 дней", Bound.AT_MOST),
        ("не может длиться дольше 5 дней", Bound.AT_MOST),
        ("не реже чем каждые 5 дней", Bound.AT_MOST),
        ("более 5 дней", Bound.AT_LEAST),
        ("не может быть короче 5 дней", Bound.AT_LEAST),
        ("не позднее чем за 5 дней", Bound.AHEAD),
        ("не менее чем за 5 дней", Bound.AHEAD),
        ("не ранее чем за 5 дней", Bound.AHEAD_AT_MOST),
        ("в течение 5 дней", Bound.WITHIN),
        ("по истечении 5 дней", Bound.AFTER),
        ("до истечения 5 дней", Bound.AT_MOST),
    ],
)
def test_bounds(text, bound):
    assert quantities(text)[0].bound is bound
