"""The data behind any exhibit, as a table."""

from collections.abc import Iterable
from dataclasses import fields

from shapley_core.report.exhibit import (
    Bar,
    Bars,
    Cell,
    Cover,
    Divider,
    Exhibit,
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


def as_table(exhibit: Exhibit) -> Table:
    """What the exhibit shows, under the same headline and footnote."""
    if isinstance(exhibit, Table):
        return exhibit
    columns = _columns(exhibit)
    return Table(
        **{field.name: getattr(exhibit, field.name) for field in fields(Exhibit)},
        columns=tuple(name for name, _ in columns),
        rows=tuple(zip(*(cells for _, cells in columns), strict=True)),
    )


def is_numeric(cells: Iterable[Cell]) -> bool:
    """Whether a column holds figures, which line up on the right."""
    return any(cell.value is not None or cell.heat is not None for cell in cells)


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
            names = [series.name for series in exhibit.series]
            cells = [list(map(Cell, series.texts, series.values)) for series in exhibit.series]
            if exhibit.form == "lines":
                across = [[row[i] for row in cells] for i in range(len(exhibit.categories))]
                return [
                    (exhibit.subject, [Cell(name) for name in names]),
                    *zip(exhibit.categories, across, strict=True),
                ]
            return [
                (exhibit.subject, [Cell(category) for category in exhibit.categories]),
                *zip(names, cells, strict=True),
            ]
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
    if any(bar.interval for bar in bars):
        for end, name in enumerate(("Interval, low", "Interval, high")):
            cells = [_number(bar.interval[end]) if bar.interval else Cell("") for bar in bars]
            columns.append((name, cells))
    if any(bar.theme for bar in bars):
        columns.append(("Theme", [Cell(bar.theme or "") for bar in bars]))
    return columns + _direction(bars)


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


def _number(value: float | None) -> Cell:
    return Cell("" if value is None else f"{value:,.2f}", value)


def _quadrant(exhibit: Quadrants, point: Point) -> str:
    x, y = exhibit.split
    return exhibit.corners[2 * (point.y < y) + (point.x >= x)]
