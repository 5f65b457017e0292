"""A consultation's result over HTTP: whole, or as server-sent events."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from fastapi.responses import JSONResponse, Response

from api.routes.events import EVENTS, WAITING, event, event_stream, in_background
from steering.consultation.consultant import RunFailedError
from steering.consultation.updates import Update as RunUpdate
from steering.consultation.updates import Watcher
from steering.runs.records.answer import Answer
from steering.runs.records.events import ModelCalled, ModelReplied

Consultation = Callable[[Watcher | None], Answer]
Update = RunUpdate | Answer

STREAM_RESPONSE: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The answer. With `stream`, server-sent events: `run_started`, the "
        "procedure's steps, and last `answer` or `error`.",
        **EVENTS,
    }
}


def respond(consult: Consultation, stream: bool) -> Answer | Response:
    if stream:
        coming = updates(consult)
        # Until the run has started, a refusal can still be an HTTP status.
        started = next(update for update in coming if update)
        return event_stream(map(_event, chain([started], coming)))
    try:
        return consult(None)
    except RunFailedError as error:
        return JSONResponse({"detail": str(error), "run_id": error.run_id}, 503)


def updates(consult: Consultation) -> Iterator[Update | None]:
    """The run's events and then its answer, with None after each long silence."""
    coming: Iterator[Update | None] = in_background(consult)
    # A raw reply holds claims that have no verdict yet. It is in the audit log.
    return (update for update in coming if not isinstance(update, ModelCalled | ModelReplied))


def _event(update: Update | None) -> bytes:
    if update is None:
        return WAITING
    name = "answer" if isinstance(update, Answer) else update.type
    return event(name, update.model_dump(mode="json"))
