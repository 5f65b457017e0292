"""Examining a document, for the route, the command and MCP."""

from contextlib import suppress
from datetime import date
from pathlib import Path, PurePosixPath
from textwrap import shorten

from pydantic import Field

from api.wiring import Application
from ingest.documents import read_document
from kg.errors import BadInputError, NotFoundError
from kg.progress import Progress
from steering.examination.examiner import Request
from steering.examination.reporting import commented, report_blocks
from steering.examination.revisions import fixed
from steering.opinion.formats import docx
from steering.runs.records.examination import Examination, Finding
from steering.runs.works import WorkKind


class Examined(Examination):
    # The faults of the `previous` examination that this copy no longer has.
    fixed: list[Finding] = Field(default_factory=list)


def examine(
    app: Application,
    content: str | tuple[str, bytes],
    owner: str,
    checklist: str | None,
    as_of: date | None,
    progress: Progress,
) -> Examined:
    """`content` is a pasted text, or a file's name and bytes."""
    if checklist:
        app.checklists.get(checklist)
    if isinstance(content, str) and not content.strip():
        raise BadInputError("Текст пуст: вставьте документ или выберите файл.")
    name, data = ("Текст", content.encode()) if isinstance(content, str) else content
    # The client's name for it only says what format it is.
    name = PurePosixPath(name.replace("\\", "/")).name or "Документ"
    document = read_document(Path(name), data, app.settings.ingest, progress)
    is_pasted = isinstance(content, str)
    title = shorten(document.clauses[0].text, 100, placeholder="…") if is_pasted else name
    request = Request(title, document, b"" if is_pasted else data, checklist, as_of)
    return _with_fixed(app, app.examiner.examine(request, owner, progress), owner)


def stored(app: Application, examination_id: str, owner: str) -> Examined:
    found = app.works.get(WorkKind.EXAMINATION, Examination, examination_id, owner)
    return _with_fixed(app, found, owner)


def as_docx(app: Application, examined: Examined, owner: str, *, as_report: bool = False) -> bytes:
    own = None if as_report else commented(examined, app.works.file(examined.id, owner))
    return own or docx(report_blocks(examined, examined.fixed))


def _with_fixed(app: Application, examination: Examination, owner: str) -> Examined:
    """Worked out on reading, so that erasing the earlier copy leaves none of its words."""
    examined = Examined(**dict(examination))
    with suppress(NotFoundError):
        earlier = app.works.get(
            WorkKind.EXAMINATION, Examination, examination.previous or "", owner
        )
        examined.fixed = fixed(earlier, examination)
    return examined
