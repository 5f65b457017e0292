"""One citation of an earlier edition, in each place that takes citations."""

import pytest

from tests.support.applications import client_of, variant_of

TERM = "ч. 2 ст. 4 8001-ФЗ"
EARLIER, ABSENT = f"{TERM} (в ред. от 14.07.2022)", f"{TERM} в ред. от 1 марта 2023 г."


@pytest.fixture
def client(own_laws, tmp_path):
    return client_of(variant_of(own_laws, home=tmp_path))


@pytest.mark.parametrize("route", ["/v1/provisions", "/v1/reader/article"])
def test_it_is_shown_with_a_warning(client, route):
    shown = client.get(route, params={"cite": EARLIER}).text
    assert "тридцати дней" in shown
    assert "Это прежняя редакция" in shown
    refused = client.get(route, params={"cite": ABSENT})
    assert refused.status_code == 404
    assert "такая редакция не загружена" in refused.text


def test_its_words_are_verified_only_for_its_own_time(client):
    words = client.get("/v1/provisions", params={"cite": EARLIER}).json()["text"]

    def verdict(citation, **more):
        reply = client.post("/v1/verify", json={"claim": words, "citations": [citation], **more})
        return reply.json()["verdict"]

    assert verdict(EARLIER) == "outdated"
    assert verdict(EARLIER, as_of="2023-01-01") == "supported"
    assert verdict(ABSENT) == "unresolved"
    memo = {"text": f"{words.rpartition('. ')[2][:-1]} ({TERM} в ред. от 14 июля 2022 г.)."}
    for more, expected in (({}, "outdated"), ({"as_of": "2023-01-01"}, "supported")):
        [claim] = client.post("/v1/verify/text", json=memo | more).json()["claims"]
        assert claim["verdict"] == expected


def test_a_question_is_answered_from_it_or_not_at_all(client):
    answer = client.post("/v1/ask", json={"question": f"Что говорит {EARLIER}?"}).json()
    assert "тридцати дней" in answer["claims"][0]["text"]
    assert "названной в вопросе" in str(answer["notices"])
    found = client.post(
        "/v1/search", json={"query": "сроки по 8001-ФЗ в редакции 2022 года"}
    ).json()
    assert {hit["edition"] for hit in found["hits"]} == {"2022-07-14"}
    refused = client.post("/v1/ask", json={"question": f"Что говорит {ABSENT}?"}).json()
    assert (refused["status"], refused["claims"]) == ("abstained", [])
    assert "такая редакция не загружена" in refused["text"]
