"""What a memo's sentences do that short claims do not, on made-up provisions."""

import pytest

from steering.claims.entailment import Scores
from steering.claims.options import VerifierOptions
from steering.claims.verifier import Verifier
from tests.claims.support import checked, cited

PENALTY = "За каждый день просрочки арендатор уплачивает неустойку в размере одного процента цены."
REPAIR = "Арендатор обязан производить текущий ремонт самоката."
ORDER = "Банк обязан выдать клиенту выписку по заявлению клиента."
SHORT = "При аренде на срок от двух до шести месяцев залог не может превышать ста рублей."
TERM = "Прокатчик - лицо, которое сдает самокаты в аренду и отвечает за их исправность."
REFERS = (
    "Общий срок проката составляет три дня со дня, определяемого по статье 9 настоящего Закона."
)
DUTIES = (
    "Арендодатель при выдаче самоката обязан соблюдать следующие требования:\n"
    "1) все самокаты следует выдавать заряженными. Заряд проверяет мастер;\n2) шлем выдается даром."
)


@pytest.mark.parametrize(
    ("source", "claim", "named"),
    [
        (PENALTY, "Сумма неустойки не может превышать цену.", "нет такого предела"),
        (REPAIR, "Арендатор обязан производить капитальный ремонт самоката.", "текущий ремонт"),
        (ORDER, "Банк обязан выдать выписку по заявлению банка.", "заявлению клиента"),
        (ORDER, "Клиент обязан выдать банку выписку по заявлению.", "Банк"),
        (SHORT, "При аренде на 8 месяцев залог не может превышать 100 рублей.", "8 месяцев"),
        (TERM, "Прокатчик — это лицо, которое отвечает за самокаты.", "Определение"),
        (
            TERM,
            "Прокатчик — это исправность самокатов, которые лицо сдает в аренду.",
            "Определение",
        ),
        (
            "Если последний день проката нерабочий, самокат возвращают в следующий день.",
            "Если последний день проката нерабочий, самокат возвращают в предшествующий день.",
            "следующий",
        ),
        (
            "Скидка дается работающим инвалидам.",
            "Работающим пенсионерам положена скидка.",
            "инвалидам",
        ),
        (
            "Обязанность доказать согласие арендатора возлагается на арендодателя.",
            "Доказать согласие обязан арендатор.",
            "арендодателя",
        ),
        (REFERS, "Статья 9 901-ФЗ устанавливает общий срок проката.", "Статья 9"),
        ("Арендатор может быть признан виновным.", "Это признание арендатором вины.", "признан"),
    ],
)
def test_shared_words_are_not_support(source, claim, named):
    result = checked(claim, source)
    assert not result.verified and named in result.reason


@pytest.mark.parametrize(
    ("stated", "claimed"),
    [
        ("Оператор поисковой системы", "Оператор"),
        ("Наниматель", "Работодатель"),
        ("Исполнитель", "Подрядчик"),
        ("Собственник", "Владелец"),
    ],
)
def test_two_parties_are_not_one(stated, claimed):
    source = f"{stated} обязан вести журнал."
    assert checked(f"{stated} должен вести журнал.", source).verified
    assert not checked(f"{claimed} должен вести журнал.", source).verified


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        (SHORT, "При аренде на 4 месяца залог не может превышать 100 рублей."),
        (DUTIES, "Все самокаты следует выдавать заряженными."),
        (TERM, "Прокатчик — это лицо, сдающее самокаты в аренду и отвечающее за их исправность."),
    ],
)
def test_a_true_sentence_passes(source, claim):
    assert checked(claim, source).verified, checked(claim, source).reason


@pytest.mark.parametrize(
    "opening",
    [
        "Согласно действующему Федеральному закону № 901-ФЗ, ст. 5,",
        "Таким образом, в силу положений ст. 5 901-ФЗ",
        "Обращаем внимание, что",
    ],
)
def test_words_that_only_lead_in_are_no_part_of_the_claim(opening):
    assert checked(f"{opening} {REPAIR.lower()}", REPAIR).reason == "Дословно."


def test_the_model_reads_a_foreign_word_apart_from_the_shared_ones():
    def by_overlap(premise, hypothesis):
        return Scores(0.99 if len(hypothesis.split()) > 3 else 0.1, 0.0)

    verifier = Verifier(VerifierOptions(), by_overlap)
    assert checked(
        "Арендатор должен производить ремонт самоката.", REPAIR, verifier=verifier
    ).verified
    narrowed = checked("Арендатор производит ремонт грузового самоката.", REPAIR, verifier=verifier)
    assert narrowed.reason == "В норме нет этого: «грузового самоката»."


def test_a_citation_that_supports_nothing_is_named(own_shelf):
    rule = "Смотритель должен опубликовать правила посещения"
    assert cited(rule, "ч. 1, 2 ст. 3 8001-ФЗ", own_shelf).verified
    claim = cited(rule, "ч. 2 ст. 3 и ст. 7 8001-ФЗ", own_shelf)
    assert claim.verdict == "not_stated" and claim.reason.startswith("Лишняя ссылка: в ст. 7")


def test_a_court_ruling_is_named_as_what_cannot_be_checked():
    ruling = "определение Верховного Суда РФ от 14.03.2021 № 99-КГ21-777"
    claim = checked(f"{REPAIR[:-1]} (ст. 5 901-ФЗ; {ruling}).", REPAIR)
    assert claim.verdict == "unresolved" and claim.reason.endswith(f"«{ruling}».")
    assert [p.verdict for p in claim.propositions] == ["unresolved", "supported"]


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("Даритель вправе отменить заказ.", "Получатель вправе отменить заказ."),
        (
            "Акты совета публикуются не позднее пяти дней после принятия.",
            "Уставы публикуются не позднее пяти дней после принятия.",
        ),
        (
            "В случае прекращения основного права лицензионный договор прекращается.",
            "В случае прекращения лицензионного договора основное право прекращается.",
        ),
        (
            "При согласии соседей, не имеющих собак, забор убирается сторожем.",
            "При согласии соседей забор убирается сторожем.",
        ),
    ],
)
def test_a_near_copy_about_something_else_fails(source, claim):
    assert checked(source, source).verified
    assert not checked(claim, source).verified
