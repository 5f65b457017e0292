"""Server-sent events, from work that goes on in a thread of its own.

FastAPI writes the events. A route returns the response and does not `yield`, so that it can
still refuse with a status, or answer in JSON when no stream was asked for.
"""

import json
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from fastapi.sse import EventSourceResponse, format_sse_event

from kg.errors import PravographError
from kg.progress import Progress

T = TypeVar("T")

# For a route's `responses`.
EVENTS: dict[str, Any] = {"content": {EventSourceResponse.media_type: {}}}
# Keeps a proxy from closing the connection during a long step.
WAITING = format_sse_event(comment="waiting")

_QUIET_SECONDS = 15


def in_background(work: Callable[[Callable[[T], None]], T]) -> Iterator[T | None]:
    """What the work tells and then its result, with None after each long silence.

    It starts at once, and goes on to its end even if the client leaves.
    """
    told: queue.SimpleQueue[tuple[T, bool] | Exception] = queue.SimpleQueue()

    def run() -> None:
        try:
            told.put((work(lambda update: told.put((update, False))), True))
        except Exception as error:
            told.put(error)

    def updates() -> Iterator[T | None]:
        is_last = False
        while not is_last:
            try:
                item = told.get(timeout=_QUIET_SECONDS)
            except queue.Empty:
                yield None
                continue
            if isinstance(item, Exception):
                raise item
            update, is_last = item
            yield update

    threading.Thread(target=run, name="streamed work", daemon=True).start()
    return updates()


def with_progress(work: Callable[[Progress, Callable[[bytes], None]], bytes]) -> Iterator[bytes]:
    """A `progress` event for each step, any others that the work tells, and then its last one."""

    def run(tell: Callable[[bytes], None]) -> bytes:
        def progress(step: str, done: int = 0, total: int = 0) -> None:
            tell(event("progress", {"step": step, "done": done, "total": total}))

        return work(progress, tell)

    return (told or WAITING for told in in_background(run))


def event(name: str | None, data: object) -> bytes:
    # ASCII only: some clients break lines at U+2028 too.
    return format_sse_event(event=name, data_str=json.dumps(data))


def event_stream(events: Iterable[bytes]) -> EventSourceResponse:
    """A failure on the way is the last event, `error`."""

    def ended() -> Iterator[bytes]:
        try:
            yield from events
        except PravographError as error:
            yield event("error", {"detail": str(error)})

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return EventSourceResponse(ended(), headers=headers)
