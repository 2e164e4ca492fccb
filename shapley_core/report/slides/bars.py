"""Horizontal bar charts on slides: rankings, waterfalls, penalty and reward, segments.

PowerPoint wraps and cuts short an axis label as it sees fit, and cannot make one of them bold. So
only labels that each fit on one line go on the axis. Others go in a table beside the chart, a row
to a bar.
"""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from shapley_core.report.exhibit import Bars, SeriesChart, Waterfall
from shapley_core.report.layout.geometry import (
    GAP,
    SEE_THROUGH,
    Mark,
    Row,
    bar_scale,
    lanes,
    rows_of,
    with_headings,
)
from shapley_core.report.layout.text import clean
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
from shapley_core.report.slides.chart_markup import Axis, Chart, labels, line, paint, settings
from shapley_core.report.slides.design import Area, Layout
from shapley_core.report.slides.markup import C, Colour, Style, Xml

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


def bar_slides(exhibit: BarChart, layout: Layout, body: Area) -> list[Drawing]:
    """The largest text that needs no more slides than the smallest would."""
    plans = (
        _Plan(exhibit, layout, body, size, share)
        for size, share in _CHOICES
        if size < 16 or _sparse(exhibit)
    )
    plan = fewest_slides(plans, lambda plan: math.inf if plan.overflow() else len(plan.pages))
    if (label := plan.overflow()) is not None:
        raise too_long(label)
    return [partial(plan.draw, page) for page in plan.pages]


def _sparse(exhibit: BarChart) -> bool:
    rows = rows_of(exhibit)
    return len(rows) < 9 and all(len(row.label) < 30 for row in rows)


@dataclass(frozen=True)
class Caption:
    """The measure above a chart, followed by its legend."""

    style: Style
    measure: str
    legend: Sequence[tuple[str, Colour]] = ()

    def height(self, width: float) -> float:
        text = self.measure + "".join(f" MM {name}" for name, _ in self.legend)
        return self.style.font.height(text, width) + 2

    def draw(self, canvas: Canvas, area: Area) -> None:
        runs = [self.style.run(clean(self.measure))]
        for name, colour in self.legend:
            swatch = Style(self.style.font, self.style.typeface, colour)
            runs += [swatch.run("    ■\u00a0"), self.style.run(clean(name))]
        area = area._replace(bottom=area.top + self.height(area.width))
        canvas.text("Measure", area, [self.style.paragraph(runs)])


class _Plan:
    def __init__(
        self, exhibit: BarChart, layout: Layout, body: Area, size: float, share: float
    ) -> None:
        self.exhibit, self.colours, self.body = exhibit, layout.colours, body
        self.rows = rows_of(exhibit)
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
            row: max(self._style(row).font.height(row.label, room) + 4, bars) for row in headed
        }
        legend = [(series.name, self._colour(n)) for n, series in enumerate(self.series)]
        self.caption = Caption(layout.style(11, self.colours.soft_ink), exhibit.measure, legend)
        self.caption_area = body._replace(left=self.split + _MARGIN)
        if self.caption.height(self.caption_area.width) > self.caption.height(body.width):
            self.caption_area = body
        self.top = body.top + self.caption.height(self.caption_area.width)
        self.height = body.bottom - self.top - 2 * _MARGIN
        self.scale = bar_scale(self.rows, self.values.font, body.right - self.split - 2 * _MARGIN)
        self.pages = self._pages()

    def _style(self, row: Row) -> Style:
        return self.strong if row.strong else self.plain

    def _colour(self, series: int) -> Colour:
        if isinstance(self.exhibit, SeriesChart) and self.exhibit.form == "grouped":
            return self.colours.series[series % len(self.colours.series)]
        return self.colours.tones["negative" if self.series and series == 0 else "main"]

    def _need(self, page: Sequence[Row]) -> float:
        """A chart's rows are all as tall as the tallest."""
        return max((self.needs[row] for row in page), default=0)

    def _fits(self, page: Sequence[Row]) -> bool:
        return len(page) * self._need(page) <= self.height

    def _pages(self) -> list[list[Row]]:
        """Break between themes if that takes no more slides than breaking anywhere."""

        def split(units: list[list[Row]]) -> list[list[Row]]:
            def page(part: range) -> list[Row]:
                return with_headings(row for index in part for row in units[index])

            return list(map(page, paginate(len(units), lambda part: self._fits(page(part)))))

        anywhere = split([[row] for row in self.rows])
        whole = split([list(rows) for _, rows in groupby(self.rows, lambda row: row.theme)])
        return whole if len(whole) <= len(anywhere) and all(map(self._fits, whole)) else anywhere

    def overflow(self) -> str | None:
        """The text to blame if some row cannot fit even on a slide of its own."""
        labels = [row.label for page in self.pages if not self._fits(page) for row in page]
        return max([*labels, *(s.name for s in self.series)], key=len) if labels else None

    def draw(self, page: list[Row], canvas: Canvas) -> None:
        shared = self.height / max(*map(len, self.pages), 1)
        pitch = max(min(shared, 70 + 20 * self.lanes), self._need(page))
        top = self.top + _MARGIN
        plot = Area(
            self.split + _MARGIN, top, self.body.right - _MARGIN, top + pitch * max(len(page), 1)
        )
        left = self.body.left if self.on_axis else self.split
        chart = Chart(Area(left, self.top, self.body.right, plot.bottom + _MARGIN), plot)
        names = chart.column(self.exhibit.subject, [row.label for row in page], text=True)
        stacked = isinstance(self.exhibit, Waterfall)
        series = self._waterfall(chart, page, names) if stacked else self._bars(chart, page, names)
        thick = min(
            pitch * (0.68 if self.lanes == 1 else 0.84) / self.lanes, 48 if self.lanes == 1 else 26
        )
        chart.draw(
            "barChart",
            [
                *settings(barDir="bar", grouping="stacked" if stacked else "clustered"),
                *settings(varyColors=0),
                *series,
                *settings(gapWidth=min(round(100 * (pitch / thick - self.lanes)), 500)),
                *settings(overlap=100 if self.lanes == 1 else 0),
            ],
            Axis("l", self.plain, ticks=self.on_axis, colour=self.colours.tones["muted"]).xml(1),
            Axis("t", self.plain, self.scale, ticks=False).xml(2),
            paint(None),
        )
        self.caption.draw(canvas, self.caption_area)
        if not self.on_axis:
            rows = [TableRow(pitch, [TableCell(row.label, self._style(row), "r")]) for row in page]
            canvas.table("Labels", (self.body.left, top), [self.split - self.body.left], rows)
        canvas.chart(self.exhibit.headline, chart.frame, chart)

    def _marks(self, page: list[Row], number: int) -> list[Mark | None]:
        marks = [None if row.heading else row.marks[number] for row in page]
        return [mark if mark and not mark.blank else None for mark in marks]

    def _looks(self, chart: Chart, marks: list[Mark | None], number: int) -> list[Xml]:
        """A series' colours and value labels."""
        present = [(index, mark) for index, mark in enumerate(marks) if mark]
        tinted = [
            C.dPt(*settings(idx=index, invertIfNegative=0), paint(self._tint(mark)))
            for index, mark in present
            if mark.covering or (not self.series and mark.bar.tone != "main")
        ]
        texts = [self._label(chart, index, mark) for index, mark in present if mark.bar.text]
        base = paint(self._colour(number))
        return [base, *settings(invertIfNegative=0), *tinted, labels(texts, self.values)]

    def _tint(self, mark: Mark) -> Colour:
        colour = self.colours.tones[mark.bar.tone]
        return replace(colour, opacity=SEE_THROUGH) if mark.covering else colour

    def _label(self, chart: Chart, index: int, mark: Mark) -> Xml:
        def length(start: float, end: float) -> float:
            return (self.scale.fraction(end) - self.scale.fraction(start)) * chart.plot.width

        text = clean(mark.bar.text)
        wide = self.values.font.width(text)
        if isinstance(self.exhibit, Waterfall):
            # A stacked bar has no place for a label outside its end.
            position, shift = "ctr", length((mark.start + mark.end) / 2, mark.tip) + GAP + wide / 2
            value = abs(mark.bar.value)
        else:
            position, shift, value = "outEnd", length(mark.end, mark.tip), mark.bar.value
            shift += math.copysign(GAP / 2, shift) if shift else 0
            # A label that belongs on the other side of zero from its bar crosses over.
            shift -= (wide + GAP) * (mark.leftward - (value < 0))
        return chart.label(index, [text], self.values, position, (shift, 0), value)

    def _bars(self, chart: Chart, page: list[Row], names: Xml) -> list[Xml]:
        drawn = []
        for number, name in enumerate([s.name for s in self.series] or [self.exhibit.measure]):
            marks = self._marks(page, number)
            opening, values = chart.series(name, [m.bar.value if m else None for m in marks])
            looks, whiskers = self._looks(chart, marks, number), self._whiskers(chart, marks)
            drawn.append(
                C.ser(*opening, *looks, *whiskers, C.cat(copy.deepcopy(names)), C.val(values))
            )
        return drawn

    def _whiskers(self, chart: Chart, marks: list[Mark | None]) -> list[Xml]:
        reaches = [
            (mark.end - ends[0], ends[1] - mark.end)
            if mark and (ends := mark.bar.interval)
            else None
            for mark in marks
        ]
        if not any(reaches):
            return []
        minus, plus = (
            chart.column(name, [reach[side] if reach else None for reach in reaches])
            for side, name in enumerate(("Interval, below", "Interval, above"))
        )
        kind = settings(errBarType="both", errValType="cust", noEndCap=0)
        return [C.errBars(*kind, C.plus(plus), C.minus(minus), line(self.colours.ink, 1))]

    def _waterfall(self, chart: Chart, page: list[Row], names: Xml) -> list[Xml]:
        """Each step is stacked on an unseen bar that reaches its lower end."""
        marks = self._marks(page, 0)
        opening, starts = chart.series("Start", [min(m.start, m.end) if m else None for m in marks])
        hidden = paint(None), *settings(invertIfNegative=0)
        base = C.ser(*opening, *hidden, C.cat(copy.deepcopy(names)), C.val(starts))
        sizes = [abs(mark.bar.value) if mark else None for mark in marks]
        opening, values = chart.series(self.exhibit.measure, sizes)
        return [base, C.ser(*opening, *self._looks(chart, marks, 0), C.cat(names), C.val(values))]
