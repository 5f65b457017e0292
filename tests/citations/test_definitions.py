import pytest

from kg.citations.definitions import definitions_of
from kg.citations.parsed_shelf import ParsedShelf
from kg.law.tree import Divisions
from kg.store.glossary import Glossary, Term
from tests.support.statutes import law

USE = "Причал открыт весь день."
WIDE = "Под причалом понимается место стоянки лодок."


def links(*articles, defining):
    """Each part that links «причал», to those that define it. Articles 1 and 2 are chapter 1."""
    statute = law(901, *articles)
    for article in statute.articles:
        article.divisions = Divisions(chapter=f"Глава {(int(article.number) + 1) // 2}")
    shelf = ParsedShelf([statute])
    parts = {
        f"{article.number}.{part.number}": part
        for article in shelf.articles(shelf.editions[0])
        for part in article.children
    }
    definitions = definitions_of("причал", [parts[place] for place in defining], shelf)
    glossary, places = Glossary([Term("причал", definitions)]), {p: n for n, p in parts.items()}
    return {
        place: [places[provision] for provision in use.defined_in]
        for place, part in parts.items()
        for use in glossary.uses(part)
        if place not in defining
    }


@pytest.mark.parametrize(
    ("definition", "linked"),
    [
        (WIDE, "1.1 2.2 3.1"),
        ("Для целей настоящего Федерального закона под причалом понимается мол.", "1.1 2.2 3.1"),
        ("Под причалом, указанным в настоящей статье, понимается мол.", "1.1 2.2 3.1"),
        ("Причалом в настоящей статье и других статьях закона признается мол.", "1.1 2.2 3.1"),
        ("Для целей настоящей статьи срок равен году. " + WIDE, "1.1 2.2 3.1"),
        ("Для целей настоящей статьи под причалом понимается мол.", "2.2"),
        ("Под причалом в целях применения настоящей статьи понимается мол.", "2.2"),
        ("В настоящей статье под причалом понимается мол.", "2.2"),
        ("Для целей настоящей главы причалом признается мол.", "1.1 2.2"),
        ("Для целей настоящей части под причалом понимается мол.", ""),
        ("Для целей части 2 настоящей статьи под причалом понимается мол.", "2.2"),
        ("Под причалом в настоящей статье и статье 3 настоящего Закона понимается мол.", "2.2 3.1"),
        ("Стоянкой является причал. При этом под причалом понимается мол.", ""),
        ("Лодки стоят у речного причала (далее в настоящей статье - причал).", "2.2"),
        ("Лодки стоят у речного причала (далее - причал).", "2.2 3.1"),
    ],
)
def test_a_definition_holds_where_it_says(definition, linked):
    assert list(links([USE], [definition, USE], [USE], defining=["2.1"])) == linked.split()


def test_a_narrow_definition_displaces_the_acts_own():
    narrow = "Для целей настоящей статьи под причалом понимается мол."
    found = links([WIDE, USE], [narrow, USE], [USE], defining=["1.1", "2.1"])
    assert found == {"1.2": ["1.1"], "2.2": ["2.1"], "3.1": ["1.1"]}


def test_a_name_that_is_given_twice_stays_in_its_articles():
    named = "Строится {} причал (далее - причал)."
    articles = [named.format("речной"), USE], [named.format("морской"), USE], [USE]
    assert links(*articles, defining=["1.1", "2.1"]) == {"1.2": ["1.1"], "2.2": ["2.1"]}


def test_a_short_name_is_not_taken_for_the_head_of_a_longer_one():
    uses = ["Причал паромов закрыт.", "Такой причал охраняется.", USE]
    assert list(links(["Строится мол (далее - причал)."], uses, defining=["1.1"])) == ["2.3"]
