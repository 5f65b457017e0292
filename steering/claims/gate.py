"""The schema gate: plain code between a model's output and everything that trusts its shape."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from steering.runs.records.claims import (
    ActionIntent,
    ClaimType,
    Draft,
    DraftClaim,
    GateFailure,
    GateFault,
    OpenQuestion,
)
from steering.runs.records.ledger import Ledger

MAX_CLAIMS = 8
MAX_CLAIM_CHARS = 4000
MAX_QUESTIONS = 3
MAX_SOURCES = 3
MAX_INTENTS = 2

JsonSchema = dict[str, Any]

INSTRUCTION = (
    "Ответ дай одним объектом JSON: "
    '{"claims": [{"type": "Assertion", "sources": ["L1"], "text": "…"}], "open_questions": []}.\n'
    "В каждом утверждении одна мысль; в sources — метки источников. Типы: Assertion — что говорит "
    "норма, с её сроками, условиями и исключениями; Quote — дословная цитата; Conjecture — вывод "
    "для случая пользователя. Чего нет в источниках, не пиши: оставь claims пустым. "
    "В open_questions спроси о недостающих фактах."
)


CUT_OFF = GateFailure(
    fault=GateFault.CUT_OFF, reason="Ответ модели оборван: исчерпан предел длины."
)

_OPENING = re.compile(r'\s*\{\s*"claims"\s*:\s*\[\s*')
_COMMA = re.compile(r"\s*,\s*")

_Text = Annotated[str, StringConstraints(min_length=1, max_length=MAX_CLAIM_CHARS)]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Said(_Strict):
    type: ClaimType
    text: _Text
    sources: Annotated[
        tuple[Annotated[str, StringConstraints(max_length=40)], ...], Field(max_length=MAX_SOURCES)
    ]


class _Output(_Strict):
    claims: Annotated[tuple[_Said, ...], Field(max_length=MAX_CLAIMS)]
    open_questions: Annotated[tuple[_Text, ...], Field(max_length=MAX_QUESTIONS)] = ()
    action_intents: Annotated[tuple[ActionIntent, ...], Field(max_length=MAX_INTENTS)] = ()


def answer_schema(
    ledger: Ledger, max_tokens: int, tools: Mapping[str, JsonSchema] | None = None
) -> JsonSchema:
    """What to constrain the engine to. `tools` maps a tool's name to its arguments' schema.

    Lists shrink with the budget. Strings have no bound: at one, a server closes the quotes in
    mid-sentence, and half a claim looks like a whole one.
    """
    claims = min(max(max_tokens // 200, 1), MAX_CLAIMS)
    text = {"type": "string", "minLength": 1}
    labels = [entry.label for entry in ledger]
    label = {"type": "string", "enum": labels} if labels else {"type": "string"}
    claim = _object(
        type={"type": "string", "enum": [kind.value for kind in ClaimType]},
        sources=_array(label, min(len(labels), claims + 1, MAX_SOURCES)),
        text=text,
    )
    fields = {
        "claims": _array(claim, claims),
        "open_questions": _array(text, min(max(claims // 2, 1), MAX_QUESTIONS)),
    }
    if tools:
        intents = [_object(tool={"const": name}, arguments=args) for name, args in tools.items()]
        fields["action_intents"] = _array({"anyOf": intents}, MAX_INTENTS)
    return _object(**fields)


def admit(raw: str, cut_off: bool = False) -> Draft | GateFailure:
    """Checks shape only. Whether a cited entry exists is the verifier's question.

    Of a reply that was cut off, only the claims that the model had closed are admitted.
    """
    if cut_off:
        if not (whole := _closed_claims(raw)):
            return CUT_OFF
        raw = f'{{"claims": [{", ".join(whole)}]}}'
    try:
        output = _Output.model_validate_json(raw)
    except ValidationError as error:
        return _failure(error)
    texts = (*(claim.text for claim in output.claims), *output.open_questions)
    # PostgreSQL cannot store a NUL.
    if any(not text.strip() or "\0" in text for text in texts):
        reason = "В ответе модели есть пустой текст или нулевой символ."
        return GateFailure(fault=GateFault.SCHEMA, reason=reason)
    return Draft(
        claims=tuple(
            DraftClaim(type=c.type, text=c.text, sources=c.sources) for c in output.claims
        ),
        open_questions=tuple(OpenQuestion(text=text) for text in output.open_questions),
        action_intents=output.action_intents,
    )


def _closed_claims(raw: str) -> list[str]:
    claims = []
    before = _OPENING.match(raw)
    with suppress(ValueError, RecursionError):
        while before:
            _, end = json.JSONDecoder().raw_decode(raw, before.end())
            claims.append(raw[before.end() : end])
            before = _COMMA.match(raw, end)
    return claims


def _failure(error: ValidationError) -> GateFailure:
    first = error.errors()[0]
    if first["type"] in ("json_invalid", "string_unicode"):
        return GateFailure(fault=GateFault.NOT_JSON, reason="Ответ модели не является JSON.")
    # An extra field's name is the model's own text, so the path stops short of it.
    is_extra = first["type"] == "extra_forbidden"
    place = ".".join(str(step) for step in first["loc"][: -1 if is_extra else 3]) or "корень"
    fault = "лишнее поле" if is_extra else "поле отсутствует или заполнено неверно"
    return GateFailure(
        fault=GateFault.SCHEMA, reason=f"Ответ модели не соответствует схеме: {fault} ({place})."
    )


def _object(**properties: JsonSchema) -> JsonSchema:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _array(items: JsonSchema, most: int) -> JsonSchema:
    return {"type": "array", "items": items, "maxItems": most}
