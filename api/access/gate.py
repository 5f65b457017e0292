"""The checks that every request passes before a route sees it."""

from urllib.parse import unquote

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.access.identity import Identity
from api.access.options import AccessOptions
from api.access.origins import require_local_host, require_same_origin
from kg.errors import UnavailableError

# Everything else is a page, an asset, the OpenAPI document or /health: none holds a user's data.
_PRIVATE = ("/v1/", "/mcp", "/metrics")
_LOGIN = {("POST", "/v1/session"), ("DELETE", "/v1/session")}
# These take a file, under the readers' own limit.
_UPLOADS = ("/v1/uploads", "/v1/examinations")
# A page sends the name that it shows, percent-encoded. All of a browser's tabs share one cookie.
PAGE_USER = "X-Pravograph-User"

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class Gate:
    def __init__(self, app: ASGIApp, identity: Identity, options: AccessOptions) -> None:
        self._app = app
        self._identity = identity
        self._options = options
        self._in_flight = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        is_private = scope["path"].startswith(_PRIVATE)
        send = _with_headers(send, is_private)
        self._in_flight += is_private
        try:
            if refusal := await self._refusal(request, is_private):
                await refusal(scope, receive, send)
            else:
                body = receive if scope["path"] in _UPLOADS else self._bounded(receive)
                await self._app(scope, body, send)
        finally:
            self._in_flight -= is_private

    async def _refusal(self, request: Request, is_private: bool) -> JSONResponse | None:
        try:
            if is_private and self._in_flight > self._options.at_once:
                raise HTTPException(
                    429, "Сервер перегружен: повторите позже.", {"Retry-After": "5"}
                )
            await run_in_threadpool(self._admit, request, is_private)
        except HTTPException as error:
            return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
        except UnavailableError as error:
            return JSONResponse({"detail": str(error)}, 503)
        return None

    def _admit(self, request: Request, is_private: bool) -> None:
        path = request.scope["path"]
        login_required = self._identity.login_required()
        if not login_required:
            require_local_host(request.headers)
        if not is_private:
            return
        require_same_origin(request.headers)
        if (request.method, path) not in _LOGIN:
            identify = self._identity.caller if login_required else self._identity.owner
            request.state.user = identify(request)
            if unquote(request.headers.get(PAGE_USER, "")) not in ("", request.state.user.name):
                raise HTTPException(412, "В другой вкладке вошли под другим именем.")
        declared = request.headers.get("content-length", "")
        if path not in _UPLOADS and declared.isdecimal():
            self._require_small(int(declared))

    def _bounded(self, receive: Receive) -> Receive:
        """A chunked body declares no length, so it is counted as it comes."""
        size = 0

        async def counting() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            self._require_small(size)
            return message

        return counting

    def _require_small(self, size: int) -> None:
        if size > (limit := self._options.body_bytes):
            raise HTTPException(413, f"Запрос больше {limit} байт: сократите его.")


def _with_headers(send: Send, is_private: bool) -> Send:
    defaults = _HEADERS | ({"Cache-Control": "no-store"} if is_private else {})

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            for name, value in defaults.items():
                headers.setdefault(name, value)
        await send(message)

    return sending
