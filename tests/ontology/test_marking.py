"""Wherever a triplet is shown, so is the notice that a program extracted it."""

from urllib.parse import quote

import pytest

from kg.law.triplet import EXTRACTED
from tests.support.applications import client_of

TRIPLETS = "MATCH (s)-[r:RELATES]->(o) RETURN s.name, r.predicate, o.name LIMIT 3"


@pytest.fixture
def client(own_laws):
    return client_of(own_laws)


def test_search_marks_each_triplet_and_the_context(client):
    found = client.post("/v1/search", json={"query": "смотритель", "mode": "triplets"}).json()
    assert {triplet["notice"] for triplet in found["triplets"]} == {EXTRACTED}
    assert EXTRACTED in found["context"]


def test_the_graph_view_marks_triplets_alone(client):
    groups = client.get("/v1/graph/node", params={"id": "entity:смотритель"}).json()["groups"]
    notices = {group["relation"]: group["notice"] for group in groups}
    assert (notices["subject_of"], notices["defined_by"]) == (EXTRACTED, "")


def test_the_console_and_its_spreadsheet_mark_triplets_alone(client):
    assert client.post("/v1/cypher", json={"query": TRIPLETS}).json()["notice"] == EXTRACTED
    file = client.post("/v1/cypher/csv", json={"query": TRIPLETS})
    assert quote("извлечено программой") in file.headers["Content-Disposition"]
    assert client.post("/v1/cypher", json={"query": "RETURN 1"}).json()["notice"] == ""
