"""A model may propose an action. Nothing runs until the run's owner allows it."""

import json
import re

import jsonschema
import pytest

from kg.errors import NotFoundError
from steering.runs import erasure
from steering.runs.roles import Role, User
from tests.runs.questions import ask
from tests.runs.test_tools import ANNA, VERA, webhook  # noqa: F401
from tests.support.own_laws import PROCEDURE

ANNA_AS_ADMIN = User(ANNA.name, Role.ADMIN)


@pytest.fixture
def proposing(app_with, webhook):  # noqa: F811
    """Runs a procedure whose model proposes the tool. Gives the schema that it was held to."""

    def run(tool="release_opinion", arguments=None, **tools):
        started, schemas = [], []

        def reply(prompt):
            intent = {"tool": tool, "arguments": arguments or {"run_id": started[0].run_id}}
            return json.dumps({"claims": [], "open_questions": [], "action_intents": [intent]})

        app = app_with({"answer": reply}, tools={"webhook_url": webhook.url} | tools)
        complete = app.engine.complete
        app.engine.complete = lambda p, s, *a: schemas.append(s.json_schema) or complete(p, s, *a)
        answer = ask(app, procedure=PROCEDURE, on_event=started.append)
        return app, answer, schemas[-1]

    return run


def test_a_proposal_waits_for_its_owner_and_then_runs_once(proposing, webhook):  # noqa: F811
    app, answer, schema = proposing()
    intents = [intent.model_dump() for intent in answer.action_intents]
    jsonschema.validate({"claims": [], "open_questions": [], "action_intents": intents}, schema)
    assert re.search("action_intents.*release_opinion", app.engine.prompts[-1])
    assert "Модель предложила действие" in answer.text
    (grant,) = app.tools.queue(ANNA_AS_ADMIN)
    assert (grant.status, grant.by_model, webhook.got) == ("pending", True, [])
    for _ in range(2):
        assert app.tools.approve(grant.id, ANNA_AS_ADMIN).status == "done"
    assert [json.loads(body)["run_id"] for _, body in webhook.got] == [answer.run_id]


def test_policy_never_grants_what_a_model_proposed(proposing, webhook, monkeypatch):  # noqa: F811
    monkeypatch.setattr("steering.runs.records.answer.Answer.unverified", [])
    app, answer, _ = proposing(release_verified=True)
    assert webhook.got == []
    own = app.tools.call("release_opinion", {"run_id": answer.run_id}, ANNA).grant
    assert (own.by_policy, len(webhook.got)) == (True, 1)


def test_a_reviewer_sees_it_only_when_the_owner_asks_herself(proposing):
    app, answer, _ = proposing()
    (proposed,) = app.tools.queue(ANNA_AS_ADMIN)
    assert app.tools.queue(VERA) == []
    with pytest.raises(NotFoundError):
        app.tools.approve(proposed.id, VERA)
    own = app.tools.call("release_opinion", {"run_id": answer.run_id}, ANNA).grant
    assert app.tools.queue(VERA) == app.tools.queue(ANNA_AS_ADMIN)
    assert [grant.id for grant in app.tools.queue(VERA)] == [own.id]


def test_a_refused_proposal_does_not_bar_the_owners_own_request(proposing):
    app, answer, _ = proposing()
    app.tools.reject(app.tools.queue(ANNA_AS_ADMIN)[0].id, ANNA_AS_ADMIN)
    own = app.tools.call("release_opinion", {"run_id": answer.run_id}, ANNA).grant
    assert own.status == "pending"


def test_what_was_not_offered_or_does_not_fit_gets_no_grant(proposing):
    app, other, schema = proposing(webhook_url=None)
    assert "action_intents" not in schema["properties"]
    for tool, arguments in [
        ("remove_act", {"act": "8002-ФЗ"}),
        ("cypher", {"query": "RETURN 1"}),
        ("release_opinion", {"run_id": 5}),
        ("release_opinion", {"run_id": other.run_id}),
    ]:
        app, answer, _ = proposing(tool, arguments)
        assert [intent.tool for intent in answer.action_intents] == [tool]
    assert app.tools.queue(ANNA_AS_ADMIN) == []


def test_an_offered_removal_removes_nothing_and_is_erased_with_its_run(proposing):
    app, answer, _ = proposing("remove_act", {"act": "8002-ФЗ"}, offered=["remove_act"])
    (grant,) = app.tools.queue(ANNA_AS_ADMIN)
    assert grant.summary.startswith("Предложено моделью. Удалить: 8002-ФЗ")
    assert "8002-ФЗ" in [edition.act.name for edition in app.library.editions()]
    erasure.erase_conversation(app.runs.database, answer.conversation_id, ANNA.name, "owner")
    assert app.tools.queue(ANNA_AS_ADMIN) == []
