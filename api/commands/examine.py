"""`examine` and `checklist`."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.answers import write_new
from api.commands.common import AsOf, JsonFlag, application, emit
from steering.runs.roles import LOCAL

commands = typer.Typer()
checklists = typer.Typer(help="What a kind of document must have.", no_args_is_help=True)
commands.add_typer(checklists, name="checklist")


@commands.command()
def examine(
    file: Annotated[Path, typer.Argument(help="Your contract, policy or consent.")],
    checklist: Annotated[
        str | None, typer.Option(metavar="ID", help="By default it is recognised; `none` for none.")
    ] = None,
    as_of: AsOf = None,
    out: Annotated[
        Path | None, typer.Option(help="A new DOCX: your own with comments, or else a report.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Examine a document against the loaded acts."""
    from api import examining
    from ingest.readers import formats
    from kg.errors import ConflictError
    from steering.examination.reporting import report_blocks
    from steering.opinion.formats import plain

    if out and out.exists():
        raise ConflictError(f"Файл {out} уже есть: назовите другой.")
    with formats.naming(file):
        content = file.name, formats.read(file)
    app = application()
    examined = examining.examine(app, content, LOCAL.name, checklist, as_of, app.progress)
    if out:
        write_new(out, [examining.as_docx(app, examined, LOCAL.name)])
    asking = (
        f"Спросить о документе: pravograph ask ВОПРОС --conversation {examined.conversation_id}"
    )
    emit(examined, as_json, f"{plain(report_blocks(examined, examined.fixed))}\n\n{asking}")


@checklists.command("list")
def list_checklists(as_json: JsonFlag = False) -> None:
    """The shipped checklists and yours."""
    known = application().checklists.all()
    lines = (f"{each.id}: {each.title}; пунктов: {len(each.items)}" for each in known)
    emit(known, as_json, "\n".join(lines))


@checklists.command()
def check(
    files: Annotated[list[Path] | None, typer.Argument(help="By default, all of them.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check checklists against the loaded acts. Exits 2 on an error."""
    from steering.examination import catalog

    app = application()
    results = [catalog.check(path, app.library.shelf()) for path in files or app.checklists.paths()]
    lines = [f"{r.file}:{f.line}: {f.message}" for r in results for f in r.findings]
    emit(results, as_json, "\n".join(lines) or "Замечаний нет.")
    if not all(result.ok for result in results):
        raise typer.Exit(2)
