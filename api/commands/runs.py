"""`runs`: what was asked before, and going on with it."""

from pathlib import Path
from textwrap import shorten
from typing import Annotated

import typer

from api.commands.answers import FactsOption, save, show_step, with_next_step, write_new
from api.commands.common import JsonFlag, application, emit, pairs
from api.commands.grants import report
from steering.runs.roles import LOCAL

commands = typer.Typer()
runs = typer.Typer(help="Read, resume, repeat and export your runs.", no_args_is_help=True)
commands.add_typer(runs, name="runs")

RunId = Annotated[str, typer.Argument(metavar="RUN", help="The run's id.")]


@runs.command("list")
def list_runs(
    limit: Annotated[int, typer.Option(min=1, max=10_000, help="How many to show.")] = 20,
    as_json: JsonFlag = False,
) -> None:
    """The newest runs."""
    found = application().runs.recent(LOCAL.name, limit)
    lines = (
        f"{run.run_id}  {run.created_at.astimezone():%d.%m.%Y %H:%M}  {run.status.title_ru:<16}  "
        + shorten(run.question.text, 70, placeholder="…")
        for run in found
    )
    emit(found, as_json, "\n".join(lines) or "Запусков пока нет.")


@runs.command()
def show(run_id: RunId, as_json: JsonFlag = False) -> None:
    """A run's route and answer; with --json, its ledger too."""
    run = application().runs.with_ledger(run_id, LOCAL.name)
    state = f"Запуск {run.run_id}: {run.status.title_ru}. {run.error or ''}".strip()
    body = with_next_step(run.answer) if run.answer else state
    emit(run, as_json, f"Вопрос: {' '.join(run.question.text.split())}\n\n{body}")


@runs.command()
def resume(
    run_id: RunId,
    reply: Annotated[
        str | None, typer.Argument(help="An option's number or id, or the missing fact in words.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Answer a paused run, or retry a failed one."""
    answer = application().consultant.resume(run_id, LOCAL.name, text=reply, on_event=show_step)
    emit(answer, as_json, with_next_step(answer))


@runs.command()
def rerun(
    run_id: RunId,
    option: Annotated[
        str | None, typer.Argument(help="An option's id at any fork of the route.")
    ] = None,
    facts: FactsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Start a new run that takes another option at one of this run's forks, or other facts."""
    given = dict(pairs(facts))
    answer = application().consultant.rerun(run_id, LOCAL.name, option, show_step, facts=given)
    emit(answer, as_json, with_next_step(answer))


@runs.command()
def cancel(run_id: RunId, as_json: JsonFlag = False) -> None:
    """Stop a run that is going, paused or failed."""
    run = application().runs.cancel(run_id, LOCAL.name)
    emit(run, as_json, f"Запуск {run.run_id} отменён.")


@runs.command()
def export(
    run_id: RunId,
    file: Annotated[Path, typer.Argument(help="A new .docx or .md file.")],
    as_json: JsonFlag = False,
) -> None:
    """Save the opinion, with its route, citations, editions, verdicts and warnings."""
    save(application().runs.answer(run_id, LOCAL.name), file)
    emit({"run_id": run_id, "file": file}, as_json, f"Сохранено: {file}")


@runs.command()
def draft(
    run_id: RunId,
    template: Annotated[str, typer.Argument(help="Its name, as the answer lists it.")],
    file: Annotated[Path, typer.Argument(help="A new .docx file.")],
    as_json: JsonFlag = False,
) -> None:
    """Save a draft that the procedure ends in. A missing fact stays a blank."""

    app = application()
    content = app.templates.filled(app.runs.answer(run_id, LOCAL.name), template)
    write_new(file, [content])
    emit({"run_id": run_id, "file": file}, as_json, f"Сохранено: {file}")


@runs.command()
def release(run_id: RunId, as_json: JsonFlag = False) -> None:
    """Ask to post the opinion to the webhook: at once if policy allows, or else after review."""

    grant = application().tools.call("release_opinion", {"run_id": run_id}, LOCAL).grant
    assert grant is not None
    report(grant, as_json)
