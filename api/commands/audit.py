"""`audit`: the operator's view of the hash chain, across all users."""

import json
import os
import re
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.answers import write_new
from api.commands.common import JsonFlag, application, emit
from kg.errors import AmbiguousError, BadInputError, NotFoundError
from steering.opinion.characters import printable_json

if TYPE_CHECKING:
    from steering.runs.audit_chain import RecordView

commands = typer.Typer()
audit = typer.Typer(help="Read, check, export and erase the audit log.", no_args_is_help=True)
commands.add_typer(audit, name="audit")

_SHOWN_CHARS = 100


@audit.command()
def show(
    run_id: Annotated[str | None, typer.Argument(metavar="[RUN]", help="Only this run's.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="Newest records; 50, or all of a run.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Print records, oldest first. With --json, their whole texts."""
    from steering.runs.audit_log import latest

    records = latest(application().runs.database, run_id, limit or (None if run_id else 50))
    if run_id and not records:
        raise NotFoundError(f"В журнале нет записей о запуске {run_id!r}.")
    emit(records, as_json, "\n".join(map(_line, records)) or "Журнал пуст.")


@audit.command()
def verify(
    head: Annotated[
        str | None,
        typer.Option(metavar="HASH", help="A head exported earlier, to find a cut-off tail."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the chain, and the stored runs against it. Exits 1 if anything was tampered with."""
    from steering.runs import audit_log

    earlier = None if head is None else head.strip().lower()
    if earlier is not None and not re.fullmatch("[0-9a-f]{64}", earlier):
        raise BadInputError("В --head нужен хеш из 64 знаков, как его печатает audit export.")
    found = audit_log.verify(application().runs.database, earlier)
    lines = [
        f"Журнал {'цел' if found.ok else 'НАРУШЕН'}. Записей: {found.records}, "
        f"из них со стёртым текстом: {found.erased}.",
        *(problem.text for problem in found.problems),
        f"Вершина: {found.head.hash}",
    ]
    if earlier is None:
        lines.append(
            "Без --head нельзя заметить, что конец журнала отрезан или он переписан целиком."
        )
    emit(found, as_json, "\n".join(lines))
    if not found.ok:
        raise typer.Exit(1)


@audit.command()
def export(
    file: Annotated[
        Path | None, typer.Argument(help="A new file; standard output by default.")
    ] = None,
    texts: Annotated[bool, typer.Option(help="Include the texts and their salts.")] = True,
    as_json: JsonFlag = False,
) -> None:
    """Write the log as JSON, with its head hash. Keep that hash somewhere else."""
    from steering.runs.audit_log import exporting

    with exporting(application().runs.database, texts) as (head, pieces):
        if file is None:
            if texts:
                _close_redirected_output()
            sys.stdout.writelines(map(printable_json, pieces))
            return
        write_new(file, (printable_json(piece).encode() for piece in pieces))
    text = f"Сохранено: {file}. Записей: {head.number}.\nВершина: {head.hash}"
    emit({"file": file, "head": head}, as_json, text)


@audit.command()
def erase(
    conversation: Annotated[str, typer.Argument(help="The conversation's id.")],
    owner: Annotated[str | None, typer.Option(help="Whose, if several users have this id.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Erase a conversation's texts for good. The chain keeps their hashes and still verifies."""
    from steering.runs.erasure import erase_conversation, owners_of

    database = application().runs.database
    owners = [name for name in owners_of(database, conversation) if owner in (None, name)]
    if not owners:
        raise NotFoundError(f"Беседа {conversation!r} не найдена.")
    if len(owners) > 1:
        raise AmbiguousError("Такая беседа есть у нескольких человек, укажите --owner", owners)
    erasure = erase_conversation(database, conversation, owners[0], by="operator")
    emit(
        erasure,
        as_json,
        f"Беседа стёрта; запусков и вызовов инструментов: {len(erasure.subjects)}.",
    )


def _close_redirected_output() -> None:
    """The shell makes the file of `> log.json` readable by all."""
    with suppress(OSError):
        if sys.platform != "win32" and stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fchmod(sys.stdout.fileno(), 0o600)


def _line(record: "RecordView") -> str:
    content = (
        "(стёрто)" if record.content is None else json.dumps(record.content, ensure_ascii=False)
    )
    cut = content if len(content) <= _SHOWN_CHARS else content[: _SHOWN_CHARS - 1] + "…"
    return f"{record.number:>6}  {record.at[:19]}Z  {record.kind:<12}  {record.subject:<16}  {cut}"
