import json

import httpx
import jsonschema
import pytest

from steering.claims.gate import INSTRUCTION, GateFailure, admit, answer_schema
from steering.claims.model import ClaimType, Draft
from steering.ledger import Ledger
from tests.claims.support import passage

CLAIM = {"type": "Assertion", "sources": ["L1"], "text": "Самокат возвращают за три часа."}


@pytest.fixture
def ledger():
    ledger = Ledger()
    ledger.add_passage(passage("Арендатор обязан вернуть самокат в течение трех часов."))
    ledger.add_fact("Я взял самокат.")
    return ledger


def test_a_well_formed_answer_is_admitted(ledger):
    intent = {"tool": "search", "arguments": {"query": "самокат"}}
    output = {"claims": [CLAIM], "open_questions": ["Когда?"], "action_intents": [intent]}
    jsonschema.validate(output, answer_schema(ledger, 1000, {"search": {"type": "object"}}))
    draft = admit(json.dumps(output))
    assert draft.claims[0].type is ClaimType.ASSERTION and draft.claims[0].sources == ("L1",)
    assert draft.open_questions[0].text == "Когда?"
    assert draft.action_intents[0].arguments == {"query": "самокат"}


@pytest.mark.parametrize(
    "output",
    [
        {"claims": [CLAIM | {"verdict": "supported"}]},
        {"claims": [CLAIM | {"confidence": 1}]},
        {"claims": [CLAIM], "summary": "Всё законно."},
        {"claims": [CLAIM | {"type": "assertion"}]},
        {"claims": [CLAIM | {"sources": "L1"}]},
        {"claims": [CLAIM | {"sources": [1]}]},
        {"claims": [CLAIM | {"text": " "}]},
        {"claims": [CLAIM | {"text": "а\0б"}]},
        {"claims": [CLAIM | {"text": "а" * 601}]},
        {"claims": [CLAIM] * 9},
        {"claims": [], "action_intents": [{"tool": "release_opinion", "granted": True}]},
        {"open_questions": []},
        [CLAIM],
    ],
)
def test_nothing_is_coerced_and_no_producer_grades_itself(output):
    assert admit(json.dumps(output)).fault == "schema"


@pytest.mark.parametrize(
    "raw", ["", "Да.", '{"claims": [', '```json\n{"claims": []}\n```', "[" * 10**5]
)
def test_what_is_not_json_is_a_failure(raw):
    assert admit(raw).fault == "not_json"


def test_a_cut_off_answer_is_refused_even_if_it_parses():
    assert admit('{"claims": []}', cut_off=True).fault == "cut_off"


def test_a_failure_repeats_none_of_the_models_words():
    failure = admit(json.dumps({"claims": [CLAIM | {"Срок равен году": 1}]}))
    assert isinstance(failure, GateFailure) and "году" not in failure.reason


def test_the_schema_admits_only_this_ledgers_labels(ledger):
    with pytest.raises(jsonschema.ValidationError, match="L3"):
        output = {"claims": [CLAIM | {"sources": ["L3"]}], "open_questions": []}
        jsonschema.validate(output, answer_schema(ledger, 1000))


def test_a_tiny_model_closes_the_object_within_a_small_budget(ledger, vllm_url):
    model = httpx.get(f"{vllm_url}/v1/models").json()["data"][0]["id"]
    request = {
        "model": model,
        "prompt": f"{ledger.get('L1').shown}\n{INSTRUCTION}\n",
        "max_tokens": 200,
        "temperature": 0,
        "structured_outputs": {"json": answer_schema(ledger, 200)},
    }
    (choice,) = httpx.post(f"{vllm_url}/v1/completions", json=request, timeout=300).json()[
        "choices"
    ]
    assert isinstance(admit(choice["text"], choice["finish_reason"] == "length"), Draft)
