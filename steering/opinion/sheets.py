"""A table as XLSX. Dates and sums are cells of their own types, and no cell is a formula."""

import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal

from steering.opinion.characters import printable

_FORMATS = {date: "DD.MM.YYYY", Decimal: "#,##0.00"}


def xlsx(
    above: Sequence[str],
    widths: Mapping[str, int],
    rows: Iterable[Sequence[object]],
    below: Sequence[str] = (),
) -> bytes:
    """`widths` has the columns' titles."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    lines = [*([line] for line in above), list(widths), *rows, *([line] for line in below)]
    for number, line in enumerate(lines, 1):
        for column, value in enumerate(line, 1):
            cell = sheet.cell(number, column, printable(value) if isinstance(value, str) else value)
            cell.data_type = "s" if isinstance(value, str) else cell.data_type
            cell.number_format = _FORMATS.get(type(value), "General")
            cell.alignment = Alignment(wrap_text=len(line) > 1, vertical="top")
            cell.font = Font(bold=number == len(above) + 1)
    for column, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
