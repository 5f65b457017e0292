"""POST /v1/verify and /v1/verify/text."""

from datetime import date

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from api.access.user import CurrentUser
from api.routes.dependencies import App
from api.schemas import Question, Request
from api.verification import Verification, checker
from steering.checking.checker import MAX_CITATIONS, MAX_TEXT_CHARS
from steering.runs.records.answer import Answer

router = APIRouter()

_CLAIM = "Оператор обязан рассмотреть возражение в течение 30 дней со дня его получения"
_CITATION = "ч. 4 ст. 16 152-ФЗ"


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


@router.post("/v1/verify")
def verify(request: ClaimRequest, app: App, user: CurrentUser) -> Verification:
    """Check one claim against the provisions that it cites."""
    answer = checker(app).claim(request.claim, request.citations or (), user.name, request.as_of)
    return Verification.of(answer)


@router.post("/v1/verify/text")
def verify_text(request: TextRequest, app: App, user: CurrentUser) -> Answer:
    """Find a text's citations, and check each sentence against its own."""
    return checker(app).text(request.text, user.name, request.as_of)
