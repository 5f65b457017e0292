"""OpenAI's chat protocol. The reply is the checked answer, so a stream waits for the checks."""

import re
import time
from collections.abc import Iterator
from functools import partial
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response
from fastapi.sse import format_sse_event
from pydantic import BaseModel, ConfigDict, Field

from api.access.user import CurrentUser
from api.routes.chat_clients import housekeeping_reply, option_chosen
from api.routes.dependencies import App
from api.routes.events import EVENTS, WAITING, event, event_stream
from api.routes.streaming import Consultation, updates
from api.schemas import Request
from api.wiring import Application
from kg.errors import BadInputError, NotFoundError, PravographError
from steering.consultation.consultant import RunFailedError
from steering.consultation.updates import RunStarted
from steering.opinion.formats import markdown
from steering.opinion.layout import answer_blocks
from steering.runs.model import Run, RunStatus
from steering.runs.records.answer import Answer, Question
from steering.runs.store import new_id

router = APIRouter(tags=["openai"])

MODEL = "pravograph"
# The protocol has no conversation id, but a client sends our last reply back with this line in it.
_RUN_LINE = "\n\nЗапуск: {}"
_RUN = re.compile(r"Запуск: (\S+)\s*$")


class Part(BaseModel):
    type: str
    text: str = ""


class Message(BaseModel):
    role: str
    content: str | list[Part] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content)
        return self.content or ""


class StreamOptions(BaseModel):
    include_usage: bool | None = False


class Usage(BaseModel):
    """Tokens are not counted: most answers take no chat model."""

    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0


class ChatRequest(Request):
    """Sampling fields, tools and system messages are accepted and have no effect."""

    model_config = ConfigDict(extra="ignore")

    model: str = Field(MODEL, description=f"`{MODEL}/ID` follows that procedure.")
    messages: list[Message] = Field(
        examples=[[{"role": "user", "content": "Что такое персональные данные?"}]]
    )
    stream: bool | None = False
    stream_options: StreamOptions | None = None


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
    # The same answer as /v1/ask gives it, with each claim's verdict. None for a client's own task.
    pravograph: Answer | None
    usage: Usage = Usage()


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
def chat(app: App, user: CurrentUser, request: ChatRequest) -> Completion | Response:
    """Answer the last user message. If a procedure asked something, that message is the reply."""
    text = _question(request)
    if (reply := housekeeping_reply(text)) is not None:
        if request.stream:
            return event_stream(_chunks(new_id(), iter([reply]), request))
        return _completion(new_id(), reply, None, request)
    consult = _consultation(app, user.name, text, request)
    if request.stream:
        coming = updates(consult)
        # Until the run has started, a refusal can still be an HTTP status.
        started = next(update for update in coming if isinstance(update, RunStarted))
        contents = (_content(each) if isinstance(each, Answer) else None for each in coming)
        return event_stream(_chunks(started.run_id, contents, request))
    try:
        answer = consult(None)
    except RunFailedError as error:
        # OpenAI's clients would repeat a 503, and each repeat would be another run.
        body = {"detail": str(error), "error": {"message": str(error)}, "run_id": error.run_id}
        return JSONResponse(body, 503, {"x-should-retry": "false"})
    return _completion(answer.run_id, _content(answer), answer, request)


def _completion(run_id: str, text: str, answer: Answer | None, request: ChatRequest) -> Completion:
    return Completion(
        id=f"chatcmpl-{run_id}",
        created=int(time.time()),
        model=request.model,
        choices=[Choice(message=Message(role="assistant", content=text))],
        pravograph=answer,
    )


def _question(request: ChatRequest) -> str:
    asked = [message for message in request.messages if message.role == "user"]
    if not asked:
        raise BadInputError("В messages нет сообщения с ролью user: добавьте вопрос.")
    parts = asked[-1].content if isinstance(asked[-1].content, list) else []
    if any(part.type != "text" for part in parts):
        raise BadInputError(
            "Изображения и файлы в чате не читаются: вставьте текст или проверьте файл в разделе "
            "«Документ» (POST /v1/examinations)."
        )
    return asked[-1].text.strip()


def _consultation(app: Application, owner: str, text: str, request: ChatRequest) -> Consultation:
    """To regenerate, a client sends the history again without our last reply."""
    replies = [message.text for message in request.messages if message.role == "assistant"]
    previous = _previous_run(app, owner, replies[-1]) if replies else None
    procedure = request.model.removeprefix(f"{MODEL}/") if f"{MODEL}/" in request.model else None
    ask = partial(app.consultant.ask, Question(text=text, procedure=procedure), owner)
    if previous is None:
        return partial(ask, None)
    option = option_chosen(replies[-1], text)
    if option and previous.answer and option not in previous.answer.options:
        return partial(app.consultant.rerun, previous.run_id, owner, option)
    if previous.status is RunStatus.NEEDS_INPUT:
        return partial(app.consultant.resume, previous.run_id, owner, None, text)
    return partial(ask, previous.conversation_id, after=previous)


def _previous_run(app: Application, owner: str, reply: str) -> Run | None:
    named = _RUN.search(reply)
    try:
        return app.runs.get(named[1], owner) if named else None
    except NotFoundError:
        # Erased, or another user's: the question starts a conversation of its own.
        return None


def _content(answer: Answer) -> str:
    # Chat clients render Markdown, so the claims' own words are escaped.
    return markdown(answer_blocks(answer)).rstrip() + _RUN_LINE.format(answer.run_id)


def _chunks(run_id: str, contents: Iterator[str | None], request: ChatRequest) -> Iterator[bytes]:
    head = {
        "id": f"chatcmpl-{run_id}",
        "object": "chat.completion.chunk",
        "created": int(time.time()),
        "model": request.model,
    }

    def chunk(finish: str | None = None, **delta: str) -> bytes:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish}]
        return event(None, {**head, "choices": choices})

    yield chunk(role="assistant", content="")
    try:
        for content in contents:
            if content is None:
                yield WAITING
            else:
                yield from (chunk(content=line) for line in content.splitlines(True))
        yield chunk("stop")
        if request.stream_options and request.stream_options.include_usage:
            yield event(None, {**head, "choices": [], "usage": Usage().model_dump()})
    except PravographError as error:
        yield event(None, {"error": {"message": str(error), "type": "server_error"}})
    yield format_sse_event(data_str="[DONE]")
