"""Parts of an act beside the whole, and acts that were stored under a name that told less."""

from dataclasses import replace
from datetime import date

import pytest

from ingest.loader import Origin, Outcome
from kg.citations.act_names import parse_act
from kg.law.act import Act, ActKind
from tests.support.statutes import law

LATER = date(2025, 1, 1)
WHOLE = law(901, *([f"Правило {number}."] for number in range(1, 7)))
NAMED = parse_act("Постановление Госстроя России от 15.01.2020 № 170 «О лодках»")


def part(*numbers, excerpt=True):
    fresh = law(901, *([f"Новое правило {number}."] for number in range(1, 7)), amended=LATER)
    return replace(fresh, articles=[fresh.articles[n - 1] for n in numbers], excerpt=excerpt)


def words(app, *numbers):
    return [app.library.look_up(f"ч. 1 ст. {number} 901-ФЗ")[0].text for number in numbers]


def test_two_excerpts_live_beside_the_whole(scratch):
    outcomes = [scratch.loader.load(s).outcome for s in (WHOLE, part(3), part(5), part(5))]
    assert outcomes == [*[Outcome.LOADED] * 3, Outcome.UNCHANGED]
    assert words(scratch, 2, 3, 5) == ["Правило 2.", "Новое правило 3.", "Новое правило 5."]


@pytest.mark.parametrize("order", [1, -1])
def test_the_first_articles_do_not_hide_the_rest_in_either_order(scratch, order):
    for statute in [WHOLE, part(1, 2, excerpt=False)][::order]:
        scratch.loader.load(statute)
    assert words(scratch, 1, 6) == ["Новое правило 1.", "Правило 6."]
    assert len(scratch.kept.editions()) == 2


@pytest.mark.parametrize("origin", [Origin(), Origin("file")])
def test_an_act_stored_with_no_issuer_leaves_no_twin(scratch, origin):
    former = Act(ActKind.OTHER, NAMED.adopted, "170", "О лодках", "Акт № 170")
    scratch.loader.load(replace(law(901, ["Раньше."], amended=date(2021, 1, 1)), act=former))
    scratch.loader.load(replace(law(901, ["Теперь."]), act=former), origin=origin)
    assert scratch.library.look_up("ч. 1 ст. 1 Акта № 170")[0].text == "Теперь."
    scratch.loader.load(replace(law(901, ["Теперь."]), act=NAMED), origin=Origin("file"))
    assert [edition.act for edition in scratch.library.editions()] == [NAMED] * 2
    assert len(scratch.kept.editions()) == 2


def test_two_bodies_acts_of_one_date_number_and_title_are_two(scratch):
    for issuer in (
        "Правительства РФ",
        "Правительства Тверской области",
        "Губернатора Тверской области",
    ):
        act = parse_act(f"Постановление {issuer} от 15.01.2020 № 170 «О лодках»")
        scratch.loader.load(replace(law(901, ["Правило."]), act=act))
    assert len(scratch.library.editions()) == 3
