"""The browser application: one page and its static files. They hold no data and need no login."""

import mimetypes
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.staticfiles import StaticFiles

import api.web

router = APIRouter(include_in_schema=False)

_FILES = StaticFiles(directory=Path(api.web.__file__).parent / "static")
# Windows' registry may call a script plain text, and a browser then refuses to run it.
mimetypes.add_type("text/javascript", ".js")


@router.get("/")
async def page(request: Request) -> Response:
    return await static(request, "index.html")


@router.get("/static/{path:path}")
async def static(request: Request, path: str) -> Response:
    response = await _FILES.get_response(path, request.scope)
    # Revalidated on every load, so that an upgrade never meets last version's scripts.
    response.headers["Cache-Control"] = "no-cache"
    return response
