"""The adapters against real servers.

llama.cpp and Ollama are opt-in: put `llama-server` and `ollama` on the path, then
`pytest -m optin tests/executor`.
"""

import json
import re

import pytest

from steering.claims.gate import CUT_OFF, admit
from steering.engines.connect import connect
from steering.engines.engine import Message, RefusedError, Sampling
from steering.engines.llama_index import EngineLLM
from steering.engines.options import EngineOptions
from steering.engines.probe import probe
from steering.executor.state import Finished, Paused
from steering.runs.records.claims import Draft
from steering.runs.records.events import ForkTaken, ModelReplied, ReasoningDelta
from tests.support.builtin import started
from tests.support.own_laws import LOSS, PROCEDURE

SMALL = {"word_scale": 0.1, "knowledge_chars": 500, "answer_chars": 500, "answer_tokens": 200}


OWN_SERVERS = [pytest.param(name, marks=pytest.mark.optin) for name in ("llama.cpp", "ollama")]


@pytest.fixture(scope="module", params=["vllm", "onnx", *OWN_SERVERS])
def engine(request, tmp_path_factory):
    if request.param == "vllm":
        yield connect(EngineOptions(url=request.getfixturevalue("vllm_url"), temperature=0))
    else:
        with started(tmp_path_factory.mktemp("model"), runtime=request.param) as model:
            yield model.engine()


def test_the_server_has_every_needed_feature(engine):
    features = probe(engine)
    assert [feature for feature in features if not feature.ok] == []
    assert re.fullmatch(r"токенов в секунду: читает \d+, пишет \d+,\d", features[-1].detail)


def test_a_bounded_string_can_hold_quotes(engine):
    line = json.dumps({"name": 'The "Star" company'}) + "\n"
    name = {"type": "string", "minLength": 1, "maxLength": 40}
    schema = {"type": "object", "properties": {"name": name}, "required": ["name"]}
    sampling = Sampling(40, json_schema=schema | {"additionalProperties": False})
    (reply,) = engine.complete([line * 5], sampling).replies
    assert json.loads(reply.text) == json.loads(line)


def test_json_cannot_run_on_in_whitespace(engine):
    line = "[" + "\n " * 30
    sampling = Sampling(30, json_schema={"type": "array", "items": {"const": 1}, "maxItems": 1})
    (reply,) = engine.complete([f"{line}1]\n" * 3], sampling).replies
    assert json.loads(reply.text) in ([], [1])


def test_a_batch_streams_stops_and_is_cut_prompt_by_prompt(engine):
    pieces = ["", ""]

    def collect(place, text):
        pieces[place] += text

    prompts = ["1, 2, 3, 4, 5,", "a, b, c, d, e,"]
    counted, spelled = engine.complete(prompts, Sampling(10, stop=("8",)), collect).replies
    assert (counted.text, counted.cut_off) == (" 6, 7, ", False)
    assert (spelled.text[:6], spelled.cut_off) == (" f, g,", True)
    assert pieces == [counted.text, spelled.text]


def test_a_choice_follows_its_prompt(engine):
    replies = engine.choose([f"{letter}\n" * 12 for letter in "CA"], ["A", "B", "C"]).replies
    assert [reply.text for reply in replies] == ["C", "A"]
    for reply in replies:
        assert sum(reply.probabilities.values()) == pytest.approx(1)
        assert 0 < reply.probabilities["B"] < 0.5


def test_an_overlong_prompt_can_be_measured_and_is_refused(engine):
    prompt = engine.render([Message("user", "1 " * engine.model.window)])
    assert engine.count(prompt) > engine.model.window
    with pytest.raises(RefusedError):
        engine.complete([prompt], Sampling(1))


def test_llama_index_gets_json_or_is_told_of_a_cut(engine):
    llm = EngineLLM(engine)
    schema = {"enum": ["да", "нет"]}
    replies = llm.complete_batch(["Да?", "Нет?"], json_schema=schema, max_tokens=16)
    assert [json.loads(reply.text) in schema["enum"] for reply in replies] == [True, True]
    assert llm.complete("Count to ten.", max_tokens=1).additional_kwargs == {"cut_off": True}


def test_the_notice_period_is_steered_through_a_procedure(engine, own_laws, session):
    run = session(PROCEDURE, engine, LOSS, SMALL | {"min_confidence": 1}, app=own_laws)
    # A tiny model chooses at random, so it is never trusted and the user sets the route.
    for option in ("dead", "other-cause"):
        assert isinstance(run.run(), Paused)
        run.state = run.state.choose(option)
    outcome = run.run()
    assert isinstance(outcome, Finished)
    draft = admit(outcome.answer, outcome.cut_off)
    assert isinstance(draft, Draft) or draft == CUT_OFF
    assert run.state.warnings == []
    steps = {step.step: step for step in run.state.conclusions}
    assert "двадцати четырех часов" in run.ledger.get(steps["first-notice"].entries[0]).text
    assert "семидесяти двух часов" in run.ledger.get(steps["second-notice"].entries[0]).text
    assert run.of_type(ReasoningDelta)
    for fork in (event for event in run.state.trace if isinstance(event, ForkTaken)):
        total = fork.missing_fact + sum(option.probability for option in fork.options)
        assert total == pytest.approx(1)
    calls = run.of_type(ModelReplied)
    assert ("first-notice", "second-notice") in [call.steps for call in calls]
    thought, fork = calls[:2]
    # vLLM caches whole blocks, of up to 128 tokens.
    assert not engine.counts_cached or fork.usage.cached_tokens > thought.usage.prompt_tokens - 128
