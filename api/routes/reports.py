"""The reports that the `bench` commands leave in the home folder."""

from datetime import UTC, datetime
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import BaseModel

from api.access.user import Reviewer
from api.routes.dependencies import App
from api.wiring import Application
from kg.errors import NotFoundError

router = APIRouter(tags=["reports"])

_SUFFIXES = (".html", ".json")
# A report quotes statutes and models, so it is shown with no scripts and no access to this site.
_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Report(BaseModel):
    name: str
    written_at: datetime
    # Each is served at /v1/reports/FILE.
    files: list[str]


@router.get("/v1/reports")
def reports(app: App, user: Reviewer) -> list[Report]:
    """The benchmark reports, newest first."""
    found: dict[str, Report] = {}
    for file, path in _files(app).items():
        name = file.removesuffix(path.suffix)
        written = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        found.setdefault(name, Report(name=name, written_at=written, files=[])).files.append(file)
    return sorted(found.values(), key=lambda report: report.written_at, reverse=True)


@router.get("/v1/reports/{file:path}", response_class=FileResponse)
def report(app: App, user: Reviewer, file: str) -> FileResponse:
    """One file of a report."""
    path = _files(app).get(file)
    if path is None:
        raise NotFoundError("Такого отчёта нет: список отчётов даёт /v1/reports.")
    return FileResponse(path, headers={"Content-Security-Policy": _POLICY})


def _files(app: Application) -> dict[str, Path]:
    folder = app.reports_folder
    paths = (p for p in sorted(folder.rglob("*")) if p.suffix in _SUFFIXES and p.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}
