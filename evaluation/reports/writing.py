"""A report as terminal text, as JSON and as one self-contained page."""

import base64
import io
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment
from pydantic_core import to_json, to_jsonable_python

from evaluation.estimates import Estimate
from evaluation.reports.model import Report, Table, shown
from kg.errors import BadInputError
from steering.private_files import open_private

FORMAT = 1


@dataclass(frozen=True)
class Written:
    """For a command to print: `data` under --json, and else `text`."""

    data: dict[str, Any]
    text: str
    json_path: Path
    html_path: Path


def prepare_folder(folder: Path) -> Path:
    """Call before a long run, so that a folder that cannot be made fails at once."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(f"{folder}: не удалось создать папку ({error.strerror}).") from error
    return folder


def write_report(report: Report, folder: Path) -> Written:
    stem = prepare_folder(folder) / f"{report.name}-{report.created:%Y%m%d-%H%M%S}"
    json_path, html_path = Path(f"{stem}.json"), Path(f"{stem}.html")
    with open_private(json_path, "wb") as data, open_private(html_path, "wb") as page:
        data.write(to_json(_data(report), indent=1, inf_nan_mode="null"))
        page.write(as_html(report).encode())
    paths = {"json": str(json_path), "html": str(html_path)}
    text = f"{as_text(report)}\n\nОтчёт: {html_path}\nДанные: {json_path}"
    return Written(
        _data(replace(report, details=(), listings=())) | {"files": paths},
        text,
        json_path,
        html_path,
    )


def as_text(report: Report) -> str:
    facts = {**report.facts, "Машина": report.hardware}
    head = "\n".join([report.title, *(f"{name}: {fact}" for name, fact in facts.items())])
    return "\n\n".join([head, *map(_text_table, report.tables), *report.notes])


def as_html(report: Report) -> str:
    source = files("evaluation.reports").joinpath("report.html").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True).from_string(source)
    return template.render(report=report, shown=shown, plot=_plot)


def _data(report: Report) -> dict[str, Any]:
    data = {"format": FORMAT, **to_jsonable_python(report)}
    if not report.details:
        del data["details"]
    return data


def _text_table(table: Table) -> str:
    lines = [["", *(column.title for column in table.columns)]]
    for name, cells in table.rows.items():
        lines.append([name, *(" ".join(shown(cells.get(c.key), c)).strip() for c in table.columns)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    rows = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
    return "\n".join([table.title, *rows])


def _plot(table: Table) -> str:
    """Bars with their intervals, a panel for each plotted column, as a data address."""
    from matplotlib.figure import Figure

    columns = [
        column
        for column in table.columns
        if column.plotted
        and any(cells.get(column.key) is not None for cells in table.rows.values())
    ]
    if not columns:
        return ""
    figure = Figure(figsize=(2 + 2.6 * len(columns), 0.9 + 0.3 * len(table.rows)), layout="tight")
    panels = figure.subplots(1, len(columns), sharey=True, squeeze=False)[0]
    for panel, column in zip(panels, columns, strict=True):
        for place, cells in enumerate(table.rows.values()):
            cell = cells.get(column.key)
            if isinstance(cell, Estimate):
                panel.barh(place, cell.value, color="#5b84b1")
                panel.hlines(place, cell.low, cell.high, color="#1c1c1c")
            elif isinstance(cell, int | float):
                panel.barh(place, cell, color="#5b84b1")
        panel.set_title(column.title, fontsize=10, parse_math=False)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(table.rows)), list(table.rows), parse_math=False)
    panels[0].invert_yaxis()
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
