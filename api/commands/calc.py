"""`calc`."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import typer
from pydantic import ValidationError

from api.commands.answers import write_new
from api.commands.common import JsonFlag, application, date_option, emit, pairs
from kg.errors import BadInputError, ConflictError
from kg.russian.dates import read_date
from kg.russian.money import decimal_words, read_number
from steering.runs.roles import LOCAL

T = TypeVar("T")

commands = typer.Typer()
calc = typer.Typer(help="Compute a deadline or a sum.", no_args_is_help=True)
commands.add_typer(calc, name="calc")

Listed = list[str] | None


@calc.command()
def deadline(
    start: Annotated[str, typer.Argument(help="The event's day; for hours, with its time.")],
    period: Annotated[str, typer.Argument(help="Such as «10 рабочих дней».")],
    counting: Annotated[
        Literal["civil", "labour", "labour_arising"],
        typer.Option(help="ст. 191–193 ГК РФ, or ч. 2 or ч. 1 ст. 14 ТК РФ."),
    ] = "civil",
    before: Annotated[bool, typer.Option("--before", help="Count back from the event.")] = False,
    exclude: Annotated[Listed, typer.Option(metavar="DAY-DAY", help="Days not counted.")] = None,
    suspend: Annotated[
        Listed, typer.Option(metavar="DAY-DAY", help="An obstacle under п. 1 ст. 202 ГК РФ.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """The last day of a period, on the production calendar."""
    from api import calculating
    from steering.calculations.facts import read_moment, read_spans
    from steering.calculations.requests import DeadlineRequest
    from steering.opinion.figures import deadline_blocks
    from steering.opinion.formats import plain

    day, clock = read_moment(start)
    request = _checked(
        DeadlineRequest,
        start=day,
        time=clock,
        period=period,
        counting=counting,
        before=before,
        excluded=[span for text in exclude or () for span in read_spans(text)],
        suspended=[span for text in suspend or () for span in read_spans(text)],
    )
    result = calculating.deadline(application(), request, LOCAL.name)
    emit(result, as_json, plain(deadline_blocks(result)))


@calc.command("sum", context_settings={"ignore_unknown_options": True})
def total(
    rule: Annotated[str, typer.Argument(help="Such as «ст. 395 ГК РФ».")],
    amount: Annotated[str, typer.Argument(help="In roubles.")],
    first_day: Annotated[str, typer.Argument(help="Of the delay. It counts.")],
    last_day: Annotated[str, typer.Argument(help="It counts too.")],
    paid: Annotated[Listed, typer.Option(metavar="DAY=SUM", help="A part payment.")] = None,
    rate: Annotated[str, typer.Option(help="The contract's, such as «0,1% в день».")] = "",
    cap: Annotated[str, typer.Option(help="The contract's limit, in per cent.")] = "",
    key_rate: Annotated[
        Listed, typer.Option(metavar="DAY=PERCENT", help="A rate past the table's end.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A new .docx or .xlsx file.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Interest or a penalty, as a table by period."""
    from api import calculating
    from steering.calculations.requests import SumRequest
    from steering.opinion.figures import sum_report
    from steering.opinion.formats import plain

    if out and out.suffix.lower() not in (".docx", ".xlsx"):
        raise BadInputError("Файл должен оканчиваться на .docx или .xlsx.")
    if out and out.exists():
        raise ConflictError(f"Файл {out} уже есть: назовите другой.")
    request = _checked(
        SumRequest,
        rule=rule,
        amount=read_number(amount),
        first_day=read_date(first_day),
        last_day=read_date(last_day),
        payments=[{"day": read_date(day), "amount": read_number(v)} for day, v in pairs(paid)],
        rate=rate,
        cap=read_number(cap) if cap else None,
        key_rates={read_date(day): read_number(value) for day, value in pairs(key_rate)},
    )
    result = calculating.total(application(), request, LOCAL.name)
    if out:
        write_new(out, [calculating.as_file(result, out.suffix.lower()[1:])])
    emit(result, as_json, plain(sum_report(result)))


@calc.command("rate")
def key_rate(
    changes: Annotated[Listed, typer.Argument(metavar="[DAY=PERCENT]...")] = None,
    known_until: Annotated[
        date | None, date_option("--known-until", "There was no other change up to this day.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the key rate's table, or extend it."""
    if changes and not known_until:
        raise BadInputError("Укажите --known-until: по какой день других изменений не было.")
    key_rates = application().key_rates
    rates = {read_date(day): read_number(value) for day, value in pairs(changes)}
    table = _checked(key_rates.extend, rates=rates, until=known_until) if known_until else None
    table = table or key_rates.table()
    lines = [f"{day:%d.%m.%Y}  {decimal_words(size)}%" for day, size in sorted(table.rates.items())]
    known = f"Известна по {table.known_until:%d.%m.%Y}. Источник: {table.source}."
    emit(table, as_json, "\n".join([*lines, known]))


def _checked(make: Callable[..., T], **fields: object) -> T:
    try:
        return make(**fields)
    except ValidationError as error:
        names = ", ".join(dict.fromkeys(str(fault["loc"][0]) for fault in error.errors()))
        raise BadInputError(f"Недопустимое значение: {names}.") from error
