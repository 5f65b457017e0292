import pytest
from fastapi.testclient import TestClient

from api.app import create_app
from steering.runs.roles import Role
from tests.support.applications import client_of, run, variant_of

QUESTION = {"question": "Что такое редкое растение?"}


@pytest.fixture
def office(own_laws, tmp_path):
    return variant_of(
        own_laws, home=tmp_path, access={"requests_per_minute": 8, "body_bytes": 2000}
    )


def bearer(app, name, role=Role.READER):
    return {"Authorization": f"Bearer {app.keys.issue(name, role)[1]}"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:8765", "Origin": "http://localhost:8765"}, 200),
        ({"Host": "[::1]:8765"}, 200),
        ({"Authorization": "Bearer whatever-an-openai-client-needs"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_on_loopback_only_another_site_is_refused(office, headers, status):
    assert client_of(office).get("/v1/acts", headers=headers).status_code == status


def test_without_keys_there_is_no_rate_limit(office):
    client = client_of(office)
    assert {client.get("/v1/session").status_code for _ in range(20)} == {200}


def test_an_exposed_server_asks_for_a_key_even_with_none_issued(office):
    client = TestClient(create_app(office, exposed=True), base_url="http://127.0.0.1")
    assert client.get("/v1/acts").status_code == 401
    assert client.get("/metrics").status_code == 401
    assert client.post("/mcp", json={}).status_code == 401
    assert client.get("/health").status_code == 200


def test_serving_beyond_loopback_needs_a_key(office):
    refused = run(office, "serve", "--host", "0.0.0.0", "--port", "0")
    assert refused.returncode == 2
    assert "keys issue" in refused.stderr


def test_a_key_logs_a_browser_in_until_it_is_revoked(office):
    secret = run(office, "keys", "issue", "юрист", "--role", "reviewer").stdout.strip()
    client = client_of(office)
    assert client.get("/v1/acts").status_code == 401
    assert client.post("/v1/session", json={"key": "pg_wrong"}).status_code == 401
    cookie = client.post("/v1/session", json={"key": secret}).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=strict" in cookie
    assert client.get("/v1/session").json()["role"] == "reviewer"
    stored = [path.read_bytes() for path in office.settings.home.rglob("*") if path.is_file()]
    assert stored
    assert not any(secret.encode() in content for content in stored)
    office.keys.revoke("юрист")
    assert client.get("/v1/acts").status_code == 401
    office.keys.clear()
    assert client.get("/v1/acts").status_code == 200


def test_one_user_cannot_read_anothers_run(office):
    client, first, second = client_of(office), bearer(office, "первый"), bearer(office, "второй")
    answer = client.post("/v1/ask", json=QUESTION, headers=first).json()
    for path in (f"/v1/runs/{answer['run_id']}", f"/v1/conversations/{answer['conversation_id']}"):
        assert client.get(path, headers=first).status_code == 200
        assert client.get(path, headers=second).status_code == 404


def test_a_reader_may_not_upload_or_review(office):
    client, reader = client_of(office), bearer(office, "читатель")
    assert client.post("/v1/uploads", content=b"text", headers=reader).status_code == 403
    assert client.get("/v1/grants", headers=reader).status_code == 403
    reviewer = bearer(office, "рецензент", Role.REVIEWER)
    assert client.get("/v1/grants", headers=reviewer).status_code == 200


def test_each_user_has_a_rate_of_their_own(office):
    client, busy, quiet = client_of(office), bearer(office, "первый"), bearer(office, "второй")
    statuses = [client.get("/v1/session", headers=busy).status_code for _ in range(9)]
    assert statuses == [200] * 8 + [429]
    assert client.get("/v1/session", headers=quiet).status_code == 200


@pytest.mark.parametrize("body", [b" " * 2001, iter([b" " * 1500] * 2)], ids=["sized", "chunked"])
def test_a_large_body_is_413(office, body):
    headers = {"Content-Type": "application/json"}
    reply = client_of(office).post("/v1/ask", content=body, headers=headers)
    assert reply.status_code == 413
    assert "2000" in reply.json()["detail"]
