import pytest

from kg.russian.measures import states_period, states_sum
from kg.russian.morphology import lemma
from kg.russian.number_words import ORDINALS, in_digits
from kg.russian.numerals import numeral_at
from kg.russian.terms import stems
from kg.russian.thesaurus import legal_terms
from kg.russian.words import read_words

FORMS = {
    "данные": "данные данных данным данными",
    "данный": "данный данная данной данного",
    "статья": "статья статей статью",
    "суд": "суда судов судам",
    "судно": "судно судна судном",
    "устав": "устав устава",
    "наем": "наем",
    "капитал": "капитал капитале",
    "основной": "основной основного основные основных",
    "временный": "временный временной временного",
    "исковой": "исковой искового",
    "служащий": "служащий служащие служащими",
    "стать": "стать стало",
}


@pytest.mark.parametrize(("expected", "forms"), FORMS.items())
def test_every_layer_reads_a_word_as_a_statute_means_it(expected, forms):
    assert {lemma(form) for form in forms.split()} == {expected}
    assert {word.lemma for word in read_words(forms)} == {expected}
    assert len(set(stems(forms))) == 1


def test_citations_and_quantities_read_the_same_ordinals():
    for word, value in ORDINALS.items():
        assert numeral_at(read_words(word), 0).value == value
        assert in_digits(word) == (str(value) if value < 100 else word)
    assert in_digits("Двадцать четвёртой.1") == "24.1"
    assert in_digits("третьего") == "3"
    assert in_digits("пятак") == "пятак"


@pytest.mark.parametrize(
    ("text", "period", "amount"),
    [
        ("Лодку возвращают не позднее десяти рабочих дней.", True, False),
        ("Лодку чинят в месячный срок.", True, False),
        ("Лодку хранят полгода.", True, False),
        ("Плату вносят до 15-го числа.", True, False),
        ("Залог составляет сто пятьдесят рублей.", False, True),
        ("Пеня равна одной трехсотой ставки за 3 месяца.", True, True),
        ("Гребцу платят не менее половины ставки.", False, True),
        ("Ночью платят в двойном размере.", False, True),
        ("Срок продлевается по пункту 5 части первой статьи 7.", False, False),
        ("Закон от 1 марта 2020 года требует годового отчета.", False, False),
        ("За неоднократное опоздание лодку отбирают.", False, False),
    ],
)
def test_a_text_states_a_period_or_a_sum(text, period, amount):
    assert states_period(text) is period
    assert states_sum(text) is amount


def test_everyday_words_are_read_as_terms_in_any_form():
    assert "персональные данные" in legal_terms("Кто отвечает за хранение ПДн?")
    assert legal_terms("Лодка стоит у причала.") == []
