"""Tables and statements on slides, as native tables."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from shapley_core.report.exhibit import Cell, Statements, Table
from shapley_core.report.layout.palette import heat_opacity
from shapley_core.report.layout.tables import is_numeric
from shapley_core.report.layout.text import Font
from shapley_core.report.slides.canvas import (
    PADDING,
    SMALLEST,
    Canvas,
    Drawing,
    TableCell,
    TableRow,
    fewest_slides,
    paginate,
    too_long,
)
from shapley_core.report.slides.design import Area, Layout
from shapley_core.report.slides.markup import Align

Page = tuple[list[float], list[TableRow]]
"""The column widths and the rows of one slide."""

_AROUND = 2 * PADDING + 1


def table_slides(table: Table, layout: Layout, body: Area) -> list[Drawing]:
    """The largest text that needs no more slides than the smallest would."""
    choices = (_table_pages(table, layout, body, size) for size in (14, 12, 11, SMALLEST))
    return _drawings(choices, body, table.name, header=True)


def statement_slides(exhibit: Statements, layout: Layout, body: Area) -> list[Drawing]:
    choices = (_statement_pages(exhibit, layout, body, size) for size in (18, 16, 14, 12))
    return _drawings(choices, body, exhibit.name, header=False) if exhibit.items else []


def _drawings(
    choices: Iterable[list[Page]], body: Area, name: str, *, header: bool
) -> list[Drawing]:
    def overflows(page: Page) -> bool:
        return sum(row.height for row in page[1]) > body.height + 0.01

    pages = fewest_slides(
        choices, lambda pages: math.inf if any(map(overflows, pages)) else len(pages)
    )
    for _, rows in filter(overflows, pages):
        raise too_long(max((cell.text for row in rows for cell in row.cells), key=len))
    spare = min((body.height - sum(row.height for row in rows)) / len(rows) for _, rows in pages)

    def draw(widths: list[float], rows: list[TableRow], canvas: Canvas) -> None:
        airy = [replace(row, height=row.height + min(spare, 28)) for row in rows]
        canvas.table(name, (body.left, body.top), widths, airy, header=header)

    return [partial(draw, *page) for page in pages]


def _height(cells: Sequence[TableCell], widths: Sequence[float]) -> float:
    pairs = zip(cells, widths, strict=True)
    return max(cell.style.font.height(cell.text, width - _AROUND) for cell, width in pairs)


def _split(rows: list[TableRow], room: float) -> list[list[TableRow]]:
    parts = paginate(len(rows), lambda part: sum(rows[index].height for index in part) <= room)
    return [rows[part.start : part.stop] for part in parts]


def _column_widths(
    name: str, cells: Sequence[Cell], font: Font, room: float
) -> tuple[float, float]:
    """The least that a column can do with, and what it would take to wrap nothing."""
    content = max(((font.bold if c.strong else font).width(c.text) for c in cells), default=0)
    heading = font.bold.width(name)
    wrapped_heading = min(max(font.bold.width(*name.split()), heading / 3), 0.2 * room)
    least = max(min(content, 0.34 * room), wrapped_heading, font.size)
    return least + _AROUND + 0.1, max(content, heading, least) + _AROUND + 0.1


def _table_pages(table: Table, layout: Layout, body: Area, size: float) -> list[Page]:
    colours, plain, bold = layout.colours, layout.style(size), layout.style(size, bold=True)
    heading = layout.style(size, colours.accent_ink, bold=True)
    columns = [[row[index] for row in table.rows] for index in range(len(table.columns))]
    measured = [
        _column_widths(name, cells, plain.font, body.width)
        for name, cells in zip(table.columns, columns, strict=True)
    ]
    least, wanted = [pair[0] for pair in measured], [pair[1] for pair in measured]
    shaded = any(cell.heat is not None for row in table.rows for cell in row)
    figures: Align = "ctr" if shaded else "r"
    aligns: list[Align] = [figures if is_numeric(cells) else "l" for cells in columns]

    def styled(cell: Cell, align: Align) -> TableCell:
        opacity = heat_opacity(cell.heat or 0) * colours.deepest_heat
        shade = replace(colours.tones["main"], opacity=opacity) if opacity else None
        return TableCell(cell.text, bold if cell.strong else plain, align, shade)

    def fit_across(part: range) -> bool:
        return least[0] + sum(least[index + 1] for index in part) <= body.width

    pages = []
    for part in paginate(len(columns) - 1, fit_across):
        shown = [0, *(index + 1 for index in part)]
        # Spare width goes first to columns that would wrap, then to all the rest alike.
        spare = body.width - sum(least[index] for index in shown)
        short = sum(wanted[index] - least[index] for index in shown)
        share = min(spare / short, 1) if short else 0
        even = (spare - share * short) / len(shown)
        widths = [least[i] + share * (wanted[i] - least[i]) + even for i in shown]
        names = [TableCell(table.columns[index], heading, aligns[index]) for index in shown]
        header = TableRow(_height(names, widths) + 8, names, colours.accent_ink)
        lines = [[styled(row[index], aligns[index]) for index in shown] for row in table.rows]
        rows = [TableRow(_height(cells, widths) + 5, cells, colours.rule) for cells in lines]
        pages += [(widths, [header, *some]) for some in _split(rows, body.height - header.height)]
    return pages


def _statement_pages(exhibit: Statements, layout: Layout, body: Area, size: float) -> list[Page]:
    plain, bold = layout.style(size), layout.style(size, layout.colours.accent_ink, bold=True)
    lead_width = min(bold.font.width(*(lead for lead, _ in exhibit.items)), 0.24 * body.width)
    widths = [lead_width + _AROUND + 10, body.width - lead_width - _AROUND - 10]
    padding = 0.8 * size
    most_lines = max(int((body.height - padding) / plain.font.line) - 1, 1)
    rows = []
    for lead, sentence in exhibit.items:
        lines = plain.font.wrap(sentence, widths[1] - _AROUND)
        parts = [" ".join(lines[n : n + most_lines]) for n in range(0, len(lines), most_lines)]
        for text in parts if len(parts) > 1 else [sentence]:
            cells = [TableCell(lead, bold), TableCell(text, plain)]
            rows.append(TableRow(_height(cells, widths) + padding, cells, layout.colours.rule))
    return [
        (widths, [*some[:-1], *(replace(row, rule=None) for row in some[-1:])])
        for some in _split(rows, body.height)
    ]
