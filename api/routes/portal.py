"""The official portal. It is contacted only from these POST routes, which change the library."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field, StringConstraints

from api import schemas
from api.access.user import Admin, CurrentUser
from api.affected import Affected, affected
from api.routes.dependencies import App
from api.routes.events import EVENTS, event, event_stream, with_progress
from api.updating import PortalResult, Updater
from kg.progress import Progress, silent
from kg.store.diff import compare

router = APIRouter(tags=["library"])

ActName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]
Results = list[PortalResult]


class _PortalRequest(schemas.Request):
    replace: bool = Field(False, description="Replace other text stored for the same dates.")
    stream: bool = Field(
        False, description="Server-sent events: `progress`, `act` for each result, and `done`."
    )


class Fetch(_PortalRequest):
    acts: list[ActName] = Field(min_length=1, max_length=100, examples=[["152-ФЗ", "ТК РФ"]])


class Update(_PortalRequest):
    acts: list[ActName] = Field([], max_length=1000, description="All loaded acts by default.")
    load: bool = Field(False, description="Load the newer editions too.")


@router.post("/v1/fetch", response_model=Results, responses={200: EVENTS})
def fetch(app: App, user: Admin, request: Fetch) -> Results | Response:
    """Download and load each act's edition in force. An act's failure is in its result."""
    return _answer(
        request, lambda progress: Updater(app, user, progress, request.replace).fetch(request.acts)
    )


@router.post("/v1/update", response_model=Results, responses={200: EVENTS})
def update(app: App, user: Admin, request: Update) -> Results | Response:
    """Which loaded acts have a newer edition; with `load`, what that edition changes."""

    def work(progress: Progress) -> Iterable[PortalResult]:
        return Updater(app, user, progress, request.replace).update(request.acts, request.load)

    return _answer(request, work)


@router.get("/v1/affected")
def affected_by(
    app: App,
    user: CurrentUser,
    act: Annotated[str, Query(max_length=1000, examples=["152-ФЗ"])],
    since: Annotated[date | None, Query(alias="from")] = None,
    until: Annotated[date | None, Query(alias="to")] = None,
) -> Affected:
    """The changes of `/v1/diff`, with your saved answers and the procedures that relied on each."""
    return affected(app, compare(app.library, act, since, until), user)


def _answer(
    request: _PortalRequest, work: Callable[[Progress], Iterable[PortalResult]]
) -> Results | Response:
    return event_stream(_events(work)) if request.stream else list(work(silent))


def _events(work: Callable[[Progress], Iterable[PortalResult]]) -> Iterator[bytes]:
    def run(progress: Progress, tell: Callable[[bytes], None]) -> bytes:
        for result in work(progress):
            tell(event("act", result.model_dump(mode="json")))
        return event("done", {})

    return with_progress(run)
