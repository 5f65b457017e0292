"""A real vLLM behind a relay that can fall silent or vanish, as its process would."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import httpx
import pytest

from steering.answer import Question
from steering.audit import log
from steering.consultation import RunFailedError
from steering.events import ReasoningDelta, StepStarted
from tests.support.applications import variant_of

PROCEDURE = """\
format: 1
id: two-steps
title: Два шага
stages:
  - {id: first, directive: "One, two, three,", words: 4, knowledge: {cite: [п. 3 ст. 3 152-ФЗ]}}
  - {id: second, directive: "1, 2, 3, 4, 5,", words: 8}
"""


class Relay(BaseRequestHandler):
    def handle(self):
        relay = self.server
        with socket.create_connection(relay.upstream) as upstream, suppress(OSError):
            other = {self.request: upstream, upstream: self.request}
            while relay.fault != "dies":
                for ready in select.select(list(other), [], [], 0.05)[0]:
                    if not (data := ready.recv(65536)):
                        return
                    if not relay.fault:
                        other[ready].sendall(data)


@pytest.fixture
def relay(vllm_url):
    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        address = httpx.URL(vllm_url)
        server.upstream, server.fault = (address.host, address.port), None
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.fault = "dies"
        server.shutdown()


@pytest.mark.parametrize(("fault", "cause"), [("dies", "недоступен"), ("stalls", "молчит")])
def test_a_run_cut_off_mid_thought_is_kept_and_resumed(laws, relay, tmp_path, fault, cause):
    def process(timeout):
        llm = {"url": f"http://127.0.0.1:{relay.server_address[1]}", "temperature": 0}
        llm["timeout"] = timeout
        budgets = {"answer_chars": 300, "answer_tokens": 60}
        return variant_of(laws, home=tmp_path, llm=llm, procedures=budgets)

    app = process(timeout=15)
    app.procedures_folder.mkdir()
    (app.procedures_folder / "two-steps.yaml").write_text(PROCEDURE, "utf-8")

    def fail_in_the_second_step(event):
        if isinstance(event, ReasoningDelta) and event.step == "second":
            relay.fault = fault

    question = Question(text="Что такое обработка?", procedure="two-steps")
    with pytest.raises(RunFailedError, match=cause) as failure:
        app.consultant.ask(question, "anna", on_event=fail_in_the_second_step)
    assert app.runs.get(failure.value.run_id, "anna").status == "failed"

    relay.fault, events = None, []
    answer = process(timeout=300).consultant.resume(
        failure.value.run_id, "anna", on_event=events.append
    )
    assert [event.step for event in events if isinstance(event, StepStarted)] == ["second"]
    assert [(step.step, bool(step.reasoning)) for step in answer.trace] == [
        ("first", True),
        ("second", True),
    ]
    assert log.verify(app.runs.database).ok
