"""Benchmark files, JSONL or CSV, read into checked rows."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from charset_normalizer import from_bytes
from pydantic import AliasChoices, BaseModel, ValidationError

from kg.errors import BadInputError

MAX_BYTES = 100 * 2**20

Row = TypeVar("Row", bound=BaseModel)


def read_rows(path: Path, model: type[Row]) -> list[Row]:
    """Every row, or an error that names the line. A row with no `id` gets `FILE:LINE`."""
    text = _text(path)
    is_json = text.lstrip().startswith("{")
    records = _json_lines(text, path) if is_json else _csv_lines(text, path, model)
    rows = []
    for line, record in records:
        try:
            rows.append(model.model_validate({"id": f"{path.stem}:{line}", **record}))
        except ValidationError as error:
            raise BadInputError(f"{path}, строка {line}: {_fault(error)}") from error
    if not rows:
        raise BadInputError(f"{path}: в файле нет ни одной строки с данными.")
    return rows


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInputError(f"{path}: файл больше {MAX_BYTES // 2**20} МБ, разделите его.")
        content = path.read_bytes()
    except OSError as error:
        raise BadInputError(f"{path}: файл не читается ({error.strerror}).") from error
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1251"], threshold=0.6).best()
    if decoded is None or "\0" in str(decoded):
        raise BadInputError(f"{path}: это не текст; сохраните файл как CSV или JSONL в UTF-8.")
    return str(decoded).removeprefix("\ufeff")


def _json_lines(text: str, path: Path) -> Iterator[tuple[int, Mapping[str, object]]]:
    for line, written in enumerate(io.StringIO(text, newline=None), 1):
        if not written.strip():
            continue
        try:
            record = json.loads(written)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise BadInputError(f"{path}, строка {line}: нужен один объект JSON в каждой строке.")
        yield line, record


def _csv_lines(
    text: str, path: Path, model: type[BaseModel]
) -> Iterator[tuple[int, Mapping[str, object]]]:
    """The header is the first line that names the required columns, under any delimiter."""
    required = [_names(name, model) for name, f in model.model_fields.items() if f.is_required()]
    required = [names for names in required if "id" not in names]
    for delimiter in ",;\t|":
        table = csv.reader(
            io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True
        )
        try:
            headers = ([cell.strip().lower() for cell in cells] for cells in table)
            header = next((h for h in headers if all(set(h) & names for names in required)), None)
            if header is None:
                continue
            for cells in table:
                if record := _record(header, cells, f"{path}, строка {table.line_num}"):
                    yield table.line_num, record
        except csv.Error as error:
            raise BadInputError(
                f"{path}, строка {table.line_num}: ошибка CSV ({error})."
            ) from error
        return
    columns = ", ".join(min(names) for names in required)
    raise BadInputError(f"{path}: нужен JSONL или CSV со столбцами {columns}.")


def _record(header: list[str], cells: list[str], place: str) -> dict[str, str]:
    cells = [cell.strip() for cell in cells]
    if any(cells[len(header) :]):
        raise BadInputError(f"{place}: ячеек больше, чем столбцов; возьмите текст в кавычки.")
    has_words = any(letter.isalnum() for cell in cells for letter in cell)
    if not has_words or [cell.lower() for cell in cells] == header:
        return {}
    return {name: cell for name, cell in zip(header, cells, strict=False) if name and cell}


def _names(field: str, model: type[BaseModel]) -> set[str]:
    alias = model.model_fields[field].validation_alias
    return {field, *map(str, alias.choices if isinstance(alias, AliasChoices) else ())}


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    field = ".".join(map(str, first["loc"]))
    if first["type"] == "missing":
        return f"нет поля {field}."
    if first["type"] == "value_error":
        return f"{first['ctx']['error']}."
    return f"в поле {field} недопустимое значение ({first['msg']})."
