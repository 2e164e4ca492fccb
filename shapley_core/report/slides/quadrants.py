"""The priority map on a slide: a scatter chart whose axes cross at the split."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from shapley_core.report.exhibit import Quadrants
from shapley_core.report.layout.map_layout import Label, Map, lay_out_map
from shapley_core.report.slides.canvas import SMALLEST, Canvas, Drawing, paginate, too_long
from shapley_core.report.slides.chart_markup import (
    Axis,
    Chart,
    labels,
    line,
    marker,
    paint,
    settings,
)
from shapley_core.report.slides.design import Area, Layout
from shapley_core.report.slides.markup import C, Style, Xml

_MARKER = 8
_BESIDE = _MARKER / 2 + 3
"""How far from its point PowerPoint starts a label to its left or right."""
_NUMBER_ROOM = 20
_KEY_GAP = 10


def map_slides(exhibit: Quadrants, layout: Layout, body: Area) -> list[Drawing]:
    """Name every point if possible. Otherwise add a key; the map repeats until the key ends."""
    for size in (12, 11, SMALLEST) if len(exhibit.points) <= 20 else (SMALLEST,):
        drawing = _Map(exhibit, layout, body, layout.style(size))
        if not drawing.plan.key:
            return [drawing.draw]
    style = layout.style(SMALLEST)
    widest = style.font.width(*(point.label for point in exhibit.points))
    width = min(widest + 2, 0.36 * body.width - _NUMBER_ROOM)
    area = body._replace(left=body.right - width - _NUMBER_ROOM)
    drawing = _Map(exhibit, layout, body._replace(right=area.left - _KEY_GAP), style)
    key = drawing.plan.key
    heights = [style.font.height(name, width) for _, name in key]
    if max(heights, default=0) > body.height:
        raise too_long(max((name for _, name in key), key=len))

    def draw(part: range, canvas: Canvas) -> None:
        drawing.draw(canvas)
        bold = layout.style(SMALLEST, layout.colours.accent_ink, bold=True)
        entries = [
            style.paragraph([bold.run(f"{number}\t"), style.run(name)], hang=_NUMBER_ROOM)
            for number, name in key[part.start : part.stop]
        ]
        if entries:
            canvas.text("Key", area, entries)

    pages = paginate(len(key), lambda part: sum(heights[i] for i in part) <= body.height)
    return [partial(draw, part) for part in pages]


def _scatter(opening: list[Xml], x_values: Xml, y_values: Xml, *looks: Xml) -> Xml:
    return C.ser(*opening, *looks, C.xVal(x_values), C.yVal(y_values), *settings(smooth=0))


class _Map:
    def __init__(self, exhibit: Quadrants, layout: Layout, frame: Area, style: Style) -> None:
        self.exhibit, self.layout, self.frame, self.style = exhibit, layout, frame, style
        self.axis_style = layout.style(11, layout.colours.soft_ink)
        font = self.axis_style.font
        self.x_title = font.wrap(exhibit.x_title, 0.75 * frame.width)
        self.y_title = font.wrap(exhibit.y_title, 0.75 * frame.height)
        self.plot = Area(
            frame.left + 48 + len(self.y_title) * font.line,
            frame.top + 8,
            frame.right - 14,
            frame.bottom - 34 - len(self.x_title) * font.line,
        )
        self.plan: Map = lay_out_map(exhibit, style.font, self.plot.width, self.plot.height)

    def draw(self, canvas: Canvas) -> None:
        exhibit, colours, plan = self.exhibit, self.layout.colours, self.plan
        chart = Chart(self.frame, self.plot)
        xs, ys = [x for x, _ in plan.drawn], [y for _, y in plan.drawn]
        leaders = self._leaders()
        # LibreOffice drops the first series if a later one is longer.
        blanks = [None] * (max(len(leaders), len(plan.corners)) - len(xs))
        chart.column(exhibit.subject, [point.label for point in exhibit.points], text=True)
        x_title, y_title = exhibit.x_title, exhibit.y_title
        if plan.drawn != tuple((point.x, point.y) for point in exhibit.points):
            chart.column(x_title, [point.x for point in exhibit.points])
            chart.column(y_title, [point.y for point in exhibit.points])
            x_title, y_title = f"{x_title}, as drawn", f"{y_title}, as drawn"
        x_values = chart.column(x_title, [*xs, *blanks])
        opening, y_values = chart.series(y_title, [*ys, *blanks])
        tinted = [
            C.dPt(
                *settings(idx=index),
                marker(colours.tones[point.tone], _MARKER + 2, "diamond")
                if point.tone == "negative"
                else marker(colours.tones[point.tone], _MARKER),
            )
            for index, point in enumerate(exhibit.points)
            if point.tone != "main"
        ]
        points = _scatter(
            opening,
            x_values,
            y_values,
            line(None),
            marker(colours.tones["main"], _MARKER),
            *tinted,
            labels(self._labels(chart, plan.labels, plan.spots), self.style),
        )
        axis = partial(Axis, style=self.axis_style, colour=colours.tones["muted"])
        x_axis = axis("b", scale=plan.x, title=self.x_title, crosses_other_at=exhibit.split[1])
        y_axis = axis("l", scale=plan.y, title=self.y_title, crosses_other_at=exhibit.split[0])
        chart.draw(
            "scatterChart",
            [
                *settings(scatterStyle="lineMarker", varyColors=0),
                points,
                self._corners(chart),
                *([self._lines(chart, leaders)] if leaders else []),
            ],
            x_axis.xml(1, "midCat"),
            replace(y_axis, negative_ticks=min(ys, default=0) < 0).xml(2, "midCat"),
            paint(replace(colours.tones["main"], opacity=0.06)),
        )
        canvas.chart(exhibit.headline, self.frame, chart)

    def _labels(
        self, chart: Chart, placed: Sequence[Label], spots: Sequence[tuple[float, float]]
    ) -> list[Xml]:
        each = []
        for index, (label, (x, y)) in enumerate(zip(placed, spots, strict=True)):
            across = label.anchor[0] - x - label.side * _BESIDE
            down = (label.box[1] + label.box[3]) / 2 - y
            position, shift = ("ctr", "r", "l")[label.side], (across, down)
            if not label.leader and not label.side:
                position, shift = "t" if down < 0 else "b", (0, 0)
            elif not label.leader and abs(down) < 1:
                shift = (0, 0)
            each.append(chart.label(index, label.lines, self.style, position, shift))
        return each

    def _leaders(self) -> list[tuple[float, float] | None]:
        """The ends of each leader line, from its marker's edge, with a gap after each."""
        ends: list[tuple[float, float] | None] = []
        for label, (x, y) in zip(self.plan.labels, self.plan.spots, strict=True):
            if label.leader:
                across, down = label.anchor[0] - x, label.anchor[1] - y
                edge = _MARKER / 2 / math.hypot(across, down)
                ends += [self.plan.values_at((x + across * t, y + down * t)) for t in (edge, 0.92)]
                ends.append(None)
        return ends[:-1]

    def _lines(self, chart: Chart, ends: list[tuple[float, float] | None]) -> Xml:
        """Leader lines as a series: PowerPoint draws its own only for labels moved a long way."""
        x_values = chart.column("Leader line, x", [end[0] if end else None for end in ends])
        opening, y_values = chart.series(
            "Leader line, y", [end[1] if end else None for end in ends]
        )
        looks = line(self.layout.colours.soft_ink, 0.5), marker(None)
        return _scatter(opening, x_values, y_values, *looks)

    def _corners(self, chart: Chart) -> Xml:
        """The quadrants' names are the labels of four unseen points."""
        corners = self.plan.corners
        style = self.layout.style(self.style.font.size, self.layout.colours.accent_ink, bold=True)
        chart.column("Quadrant", self.exhibit.corners, text=True)
        xs, ys = zip(
            *(self.plan.values_at((c.anchor[0] - 4 * c.side, c.anchor[1])) for c in corners),
            strict=True,
        )
        x_values = chart.column("Quadrant name, x", xs)

        opening, y_values = chart.series("Quadrant name, y", ys)
        names = [
            chart.label(index, corner.lines, style, "r" if corner.side > 0 else "l")
            for index, corner in enumerate(corners)
        ]
        looks = line(None), marker(None), labels(names, style)
        return _scatter(opening, x_values, y_values, *looks)
