"""Tables and statements on slides, as native tables."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from shapley_core.report.exhibit import Cell, Statements, Table
from shapley_core.report.layout.palette import FOCUS_TINT, heat_opacity
from shapley_core.report.layout.tables import focus_of, is_numeric
from shapley_core.report.layout.text import Font
from shapley_core.report.slides.design import Shape, SlideLayout
from shapley_core.report.slides.paging import fewest_slides, paginate, too_long
from shapley_core.report.slides.shapes import (
    PADDING,
    SMALLEST,
    Align,
    Area,
    GridCell,
    GridRow,
    TableShape,
)

Page = tuple[list[float], list[GridRow]]
"""The column widths and the rows of one slide."""

_CHOICES = ((14, 0.34), (12, 0.34), (11, 0.34), (SMALLEST, 0.34), (SMALLEST, 0.22))
"""The size of the text, and the part of the width past which a column wraps, best first."""
_AROUND = 2 * PADDING + 1
_INDENT = 14
"""For words that follow a column of figures, which line up on their right."""


def table_pages(table: Table, layout: SlideLayout, body: Area) -> list[list[Shape]]:
    """The largest text that needs no more slides than the smallest would."""
    choices = (_table_at(table, layout, body, *choice) for choice in _CHOICES)
    return _fewest(choices, body, table.name, header=True)


def statement_pages(exhibit: Statements, layout: SlideLayout, body: Area) -> list[list[Shape]]:
    body = body._replace(bottom=body.bottom - 2 * PADDING)
    choices = (_statements_at(exhibit, layout, body, size) for size in (18, 16, 14, 12, 11))
    return _fewest(choices, body, exhibit.name, header=False) if exhibit.items else []


def _fewest(
    choices: Iterable[list[Page]], body: Area, name: str, *, header: bool
) -> list[list[Shape]]:
    def overflows(page: Page) -> bool:
        return sum(row.height for row in page[1]) > body.height + 0.01

    pages = fewest_slides(
        choices, lambda pages: math.inf if any(map(overflows, pages)) else len(pages)
    )
    for _, rows in filter(overflows, pages):
        raise too_long(max((cell.text for row in rows for cell in row.cells), key=len))
    spare = min((body.height - sum(row.height for row in rows)) / len(rows) for _, rows in pages)
    airy = (
        (widths, [row._replace(height=row.height + min(spare, 28)) for row in rows])
        for widths, rows in pages
    )
    return [[TableShape(name, (body.left, body.top), *page, header)] for page in airy]


def _height(cells: Sequence[GridCell], widths: Sequence[float]) -> float:
    pairs = zip(cells, widths, strict=True)
    return max(
        cell.style.font.height(cell.text, width - _AROUND - cell.indent) for cell, width in pairs
    )


def _split(rows: list[GridRow], room: float) -> list[list[GridRow]]:
    parts = paginate(len(rows), lambda part: sum(rows[index].height for index in part) <= room)
    return [rows[part.start : part.stop] for part in parts]


def _column_widths(
    name: str, cells: Sequence[Cell], font: Font, room: float, most: float
) -> tuple[float, float]:
    """The least that a column can do with, and what it would take to wrap nothing."""
    content = max(((font.bold if c.strong else font).width(c.text) for c in cells), default=0)
    heading = font.bold.width(name)
    word = max((font.word_room(cell.text) for cell in cells if cell.value is None), default=0)
    unbroken = min(max(font.bold.word_room(name), word), 0.34 * room)
    least = max(min(content, most * room), min(heading / 3, 0.2 * room), unbroken, font.size)
    return least + _AROUND + 0.1, max(content, heading, least) + _AROUND + 0.1


def _column_groups(table: Table) -> list[list[int]]:
    """The columns that are not repeated, in the runs that must share a slide."""
    joined = {i for group in table.together for i in range(min(group) + 1, max(group) + 1)}
    groups: list[list[int]] = []
    for index in range(table.lead_columns, len(table.columns)):
        if groups and index in joined:
            groups[-1].append(index)
        else:
            groups.append([index])
    return groups


def _table_at(
    table: Table, layout: SlideLayout, body: Area, size: float, most: float
) -> list[Page]:
    colours, plain, bold = layout.colours, layout.style(size), layout.style(size, bold=True)
    faint = layout.style(size, colours.soft_ink)
    heading = layout.style(size, colours.accent_ink, bold=True)
    columns = [[row[index] for row in table.rows] for index in range(len(table.columns))]
    measured = [
        _column_widths(name, cells, plain.font, body.width, most)
        for name, cells in zip(table.columns, columns, strict=True)
    ]
    shaded = any(cell.heat is not None for row in table.rows for cell in row)
    figures: Align = "ctr" if shaded else "r"
    aligns: list[Align] = [figures if is_numeric(cells) else "l" for cells in columns]
    indents = [_INDENT * (pair == ("r", "l")) for pair in pairwise(["l", *aligns])]
    least, wanted = (
        [pair[end] + indent for pair, indent in zip(measured, indents, strict=True)]
        for end in (0, 1)
    )
    focus_row, focus_column = focus_of(table)
    tint = colours.tones["focus"]._replace(opacity=FOCUS_TINT)

    def styled(row: int, column: int) -> GridCell:
        cell = table.rows[row][column]
        opacity = heat_opacity(cell.heat or 0) * colours.deepest_heat
        shade = colours.tones["main"]._replace(opacity=opacity) if opacity else None
        if cell.heat is None and (row == focus_row or column == focus_column):
            shade = tint
        style = bold if cell.strong else faint if cell.faint else plain
        return GridCell(cell.text, style, aligns[column], shade, indents[column])

    leads, groups = range(min(table.lead_columns, len(columns))), _column_groups(table)

    def columns_of(part: range) -> list[int]:
        return [*leads, *(index for group in part for index in groups[group])]

    def fit_across(part: range) -> bool:
        return sum(least[index] for index in columns_of(part)) <= body.width

    pages = []
    for shown in map(columns_of, paginate(len(groups), fit_across)):
        # Spare width goes first to columns that would wrap, then to all the rest alike.
        spare = body.width - sum(least[index] for index in shown)
        short = sum(wanted[index] - least[index] for index in shown)
        share = min(max(spare, 0) / short, 1) if short else 0
        even = (spare - share * short) / len(shown)
        widths = [least[i] + share * (wanted[i] - least[i]) + even for i in shown]
        names = [
            GridCell(
                table.columns[i],
                heading,
                aligns[i],
                tint if i == focus_column else None,
                indents[i],
            )
            for i in shown
        ]
        header = GridRow(_height(names, widths) + 8, names, colours.accent_ink)
        lines = [[styled(row, column) for column in shown] for row in range(len(table.rows))]
        rows = [GridRow(_height(cells, widths) + 5, cells, colours.rule) for cells in lines]
        cut = len(rows) - table.base_rows
        room = body.height - sum(row.height for row in (header, *rows[cut:]))
        pages += [(widths, [header, *some, *rows[cut:]]) for some in _split(rows[:cut], room)]
    return pages


def _statements_at(exhibit: Statements, layout: SlideLayout, body: Area, size: float) -> list[Page]:
    plain, bold = layout.style(size), layout.style(size, layout.colours.accent_ink, bold=True)
    lead_width = min(bold.font.width(*(lead for lead, _ in exhibit.items)), 0.24 * body.width)
    widths = [lead_width + _AROUND + 10, body.width - lead_width - _AROUND - 10]
    padding = (0.8 if size > 12 else 0.6) * size
    most_lines = max(int((body.height - padding) / plain.font.line) - 1, 1)
    rows = []
    for lead, sentence in exhibit.items:
        lines = plain.font.wrap(sentence, widths[1] - _AROUND)
        parts = [" ".join(lines[n : n + most_lines]) for n in range(0, len(lines), most_lines)]
        for text in parts if len(parts) > 1 else [sentence]:
            cells = [GridCell(lead, bold), GridCell(text, plain)]
            rows.append(GridRow(_height(cells, widths) + padding, cells, layout.colours.rule))
    return [
        (widths, [*some[:-1], *(row._replace(rule=None) for row in some[-1:])])
        for some in _split(rows, body.height)
    ]
