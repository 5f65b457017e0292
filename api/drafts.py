"""Drafts as a reviewer must see them: why one cannot be approved, and what it replaces."""

from contextlib import suppress
from difflib import unified_diff
from pathlib import Path

from pydantic import BaseModel

from api.wiring import Application
from kg.errors import BadInputError, NotFoundError
from steering.procedures.approval import approve
from steering.procedures.checking import check
from steering.procedures.loading import ProcedureFile, read


class DraftFile(BaseModel):
    # Its name in the folder of drafts.
    file: str
    # Empty if the file does not parse.
    id: str = ""
    title: str = ""
    description: str = ""
    # Why it cannot be approved as it is.
    obstacles: list[str]


class Replaced(BaseModel):
    title: str
    # Lines of a unified diff from the live file to the draft.
    difference: list[str]


def draft_files(app: Application) -> list[DraftFile]:
    return [_described(app, path) for path in app.procedures.draft_paths()]


def discard(app: Application, name: str) -> None:
    path = next((path for path in app.procedures.draft_paths() if path.name == name), None)
    if path is None:
        raise NotFoundError("Такого черновика нет: возможно, его уже утвердили или удалили.")
    path.unlink(missing_ok=True)


def obstacles(app: Application, path: Path) -> list[str]:
    shelf = app.library.shelf()
    try:
        findings = check(path, app.procedures, shelf).findings
        if errors := [f"Строка {f.line}: {f.message}" for f in findings if f.severity == "error"]:
            return errors
        approve(app.procedures.link(app.procedures.draft(read(path).written.id)), "—", shelf)
    except BadInputError as error:
        return [str(error).replace(str(path), path.name)]
    return []


def replaced_by(app: Application, draft: ProcedureFile) -> Replaced | None:
    with suppress(BadInputError):
        live = app.procedures.file(draft.written.id)
        lines = unified_diff(live.text.splitlines(), draft.text.splitlines(), lineterm="", n=2)
        return Replaced(title=live.written.title, difference=list(lines)[2:])
    return None


def _described(app: Application, path: Path) -> DraftFile:
    found = DraftFile(file=path.name, obstacles=obstacles(app, path))
    with suppress(BadInputError):
        linked = app.procedures.link(read(path))
        found.id, found.title, found.description = linked.id, linked.title, linked.description
    return found
