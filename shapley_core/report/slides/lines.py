"""Trend lines on slides, each named at its end."""

import copy
from dataclasses import replace
from functools import partial

from shapley_core.report.exhibit import Series, SeriesChart
from shapley_core.report.layout.geometry import Scale
from shapley_core.report.layout.text import clean
from shapley_core.report.layout.trend_layout import line_names, line_scale, line_values, spread
from shapley_core.report.slides.bars import Caption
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
from shapley_core.report.slides.markup import C

_NAME_SHARE = 0.28
_TICK_ROOM = 36
_NAME_GAP = 14


def line_slides(exhibit: SeriesChart, layout: Layout, body: Area) -> list[Drawing]:
    """Lines whose names, or waves whose labels, do not all fit continue on the same scale."""
    room, font = _NAME_SHARE * body.width, layout.style(11).font
    # A name is followed by a value, and by its wave if the line stops early.
    longest = max(exhibit.categories, key=font.width, default="")
    tall = [
        5
        + font.height(
            f"{s.name}: {max(s.texts, key=font.width, default='')}"
            + f" ({longest})" * (None in s.values),
            room,
        )
        for s in exhibit.series
    ]
    if max(tall, default=0) > 0.72 * body.height:
        raise too_long(max((series.name for series in exhibit.series), key=len))
    small = layout.style(SMALLEST).font
    across = body.width - room - _TICK_ROOM - _NAME_GAP

    def readable(waves: range) -> bool:
        names, slot = exhibit.categories[waves.start : waves.stop], across / len(waves) - 6
        whole = small.width(*" ".join(names).split()) <= slot
        return whole and all(len(small.wrap(name, slot)) <= 4 for name in names)

    drawings: list[Drawing] = []
    for lines in paginate(len(tall), lambda part: sum(tall[i] for i in part) <= 0.72 * body.height):
        for waves in paginate(len(exhibit.categories), readable):
            part = slice(waves.start, waves.stop)
            series = [exhibit.series[number] for number in lines]
            page = replace(
                exhibit,
                categories=exhibit.categories[part],
                series=tuple(Series(s.name, s.values[part], s.texts[part]) for s in series),
            )
            shades = [number % len(layout.colours.series) for number in lines]
            drawings.append(partial(_draw, page, line_scale(exhibit), shades, layout, body))
    return drawings


def _draw(
    exhibit: SeriesChart,
    scale: Scale,
    shades: list[int],
    layout: Layout,
    body: Area,
    canvas: Canvas,
) -> None:
    soft = layout.style(11, layout.colours.soft_ink)
    caption, count = Caption(soft, exhibit.measure), max(len(exhibit.categories), 1)
    named, small = layout.style(11), layout.style(SMALLEST)
    names = line_names(exhibit, named.font, _NAME_SHARE * body.width)
    right = body.right - _NAME_GAP
    right -= max((named.font.width(*lines) for _, lines in names.values()), default=0)
    # The names start at the last point, which is half a slot in from the plot's edge.
    slot = (right - body.left - _TICK_ROOM) / (count - 0.5)
    right = min(right + slot / 2, body.right - 2)
    slot = (right - body.left - _TICK_ROOM) / count
    ticks = named if named.font.width(*exhibit.categories) < slot - 6 else small
    below = 14 + max((ticks.font.height(name, slot - 6) for name in exhibit.categories), default=0)
    frame = body._replace(top=body.top + caption.height(body.width))
    plot = Area(body.left + _TICK_ROOM, frame.top + 10, right, body.bottom - below)

    chart = Chart(frame, plot)
    waves = chart.column("", exhibit.categories, text=True)
    sides = line_values(exhibit, scale, small.font, plot.width, plot.height)
    ends = {
        number: (1 - scale.fraction(exhibit.series[number].values[last] or 0)) * plot.height
        for number, (last, _) in names.items()
    }
    heights = [len(lines) * named.font.line + 5 for _, lines in names.values()]
    levels = dict(zip(ends, spread(list(ends.values()), heights, plot.height), strict=True))
    drawn = []
    for number, (series, shade) in enumerate(zip(exhibit.series, shades, strict=True)):
        colour, ink = layout.colours.series[shade], layout.colours.series_ink[shade]
        tinted = replace(small, colour=ink)
        last, lines = names.get(number, (-1, []))
        texts = [
            chart.label(i, [clean(text)], tinted, "t" if side > 0 else "b", value=series.values[i])
            for i, text in enumerate(series.texts)
            if (side := sides.get((number, i))) and i != last
        ]
        if lines:
            shift = (count - 1 - last) * slot + 2, levels[number] - ends[number]
            texts.append(chart.label(last, lines, replace(named, colour=ink), "r", shift))
        opening, values = chart.series(series.name, series.values)
        looks = line(colour, 2.25), marker(colour, 6), labels(texts, small)
        data = C.cat(copy.deepcopy(waves)), C.val(values)
        drawn.append(C.ser(*opening, *looks, *data, *settings(smooth=0)))
    chart.draw(
        "lineChart",
        [*settings(grouping="standard", varyColors=0), *drawn, *settings(marker=1)],
        Axis("b", ticks, colour=layout.colours.tones["muted"]).xml(1),
        Axis("l", soft, scale, colour=layout.colours.tones["muted"]).xml(2),
        paint(None),
    )
    caption.draw(canvas, body)
    canvas.chart(exhibit.headline, frame, chart)
