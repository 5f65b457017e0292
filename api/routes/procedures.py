"""The procedures that can run, and the drafts that wait for approval."""

from pathlib import Path

from fastapi import APIRouter

from api.access.user import Reviewer
from api.drafts import DraftFile, Replaced, discard, draft_files, obstacles, replaced_by
from api.procedures import ProcedureOut, ProcedureSummary
from api.routes.dependencies import App
from steering.procedures.checking import Finding, check
from steering.procedures.mermaid import flowchart

router = APIRouter(tags=["procedures"])


class DraftOut(ProcedureOut):
    findings: list[Finding]
    yaml: str
    file: str
    obstacles: list[str]
    # The live procedure of the same id, which approving this one replaces.
    replaces: Replaced | None


@router.get("/v1/procedures")
def procedures(app: App) -> list[ProcedureSummary]:
    """The shipped procedures and the user's."""
    return [ProcedureSummary.of(procedure) for procedure in app.procedures.all()]


@router.get("/v1/procedures/{procedure_id}")
def procedure(app: App, procedure_id: str) -> ProcedureOut:
    """One procedure, with its steps."""
    found = app.procedures.get(procedure_id)
    return ProcedureOut.of(found, procedure=found, mermaid=flowchart(found))


@router.get("/v1/drafts")
def drafts(app: App, user: Reviewer) -> list[ProcedureSummary]:
    """Candidates that cannot run until the tool `publish_procedure` is granted."""
    return [ProcedureSummary.of(file.written) for file in app.procedures.drafts()]


@router.get("/v1/drafts/{draft_id}")
def draft(app: App, user: Reviewer, draft_id: str) -> DraftOut:
    """One draft, with what `procedure check` finds in it."""
    file = app.procedures.draft(draft_id)
    linked = app.procedures.link(file)
    path = Path(file.origin)
    return DraftOut.of(
        linked,
        procedure=linked,
        mermaid=flowchart(linked),
        findings=check(path, app.procedures, app.library.shelf()).findings,
        yaml=file.text,
        file=path.name,
        obstacles=obstacles(app, path),
        replaces=replaced_by(app, file),
    )


@router.get("/v1/draft-files")
def files(app: App, user: Reviewer) -> list[DraftFile]:
    """Every file among the drafts, broken ones too, with what keeps it from approval."""
    return draft_files(app)


@router.delete("/v1/draft-files/{name}", status_code=204)
def discard_file(app: App, user: Reviewer, name: str) -> None:
    """Discard a draft."""
    discard(app, name)
