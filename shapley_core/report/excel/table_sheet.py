"""A table as a formatted worksheet, under its headline and above its footnote."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from shapley_core.report.excel.number_formats import ColumnFormats
from shapley_core.report.excel.sheets import write_cell
from shapley_core.report.exhibit import Cell, Table
from shapley_core.report.layout.palette import FOCUS_TINT, LIGHT, blend, heat_opacity
from shapley_core.report.layout.tables import focus_of, is_numeric
from shapley_core.report.layout.text import Font, clean

_BODY, _HEADLINE, _NOTE = Font(10), Font(14).bold, Font(9)
_BOLD = _BODY.bold
_HEADER_ROW = 2
_PIXELS_PER_POINT = 96 / 72
_TALLEST_ROW = 409
_FOCUS = blend(LIGHT.paper, LIGHT.tones["focus"], FOCUS_TINT)


@cache
def _shade(opacity: float) -> str:
    return blend(LIGHT.paper, LIGHT.tones["main"], opacity)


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


class SheetWriter:
    """Adds sheets to one workbook, in which they share their cell styles."""

    def __init__(self, book: Any) -> None:
        self._book, self._formats = book, ColumnFormats()
        self._cell_style, self._width = cache(self._new_cell_style), cache(_BOLD.width)

    def _style(self, **properties: Any) -> Any:
        base = {"font_name": "Arial", "font_size": _BODY.size, "font_color": LIGHT.ink}
        return self._book.add_format(base | {"valign": "vcenter", "text_wrap": True} | properties)

    def _new_cell_style(self, align: str, form: str, strong: bool, faint: bool, shade: str) -> Any:
        look = {"font_color": LIGHT.soft_ink if faint else LIGHT.ink, "bold": strong}
        look |= {"bottom": 1, "bottom_color": LIGHT.rule} | ({"bg_color": shade} if shade else {})
        return self._style(align=align, indent=1, num_format=form, **look)

    def add(self, table: Table) -> None:
        taken = [sheet.name for sheet in self._book.worksheets()]
        sheet = self._book.add_worksheet(_tab_name(table.name, taken))
        header = {"bold": True, "font_color": LIGHT.paper, "bg_color": LIGHT.tones["main"]}
        headers = {side: self._style(**header, align=side, indent=1) for side in ("left", "right")}
        focus_row, focus_column = focus_of(table)
        widest = 520 if len(table.columns) < 3 else 300
        widths, heights = [], [_BOLD.line] * (len(table.rows) + 1)
        for index, name in enumerate(table.columns):
            cells = [row[index] for row in table.rows]
            content = max(map(self._width, {cell.text for cell in cells}), default=0)
            width = max(min(content, widest), min(self._width(name), 100), 44 if index else 120)
            widths.append(width)
            wrapped = [name, *(cell.text for cell in cells)] if content > width else [name]
            for row, text in enumerate(wrapped):
                heights[row] = max(heights[row], _BOLD.height(text, width))
            align = "right" if is_numeric(cells) else "left"
            sheet.set_column_pixels(index, index, round((width + 22) * _PIXELS_PER_POINT))
            write_cell(sheet, _HEADER_ROW, index, name, headers[align])
            tinted = range(len(cells)) if index == focus_column else [focus_row]
            self._write_column(sheet, index, cells, align, tinted)
        for row, height in enumerate(heights, _HEADER_ROW):
            sheet.set_row(row, min(height + 7, _TALLEST_ROW))
        self._write_texts(sheet, table, widths)
        sheet.hide_gridlines(2)
        sheet.freeze_panes(_HEADER_ROW + 1, int(len(widths) > 6))
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(_HEADER_ROW)

    def _write_column(
        self, sheet: Any, column: int, cells: list[Cell], align: str, tinted: Sequence[int | None]
    ) -> None:
        for index, (cell, form) in enumerate(zip(cells, self._formats.of(cells), strict=True)):
            if cell.heat:
                shade = _shade(round(heat_opacity(cell.heat), 2))
            else:
                shade = _FOCUS if index in tinted and cell.heat is None else ""
            style = self._cell_style(align, form, cell.strong, cell.faint, shade)
            if cell.value is not None and math.isfinite(cell.value):
                sheet.write_number(_HEADER_ROW + 1 + index, column, cell.value, style)
            else:
                write_cell(sheet, _HEADER_ROW + 1 + index, column, cell.text, style)

    def _write_texts(self, sheet: Any, table: Table, widths: list[float]) -> None:
        """The headline, the caution and the footnote span as many columns as fit on a screen."""
        span, room = 0, 0.0
        while span < 2 or room < 520:
            room += widths[span] + 22 if span < len(widths) else 48
            span += 1
        last = _HEADER_ROW + len(table.rows) + 2
        for row, text, font, ink in (
            (0, table.headline, _HEADLINE, {"bold": True}),
            (1, table.caution, _BODY, {}),
            (last, table.footnote, _NOTE, {"font_color": LIGHT.soft_ink}),
        ):
            merged = self._style(font_size=font.size, **ink)
            sheet.merge_range(row, 0, row, span - 1, "", merged)
            write_cell(sheet, row, 0, text, merged)
            sheet.set_row(row, min(font.height(text, room - 10) + 10, _TALLEST_ROW) if text else 6)
