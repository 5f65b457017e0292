"""The grammar that vLLM is given accepts what its schema does. llguidance reads it here."""

import json
from datetime import date
from typing import Literal

import llguidance
import pytest
from pydantic import BaseModel, Field

from steering.engines.grammar import grammar_of


class Part(BaseModel):
    name: str = Field(min_length=1, max_length=12)
    parts: list["Part"] = Field([], max_length=2)


class Order(BaseModel):
    day: date | None = None
    kind: Literal["да", 'знак "!"']
    count: int = 0
    part: Part | None = None


def accepts(text):
    grammar = llguidance.grammar_from("gbnf", grammar_of(Order.model_json_schema()))
    tokenizer = llguidance.LLTokenizer("byte")
    matcher = llguidance.LLMatcher(tokenizer, grammar, log_level=0)
    assert not matcher.is_error(), matcher.get_error()
    return matcher.consume_tokens(tokenizer.tokenize_str(text)) and matcher.is_accepting()


def with_part(**part):
    return {"kind": "да", "part": part}


@pytest.mark.parametrize(
    ("value", "is_accepted"),
    [
        ({"kind": 'знак "!"'}, True),
        ({"day": "2024-08-08", "kind": "да", "count": -12, "part": None}, True),
        (with_part(name='ООО "Звезда"'), True),
        (with_part(name="а", parts=[{"name": "б", "parts": []}, {"name": "в"}]), True),
        ({}, False),
        ({"kind": "нет"}, False),
        ({"day": "вчера", "kind": "да"}, False),
        ({"kind": "да", "other": 1}, False),
        (with_part(name=""), False),
        (with_part(name="а" * 13), False),
        (with_part(name="а", parts=[{"name": "б"}] * 3), False),
    ],
)
def test_values(value, is_accepted):
    assert accepts(json.dumps(value, ensure_ascii=False)) == is_accepted


def test_there_is_no_free_whitespace():
    assert not accepts('{ "kind": "да"}')
