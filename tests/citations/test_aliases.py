"""A ruling cites acts by the short names that it has given them."""

import pytest

from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.references import linked
from tests.support.explanations import LEASE, PLEDGE, ruling
from tests.support.statutes import lease, pledge


def cited_in_last(*points):
    shelf = ParsedShelf([ruling(*points), lease(), pledge()])
    return [target.citation for target in linked(shelf.articles(shelf.editions[0])[-1], shelf)]


@pytest.mark.parametrize(
    ("words", "cited"),
    [
        ("Срок указан в части 1 статьи 1 Закона.", ["ч. 1 ст. 1 901-ФЗ"]),
        ("По статье 2 Закона о лодках вносится залог.", ["ст. 2 901-ФЗ"]),
        (f"Залог по {PLEDGE} не отменяет статьи 1 Закона.", ["ст. 1 901-ФЗ"]),
        (f"Залог по {PLEDGE} вносят в силу статьи 1 указанного Закона.", ["ст. 1 902-ФЗ"]),
        (f"По {PLEDGE} залог обязателен (статья 1).", ["ст. 1 902-ФЗ"]),
        (f"По {PLEDGE} и по {LEASE} залог обязателен (статья 1).", []),
        ("Суд применил статью 6 (пункт 1) Конвенции о лодках.", []),
        ("Иное следует из статьи 1 Закона о причалах.", []),
        ("Иное следует из статьи 1 Закона Тверской области.", []),
    ],
)
def test_a_short_name_stands_for_its_act_and_for_no_other(words, cited):
    naming = f"Аренда подчинена {LEASE} (далее - Закон о лодках либо Закон)."
    assert cited_in_last(naming, words) == cited


def test_a_short_name_that_is_given_anew_means_the_later_act():
    namings = (f"Спор решён по {act} (далее - Закон)." for act in (LEASE, PLEDGE))
    assert cited_in_last(*namings, "Суд применил статью 1 Закона.") == ["ст. 1 902-ФЗ"]
