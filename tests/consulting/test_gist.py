"""«Да», «Нет» and a figure, on the real entailment model."""

import pytest

from steering.claims import gist
from steering.claims.entailment import EntailmentModel
from steering.claims.options import VerifierOptions
from steering.runs.records.ledger import Entry, EntryKind

MAY = "Арендодатель вправе расторгнуть договор за простой лодки без уважительных причин."
BAN = "Передача лодки ребенку не допускается, за исключением случаев спасения."


@pytest.fixture(scope="module")
def judge():
    return EntailmentModel(VerifierOptions())


def entry(text):
    return Entry(label="L1", hash="", kind=EntryKind.PROVISION, text=text)


@pytest.mark.parametrize(
    ("question", "rule", "expected"),
    [
        ("Может ли арендодатель расторгнуть договор за простой лодки?", MAY, "Да"),
        ("Допускается ли передача лодки ребенку?", BAN, "Нет"),
        ("Может ли арендодатель расторгнуть договор за опоздание?", MAY, None),
        ("Можно ли расторгнуть договор за простой по уважительной причине?", MAY, None),
        ("Допускается ли передача лодки ребенку для спасения?", BAN, None),
        ("Запрещена ли передача лодки ребенку?", BAN, None),
        ("Допускается ли передача лодки ребенку или нет?", BAN, None),
        ("Можно ли расторгнуть договор за два дня простоя?", MAY, None),
        ("Кто может расторгнуть договор за простой лодки?", MAY, None),
    ],
)
def test_yes_or_no_needs_a_rule_that_covers_the_whole_question(judge, question, rule, expected):
    found = gist.yes_or_no(question, entry(rule), judge)
    assert (found and found.text) == expected


def test_after_facts_the_answer_is_only_of_the_general_rule(judge):
    question = "Лодка стояла всё лето. Может ли арендодатель расторгнуть договор за простой лодки?"
    assert gist.yes_or_no(question, entry(MAY), judge).hedge == "по общему правилу "


@pytest.mark.parametrize(
    ("said", "rule", "expected"),
    [
        ("За 3 дня.", "Лодку возвращают не позднее трех дней.", "Не позднее трех дней"),
        ("За 5 дней.", "Лодку возвращают не позднее трех дней.", None),
        ("За 3 дня.", "Лодку возвращают за три дня, а плот за пять дней.", None),
        ("Скоро.", "Лодку возвращают на причал.", None),
    ],
)
def test_a_figure_leads_only_if_it_is_the_provisions_only_one(said, rule, expected):
    found = gist.figure(said, entry(rule))
    assert (found and found.text) == expected
