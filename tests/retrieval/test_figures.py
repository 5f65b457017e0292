import pytest

from retrieval.ranking.figures import figures_asked, gives, lacks_what_is_asked

DEADLINE = "В какой срок возвращают лодку?"
FINE = "Какой штраф платят за весло?"


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (DEADLINE, "не позднее десяти рабочих дней"),
        (DEADLINE, "в течение 48 часов"),
        (DEADLINE, "в трёхдневный срок"),
        ("СРОК возврата лодки", "в течение месяца"),
        ("С какого возраста можно грести?", "достигший четырнадцати лет"),
        (FINE, "от пятисот рублей"),
        ("Каков размер пени?", "одна десятая процента"),
        ("Сколько платят за гонку?", "в двойном размере"),
    ],
)
def test_a_provision_gives_the_figure_that_is_asked_for(question, text):
    assert gives(text, figures_asked(question))


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (DEADLINE, "срок продлевается со дня заявления"),
        (DEADLINE, "по закону от 15 января 2020 года"),
        (DEADLINE, "пятьсот рублей"),
        (FINE, "в течение десяти дней"),
        ("Кто возвращает лодку?", "арендатор в течение десяти дней"),
    ],
)
def test_a_date_another_kind_of_figure_or_one_not_asked_for_does_not_count(question, text):
    assert not gives(text, figures_asked(question))


@pytest.mark.parametrize(
    ("question", "text", "lacks"),
    [
        (DEADLINE, "срок продлевается со дня заявления", True),
        (DEADLINE, "70 (в шторм - 84) календарных дней", False),
        (FINE, "сбор равен пятистам рублям", True),
        (FINE, "влечет наложение административного штрафа", False),
        ("Когда возвращают лодку?", "по требованию арендодателя", False),
        ("Какие обстоятельства смягчают наказание?", "явка с повинной", False),
    ],
)
def test_only_a_question_that_demands_a_figure_can_lack_one(question, text, lacks):
    assert lacks_what_is_asked(question, text) is lacks
