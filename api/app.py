"""The HTTP application."""

from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

import api.routes
from api.modules import modules_with
from api.wiring import Application
from kg.errors import (
    AmbiguousError,
    BadInputError,
    ConflictError,
    NotFoundError,
    OverloadedError,
    PravographError,
)

_STATUSES = (
    (NotFoundError, 404),
    (AmbiguousError, 409),
    (ConflictError, 409),
    (BadInputError, 400),
    (OverloadedError, 429),
)


def create_app(application: Application) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(title="Pravograph", version=version("pravograph"), docs_url=None, redoc_url=None)
    app.state.application = application
    app.exception_handler(PravographError)(_refused)
    app.exception_handler(RequestValidationError)(_invalid)
    for module in modules_with("router", api.routes):
        app.include_router(module.router)
    return app


def _refused(request: Request, error: PravographError) -> JSONResponse:
    status = next((code for kind, code in _STATUSES if isinstance(error, kind)), 503)
    more = {"candidates": error.candidates} if isinstance(error, AmbiguousError) else {}
    return JSONResponse({"detail": str(error), **more}, status)


def _invalid(request: Request, error: RequestValidationError) -> JSONResponse:
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
    detail = f"Неверный запрос. {'; '.join(faults)}"
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, 422)
