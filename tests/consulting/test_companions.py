"""An exception is never quoted without its rule."""

from functools import partial
from types import SimpleNamespace

import pytest

from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.references import linked
from kg.citations.resolving import look_up
from steering.consultation import quoting
from steering.consultation.companions import exceptions_to, rules_behind
from steering.consultation.quoting import quoted_in_answer
from tests.support.statutes import law

SHELF = ParsedShelf(
    [
        law(
            901,
            [
                "Выход лодки в шторм не допускается.",
                "Спасатель вправе выйти в море в любую погоду.",
                "Лодку возвращают до заката.",
                "Однако рыбак возвращает ее до полуночи.",
                "Часть 3 настоящей статьи не применяется в полярный день.",
                "Весла красят синей краской.",
            ],
            ["В случае утраты весла арендатор покупает новое.", "Якорь хранят на причале."],
        )
    ]
)
TARGETS = partial(linked, shelf=SHELF)


def part(number, article=1):
    return look_up(f"ч. {number} ст. {article} 901-ФЗ", SHELF)[0]


@pytest.mark.parametrize(("number", "rules"), [(1, []), (2, [1]), (4, [1, 3]), (5, [1, 3])])
def test_the_rules_behind_a_part(number, rules):
    assert rules_behind(part(number), TARGETS) == list(map(part, rules))


def test_a_first_part_on_one_case_is_not_the_rule_for_the_others():
    assert rules_behind(part(2, article=2), TARGETS) == []


def test_exceptions_follow_a_rule_or_refer_to_it():
    assert exceptions_to(part(3), TARGETS) == [part(4), part(5)]


def test_the_ban_on_dismissing_a_pregnant_woman_stands_before_its_exceptions(
    corpus_shelf, monkeypatch
):
    found = [look_up(f"ч. {number} ст. 261 ТК РФ", corpus_shelf)[0] for number in (2, 4)]
    edges = SimpleNamespace(outgoing=partial(linked, shelf=corpus_shelf))
    monkeypatch.setattr(quoting, "references", lambda *_: edges)
    shelf = SimpleNamespace(as_of=None)
    quoted = [passage.provision.citation for passage in quoted_in_answer(found, "", shelf)]
    assert quoted[:2] == ["ч. 1 ст. 261 ТК РФ", "ч. 2 ст. 261 ТК РФ"]
