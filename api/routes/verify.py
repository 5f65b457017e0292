"""POST /v1/verify and /v1/verify/text."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import chain

from fastapi import APIRouter, Response
from pydantic import ConfigDict, Field

from api.access.user import CurrentUser
from api.routes.dependencies import App
from api.routes.events import EVENTS, WAITING, event, event_stream, in_background
from api.schemas import Question, Request
from api.verification import Verification, checker
from steering.checking.checker import MAX_CITATIONS, MAX_TEXT_CHARS, Checked
from steering.runs.records.answer import Answer

router = APIRouter()

_CLAIM = "Оператор обязан рассмотреть возражение в течение 30 дней со дня его получения"
_CITATION = "ч. 4 ст. 16 152-ФЗ"
_STREAMED = {
    "description": "The result. With `stream`, server-sent events: a `claim` for each sentence, "
    "and last `answer` or `error`.",
    **EVENTS,
}


class ClaimRequest(Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"claim": _CLAIM, "citations": [_CITATION]}]}
    )

    claim: Question
    citations: list[str] | None = Field(None, max_length=MAX_CITATIONS)
    as_of: date | None = None


class TextRequest(Request):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": f"{_CLAIM} ({_CITATION})."}]}
    )

    text: str = Field(min_length=1, max_length=MAX_TEXT_CHARS)
    as_of: date | None = None
    stream: bool = False


@router.post("/v1/verify")
def verify(request: ClaimRequest, app: App, user: CurrentUser) -> Verification:
    """Check one claim against the provisions that it cites."""
    answer = checker(app).claim(request.claim, request.citations or (), user.name, request.as_of)
    return Verification.of(answer)


@router.post("/v1/verify/text", response_model=Answer, responses={200: _STREAMED})
def verify_text(request: TextRequest, app: App, user: CurrentUser) -> Answer | Response:
    """Find a text's citations, and check each sentence against its own."""
    check = partial(checker(app).text, request.text, user.name, request.as_of)
    if not request.stream:
        return check()
    coming: Iterator[Checked | Answer | None] = in_background(check)
    # Until the first verdict, or a long silence, a refusal can still be an HTTP status.
    return event_stream(map(_event, chain([next(coming)], coming)))


def _event(update: Checked | Answer | None) -> bytes:
    if update is None:
        return WAITING
    name = "answer" if isinstance(update, Answer) else "claim"
    return event(name, update.model_dump(mode="json"))
