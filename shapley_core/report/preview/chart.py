"""A native chart in SVG, drawn as PowerPoint draws it."""

from collections.abc import Iterator
from itertools import groupby

from shapley_core.report.layout.geometry import AxisScale
from shapley_core.report.layout.text import clean
from shapley_core.report.layout.xml_text import Xml, joined
from shapley_core.report.preview.parts import SVG, Pen, lengths
from shapley_core.report.slides.chart import (
    LABEL_INSET,
    ChartAxis,
    ChartShape,
    Marker,
    PointLabel,
    Stroke,
    Trace,
)
from shapley_core.report.slides.shapes import Align, Area

Spot = tuple[float, float]
_TICK_GAP = 7
_CAP = 2.5
_ALIGNS: dict[int, Align] = {-1: "r", 0: "ctr", 1: "l"}


class ChartPicture:
    def __init__(self, chart: ChartShape, pen: Pen) -> None:
        self.chart, self.pen, self.plot = chart, pen, chart.plot
        count = max(len(chart.categories), 1)
        self.across = chart.across.scale or AxisScale(-0.5, count - 0.5)
        self.upright = chart.upright.scale or AxisScale(count - 0.5, -0.5)
        self.labels: list[Xml] = []

    def svg(self) -> Xml:
        marks = list(self._bars() if self.chart.kind.endswith("bars") else self._points())
        backdrop = self.pen.rectangle(self.plot, self.chart.backdrop)
        return joined(backdrop, *self._axes(), *marks, *self.labels)

    def _x(self, value: float) -> float:
        return self.plot.left + min(max(self.across.fraction(value), 0), 1) * self.plot.width

    def _y(self, value: float) -> float:
        return self.plot.bottom - min(max(self.upright.fraction(value), 0), 1) * self.plot.height

    def _ticks(self, axis: ChartAxis) -> list[tuple[float, str]]:
        if axis.scale is None:
            return list(enumerate(map(clean, self.chart.categories)))
        ticks = axis.scale.ticks() if axis.ticks or axis.grid else []
        return [
            (tick, f"{tick:.10g}".replace("-", "−"))
            for tick in ticks
            if axis.negative_ticks or tick >= 0
        ]

    def _axes(self) -> Iterator[Xml]:
        pen, plot, across, upright = self.pen, self.plot, self.chart.across, self.chart.upright
        x, y = self._x(upright.stands_at or 0), self._y(across.stands_at or 0)
        x = x if across.scale else plot.left
        yield pen.line([(plot.left, y), (plot.right, y)], across.colour and Stroke(across.colour))
        yield pen.line([(x, plot.top), (x, plot.bottom)], upright.colour and Stroke(upright.colour))
        for value, text in self._ticks(upright):
            y = self._y(value)
            yield pen.line([(plot.left, y), (plot.right, y)], upright.grid and Stroke(upright.grid))
            if upright.ticks:
                yield pen.text([text], plot.left - _TICK_GAP, y, upright.style, "r")
        font, ticks = across.style.font, self._ticks(across) if across.ticks else []
        for value, text in ticks:
            lines = [text] if across.scale else font.wrap(text, plot.width / len(ticks) - 6)
            middle = plot.bottom + _TICK_GAP + len(lines) * font.line / 2
            yield pen.text(lines, self._x(value), middle, across.style)
        if across.title:
            y = self.chart.area.bottom - 4 - len(across.title) * font.line / 2
            yield pen.text(across.title, (plot.left + plot.right) / 2, y, across.style)
        if upright.title:
            x = self.chart.area.left + 10 + len(upright.title) * font.line / 2
            title = pen.text(upright.title, -(plot.top + plot.bottom) / 2, x, upright.style)
            yield SVG.g(title, transform="rotate(-90)")

    def _bars(self) -> Iterator[Xml]:
        chart, whiskers = self.chart, []
        stacks: dict[tuple[int, bool], float] = {}
        for number, trace in enumerate(chart.traces):
            lane = (number - (chart.lanes - 1) / 2) * (chart.lanes > 1)
            for index, value in enumerate(trace.values):
                if value is None:
                    continue
                base = stacks.get((index, value < 0), 0.0)
                if chart.kind == "stacked bars":
                    stacks[index, value < 0] = base + value
                start, end = self._x(base), self._x(base + value)
                y, half = self._y(index) + lane * chart.thickness, chart.thickness / 2
                area = Area(min(start, end), y - half, max(start, end), y + half)
                yield self.pen.rectangle(area, trace.fills.get(index, trace.fill))
                if reach := trace.whiskers.get(index):
                    ends = self._x(base + value - reach[0]), self._x(base + value + reach[1])
                    whiskers.append(self._whisker((ends[0], y), (ends[1], y), trace))
                if label := trace.labels.get(index):
                    outward = 0 if label.position == "ctr" else -1 if value < 0 else 1
                    x = {"inBase": start, "outEnd": end}.get(label.position, (start + end) / 2)
                    self._label(label, (x + outward * LABEL_INSET, y), outward)
        yield from whiskers

    def _points(self) -> Iterator[Xml]:
        for trace in self.chart.traces:
            xs = trace.xs or range(len(trace.values))
            spots = [
                None if x is None or y is None else (self._x(x), self._y(y))
                for x, y in zip(xs, trace.values, strict=True)
            ]
            for _, unbroken in groupby(spots, bool):
                yield self.pen.line([spot for spot in unbroken if spot], trace.line)
            for index, (spot, value) in enumerate(zip(spots, trace.values, strict=True)):
                if spot is None or value is None:
                    continue
                (x, y), marker = spot, trace.markers.get(index, trace.marker)
                if reach := trace.whiskers.get(index):
                    low, high = self._y(value - reach[0]), self._y(value + reach[1])
                    yield self._whisker((x, low), (x, high), trace)
                if marker:
                    yield self._marker(spot, marker)
                if label := trace.labels.get(index):
                    away = LABEL_INSET + (marker.size / 2 if marker else 0)
                    side = {"l": -1, "r": 1}.get(label.position, 0)
                    down = {"t": -1, "b": 1}.get(label.position, 0)
                    lift = down * (away + len(label.lines) * label.style.font.line / 2)
                    self._label(label, (x + side * away, y + lift), side)

    def _label(self, label: PointLabel, spot: Spot, side: int) -> None:
        x, y = spot[0] + label.shift[0], spot[1] + label.shift[1]
        self.labels.append(self.pen.text(label.lines, x, y, label.style, _ALIGNS[side]))

    def _whisker(self, start: Spot, end: Spot, trace: Trace) -> Xml:
        dx, dy = (0, _CAP) if self.chart.kind.endswith("bars") else (_CAP, 0)
        caps = ([(x - dx, y - dy), (x + dx, y + dy)] for x, y in (start, end))
        return joined(*(self.pen.line(points, trace.whisker) for points in ([start, end], *caps)))

    def _marker(self, spot: Spot, marker: Marker) -> Xml:
        (x, y), radius, paint = spot, marker.size / 2, self.pen.paint(marker.colour)
        if marker.symbol == "circle":
            return SVG.circle(**lengths(cx=x, cy=y, r=radius), **paint)
        outline = (
            f"M{x - radius:.1f} {y:.1f}l{radius} {-radius} {radius} {radius} {-radius} {radius}z"
        )
        return SVG.path(d=outline, **paint)
