"""Rows as CSV or XLSX, in the reader's language. Text stays text: no cell is ever a formula."""

import csv
import datetime as dt
import io
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import count
from typing import Any, NamedTuple

from rentalfin.reports.formats import decimal_mark, reader_locale

Cell = str | int | Decimal | dt.date | None
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_ROWS_IN_A_SHEET = 1_000_000  # of the 1,048,576 that the format allows
FORMULA_STARTS = tuple("=+-@")
_PIECE = 2**18


class Sheet(NamedTuple):
    name: str | None
    headers: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    widths: Sequence[int]
    heading: Sequence[str] = ()  # lines above the table
    bold: Container[int] = ()  # rows, from zero


def csv_pieces(
    headers: Sequence[str], rows: Iterable[Sequence[Cell]], mark: str, line_end: str = "\r\n"
) -> Iterator[bytes]:
    """`mark` is the decimal mark, which also decides the separator."""

    def written(cell: Cell) -> Cell:
        if isinstance(cell, str):
            return f"'{cell}" if cell.lstrip().startswith(FORMULA_STARTS) or cell.startswith(("\t", "\r")) else cell
        return f"{cell:f}".replace(".", mark) if isinstance(cell, Decimal) else cell

    # Every text is quoted, or a spreadsheet that splits on another separator could find a formula inside one.
    writer = csv.writer(
        out := io.StringIO(),
        delimiter=";" if mark == "," else ",",
        quoting=csv.QUOTE_NONNUMERIC,
        lineterminator=line_end,
    )
    out.write("\N{BYTE ORDER MARK}")
    writer.writerow(headers)
    for row in rows:
        writer.writerow(map(written, row))
        if out.tell() > _PIECE:
            yield out.getvalue().encode()
            out.truncate(out.seek(0))
    yield out.getvalue().encode()


def as_csv(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    return b"".join(csv_pieces(headers, rows, decimal_mark()))


def as_xlsx(headers: Sequence[str], rows: Iterable[Sequence[Cell]], widths: Sequence[int]) -> bytes:
    return as_workbook([Sheet(None, headers, rows, widths)])


def as_workbook(tables: Iterable[Sheet]) -> bytes:
    import xlsxwriter

    with xlsxwriter.Workbook(out := io.BytesIO(), {"constant_memory": True}) as book:
        for table in tables:
            _write(book, table)
    return out.getvalue()


def _write(book: Any, table: Sheet) -> None:
    day = book.add_format({"num_format": "yyyy-mm-dd" if reader_locale().language == "en" else "dd/mm/yyyy"})
    texts = {bold: book.add_format({"bold": bold}) for bold in (False, True)}
    cents = {bold: book.add_format({"bold": bold, "num_format": "#,##0.00"}) for bold in (False, True)}
    header = book.add_format({"bold": True, "bottom": 1, "text_wrap": True})
    top = len(table.heading) + bool(table.heading)

    def new_sheet() -> Any:
        sheet = book.add_worksheet(table.name and _sheet_name(table.name, [each.name for each in book.worksheets()]))
        sheet.freeze_panes(top + 1, 0)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        for at, text in enumerate(table.heading):
            sheet.write_string(at, 0, text, texts[at == 0])
        for column, (text, width) in enumerate(zip(table.headers, table.widths, strict=True)):
            sheet.set_column(column, column, width)
            sheet.write_string(top, column, text, header)
        return sheet

    sheet, at = new_sheet(), top
    for index, row in enumerate(table.rows):
        sheet, at = (new_sheet(), top + 1) if at == _ROWS_IN_A_SHEET else (sheet, at + 1)
        bold = index in table.bold
        for column, cell in enumerate(row):
            if isinstance(cell, str):
                sheet.write_string(at, column, cell, texts[bold])
            elif isinstance(cell, dt.date):
                sheet.write_datetime(at, column, cell, day)
            elif cell is not None:
                sheet.write_number(at, column, cell, (cents if isinstance(cell, Decimal) else texts)[bold])


def _sheet_name(wanted: str, taken: list[str]) -> str:
    """Excel allows 31 characters, without some marks, and no two names that differ only by case."""
    name = " ".join(re.findall(r"[\w().,-]+", wanted))[:26].strip() or "-"
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each.lower() not in map(str.lower, [*taken, "History"]))
