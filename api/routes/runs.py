"""Stored runs. Another user's run is a 404."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from api.access.user import CurrentUser
from api.routes.dependencies import App, Offset
from api.routes.files import attachment, gives_files
from steering.opinion.formats import Format, export
from steering.runs import audit_log
from steering.runs.audit_chain import RecordView
from steering.runs.model import Run, RunWithLedger
from steering.tools.grants import Grant

router = APIRouter(tags=["runs"])


@router.get("/v1/runs")
def runs(
    app: App,
    user: CurrentUser,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Offset = 0,
) -> list[Run]:
    """Your newest runs, checks of a text among them."""
    return app.runs.recent(user.name, limit, offset)


@router.get("/v1/runs/{run_id}")
def run(app: App, user: CurrentUser, run_id: str) -> RunWithLedger:
    """The run, its answer if it has one, and every text that it read."""
    return app.runs.with_ledger(run_id, user.name)


@router.get("/v1/runs/{run_id}/audit")
def audit(app: App, user: CurrentUser, run_id: str) -> list[RecordView]:
    """The run's audit records, oldest first: every prompt, reply, fork, verdict and grant."""
    return audit_log.latest(app.runs.database, app.runs.get(run_id, user.name).run_id, None)


@router.get("/v1/runs/{run_id}/grants")
def grants(app: App, user: CurrentUser, run_id: str) -> list[Grant]:
    """Each request to release its opinion, with the outcome, oldest first."""
    return app.tools.of_run(app.runs.get(run_id, user.name).run_id)


@router.post("/v1/runs/{run_id}/cancel")
def cancel(app: App, user: CurrentUser, run_id: str) -> Run:
    """Stop a run that is going, paused or failed, whichever process holds it."""
    return app.runs.cancel(run_id, user.name)


@router.get("/v1/runs/{run_id}/export", **gives_files(*Format))
def opinion(
    app: App,
    user: CurrentUser,
    run_id: str,
    form: Annotated[Format, Query(alias="format")] = Format.DOCX,
) -> Response:
    """The opinion as a file, with its route, citations, editions, verdicts and warnings."""
    answer = app.runs.answer(run_id, user.name)
    return attachment(f"pravograph-{answer.run_id}.{form}", export(answer, form))


@router.get("/v1/runs/{run_id}/drafts/{template}", **gives_files("docx"))
def draft(app: App, user: CurrentUser, run_id: str, template: str) -> Response:
    """One of the answer's `drafts`, filled from its facts, calculations and citations."""
    file = app.templates.filled(app.runs.answer(run_id, user.name), template)
    return attachment(f"{template}.docx", file)
