"""The data behind any exhibit, as a table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import fields

from shapley_core.report.exhibit import (
    Bar,
    Bars,
    Cell,
    Cover,
    Divider,
    Exhibit,
    Interval,
    Point,
    Quadrants,
    Rivals,
    SeriesChart,
    Statements,
    Table,
    Waterfall,
)
from shapley_core.report.layout.geometry import spans

Columns = list[tuple[str, list[Cell]]]
_LOW, _HIGH = ", low", ", high"


def as_table(exhibit: Exhibit) -> Table:
    """What the exhibit shows, under the same headline and footnote."""
    if isinstance(exhibit, Table):
        return exhibit
    columns = _columns(exhibit)
    return Table(
        **{field.name: getattr(exhibit, field.name) for field in fields(Exhibit)},
        columns=tuple(name for name, _ in columns),
        together=tuple((n, n + 1) for n, (name, _) in enumerate(columns) if name.endswith(_LOW)),
        rows=tuple(zip(*(cells for _, cells in columns), strict=True)),
    )


def is_numeric(cells: Iterable[Cell]) -> bool:
    """Whether a column holds figures, which line up on the right."""
    return any(cell.value is not None or cell.heat is not None for cell in cells)


def focus_of(table: Table) -> tuple[int | None, int | None]:
    """The index of the focus's row, and that of its column. At most one is not None."""
    if table.focus in table.columns[1:]:
        return None, table.columns.index(table.focus, 1)
    return next((n for n, row in enumerate(table.rows) if row[0].text == table.focus), None), None


def _columns(exhibit: Exhibit) -> Columns:
    match exhibit:
        case Bars():
            return _bars(exhibit.subject, exhibit.measure, exhibit.bars)
        case Waterfall():
            totals = [_number(end) for _, end in spans(exhibit.steps)]
            steps = _bars(exhibit.subject, exhibit.measure, exhibit.steps)
            return [*steps, ("Running total", totals)]
        case Quadrants(points=points):
            return [
                (exhibit.subject, [Cell(point.label) for point in points]),
                (exhibit.x_title, [_number(point.x) for point in points]),
                (exhibit.y_title, [_number(point.y) for point in points]),
                ("Quadrant", [Cell(_quadrant(exhibit, point)) for point in points]),
                *_direction(points),
            ]
        case SeriesChart():
            return _series(exhibit)
        case Rivals():
            return _standings(exhibit)
        case Statements(items=items):
            return [
                ("Topic", [Cell(lead, strong=True) for lead, _ in items]),
                ("Statement", [Cell(sentence) for _, sentence in items]),
            ]
        case Cover() | Divider():
            return [("Title", [Cell(exhibit.headline)]), ("Subtitle", [Cell(exhibit.subtitle)])]
    raise TypeError(f"{type(exhibit).__name__} has no table")


def _bars(subject: str, measure: str, bars: tuple[Bar, ...]) -> Columns:
    columns = [
        (subject, [Cell(bar.label, strong=bar.tone == "total") for bar in bars]),
        (measure, [Cell(bar.text, bar.value, strong=bar.tone == "total") for bar in bars]),
    ]
    columns += _intervals("Interval", [(bar.text, bar.interval) for bar in bars])
    if any(bar.theme for bar in bars):
        columns.append(("Theme", [Cell(bar.theme or "") for bar in bars]))
    return columns + _direction(bars)


def _intervals(name: str, figures: Sequence[tuple[str, Interval | None]]) -> Columns:
    """Two columns, or none if there is no interval. Ends have their figure's decimals, or one."""

    def cell(text: str, value: float) -> Cell:
        decimals = re.search(r"\d\.(\d+)", text)
        return _number(value, len(decimals[1]) if decimals else 1)

    return [
        (name + suffix, [cell(text, ends[end]) if ends else Cell("") for text, ends in figures])
        for end, suffix in enumerate((_LOW, _HIGH))
        if any(ends for _, ends in figures)
    ]


def _series(exhibit: SeriesChart) -> Columns:
    """Bars have a row for each category. Lines have a row each, and a column for each wave."""
    names, rows = [series.name for series in exhibit.series], list(exhibit.categories)
    grid = [
        [(Cell(series.texts[i], series.values[i]), series.interval(i)) for i in range(len(rows))]
        for series in exhibit.series
    ]
    if exhibit.form == "lines":
        names, rows, grid = rows, names, [[line[i] for line in grid] for i in range(len(rows))]
    columns = [(exhibit.subject, [Cell(row) for row in rows])]
    for name, figures in zip(names, grid, strict=True):
        columns.append((name, [cell for cell, _ in figures]))
        columns += _intervals(name, [(cell.text, interval) for cell, interval in figures])
    return columns


def _standings(exhibit: Rivals) -> Columns:
    rows = exhibit.rows
    gaps = [None if r.focus is None or r.benchmark is None else r.focus - r.benchmark for r in rows]
    return [
        (exhibit.subject, [Cell(row.label) for row in rows]),
        (exhibit.focus, [Cell(row.texts[0], row.focus) for row in rows]),
        (exhibit.benchmark, [Cell(row.texts[1], row.benchmark) for row in rows]),
        ("Gap", [Cell(row.texts[2], gap) for row, gap in zip(rows, gaps, strict=True)]),
        ("Beyond chance", [Cell((row.verdict or "").capitalize()) for row in rows]),
        *(
            (name, [_number(row.rivals[index]) for row in rows])
            for index, name in enumerate(exhibit.rivals)
        ),
    ]


def _direction(marks: tuple[Bar, ...] | tuple[Point, ...]) -> Columns:
    cells = [Cell("Negative" if mark.tone == "negative" else "") for mark in marks]
    return [("Direction", cells)] if any(cell.text for cell in cells) else []


def _number(value: float | None, decimals: int = 2) -> Cell:
    return Cell("" if value is None else f"{value:,.{decimals}f}".replace("-", "−"), value)


def _quadrant(exhibit: Quadrants, point: Point) -> str:
    x, y = exhibit.split
    return exhibit.corners[2 * (point.y < y) + (point.x >= x)]
