"""Exhibits as an Excel workbook or a CSV file."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cache
from typing import Any

from shapley_core.report.excel.sheets import number_format, open_book, write_cell
from shapley_core.report.exhibit import Cell, Cover, Exhibit, Table
from shapley_core.report.layout.palette import LIGHT, blend, heat_opacity
from shapley_core.report.layout.tables import as_table, is_numeric
from shapley_core.report.layout.text import Font, clean
from shapley_core.report.story.numbers import BLANK

_BODY, _HEADLINE, _NOTE = Font(10), Font(14).bold, Font(9)
_HEADER_ROW = 2
_PIXELS_PER_POINT = 96 / 72
_TALLEST_ROW = 409


def workbook(exhibits: Iterable[Exhibit]) -> bytes:
    """A formatted .xlsx with a sheet for each exhibit. A cover gives only the file's title."""
    target = io.BytesIO()
    with open_book(target) as book:

        @cache
        def style(**properties: Any) -> Any:
            base = {"font_name": "Arial", "font_size": _BODY.size, "font_color": LIGHT.ink}
            return book.add_format(base | {"valign": "vcenter", "text_wrap": True} | properties)

        for exhibit in exhibits:
            if isinstance(exhibit, Cover):
                book.set_properties({"title": clean(exhibit.headline)})
                continue
            name = _tab_name(exhibit.name, [sheet.name for sheet in book.worksheets()])
            _fill(book.add_worksheet(name), as_table(exhibit), style)
    return target.getvalue()


def csv_bytes(exhibit: Exhibit) -> bytes:
    """The exhibit's data as plain numbers, with the byte-order mark by which Excel knows UTF-8."""
    table, target = as_table(exhibit), io.StringIO()
    writer = csv.writer(target)
    writer.writerow(map(_csv_text, table.columns))
    for row in table.rows:
        writer.writerow(map(_csv_cell, row))
    return target.getvalue().encode("utf-8-sig")


def _csv_cell(cell: Cell) -> str:
    """Six significant digits and no exponent. A figure that is not there is left empty."""
    if cell.value is not None and _has_number(cell):
        return format(Decimal(f"{cell.value:.{max(6, len(str(int(cell.value))))}g}"), "f")
    return "" if cell.text == BLANK else _csv_text(cell.text)


def _has_number(cell: Cell) -> bool:
    return cell.value is not None and math.isfinite(cell.value)


def _csv_text(text: str) -> str:
    """Put an apostrophe before whatever Excel would take for a formula.

    Where the list separator is a semicolon, Excel starts a new cell after each one.
    """
    return re.sub(r'(^|;)(?=[\s"]*[=+\-@])', r"\1'", clean(text))


def _tab_name(name: str, taken: Sequence[str]) -> str:
    stem = clean(re.sub(r"[\[\]:*?/\\]", " ", name)).strip("' ") or "Sheet"
    used = {"history", *(other.lower() for other in taken)}
    for number in range(1, len(used) + 2):
        suffix = f" ({number})" if number > 1 else ""
        units = stem.encode("utf-16-le")[: 2 * (31 - len(suffix))]
        tab = units.decode("utf-16-le", "ignore").rstrip("' ") + suffix
        if tab.lower() not in used:
            break
    return tab


def _formats(cells: Sequence[Cell]) -> list[str]:
    """Number formats for a column: as on the slide, or all with one more decimal.

    Shares are rounded so as to add up to 100, which no format can do. The extra decimal keeps the
    sheet from showing 31% where the slide says 32%.
    """
    numbers = [(cell.text, cell.value) for cell in cells if cell.value is not None]
    exact = all(number_format(text, value) for text, value in numbers)

    def finer(text: str, value: float) -> str:
        def respell(found: re.Match[str]) -> str:
            return f"{abs(value):.{len(found[1] or '') + 1}f}"

        respelled = re.sub(r"(?<![<>\d.] )(?<![<>\d.])\d[\d,]*(?:\.(\d+))?", respell, text, count=1)
        return number_format(respelled, value) or number_format(text, value) or "0.0000"

    return [
        ""
        if cell.value is None
        else (exact and number_format(cell.text, cell.value)) or finer(cell.text, cell.value)
        for cell in cells
    ]


def _fill(sheet: Any, table: Table, style: Callable[..., Any]) -> None:
    columns = [[row[index] for row in table.rows] for index in range(len(table.columns))]
    widest = 520 if len(columns) < 3 else 300
    widths = [
        max(
            min(_BODY.bold.width(*(cell.text for cell in cells)), widest),
            min(_BODY.bold.width(name), 100),
            120 if index == 0 else 44,
        )
        for index, (name, cells) in enumerate(zip(table.columns, columns, strict=True))
    ]
    header = {"bold": True, "font_color": LIGHT.paper, "bg_color": LIGHT.tones["main"]}
    for index, (name, cells, width) in enumerate(zip(table.columns, columns, widths, strict=True)):
        place = {"align": "right" if is_numeric(cells) else "left", "indent": 1}
        sheet.set_column_pixels(index, index, round((width + 22) * _PIXELS_PER_POINT))
        write_cell(sheet, _HEADER_ROW, index, name, style(**header, **place))
        for row, (cell, form) in enumerate(
            zip(cells, _formats(cells), strict=True), _HEADER_ROW + 1
        ):
            look = place | {"bold": cell.strong, "bottom": 1, "bottom_color": LIGHT.rule}
            if cell.heat:
                opacity = round(heat_opacity(cell.heat), 2)
                look["bg_color"] = blend(LIGHT.paper, LIGHT.tones["main"], opacity)
            content = cell.value if _has_number(cell) else cell.text
            write_cell(sheet, row, index, content, style(**look, num_format=form or "General"))
    texts = [table.columns, *([cell.text for cell in row] for row in table.rows)]
    for row, line in enumerate(texts, _HEADER_ROW):
        tallest = max(map(_BODY.bold.height, line, widths), default=0)
        sheet.set_row(row, min(tallest + 7, _TALLEST_ROW))

    # The headline and footnote span as many columns as fit on a screen.
    span, room = 0, 0.0
    while span < 2 or room < 520:
        room += widths[span] + 22 if span < len(widths) else 48
        span += 1
    for row, text, font, ink in (
        (0, table.headline, _HEADLINE, {"bold": True}),
        (_HEADER_ROW + len(texts) + 1, table.footnote, _NOTE, {"font_color": LIGHT.soft_ink}),
    ):
        merged = style(font_size=font.size, **ink)
        sheet.merge_range(row, 0, row, span - 1, "", merged)
        write_cell(sheet, row, 0, text, merged)
        sheet.set_row(row, min(font.height(text, room - 10) + 10, _TALLEST_ROW))
    sheet.set_row(1, 6)
    sheet.hide_gridlines(2)
    sheet.freeze_panes(_HEADER_ROW + 1, int(len(columns) > 6))
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(_HEADER_ROW)
