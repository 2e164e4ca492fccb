"""Horizontal bar charts on slides: rankings, waterfalls, penalty and reward, segments.

PowerPoint wraps and cuts short an axis label as it sees fit, and cannot make one of them bold. So
only labels that each fit on one line go on the axis. Others go in a table beside the chart, a row
to a bar.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from shapley_core.report.exhibit import Bars, Interval, SeriesChart, Waterfall
from shapley_core.report.layout.geometry import (
    GAP,
    SEE_THROUGH,
    AxisScale,
    Mark,
    Row,
    bar_scale,
    baseline,
    lanes,
    measure_of,
    rows_of,
    series_colours,
    text_rooms,
    with_headings,
)
from shapley_core.report.layout.text import clean
from shapley_core.report.slides.caption import caption
from shapley_core.report.slides.chart import (
    LABEL_INSET,
    ChartAxis,
    ChartShape,
    PointLabel,
    Position,
    Stroke,
    Trace,
)
from shapley_core.report.slides.design import Shape, SlideLayout
from shapley_core.report.slides.paging import fewest_slides, paginate, too_long
from shapley_core.report.slides.shapes import (
    PADDING,
    SMALLEST,
    Area,
    Colour,
    GridCell,
    GridRow,
    TableShape,
    TextStyle,
)

BarChart = Bars | Waterfall | SeriesChart
_CHOICES = (
    (16, 0.3),
    (14, 0.44),
    (12, 0.46),
    (11, 0.46),
    (12, 0.56),
    (11, 0.56),
    (SMALLEST, 0.46),
    (SMALLEST, 0.56),
)
"""The size of the labels and the part of the width that they may take, best first."""
_WIDEST_ON_AXIS = 0.38
_MARGIN = 4
"""Above and below the plot, inside the chart's frame."""


def bar_pages(exhibit: BarChart, layout: SlideLayout, body: Area) -> list[list[Shape]]:
    """The largest text that needs no more slides than the smallest would."""
    rows = rows_of(exhibit)
    sparse = len(rows) < 9 and all(len(row.label) < 30 for row in rows)
    plans = (
        _BarPlan(exhibit, rows, layout, body, size, share)
        for size, share in _CHOICES
        if size < 16 or sparse
    )
    plan = fewest_slides(plans, lambda plan: math.inf if plan.overflow() else len(plan.pages))
    if (label := plan.overflow()) is not None:
        raise too_long(label)
    return [plan.shapes(page) for page in plan.pages]


def _stack(mark: Mark) -> tuple[float, float, float]:
    """A waterfall's step as an unseen bar, the bar on it, and any part on the other side of zero.

    From 30 to 23 is (23, 7, 0). From −4 to −9 is (−4, −5, 0). From 3 to −2 is (0, −2, 3).
    """
    if mark.start * mark.end < 0:
        return 0.0, mark.end, mark.start
    near, far = sorted((mark.start, mark.end), key=abs)
    # A step's own value has none of the rounding error of a difference.
    size = abs(far - near) if mark.bar.is_level else abs(mark.bar.value)
    return near, math.copysign(size, far), 0.0


def _reaches(marks: dict[int, Mark]) -> dict[int, Interval]:
    ends = {index: (mark.end, mark.whisker) for index, mark in marks.items() if mark.whisker}
    return {index: (end - low, high - end) for index, (end, (low, high)) in ends.items()}


class _BarPlan:
    def __init__(
        self,
        exhibit: BarChart,
        rows: list[Row],
        layout: SlideLayout,
        body: Area,
        size: float,
        share: float,
    ) -> None:
        self.exhibit, self.colours, self.body = exhibit, layout.colours, body
        self.rows = rows
        self.lanes = lanes(exhibit)
        self.series = exhibit.series if isinstance(exhibit, SeriesChart) else ()
        self.plain, self.strong = layout.style(size), layout.style(size, bold=True)
        self.values = self.strong if self.lanes == 1 else layout.style(max(size - 2, SMALLEST))

        headed = with_headings(self.rows)
        widest = max((self._style(row).font.width(row.label) for row in headed), default=0)
        room = min(widest + 2, share * body.width)
        self.on_axis = widest <= _WIDEST_ON_AXIS * body.width and not any(
            row.strong for row in headed
        )
        self.split = body.left + room * (1.08 if self.on_axis else 1) + (2 + self.on_axis) * PADDING
        bars = self.lanes * self.values.font.line + 4
        self.needs = {
            (row.label, row.strong): max(self._style(row).font.height(row.label, room) + 4, bars)
            for row in headed
        }
        self.fills = self._fills()
        legend = [(one.name, fill) for one, fill in zip(self.series, self.fills, strict=False)]
        self.caption = min(
            (
                caption(measure_of(exhibit), layout, area, legend)
                for area in (body._replace(left=self.split + _MARGIN), body)
            ),
            key=lambda box: box.area.bottom,
        )
        self.top = self.caption.area.bottom
        self.height = body.bottom - self.top - 2 * _MARGIN
        self.width = body.right - self.split - 2 * _MARGIN
        self.pages = self._pages()

    @cached_property
    def scale(self) -> AxisScale:
        """The bars' axis, made longer to hold their texts."""
        bars, rooms = bar_scale(self.rows), text_rooms(self.rows, self.values.font)
        left, right = (min(room / self.width, 0.45) for room in rooms)
        span = (bars.high - bars.low) / (1 - left - right)
        return AxisScale(bars.low - span * left, bars.low + span * (1 - left))

    def _style(self, row: Row) -> TextStyle:
        return self.strong if row.strong else self.plain

    def _fills(self) -> list[Colour]:
        """The colour of each series."""
        tones = self.colours.tones
        if not isinstance(self.exhibit, SeriesChart):
            return [tones["main"]]
        if self.exhibit.form == "diverging":
            return [tones["negative"], tones["main"]]
        return series_colours(self.series, self.colours.series, tones)

    def _need(self, page: Sequence[Row]) -> float:
        """A chart's rows are all as tall as the tallest."""
        return max((self.needs[row.label, row.strong] for row in page), default=0)

    def _fits(self, page: Sequence[Row]) -> bool:
        return len(page) * self._need(page) <= self.height

    def _pages(self) -> list[list[Row]]:
        """Break between themes if that takes no more slides than breaking anywhere."""

        def split(units: list[list[Row]]) -> list[list[Row]]:
            def page(part: range) -> list[Row]:
                return with_headings(row for index in part for row in units[index])

            return list(map(page, paginate(len(units), lambda part: self._fits(page(part)))))

        anywhere = split([[row] for row in self.rows])
        if len(anywhere) == 1 or not any(row.theme for row in self.rows):
            return anywhere
        whole = split([list(rows) for _, rows in groupby(self.rows, lambda row: row.theme)])
        return whole if len(whole) <= len(anywhere) and all(map(self._fits, whole)) else anywhere

    def overflow(self) -> str | None:
        """The text to blame if some row cannot fit even on a slide of its own."""
        labels = [row.label for page in self.pages if not self._fits(page) for row in page]
        return max([*labels, *(s.name for s in self.series)], key=len) if labels else None

    def shapes(self, page: list[Row]) -> list[Shape]:
        shared = self.height / max(*map(len, self.pages), 1)
        pitch = max(min(shared, 70 + 20 * self.lanes), self._need(page))
        top = self.top + _MARGIN
        plot = Area(
            self.split + _MARGIN, top, self.body.right - _MARGIN, top + pitch * max(len(page), 1)
        )
        left = self.body.left if self.on_axis else self.split
        stacked = isinstance(self.exhibit, Waterfall)
        chart = ChartShape(
            "stacked bars" if stacked else "bars",
            self.exhibit.headline,
            Area(left, self.top, self.body.right, plot.bottom + _MARGIN),
            plot,
            self.exhibit.subject,
            [row.label for row in page],
            self._waterfall(page) if stacked else self._bars(page),
            across=ChartAxis(self.plain, self.scale, ticks=False),
            upright=ChartAxis(
                self.plain,
                ticks=self.on_axis,
                colour=self.colours.tones["muted"],
                stands_at=baseline(self.exhibit) or None,
            ),
            thickness=min(0.68 * pitch, 48)
            if self.lanes == 1
            else min(0.84 * pitch / self.lanes, 26),
            lanes=self.lanes,
        )
        if self.on_axis:
            return [self.caption, chart]
        rows = [GridRow(pitch, [GridCell(row.label, self._style(row), "r")]) for row in page]
        labels = TableShape("Labels", (self.body.left, top), [self.split - self.body.left], rows)
        return [self.caption, labels, chart]

    def _marks(self, page: list[Row], number: int) -> dict[int, Mark]:
        marks = {index: row.marks[number] for index, row in enumerate(page) if not row.heading}
        return {index: mark for index, mark in marks.items() if not mark.blank}

    def _trace(
        self, name: str, values: list[float | None], number: int, marks: dict[int, Mark]
    ) -> Trace:
        """A series in its colours, with those of any bars that differ from it."""
        fills = {
            index: self.colours.tones[mark.bar.tone]._replace(opacity=SEE_THROUGH)
            if mark.covering
            else self.colours.tones[mark.bar.tone]
            for index, mark in marks.items()
            if mark.covering or (not self.series and mark.bar.tone != "main")
        }
        whisker = Stroke(self.colours.whisker, 1.25)
        return Trace(name, values, fill=self.fills[number], fills=fills, whisker=whisker)

    def _label(self, mark: Mark, base: float, length: float) -> PointLabel:
        """The text of a bar that is drawn from `base`, moved from where PowerPoint would put it."""

        def x(value: float) -> float:
            return self.scale.fraction(value) * self.width

        text, outward = clean(mark.bar.text), -1 if length < 0 else 1
        wide = self.values.font.width(text)
        # A text at an end of the axis runs inward from it.
        place, leftward = mark.text_at(self.scale), mark.leftward != mark.in_column
        wanted = x(place) + (-1 if leftward else 1) * (LABEL_INSET + wide / 2)
        position: Position
        if mark.in_column:
            position, usual = "inBase", x(base) + outward * (LABEL_INSET + wide / 2)
        elif isinstance(self.exhibit, Waterfall):
            # A stacked bar has no place for a label outside its end.
            position, usual = (
                "ctr",
                x(base + length / 2) + (GAP - LABEL_INSET) * (1 if leftward else -1),
            )
        else:
            position, usual = "outEnd", x(mark.end) + outward * (LABEL_INSET + wide / 2)
        return PointLabel([text], self.values, position, (round(wanted - usual, 2), 0), live=True)

    def _bars(self, page: list[Row]) -> list[Trace]:
        traces = []
        for number, name in enumerate([s.name for s in self.series] or [self.exhibit.measure]):
            marks = self._marks(page, number)
            values = [marks[i].bar.value if i in marks else None for i in range(len(page))]
            labels = {i: self._label(m, 0, m.end) for i, m in marks.items() if m.bar.text}
            trace = self._trace(name, values, number, marks)
            traces.append(replace(trace, labels=labels, whiskers=_reaches(marks)))
        return traces

    def _waterfall(self, page: list[Row]) -> list[Trace]:
        """A whisker belongs to whichever of the stacked bars ends where its step does."""
        marks = self._marks(page, 0)
        stacks = {index: _stack(mark) for index, mark in marks.items()}
        starts, sizes, across = (
            [stacks[i][part] if i in stacks else None for i in range(len(page))]
            for part in range(3)
        )
        inward = {i: m for i, m in marks.items() if m.end == stacks[i][0] and m.start != m.end}
        outward = {i: mark for i, mark in marks.items() if i not in inward}
        labels = {i: self._label(m, *stacks[i][:2]) for i, m in marks.items() if m.bar.text}
        steps = self._trace(self.exhibit.measure, sizes, 0, marks)
        return [
            Trace("Start", starts, whiskers=_reaches(inward), whisker=steps.whisker),
            replace(steps, labels=labels, whiskers=_reaches(outward)),
            *([replace(steps, name="Across zero", values=across)] if any(across) else []),
        ]
