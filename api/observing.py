"""Prometheus metrics and a JSON log line for each request.

Both name the route's pattern and nothing that the user sent, so no question reaches them.
"""

import json
import logging
import time
import traceback
from datetime import UTC, datetime

from fastapi.responses import JSONResponse
from prometheus_client import Counter, Gauge, Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger("pravograph")

_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")
_REQUESTS = Counter("pravograph_requests", "Requests.", ["method", "route", "status"])
_IN_FLIGHT = Gauge("pravograph_requests_in_flight", "Requests being worked on or queued.")
_SECONDS = Histogram(
    "pravograph_request_seconds",
    "Time to the end of the response.",
    ["route"],
    buckets=(0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300),
)


class Observer:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        status, started = 0, time.perf_counter()

        async def sending(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            with _IN_FLIGHT.track_inprogress():
                await self._app(scope, receive, sending)
        except Exception as error:
            # An exception's message may quote the question; its type and frames cannot.
            frames = traceback.extract_tb(error.__traceback__)
            where = [f"{frame.filename}:{frame.lineno}" for frame in frames]
            _log(logging.ERROR, event="error", error=type(error).__name__, frames=where)
            if not status:
                detail = "Внутренняя ошибка: место сбоя записано в журнал сервера."
                await JSONResponse({"detail": detail}, 500)(scope, receive, sending)
        finally:
            _count(scope, status, time.perf_counter() - started)


def _count(scope: Scope, status: int, seconds: float) -> None:
    route = getattr(scope.get("route"), "path", "other")
    method = scope["method"] if scope["method"] in _METHODS else "other"
    _REQUESTS.labels(method, route, status).inc()
    _SECONDS.labels(route).observe(seconds)
    milliseconds = round(seconds * 1000)
    _log(logging.INFO, event="request", method=method, route=route, status=status, ms=milliseconds)


def _log(level: int, **fields: object) -> None:
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    log.log(level, json.dumps({"time": now, "level": logging.getLevelName(level), **fields}))
