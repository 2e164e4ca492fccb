"""The priority map on a slide: a scatter chart whose axes cross at the split."""

import math
from dataclasses import replace

from shapley_core.report.exhibit import Quadrants, Tone
from shapley_core.report.layout.map_layout import MapPlan, lay_out_map
from shapley_core.report.layout.point_labels import MapLabel
from shapley_core.report.slides.chart import (
    LABEL_INSET,
    ChartAxis,
    ChartShape,
    Marker,
    PointLabel,
    Position,
    Stroke,
    Symbol,
    Trace,
)
from shapley_core.report.slides.design import Shape, SlideLayout
from shapley_core.report.slides.shapes import SMALLEST, Area, TextStyle

_MARKER = 8
# LibreOffice gives a point its own colour only if its size or shape differs from its series'.
_OTHER_MARKERS: dict[Tone, tuple[int, Symbol]] = {
    "negative": (10, "diamond"),
    "muted": (7, "circle"),
}
_SIDES: dict[int, Position] = {0: "ctr", 1: "r", -1: "l"}


def map_page(exhibit: Quadrants, layout: SlideLayout, body: Area) -> list[Shape]:
    """In the largest text that leaves room for every name, or else in the smallest."""
    colours, points = layout.colours, exhibit.points
    soft = layout.style(11, colours.soft_ink)
    x_title = soft.font.wrap(exhibit.x_title, 0.75 * body.width)
    y_title = soft.font.wrap(exhibit.y_title, 0.75 * body.height)
    plot = Area(
        body.left + 48 + len(y_title) * soft.font.line,
        body.top + 8,
        body.right - 14,
        body.bottom - 34 - len(x_title) * soft.font.line,
    )
    named = sum(point.named for point in points)
    for size in (12, SMALLEST) if named <= 20 else (SMALLEST,):
        style = layout.style(size)
        plan = lay_out_map(exhibit, style.font, plot.width, plot.height)
        if len(plan.labels) == named:
            break
    dots = Trace(
        exhibit.y_title,
        [point.y for point in points],
        exhibit.x_title,
        [point.x for point in points],
        marker=Marker(colours.tones["main"], _MARKER),
        markers={
            index: Marker(colours.tones[point.tone], *_OTHER_MARKERS.get(point.tone, (9, "circle")))
            for index, point in enumerate(points)
            if point.tone != "main"
        },
        labels={i: _label(label, plan.spots[i], style) for i, label in plan.labels.items()},
    )
    leaders = _leaders(plan, Stroke(colours.soft_ink, 0.5))
    corners = _corners(plan, layout.style(size, colours.accent_ink, bold=True))
    axis = ChartAxis(soft, colour=colours.tones["muted"])
    signed = any(point.y < 0 for point in points)
    chart = ChartShape(
        "scatter",
        exhibit.headline,
        body,
        plot,
        exhibit.subject,
        [point.label for point in points],
        [dots, *(trace for trace in (corners, leaders) if trace.values)],
        across=replace(axis, scale=plan.x, title=x_title, stands_at=exhibit.split[1]),
        upright=replace(
            axis, scale=plan.y, title=y_title, stands_at=exhibit.split[0], negative_ticks=signed
        ),
        backdrop=colours.tones["main"]._replace(opacity=0.06),
    )
    return [chart]


def _label(label: MapLabel, spot: tuple[float, float], style: TextStyle) -> PointLabel:
    across = label.anchor[0] - spot[0] - label.side * (_MARKER / 2 + LABEL_INSET)
    down = (label.box[1] + label.box[3]) / 2 - spot[1]
    if not label.leader and not label.side:
        return PointLabel(label.lines, style, "t" if down < 0 else "b")
    in_place = not label.leader and abs(down) < 1
    return PointLabel(
        label.lines, style, _SIDES[label.side], (0, 0) if in_place else (across, down)
    )


def _leaders(plan: MapPlan, stroke: Stroke) -> Trace:
    """Leader lines as a series: PowerPoint draws its own only for labels moved a long way."""
    ends: list[tuple[float, float] | tuple[None, None]] = []
    for index, label in plan.labels.items():
        if label.leader:
            x, y = plan.spots[index]
            across, down = label.anchor[0] - x, label.anchor[1] - y
            edge = _MARKER / 2 / math.hypot(across, down)
            ends += [plan.values_at((x + across * t, y + down * t)) for t in (edge, 0.92)]
            ends.append((None, None))
    xs, ys = [x for x, _ in ends[:-1]], [y for _, y in ends[:-1]]
    return Trace("Leader line, y", ys, "Leader line, x", xs, line=stroke)


def _corners(plan: MapPlan, style: TextStyle) -> Trace:
    """The quadrants' names are the labels of unseen points."""
    spots = ((c.anchor[0] - LABEL_INSET * c.side, c.anchor[1]) for c in plan.corners)
    places = [plan.values_at(spot) for spot in spots]
    xs, ys = [x for x, _ in places], [y for _, y in places]
    names = (PointLabel(corner.lines, style, _SIDES[corner.side]) for corner in plan.corners)
    return Trace("Quadrant name, y", ys, "Quadrant name, x", xs, labels=dict(enumerate(names)))
