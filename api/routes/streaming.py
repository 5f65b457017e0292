"""A consultation's result over HTTP: whole, or as server-sent events."""

import json
import queue
import threading
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from fastapi.responses import JSONResponse, Response, StreamingResponse

from kg.errors import PravographError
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
        "content": {"text/event-stream": {}},
    }
}

_QUIET_SECONDS = 15


def respond(consult: Consultation, stream: bool) -> Answer | Response:
    if stream:
        coming = updates(consult)
        # Until the run has started, a refusal can still be an HTTP status.
        started = next(update for update in coming if update)
        return StreamingResponse(
            _events(chain([started], coming)),
            media_type="text/event-stream",
            headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
        )
    try:
        return consult(None)
    except RunFailedError as error:
        return JSONResponse({"detail": str(error), "run_id": error.run_id}, 503)


def updates(consult: Consultation) -> Iterator[Update | None]:
    """The run's events and then its answer, with None after each long silence.

    The run has a thread of its own, so it ends and is stored even if the client leaves.
    """
    waiting: queue.SimpleQueue[Update | Exception] = queue.SimpleQueue()

    def work() -> None:
        try:
            waiting.put(consult(waiting.put))
        except Exception as error:
            waiting.put(error)

    threading.Thread(target=work, name="consultation", daemon=True).start()
    update = None
    while not isinstance(update, Answer):
        try:
            update = waiting.get(timeout=_QUIET_SECONDS)
        except queue.Empty:
            update = None
        if isinstance(update, Exception):
            raise update
        # A raw reply holds claims that have no verdict yet. It is in the audit log.
        if not isinstance(update, ModelCalled | ModelReplied):
            yield update


def _events(coming: Iterator[Update | None]) -> Iterator[str]:
    try:
        for update in coming:
            if update is None:
                yield ": waiting\n\n"
            else:
                name = "answer" if isinstance(update, Answer) else update.type
                yield event(name, update.model_dump(mode="json"))
    except PravographError as error:
        yield event("error", {"detail": str(error)})


def event(name: str, data: object) -> str:
    # ASCII only: some clients break lines at U+2028 too.
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"
