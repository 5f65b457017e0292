"""Calculations as blocks, and a sum as a table in DOCX or XLSX."""

from collections.abc import Iterator, Sequence

from kg.russian.money import roubles
from steering.opinion.blocks import Block, Style
from steering.opinion.sheets import xlsx
from steering.runs.records.calculation import Deadline, Fact, Sum, Worked, Working

# With their widths in a spreadsheet.
COLUMNS = {
    "С": 12,
    "По": 12,
    "Дней": 7,
    "Сумма, руб.": 16,
    "Ставка": 9,
    "Формула": 38,
    "Начислено, руб.": 17,
}


def deadline_blocks(deadline: Deadline) -> Iterator[Block]:
    yield Block(Style.LABEL, f"Последний день: {deadline.words}")
    yield from _working(deadline.steps, deadline.warnings)


def sum_blocks(result: Sum) -> Iterator[Block]:
    yield Block(Style.LABEL, f"Итого: {roubles(result.total)} руб.")
    yield Block(Style.ROW, "\t".join(COLUMNS))
    yield from (Block(Style.ROW, "\t".join(row)) for row in printed_rows(result))
    yield from _working(result.steps, result.warnings)


def sum_report(result: Sum) -> Iterator[Block]:
    yield Block(Style.TITLE, result.title)
    yield Block(Style.PARAGRAPH, _terms(result))
    yield from sum_blocks(result)


def printed_rows(result: Sum) -> list[tuple[str, ...]]:
    return [
        (
            f"{row.first_day:%d.%m.%Y}",
            f"{row.last_day:%d.%m.%Y}",
            str(row.days),
            roubles(row.base),
            row.rate,
            row.formula,
            roubles(row.amount),
        )
        for row in result.rows
    ]


def worked_blocks(calculations: Sequence[Worked]) -> Iterator[Block]:
    for each in calculations:
        yield Block(Style.LABEL, each.title + (f" ({each.citation})" if each.citation else ""))
        own = [
            *(deadline_blocks(each.deadline) if each.deadline else ()),
            *(sum_blocks(each.sum) if each.sum else ()),
        ]
        yield from (Block(Style.PARAGRAPH, b.text) if b.style is Style.LABEL else b for b in own)
        for fine in each.fines:
            yield Block(Style.PARAGRAPH, f"{fine.citation}: {'; '.join(fine.penalties)}.")
            yield from (Block(Style.WARNING, warning) for warning in fine.warnings)
        yield from [Block(Style.PARAGRAPH, each.needs)] if each.needs else ()


def fact_blocks(facts: Sequence[Fact]) -> Iterator[Block]:
    for fact in facts:
        origin = "указано вами" if fact.is_given else fact.words and f"«{fact.words}»"
        said = " — ".join(filter(None, (fact.value or "не указано", origin)))
        yield Block(Style.ITEM, f"{fact.title} [{fact.name}]: {said}")


def sum_sheet(result: Sum) -> bytes:
    rows = [list(row.model_dump().values()) for row in result.rows]
    rows.append(["Итого", *[None] * (len(COLUMNS) - 2), result.total])
    working = [block.text for block in _working(result.steps, result.warnings)]
    return xlsx([result.title, _terms(result)], COLUMNS, rows, working)


def _terms(result: Sum) -> str:
    return (
        f"По {result.rule} на сумму {roubles(result.amount)} руб. с {result.first_day:%d.%m.%Y} по "
        f"{result.last_day:%d.%m.%Y}."
    )


def _working(steps: Sequence[Working], warnings: Sequence[str]) -> Iterator[Block]:
    for step in steps:
        yield Block(Style.ITEM, step.text + (f" ({step.citation})" if step.citation else ""))
    yield from (Block(Style.WARNING, warning) for warning in warnings)
