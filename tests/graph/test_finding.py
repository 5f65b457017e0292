import json

import pytest

from kg.russian.matching import Pattern
from tests.support.applications import client_of, run, variant_of


@pytest.fixture(scope="module")
def find(own_laws, tmp_path_factory):
    client = client_of(variant_of(own_laws, home=tmp_path_factory.mktemp("finding")))
    return lambda q, **more: client.get("/v1/find", params={"q": q, **more})


def cited(reply):
    return [hit["citation"].removesuffix(" 8001-ФЗ") for hit in reply.json()["hits"]]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("рабочий день", ["ч. 2 ст. 4", "ч. 3 ст. 4", "ч. 2 ст. 9"]),
        ('"десяти рабочих дней"', ["ч. 2 ст. 4"]),
        ("«ДЕСЯТИ\u00a0рабо\u00adчих дней", ["ч. 2 ст. 4"]),
        ('"рабочий день"', []),
        ("рабочий день -билеты", ["ч. 2 ст. 9"]),
        ('рабочий день -"за границей"', ["ч. 2 ст. 4", "ч. 2 ст. 9"]),
        ("собака-проводник", ["ч. 2 ст. 5"]),
        ("берёзовые", ["ч. 3 ст. 8"]),
        ("без", ["ч. 1 ст. 4"]),
        # Its items and its article's other parts are indexed under these words, and lack them.
        ("уведомить совет", ["ч. 3.1 ст. 9"]),
        ("lemmas:* AND \\ ^2", []),
    ],
)
def test_it_lists_exactly_the_provisions_with_the_words(find, query, expected):
    assert cited(find(query)) == expected


def test_pages_add_up_to_the_total_and_filters_narrow_it(find):
    whole = find("оранжерея", limit=100).json()
    pages = [cited(find("оранжерея", limit=7, offset=n)) for n in range(0, whole["total"], 7)]

    assert [c for page in pages for c in page] == cited(find("оранжерея", limit=100))
    assert sum(act["total"] for act in whole["acts"]) == whole["total"] == len(whole["hits"])
    assert [each["title"] for each in whole["headings"]] == ["Оранжерея на маяке"]
    assert cited(find("оранжерея", act="8002-ФЗ")) == ["ч. 1 ст. 4 8002-ФЗ"]
    assert cited(find("оранжерея", kind="plenum")) == []
    assert cited(find('"тридцати дней"', as_of="2023-01-01")) == ["ч. 2 ст. 4"]


@pytest.mark.parametrize("query", ["", " - ", "-слово", "я " * 51, "я" * 1001])
def test_a_query_with_nothing_to_find_is_refused(find, query):
    assert find(query).status_code == 400


def test_highlights_are_counted_in_code_points():
    text = "Знак 𝔸 наносят за десять дней."
    assert [text[a:b] for a, b in Pattern.read("день знаки").stretches(text)] == ["Знак", "дней"]


def test_every_place_in_a_real_act(laws):
    printed = run(laws, "find", "«десяти рабочих дней»", "--act", "закон о перс. данных", "--json")

    places = [(hit["number"], hit["article"]) for hit in json.loads(printed.stdout)["hits"]]
    assert [f"{part}/{article}" for part, article in places] == (
        ["6/12", "9/12", "3/14", "1/20", "2/20", "4/20", "3/21", "5.1/21", "7/22"]
    )
