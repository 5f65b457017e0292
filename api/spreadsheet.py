"""Rows as CSV that a spreadsheet opens without running or rewriting anything."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

_STARTS_FORMULA = "[=+\\-@＝＋－＠]"
# A spreadsheet set to another separator starts a cell after any of these, quoted or not.
_FORMULA = re.compile(rf'^(?=\s*{_STARTS_FORMULA})|(?<=[,;\t\r\n])(?="*{_STARTS_FORMULA})')
# Article 10.1 would become 10 January.
_DATE_LIKE = re.compile(r"\d{1,3}([./-]\d+)+")


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Semicolons, decimal commas and a byte-order mark: what Excel expects in Russia."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";", quoting=csv.QUOTE_ALL)
    writer.writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _cell(value: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value).replace(".", ",")
    text = _worded(value)
    return f"'{text}" if _DATE_LIKE.fullmatch(text) else _FORMULA.sub("'", text)


def _worded(value: Any) -> str:
    match value:
        case None:
            return ""
        case str():
            return value
        case {"_labels": _, "citation": str(name)} | {"_labels": _, "name": str(name)}:
            return name
        case {"_type": _, "predicate": str(name)} | {"_type": str(name)}:
            return name
        case {"_nodes": [first, *others], "_relationships": list(edges)}:
            steps = (each for pair in zip(edges, others, strict=False) for each in pair)
            return " — ".join(map(_worded, (first, *steps)))
        case list():
            return "; ".join(map(_worded, value))
        case dict():
            return ", ".join(f"{name}: {_worded(each)}" for name, each in value.items())
        case _:
            return json.dumps(value, ensure_ascii=False)
