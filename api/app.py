"""The HTTP application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio.to_thread import current_default_thread_limiter
from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import BaseModel, Field

import api.routes
from api.access.gate import PAGE_USER, Gate
from api.access.identity import Identity
from api.mcp_server import create_mcp
from api.modules import modules_with
from api.observing import Observer
from api.validation import worded
from api.wiring import Application
from kg.errors import (
    AmbiguousError,
    BadInputError,
    ConflictError,
    NotFoundError,
    OverloadedError,
    PravographError,
)
from steering.tools.tool import FaultCode, ToolError

_STATUSES = (
    (NotFoundError, 404),
    (AmbiguousError, 409),
    (ConflictError, 409),
    (BadInputError, 400),
    (OverloadedError, 429),
)
_TOOL_STATUSES = {
    FaultCode.UNKNOWN_TOOL: 404,
    FaultCode.NOT_FOUND: 404,
    FaultCode.FORBIDDEN: 403,
    FaultCode.INVALID_ARGUMENTS: 422,
    FaultCode.UNAVAILABLE: 503,
}

_DESCRIPTION = """\
Answers on Russian law from the loaded statutes. An error is a 4xx or 503 with a `detail` that
names the cause. Where keys are in use, send one as a bearer token."""


class Refusal(BaseModel):
    detail: str = Field(examples=["В 152-ФЗ нет ст. 999."])


def create_app(application: Application, exposed: bool = False) -> FastAPI:
    """`exposed` is true when it will listen beyond loopback."""
    access = application.settings.access

    # The gate has checked Host and Origin. With no session state, any process can answer.
    mcp = create_mcp(application).streamable_http_app(
        json_response=True,
        stateless_http=True,
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # A thread for each admitted request, and some for the pages and the gate itself.
        current_default_thread_limiter().total_tokens = 2 * access.at_once + 16
        async with mcp.router.lifespan_context(mcp):
            yield

    app = FastAPI(
        title="Pravograph",
        version=version("pravograph"),
        description=_DESCRIPTION,
        responses={"4XX": {"model": Refusal}, 503: {"model": Refusal}},
        lifespan=lifespan,
        # FastAPI's own documentation pages load their scripts from another host.
        docs_url=None,
        redoc_url=None,
    )
    app.state.application = application
    app.state.identity = Identity(application.keys, access, exposed, application.settings.home)
    app.add_middleware(Gate, identity=app.state.identity, options=access)
    app.add_middleware(Observer)
    app.exception_handler(PravographError)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    # The bearer scheme only documents the key; the gate checks it.
    documented = [Depends(HTTPBearer(auto_error=False))]
    for module in modules_with("router", api.routes):
        app.include_router(module.router, dependencies=documented)
    app.router.routes.extend(mcp.routes)
    return app


def _refused(request: Request, error: PravographError) -> JSONResponse:
    if isinstance(error, ToolError):
        fields = [field.model_dump() for field in error.fields]
        body = {"detail": str(error), "code": error.code, "fields": fields}
        return JSONResponse(body, _TOOL_STATUSES.get(error.code, 400))
    status = next((code for kind, code in _STATUSES if isinstance(error, kind)), 503)
    more = {"candidates": error.candidates} if isinstance(error, AmbiguousError) else {}
    return JSONResponse({**_said(request, str(error)), **more}, status)


def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    detail = worded(error.errors(), for_page=PAGE_USER in request.headers)
    return JSONResponse(_said(request, detail.encode(errors="replace").decode()), 422)


def _said(request: Request, detail: str) -> dict[str, object]:
    """OpenAI's clients show a cause only if it is in `error`."""
    is_chat = request.url.path == "/v1/chat/completions"
    return {"detail": detail, **({"error": {"message": detail}} if is_chat else {})}
