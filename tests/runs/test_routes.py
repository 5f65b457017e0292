import json

from kg.server.process import free_port
from steering.engines.engine import EngineError
from steering.runs.roles import Role
from tests.runs.questions import saying
from tests.support.applications import client_of
from tests.support.own_laws import LOSS, NOTICE


def events_of(response):
    blocks = (block.splitlines() for block in response.text.strip().split("\n\n"))
    return [(name[7:], json.loads(data[6:])) for name, data in blocks]


def test_ask_resume_and_read_back_follow_the_contract(app):
    client = client_of(app)
    body = {"question": LOSS, "procedure": "plant-loss", "conversation_id": "mine"}
    answer = client.post("/v1/ask", json=body).json()
    assert {"run_id", "status", "text", "claims", "open_questions", "trace"} <= answer.keys()
    run = f"/v1/runs/{answer['run_id']}"
    assert client.post(f"{run}/resume", json={"option": "nowhere"}).status_code == 400
    while answer["status"] == "needs_input":
        option = answer["open_questions"][0]["options"][0]["id"]
        answer = client.post(f"{run}/resume", json={"option": option}).json()
    assert answer["status"] == "answered"
    assert client.post(f"{run}/resume", json={"option": option}).status_code == 409
    assert client.post(f"{run}/cancel").status_code == 409
    assert NOTICE in [
        e["source"]["citation"] for e in client.get(run).json()["ledger"] if e["source"]
    ]
    again = client.post(f"{run}/rerun", json={"option": "other-cause"}).json()
    listed = [each["run_id"] for each in client.get("/v1/conversations/mine").json()]
    assert listed == [answer["run_id"], again["run_id"]]
    assert client.get(f"{run}/export").content.startswith(b"PK")
    assert "## Маршрут" in client.get(f"{run}/export?format=md").text
    assert client.delete("/v1/conversations/mine").status_code == 200
    assert client.get(run).status_code == 404 and client.get("/v1/conversations").json() == []


def test_not_even_an_administrator_reaches_another_users_run(app):
    anna, boris = (
        {"Authorization": f"Bearer {app.keys.issue(name, Role.ADMIN)[1]}"}
        for name in ("anna", "boris")
    )
    client = client_of(app)
    body = {"question": LOSS, "procedure": "plant-loss", "conversation_id": "c"}
    run = f"/v1/runs/{client.post('/v1/ask', json=body, headers=anna).json()['run_id']}"
    for method, path, sent in [
        *(("GET", f"{run}{tail}", None) for tail in ("", "/audit", "/export")),
        *(("POST", f"{run}/{verb}", {"option": "dead"}) for verb in ("resume", "rerun", "cancel")),
        *((verb, "/v1/conversations/c", None) for verb in ("GET", "DELETE")),
    ]:
        assert client.request(method, path, json=sent, headers=boris).status_code == 404, path
    for listing in ("/v1/conversations", "/v1/runs"):
        assert client.get(listing, headers=boris).json() == []
        assert len(client.get(listing, headers=anna).json()) == 1
    assert client.get(f"{run}/audit", headers=anna).json()[0]["kind"] == "question"


def test_a_stream_gives_the_steps_and_no_claim_before_its_verdict(app_with):
    client = client_of(app_with({"answer": saying(("Quote", "срок равен году"))}))
    body = {"question": LOSS, "procedure": "plant-loss", "stream": True}
    *steps, (last, answer) = events_of(client.post("/v1/ask", json=body))
    assert (steps[0][0], last) == ("run_started", "answer")
    assert {"reasoning_delta", "fork_taken", "step_finished"} <= {name for name, _ in steps}
    told = [(name, data) for name, data in steps if "срок равен году" in str(data)]
    assert [(name, data["claim"]) for name, data in told] == [
        ("claim_checked", answer["claims"][0])
    ]
    assert answer["claims"][0]["verdict"] != "supported"
    assert client.post("/v1/ask", json=body | {"procedure": "none"}).status_code == 404


def test_a_stream_ends_with_the_error_that_stopped_it(app_with):
    def die(prompt):
        raise EngineError("Сервер модели не отвечает.")

    body = {"question": LOSS, "procedure": "plant-loss", "stream": True}
    events = events_of(client_of(app_with({"thought": die})).post("/v1/ask", json=body))
    assert events[-1][0] == "error" and events[0][1]["run_id"] in events[-1][1]["detail"]


def test_a_model_server_that_is_down_is_a_503_with_a_run_to_resume(app_with):
    down = app_with(llm={"url": f"http://127.0.0.1:{free_port()}", "retries": 0})
    failed = client_of(down).post("/v1/ask", json={"question": LOSS})
    assert failed.status_code == 503
    client, run = (
        client_of(app_with({"answer": saying(("Quote", "двадцати четырех часов"))})),
        f"/v1/runs/{failed.json()['run_id']}",
    )
    assert client.get(run).json()["status"] == "failed"
    assert client.get(f"{run}/export").status_code == 409
    assert client.post(f"{run}/resume").json()["method"] == "model"
