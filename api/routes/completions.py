"""OpenAI's chat protocol. The reply is the checked answer, so a stream waits for the checks."""

import re
import time
from collections.abc import Iterator
from functools import partial
from typing import Literal

from fastapi import APIRouter
from fastapi.sse import EventSourceResponse, format_sse_event
from pydantic import BaseModel, ConfigDict, Field

from api.access.user import CurrentUser
from api.routes.dependencies import App
from api.routes.events import EVENTS, WAITING, event, event_stream
from api.routes.streaming import Consultation, Update, updates
from api.schemas import Request
from api.wiring import Application
from kg.errors import BadInputError, NotFoundError, PravographError
from steering.consultation.updates import RunStarted
from steering.opinion.formats import markdown
from steering.opinion.layout import answer_blocks
from steering.runs.model import Run, RunStatus
from steering.runs.records.answer import Answer, Question

router = APIRouter(tags=["openai"])

MODEL = "pravograph"
# The protocol has no conversation id, but a client sends our last reply back with this line in it.
_RUN_LINE = "\n\nЗапуск: {}"
_RUN = re.compile(r"Запуск: (\S+)\s*$")


class Part(BaseModel):
    type: Literal["text"]
    text: str


class Message(BaseModel):
    role: str
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content)
        return self.content or ""


class ChatRequest(Request):
    """Sampling fields, tools and system messages are accepted and have no effect."""

    model_config = ConfigDict(extra="ignore")

    model: str = Field(MODEL, description=f"`{MODEL}/ID` follows that procedure.")
    messages: list[Message] = Field(
        examples=[[{"role": "user", "content": "Что такое персональные данные?"}]]
    )
    stream: bool | None = False


class Choice(BaseModel):
    index: int = 0
    message: Message
    finish_reason: Literal["stop"] = "stop"


class Completion(BaseModel):
    id: str
    object: Literal["chat.completion"] = "chat.completion"
    created: int
    model: str
    choices: list[Choice]
    # The same answer as /v1/ask gives it, with each claim's verdict.
    pravograph: Answer


class Model(BaseModel):
    id: str
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = MODEL


class Models(BaseModel):
    object: Literal["list"] = "list"
    data: list[Model]


@router.get("/v1/models")
def models(app: App) -> Models:
    """The plain consultation, and one "model" for each procedure."""
    ids = [MODEL, *(f"{MODEL}/{procedure.id}" for procedure in app.procedures.all())]
    return Models(data=[Model(id=each) for each in ids])


@router.post("/v1/chat/completions", response_model=Completion, responses={200: EVENTS})
def chat(app: App, user: CurrentUser, request: ChatRequest) -> Completion | EventSourceResponse:
    """Answer the last user message. If a procedure asked something, that message is the reply."""
    consult = _consultation(app, user.name, request)
    if request.stream:
        coming = updates(consult)
        # Until the run has started, a refusal can still be an HTTP status.
        started = next(update for update in coming if isinstance(update, RunStarted))
        return event_stream(_chunks(started, coming, request.model))
    answer = consult(None)
    return Completion(
        id=f"chatcmpl-{answer.run_id}",
        created=int(time.time()),
        model=request.model,
        choices=[Choice(message=Message(role="assistant", content=_content(answer)))],
        pravograph=answer,
    )


def _consultation(app: Application, owner: str, request: ChatRequest) -> Consultation:
    asked = [message.text.strip() for message in request.messages if message.role == "user"]
    if not asked:
        raise BadInputError("В messages нет сообщения с ролью user: добавьте вопрос.")
    text, previous = asked[-1], _previous_run(app, owner, request.messages)
    if previous and previous.status is RunStatus.NEEDS_INPUT:
        return partial(app.consultant.resume, previous.run_id, owner, None, text)
    procedure = request.model.removeprefix(f"{MODEL}/") if f"{MODEL}/" in request.model else None
    question = Question(text=text, procedure=procedure)
    return partial(
        app.consultant.ask, question, owner, previous.conversation_id if previous else None
    )


def _previous_run(app: Application, owner: str, messages: list[Message]) -> Run | None:
    replies = [message.text for message in messages if message.role == "assistant"]
    named = _RUN.search(replies[-1]) if replies else None
    try:
        return app.runs.get(named[1], owner) if named else None
    except NotFoundError:
        # Erased, or another user's: the question starts a conversation of its own.
        return None


def _content(answer: Answer) -> str:
    # Chat clients render Markdown, so the claims' own words are escaped.
    return markdown(answer_blocks(answer)).rstrip() + _RUN_LINE.format(answer.run_id)


def _chunks(started: RunStarted, coming: Iterator[Update | None], model: str) -> Iterator[bytes]:
    head = {"id": f"chatcmpl-{started.run_id}", "object": "chat.completion.chunk"}
    created = int(time.time())

    def chunk(finish: str | None = None, **delta: str) -> bytes:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return event(None, {**head, "created": created, "model": model, "choices": choices})

    yield chunk(role="assistant", content="")
    try:
        for update in coming:
            if isinstance(update, Answer):
                yield from (chunk(content=line) for line in _content(update).splitlines(True))
            else:
                yield WAITING
        yield chunk("stop")
    except PravographError as error:
        yield event(None, {"error": {"message": str(error), "type": "server_error"}})
    yield format_sse_event(data_str="[DONE]")
