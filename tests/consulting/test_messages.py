from datetime import date

import pytest

from kg.errors import BadInputError
from kg.russian.messages import mentions_in, read_message
from steering.runs.records.answer import Question

LEAK = (
    "Здравствуйте! Мы ООО «Пример». 02.03.2026 в 14:30 выявили инцидент: утекла база клиентов. "
    "В какой срок оператор должен уведомить об утечке персональных данных? "
    "Какую госпошлину платить за иск?"
)
REQUEST = (
    "Запрос субъекта персональных данных мы получили 27.04.2026. "
    "В какой срок по ч. 1 ст. 20 152-ФЗ оператор должен сообщить ему информацию?"
)


@pytest.mark.parametrize(
    "text",
    [
        "Меня уволили по ст. 81. Законно ли это? Куда жаловаться?",
        "Меня уволили по ст. 81. Вопросы: 1) Законно ли это? 2) Куда жаловаться? Спасибо.",
        "Меня уволили по ст. 81.\r\nВопросы:\r\n1. Законно ли это?\r\n2. Куда жаловаться?",
        "Меня уволили по ст. 81.\n- Законно ли это?\n- Куда жаловаться?",
    ],
)
def test_a_message_is_its_facts_and_its_questions(text):
    message = read_message(text)

    assert message.facts == "Меня уволили по ст. 81."
    assert message.questions == ["Законно ли это?", "Куда жаловаться?"]


def test_a_request_and_a_listed_item_are_questions_without_the_mark():
    listed = read_message("Долг не вернули. Вопросы:\n1. Срок давности\n2. Размер процентов")

    assert listed.questions == ["Срок давности", "Размер процентов"]
    assert len(read_message("Подскажите срок. И посчитайте неустойку.").questions) == 2


def test_dates_sums_and_parties_are_read_and_a_year_is_not_guessed():
    text = "Иванов И.И. купил у ООО «Пример» ноутбук 10 января 2026 г. за 89 990 р., вчера в 9:05 "
    found = mentions_in(f"{text}он сломался, а 3 марта и 31.02.2026 звонили.", date(2026, 2, 1))

    assert [(each.kind, each.value) for each in found] == [
        ("person", "Иванов И.И."),
        ("organisation", "ООО «Пример»"),
        ("date", "10.01.2026"),
        ("sum", "89 990,00"),
        ("date", "31.01.2026 09:05"),
        ("date", ""),
        ("date", ""),
    ]


def test_one_question_on_a_missing_act_does_not_refuse_the_others(laws):
    answer = laws.consultant.ask(Question(text=LEAK), "local")
    notice, fee = map(answer.narrowed_to, answer.parts)

    assert (answer.status, answer.direct) == ("answered", False)
    assert "ч. 3.1 ст. 21 152-ФЗ" in notice.claims[0].citations[0]
    assert (fee.claims, fee.abstention.missing_acts) == ((), ("НК РФ",))
    assert "Вопрос 2. Какую госпошлину" in answer.text
    assert [fact.value for fact in answer.read_facts] == ["ООО «Пример»", "02.03.2026 14:30"]


def test_a_quoted_period_gets_its_date_from_the_facts_and_they_can_be_corrected(laws):
    answer = laws.consultant.ask(Question(text=REQUEST), "local")
    corrected = laws.consultant.rerun(answer.run_id, "local", facts={"дата_1": "1 июня 2026"})
    undated = laws.consultant.ask(Question(text=REQUEST.split(". ", 1)[1]), "local")

    # 1 and 11 May, and 12 June, are days off.
    assert answer.calculations[0].deadline.date == date(2026, 5, 13)
    assert corrected.calculations[0].deadline.date == date(2026, 6, 16)
    assert undated.calculations[0].deadline is None
    assert undated.calculations[0].request["period"] == "десяти рабочих дней"


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (Question(text=REQUEST, facts={"дата_1": "30.02.2026"}), "Дата 1: Не понята дата"),
        (Question(text=REQUEST, facts={"цена": "5"}), "Таких фактов нет: цена"),
        (Question(text="Какой срок? " * 13), "больше 12 вопросов"),
    ],
)
def test_bad_facts_and_too_many_questions_start_no_run(laws, question, cause):
    with pytest.raises(BadInputError, match=cause):
        laws.consultant.ask(question, "refused")

    assert laws.runs.recent("refused", 1) == []
