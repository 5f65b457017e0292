import hmac
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jsonschema
import pytest

from kg.errors import ConflictError, NotFoundError
from steering.procedures.loading import parse
from steering.runs import audit_log, erasure
from steering.runs.records.answer import Status
from steering.runs.records.claims import Claim
from steering.runs.records.ledger import Ledger
from steering.runs.roles import Role, User
from steering.tools.bus import ToolBus
from steering.tools.changing import RemoveAct
from steering.tools.options import ToolsOptions
from steering.tools.release import ReleaseOpinion
from steering.tools.tool import ToolError
from tests.runs.stored import everything, stored_run
from tests.support.applications import client_of
from tests.support.own_laws import NOTICE

ANNA, VERA, ADMIN = User("anna", Role.READER), User("vera", Role.REVIEWER), User("olga", Role.ADMIN)
DRAFT = """
format: 1
id: mine
title: {}
stages: [{{id: one, conclusion: Вывод., knowledge: {{cite: ст. 7 8001-ФЗ}}}}]
"""


@pytest.fixture
def webhook():
    """Records each request. A status of None hangs up with no reply."""

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            server.got.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
            if server.status:
                self.send_response(server.status)
                self.end_headers()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.got, server.status = [], 200
        server.url = f"http://127.0.0.1:{server.server_port}/inbox"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def bus_for(store, url, **options):
    # These opinions cite no provision, so no library is read.
    release = ReleaseOpinion(store, None, ToolsOptions(webhook_url=url, **options))
    return ToolBus([release], store.database)


def opinion(store, *verdicts):
    """The arguments that release a new run with claims of these verdicts."""
    ledger = Ledger()
    sources = tuple(ledger.add_guidance(f"Источник {verdict}") for verdict in verdicts)
    claims = tuple(
        Claim(
            id=f"c{n}",
            type="Assertion",
            text=f"Тезис {verdict}",
            citations=(),
            verdict=verdict,
            reason="",
            sources=(f"L{n}",),
        )
        for n, verdict in enumerate(verdicts, 1)
    )
    answer = stored_run(store, "Тайна клиента", conversation="c", claims=claims, sources=sources)
    return {"run_id": answer.run_id}


def test_policy_releases_a_verified_opinion_once_however_many_retry(store, webhook):
    bus = bus_for(store, webhook.url, release_verified=True, webhook_secret="s")
    arguments = opinion(store, "supported")
    with ThreadPoolExecutor(6) as pool:
        calls = list(pool.map(lambda _: bus.call("release_opinion", arguments, ANNA), range(6)))
    grant = bus.call("release_opinion", arguments, ANNA).grant
    assert {call.grant.id for call in calls} == {grant.id}
    assert (grant.status, grant.by_policy) == ("done", True)
    [(headers, body)] = webhook.got
    assert headers["Idempotency-Key"] == grant.id
    assert (
        headers["X-Pravograph-Signature"] == "sha256=" + hmac.new(b"s", body, "sha256").hexdigest()
    )
    assert "Тезис supported" in json.loads(body)["markdown"]
    records = audit_log.latest(store.database, arguments["run_id"], None)
    assert [r.content["status"] for r in records if r.kind == "grant"] == [
        "pending",
        "running",
        "done",
    ]


@pytest.mark.parametrize("doubtful", ["contradicted", "unchecked"])
def test_an_unverified_claim_waits_for_a_reviewer_who_sees_only_it(store, webhook, doubtful):
    bus = bus_for(store, webhook.url, release_verified=True)
    grant = bus.call("release_opinion", opinion(store, "supported", doubtful), ANNA).grant
    assert (grant.status, webhook.got) == ("pending", [])
    assert [each.id for each in bus.queue(VERA)] == [grant.id]
    shown = grant.model_dump_json()
    assert f"Тезис {doubtful}" in shown and f"Источник {doubtful}" in shown
    assert "supported" not in shown and "Тайна" not in shown
    with pytest.raises(ToolError, match="reviewer"):
        bus.approve(grant.id, ANNA)
    with pytest.raises(NotFoundError):
        bus.grant(grant.id, User("boris", Role.READER))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: bus.approve(grant.id, VERA), range(4)))
    assert [json.loads(body)["approved_by"] for _, body in webhook.got] == ["vera"]
    assert bus.queue(VERA) == []
    erasure.erase_conversation(store.database, "c", "anna", by="owner")
    assert "Тезис" not in str(everything(store.database)) and audit_log.verify(store.database).ok


def test_a_rejection_stands_even_if_policy_would_now_allow(store, webhook):
    arguments, bus = opinion(store, "supported"), bus_for(store, webhook.url)
    grant = bus.reject(bus.call("release_opinion", arguments, ANNA).grant.id, VERA)
    lenient = bus_for(store, webhook.url, release_verified=True)
    assert lenient.call("release_opinion", arguments, ANNA).grant.status == "rejected"
    with pytest.raises(ConflictError):
        bus.approve(grant.id, VERA)
    assert webhook.got == []


def test_a_grant_does_not_cover_another_address_another_user_or_an_abstention(store, webhook):
    arguments, bus = opinion(store, "supported"), bus_for(store, webhook.url)
    grant = bus.call("release_opinion", arguments, ANNA).grant
    assert bus_for(store, f"{webhook.url}/other").approve(grant.id, VERA).status == "void"
    abstained = {"run_id": stored_run(store, status=Status.ABSTAINED).run_id}
    for refused, caller, code in [(arguments, ADMIN, "not_found"), (abstained, ANNA, "refused")]:
        with pytest.raises(ToolError) as error:
            bus.call("release_opinion", refused, caller)
        assert error.value.code == code
    assert webhook.got == []


@pytest.mark.parametrize(("reply", "status", "posts"), [(503, "failed", 2), (None, "unknown", 1)])
def test_a_retry_posts_again_only_if_the_first_surely_did_nothing(
    store, webhook, reply, status, posts
):
    bus = bus_for(store, webhook.url, release_verified=True)
    arguments, webhook.status = opinion(store, "supported"), reply
    grant = bus.call("release_opinion", arguments, ANNA).grant
    assert grant.status == status and [each.id for each in bus.queue(VERA)] == [grant.id]
    webhook.status = 200
    bus.call("release_opinion", arguments, ANNA)
    assert len(webhook.got) == posts
    assert bus.approve(grant.id, VERA).status == "done"
    assert [headers["Idempotency-Key"] for headers, _ in webhook.got] == [grant.id] * 2


def test_reading_tools_keep_to_their_published_schemas(app):
    client = client_of(app)
    specs = {spec["name"]: spec for spec in client.get("/v1/tools").json()}
    for name, arguments, expected in [
        ("search", {"query": "оранжерея", "mode": "chunks", "k": 1}, "8001-ФЗ"),
        ("look_up", {"citation": NOTICE, "as_of": "2025-01-01"}, "семидесяти двух"),
        ("cypher", {"query": "RETURN $x + 1", "parameters": {"x": 41}}, "[[42]]"),
    ]:
        jsonschema.validate(arguments, specs[name]["input_schema"])
        output = client.post(f"/v1/tools/{name}", json={"arguments": arguments}).json()["output"]
        jsonschema.validate(output, specs[name]["output_schema"])
        assert expected in str(output)
    assert [record.kind for record in audit_log.latest(app.runs.database, None, 9)] == ["tool"] * 3


def test_nothing_is_coerced_and_every_refusal_is_structured(app):
    client = client_of(app)
    sloppy = {"query": 5, "k": "3", "mode": "Full", "as_of": 0, "limit": 1}
    refusal = client.post("/v1/tools/search", json={"arguments": sloppy})
    assert (refusal.status_code, refusal.json()["code"]) == (422, "invalid_arguments")
    assert {field["path"] for field in refusal.json()["fields"]} == sloppy.keys()
    for name, body, code in [
        ("search_matters", {"arguments": {}}, "unknown_tool"),
        ("search", {"arguments": {"query": "срок"}, "version": 2}, "unsupported_version"),
        ("look_up", {"arguments": {"citation": "ст. 999 8001-ФЗ"}}, "not_found"),
        ("release_opinion", {"arguments": {"run_id": "x"}}, "refused"),
    ]:
        assert client.post(f"/v1/tools/{name}", json=body).json()["code"] == code


def test_removing_an_act_takes_an_administrator(app, monkeypatch):
    removed = []
    monkeypatch.setattr("kg.store.writer.remove", lambda _, editions: removed.extend(editions))
    bus = ToolBus([RemoveAct(app.library)], app.runs.database)
    grant = bus.call("remove_act", {"act": "8002-ФЗ"}, ANNA).grant
    with pytest.raises(ToolError, match="admin"):
        bus.approve(grant.id, VERA)
    assert removed == []
    bus.approve(grant.id, ADMIN), bus.approve(grant.id, ADMIN)
    assert [edition.act.name for edition in removed] == ["8002-ФЗ"]


def test_only_the_draft_that_was_asked_about_is_published(app):
    client, body = client_of(app), {"arguments": {"draft": "mine"}}

    def request_and_approve(between=lambda: None):
        asked = client.post("/v1/tools/publish_procedure", json=body)
        assert asked.status_code == 202 and client.get("/v1/grants").json() == [
            asked.json()["grant"]
        ]
        between()
        return client.post(f"/v1/grants/{asked.json()['grant']['id']}/approve").json()

    path = app.procedures.save_draft(parse(DRAFT.format("Первая"), "draft"))
    edited = request_and_approve(lambda: path.write_text(DRAFT.format("Вторая"), encoding="utf-8"))
    assert edited["status"] == "void" and "mine" not in [p.id for p in app.procedures.all()]
    done = request_and_approve()
    assert app.procedures.get("mine").approval.by == done["decided_by"] == "local"
    assert client.post("/v1/tools/publish_procedure", json=body).json()["grant"] == done
