import json

import jsonschema
import pytest

from steering.claims.gate import admit, answer_schema
from steering.runs.records.claims import ClaimType, GateFailure
from steering.runs.records.ledger import Ledger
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
        {"claims": [CLAIM | {"text": "а" * 4001}]},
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


def test_wherever_an_answer_is_cut_only_whole_claims_are_admitted():
    texts = ['Знак "}" ставят, кроме случаев, указанных в [1].', CLAIM["text"]]
    # The sources come last, so a claim's text can be whole while the claim is not.
    claims = [{"type": "Quote", "text": text, "sources": ["L1", "L2"]} for text in texts]
    raw = json.dumps({"claims": claims, "open_questions": ["Когда?"]}, ensure_ascii=False)
    closed = [raw.index('"L2"]}') + 6, raw.rindex('"L2"]}') + 6]
    for end in range(len(raw) + 1):
        draft = admit(raw[:end], cut_off=True)
        if whole := sum(end >= place for place in closed):
            assert [(claim.text, claim.sources) for claim in draft.claims] == [
                (text, ("L1", "L2")) for text in texts[:whole]
            ]
        else:
            assert draft.fault == "cut_off"


def test_the_schema_never_makes_a_server_close_a_claim_early(ledger):
    output = {"claims": [CLAIM | {"text": "а" * 5000}], "open_questions": []}
    jsonschema.validate(output, answer_schema(ledger, 100))


def test_a_failure_repeats_none_of_the_models_words():
    failure = admit(json.dumps({"claims": [CLAIM | {"Срок равен году": 1}]}))
    assert isinstance(failure, GateFailure) and "году" not in failure.reason


def test_the_schema_admits_only_this_ledgers_labels(ledger):
    with pytest.raises(jsonschema.ValidationError, match="L3"):
        output = {"claims": [CLAIM | {"sources": ["L3"]}], "open_questions": []}
        jsonschema.validate(output, answer_schema(ledger, 1000))
