"""A benchmark's report, whatever it measured."""

import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import psutil

from evaluation.estimates import Estimate
from kg.law.act import Edition

Cell = Estimate | float | str | None


@dataclass(frozen=True)
class Column:
    # Its name in JSON.
    key: str
    title: str
    digits: int = 2
    plotted: bool = False


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    columns: Sequence[Column]
    # A row's name, then a column's key.
    rows: Mapping[str, Mapping[str, Cell]]


def listed(editions: Sequence[Edition]) -> str:
    return "; ".join(f"{e.act.name} ({e.dates})" for e in editions) or "нет"


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    if (info := Path("/proc/cpuinfo")).exists():
        names = (line for line in info.read_text().splitlines() if line.startswith("model name"))
        processor = next(names, processor).rpartition(": ")[2]
    return f"{processor}, ядер: {psutil.cpu_count()}"


@dataclass(frozen=True)
class Report:
    # The benchmark: retrieval, answers. It begins the names of the report's files.
    name: str
    title: str
    tables: Sequence[Table]
    # What was run: models, acts, settings.
    facts: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    # Each question's result, for the JSON file alone.
    details: Sequence[object] = ()
    # Tables of single questions, too long for a terminal.
    listings: Sequence[Table] = ()
    created: datetime = field(default_factory=lambda: datetime.now(UTC))
    hardware: str = field(default_factory=hardware)


def shown(cell: Cell, column: Column) -> tuple[str, str]:
    """A cell's value, and its interval if it has one."""
    if cell is None or isinstance(cell, str):
        return cell or "—", ""
    if not isinstance(cell, Estimate):
        return f"{cell:.{column.digits}f}", ""
    value, low, high = (f"{x:.{column.digits}f}" for x in (cell.value, cell.low, cell.high))
    return value, f"[{low}; {high}]"
