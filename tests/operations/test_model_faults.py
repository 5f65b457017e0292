"""A real vLLM behind a relay that can fall silent or vanish, as its process would."""

import select
import socket
import threading
import time
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import httpx
import pytest

from steering.consultation.consultant import RunFailedError
from steering.runs import audit_log
from steering.runs.records.answer import Question
from steering.runs.records.events import ReasoningDelta, StepStarted
from tests.support.applications import variant_of

PROCEDURE = """\
format: 1
id: two-steps
title: Два шага
stages:
  - {id: first, directive: "One, two, three,", words: 4, knowledge: {cite: [п. 3 ст. 2 8001-ФЗ]}}
  - {id: second, directive: "1, 2, 3, 4, 5,", words: 20}
"""


class Relay(BaseRequestHandler):
    def handle(self):
        relay = self.server
        with socket.create_connection(relay.upstream) as upstream, suppress(OSError):
            other = {self.request: upstream, upstream: self.request}
            while relay.fault != "dies":
                for ready in select.select(list(other), [], [], 0.05)[0]:
                    if relay.fault:
                        # A stalled server does not even close the connection.
                        time.sleep(0.05)
                    elif data := ready.recv(65536):
                        other[ready].sendall(data)
                    else:
                        return


@pytest.fixture
def relay(vllm_url):
    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        address = httpx.URL(vllm_url)
        server.upstream, server.fault = (address.host, address.port), None
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.fault = "dies"
        server.shutdown()


def test_a_run_cut_off_mid_thought_is_kept_and_resumed(own_laws, relay, tmp_path):
    def process(timeout):
        relay.fault = None
        llm = {"url": f"http://127.0.0.1:{relay.server_address[1]}", "temperature": 0}
        llm["timeout"] = timeout
        budgets = {"answer_chars": 300, "answer_tokens": 60}
        return variant_of(own_laws, home=tmp_path, llm=llm, procedures=budgets)

    def in_the_second_step(fault):
        def on_event(event):
            if isinstance(event, ReasoningDelta) and event.step == "second":
                relay.fault = fault

        return on_event

    app = process(timeout=300)
    app.procedures_folder.mkdir()
    (app.procedures_folder / "two-steps.yaml").write_text(PROCEDURE, "utf-8")
    question = Question(text="Кто такой посетитель?", procedure="two-steps")
    with pytest.raises(RunFailedError, match="недоступен") as failure:
        app.consultant.ask(question, "anna", on_event=in_the_second_step("dies"))
    run_id = failure.value.run_id
    assert app.runs.get(run_id, "anna").status == "failed"

    with pytest.raises(RunFailedError, match="молчит"):
        process(timeout=5).consultant.resume(run_id, "anna", on_event=in_the_second_step("stalls"))
    assert app.runs.get(run_id, "anna").status == "failed"

    events = []
    answer = process(timeout=300).consultant.resume(run_id, "anna", on_event=events.append)
    assert [event.step for event in events if isinstance(event, StepStarted)] == ["second"]
    assert [(step.step, bool(step.reasoning)) for step in answer.trace] == [
        ("first", True),
        ("second", True),
    ]
    assert audit_log.verify(app.runs.database).ok
