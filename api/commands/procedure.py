"""Listing, checking, drawing, drafting and approving procedures."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import JsonFlag, application, emit, note
from kg.errors import BadInputError
from steering.procedures.problems import InvalidProcedureError
from steering.runs.roles import Role, User

if TYPE_CHECKING:
    from api.wiring import Application
    from steering.procedures.model import Procedure

commands = typer.Typer()
procedure = typer.Typer(help="Expert procedure graphs.", no_args_is_help=True)
commands.add_typer(procedure, name="procedure")

Source = Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False)]
Named = Annotated[str, typer.Argument(metavar="ID|FILE")]
NewId = Annotated[str | None, typer.Option("--id", help="The new procedure's id.")]
Title = Annotated[str | None, typer.Option(help="The new procedure's title.")]

_SEVERITY = {"error": "ошибка", "warning": "внимание"}


@procedure.command("list")
def list_procedures(as_json: JsonFlag = False) -> None:
    """List the procedures that can run."""
    from api.procedures import ProcedureSummary

    catalog = application().procedures
    found = [ProcedureSummary.of(each) for each in catalog.all()]
    emit(found, as_json, "\n".join(f"{p.id}: {p.title}. {p.notice}" for p in found))
    for draft in catalog.drafts():
        note(f"Ждёт утверждения: {draft.written.id} ({draft.origin})")
    for error in catalog.errors():
        note(str(error))


@procedure.command()
def check(
    names: Annotated[list[str] | None, typer.Argument(metavar="[ID|FILE...]")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check graphs and citations, of every procedure by default. Errors exit 2; warnings do not."""
    from steering.procedures import checking

    app = application()
    paths = [_path(app, name) for name in names or ()] or app.procedures.paths()
    shelf = app.library.shelf(repealed=True)
    results = [checking.check(path, app.procedures, shelf) for path in paths]
    lines = []
    for result in results:
        lines.append(f"{result.id or result.file}: {'ошибок нет' if result.ok else 'есть ошибки'}")
        lines += [
            f"  {result.file}:{found.line}: {_SEVERITY[found.severity]}: {found.message}"
            for found in result.findings
        ]
    emit(results, as_json, "\n".join(lines))
    if broken := [result.file for result in results if not result.ok]:
        raise BadInputError(f"Исправьте ошибки в {', '.join(broken)}.")


@procedure.command()
def hashes(name: Named, as_json: JsonFlag = False) -> None:
    """Print `written_on` for the loaded law. With it in the file, a run notices an amendment."""
    import yaml

    from steering.procedures import approval
    from steering.procedures.loading import read

    app = application()
    linked = app.procedures.link(read(_path(app, name)))
    block = {"written_on": approval.hashes(linked, app.library.shelf())}
    emit(block, as_json, yaml.safe_dump(block, allow_unicode=True, sort_keys=False).rstrip())


@procedure.command()
def show(name: Named, as_json: JsonFlag = False) -> None:
    """Draw a procedure as a Mermaid flowchart."""
    from api.procedures import ProcedureOut
    from steering.procedures.loading import read
    from steering.procedures.mermaid import flowchart

    app = application()
    found = app.procedures.link(read(_path(app, name)))
    chart = flowchart(found)
    emit(ProcedureOut.of(found, procedure=found, mermaid=chart), as_json, chart)


@procedure.command()
def schema(as_json: JsonFlag = False) -> None:
    """Print the file format's JSON Schema, for an editor."""
    from steering.procedures.model import Procedure

    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    emit(dialect | Procedure.model_json_schema(), True, "")


@procedure.command("import")
def import_(
    file: Source, new_id: NewId = None, title: Title = None, as_json: JsonFlag = False
) -> None:
    """Read a graph in TG-RAG's nested `cot_guide` format, saved as JSON, into a draft."""
    from steering.procedures.importing import import_graph

    procedure_id = _id(new_id, file)
    _save(application(), import_graph(file, procedure_id, title or procedure_id), as_json)


@procedure.command()
def draft(
    file: Source, new_id: NewId = None, title: Title = None, as_json: JsonFlag = False
) -> None:
    """Turn a written regulation into a draft, with the model."""
    from ingest.paragraphs import read_paragraphs
    from steering.procedures import drafting

    app, procedure_id = application(), _id(new_id, file)
    if app.llm is None:
        raise BadInputError(
            "Черновик составляет модель: выполните pravograph model start или задайте llm.url."
        )
    paragraphs = read_paragraphs(file, app.progress, limits=app.settings.ingest)
    found = drafting.draft(paragraphs, procedure_id, title or procedure_id, app.llm, app.progress)
    _save(app, found, as_json)


@procedure.command()
def approve(
    name: Named,
    by: Annotated[str, typer.Option(help="Who has read it against the loaded law.")],
    as_json: JsonFlag = False,
) -> None:
    """Approve a draft or a procedure in a person's name, and let it run."""
    from api.procedures import ProcedureSummary
    from steering.procedures.loading import read

    app = application()
    file = read(_path(app, name))
    is_draft = any(file.written == draft.written for draft in app.procedures.drafts())
    staged = None if is_draft else app.procedures.save_draft(file)
    try:
        app.tools.perform("publish_procedure", {"draft": file.written.id}, User(by, Role.REVIEWER))
    finally:
        if staged:
            staged.unlink(missing_ok=True)
    approved = app.procedures.get(file.written.id)
    emit(ProcedureSummary.of(approved), as_json, f"{approved.id}: {approved.notice}")


@procedure.command()
def coverage(
    name: Annotated[str | None, typer.Argument(metavar="[ID]")] = None, as_json: JsonFlag = False
) -> None:
    """Show, from past runs, the forks at which no branch fitted."""
    from steering.procedures.coverage import coverage
    from steering.runs.answers import stored_answers

    app = application()
    forks = coverage(stored_answers(app.runs.database), name)
    if name and not forks:
        app.procedures.get(name)
    lines = []
    for fork in forks:
        taken = ", ".join(f"{branch} {count}" for branch, count in fork.branches.items())
        lines += [
            f"{fork.procedure}, {fork.fork}: {fork.question}",
            f"  открытая ветвь: {fork.open_branch} из {fork.reached}; ждут ответа: {fork.paused}",
            f"  ветви: {taken}",
            *(f"  запуск {run}: {said}".rstrip(": ") for run, said in fork.open_runs.items()),
        ]
    emit(forks, as_json, "\n".join(lines) or "Развилки ещё не проходил ни один запуск.")


def _path(app: "Application", name: str) -> Path:
    """A draft comes before the procedure that it would replace."""
    if Path(name).is_file():
        return Path(name)
    drafts = [file for file in app.procedures.drafts() if file.written.id == name]
    try:
        return Path((drafts[0] if drafts else app.procedures.file(name)).origin)
    except InvalidProcedureError as error:
        return Path(error.origin)


def _id(given: str | None, file: Path) -> str:
    if given and not re.fullmatch(r"\w[\w.-]{0,79}", given):
        raise BadInputError("В --id допустимы буквы, цифры, дефис и точка, до 80 знаков.")
    return given or "-".join(re.findall(r"\w+", file.stem))[:80] or "draft"


def _save(app: "Application", found: "Procedure", as_json: bool) -> None:
    from steering.procedures.loading import dump, parse

    text = dump(found)
    path = app.procedures.save_draft(parse(text, f"черновик {found.id}"))
    emit({"id": found.id, "file": path, "procedure": found}, as_json, text)
    note(
        f"Черновик записан в {path}; вопросов к эксперту: {len(found.expert_questions)}. "
        f"Поправьте его и утвердите: pravograph procedure approve {found.id} --by ИМЯ"
    )
