"""`fetch` and `update` over a real graph."""

import json
from dataclasses import replace

from typer.testing import CliRunner

from api.cli import build
from kg.citations.act_names import parse_act
from steering.runs.roles import Role
from tests.portal.replay import PLACEHOLDER, Version, march, page
from tests.support.applications import client_of, variant_of
from tests.support.statutes import contents, lease, pledge

TERM = "ч. 1 ст. 1 901-ФЗ"
PROCEDURE = """\
format: 1
id: boat
title: Возврат лодки
stages:
  - id: term
    title: Срок
    directive: Определю срок.
    knowledge:
      cite: [ст. 1 901-ФЗ]
"""


def invoke(app, monkeypatch, *arguments):
    monkeypatch.setattr("api.wiring.Application", lambda *_: app)
    monkeypatch.setenv("PRAVOGRAPH_HOME", str(app.settings.home))
    return CliRunner().invoke(build(), arguments, catch_exceptions=False)


def test_fetch_loads_once_and_remembers_where_from(app, replay, monkeypatch):
    first = invoke(app, monkeypatch, "fetch", "901-ФЗ", "902-ФЗ")
    assert first.exit_code == 2
    assert "901-ФЗ, ред. от 10.01.2024: загружен" in first.stdout
    assert "Впереди редакции с 01.03.2027" in first.stdout
    assert "902-ФЗ: среди сводных текстов портала такого акта нет" in first.stderr
    [again] = json.loads(invoke(app, monkeypatch, "fetch", "901-ФЗ", "--json").stdout)
    assert (again["status"], again["loaded"]["outcome"]) == ("current", "unchanged")
    [edition] = app.library.editions()
    assert edition.fetched_from.startswith(replay.url)
    assert edition.fetched_from in app.kept.path(edition.key).read_text("utf-8")
    [held] = client_of(app).get("/v1/acts").json()["acts"]
    assert (held["fetched_from"], held["fetched_at"][:10]) == (
        edition.fetched_from,
        str(edition.fetched_at.date()),
    )


def test_update_lists_what_relied_on_each_change_and_only_to_its_owner(app, replay, monkeypatch):
    (app.settings.home / "procedures").mkdir()
    (app.settings.home / "procedures/boat.yaml").write_text(PROCEDURE, "utf-8")
    admin, reader = client_of(app), client_of(app)
    for client, name, role in ((admin, "анна", Role.ADMIN), (reader, "борис", Role.READER)):
        client.headers["Authorization"] = f"Bearer {app.keys.issue(name, role)[1]}"
    admin.post("/v1/fetch", json={"acts": ["901-ФЗ"]}).raise_for_status()

    def ask(client, question, **more):
        return client.post("/v1/ask", json={"question": question, **more}).json()["run_id"]

    own, others = ask(admin, TERM), ask(reader, "ст. 1 901-ФЗ")
    ask(admin, "ст. 2 901-ФЗ"), ask(admin, TERM, as_of="2024-06-01")
    replay.documents[0].versions.insert(1, march())
    replay.requests.clear()
    for route in ("/v1/update", "/v1/fetch"):
        assert reader.post(route, json={"acts": ["901-ФЗ"]}).status_code == 403
    assert replay.requests == []

    [checked] = admin.post("/v1/update", json={}).json()
    assert (checked["status"], checked["loaded"]) == ("newer", None)
    assert [endpoint for _, endpoint, _ in replay.requests] == ["attrsearch/", "redactions/"]

    reply = admin.post("/v1/update", json={"load": True})
    [change] = reply.json()[0]["affected"]["changes"]
    assert (change["citation"], change["kind"]) == (TERM, "changed")
    assert [answer["run_id"] for answer in change["answers"]] == [own]
    assert [procedure["id"] for procedure in change["procedures"]] == ["boat"]
    assert reply.json()[0]["affected"]["answers_of_others"] == 1
    assert others not in reply.text

    theirs = reader.get("/v1/affected", params={"act": "901-ФЗ"}).json()
    assert [answer["run_id"] for answer in theirs["changes"][0]["answers"]] == [others]
    assert theirs["answers_of_others"] is None
    assert "пяти" in app.library.look_up(TERM)[0].text
    assert admin.post("/v1/update", json={}).json()[0]["status"] == "current"
    assert "процедура boat" in invoke(app, monkeypatch, "diff", "901-ФЗ", "--affected").stdout


def test_a_failure_changes_nothing(app, replay):
    client = client_of(app)
    client.post("/v1/fetch", json={"acts": ["901-ФЗ"]})
    before, versions = contents(app.database), replay.documents[0].versions
    versions[1:] = [replace(march(), sent=PLACEHOLDER)]
    [result] = client.post("/v1/update", json={"load": True}).json()
    assert result["status"] == "newer"
    assert "не подготовил" in result["error"]
    versions[:] = [Version("20240121", page("ста"))]
    [result] = client.post("/v1/fetch", json={"acts": ["901-ФЗ"]}).json()
    assert "--replace" in result["error"]
    assert contents(app.database) == before


def test_update_says_why_an_act_was_not_checked(app, replay):
    own = replace(lease(), act=parse_act("Положение о лодочной станции"))
    for statute in (lease(), pledge(), own):
        app.loader.load(statute)
    replay.documents[0].state = "Утратил силу"

    def statuses():
        return sorted(r["status"] for r in client_of(app).post("/v1/update", json={}).json())

    assert statuses() == ["absent", "repealed", "skipped"]
    assert "станци" not in str(replay.requests)
    replay.faults["attrsearch/"] = lambda _: (403, {}, b"")
    replay.requests.clear()
    assert statuses() == ["failed", "failed", "skipped"]
    assert len(replay.requests) == 1


def test_a_setting_keeps_the_portal_out_of_reach(app, replay):
    closed = variant_of(app, portal={"url": replay.url, "enabled": False})
    reply = client_of(closed).post("/v1/fetch", json={"acts": ["901-ФЗ"]})
    assert (reply.status_code, replay.requests) == (400, [])
