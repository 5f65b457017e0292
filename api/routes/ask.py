"""Asking a question, and going on with its run."""

from datetime import date
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from api import schemas
from api.access.user import CurrentUser
from api.routes.dependencies import App
from api.routes.streaming import STREAM_RESPONSE, respond
from retrieval.options import Mode
from steering.runs.records.answer import Answer, Question

router = APIRouter(tags=["consultation"], responses=STREAM_RESPONSE)


Facts = Annotated[
    dict[Annotated[str, Field(max_length=80)], Annotated[str, Field(max_length=2000)]],
    Field(default_factory=dict, max_length=100, description="By their names in `read_facts`."),
]


class _Streamable(schemas.Request):
    stream: bool = Field(False, description="Reply with server-sent events.")


class AskRequest(_Streamable):
    question: schemas.Question = Field(
        examples=["В какой срок оператор должен уведомить об утечке персональных данных?"]
    )
    mode: Mode | None = None
    procedure: str | None = Field(None, max_length=200, description="An id from /v1/procedures.")
    as_of: date | None = Field(None, description="Use the editions that applied on this day.")
    acts: list[str] | None = Field(None, max_length=100, description="Search only these acts.")
    facts: Facts
    conversation_id: str | None = Field(
        None, description="Continue this conversation. An id that is new starts one."
    )


class ResumeRequest(_Streamable):
    option: str | None = Field(None, max_length=500, description="An open question's option id.")
    text: schemas.Question | None = Field(None, description="The missing fact, in your words.")


class RerunRequest(_Streamable):
    option: str | None = Field(None, max_length=500, description="An option's id at any fork.")
    facts: Facts


@router.post("/v1/ask", response_model=Answer)
def ask(app: App, user: CurrentUser, request: AskRequest) -> Answer | Response:
    """Answer from the loaded acts. If a server fails, the 503 carries a `run_id` to resume."""
    question = Question(
        text=request.question,
        mode=request.mode,
        procedure=request.procedure or None,
        as_of=request.as_of,
        acts=tuple(request.acts or ()),
        facts=request.facts,
    )
    consult = partial(app.consultant.ask, question, user.name, request.conversation_id)
    return respond(consult, request.stream)


@router.post("/v1/runs/{run_id}/resume", response_model=Answer)
def resume(
    app: App, user: CurrentUser, run_id: str, request: ResumeRequest | None = None
) -> Answer | Response:
    """Answer a paused run with `option` or `text`, or retry a failed one with neither."""
    reply = request or ResumeRequest()
    consult = partial(app.consultant.resume, run_id, user.name, reply.option, reply.text)
    return respond(consult, reply.stream)


@router.post("/v1/runs/{run_id}/rerun", response_model=Answer)
def rerun(app: App, user: CurrentUser, run_id: str, request: RerunRequest) -> Answer | Response:
    """Start a new run that takes another `option` at one of this one's forks, or other `facts`."""
    consult = partial(app.consultant.rerun, run_id, user.name, request.option, facts=request.facts)
    return respond(consult, request.stream)
