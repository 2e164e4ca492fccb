"""Trend lines on slides, each named at its end."""

from dataclasses import replace

from shapley_core.report.exhibit import Series, SeriesChart
from shapley_core.report.layout.geometry import AxisScale, series_colours
from shapley_core.report.layout.palette import WHISKER_TINT
from shapley_core.report.layout.text import clean
from shapley_core.report.layout.trend_layout import (
    line_names,
    line_scale,
    line_values,
    line_whiskers,
    spread,
)
from shapley_core.report.slides.caption import caption
from shapley_core.report.slides.chart import (
    ChartAxis,
    ChartShape,
    Marker,
    PointLabel,
    Stroke,
    Trace,
)
from shapley_core.report.slides.design import Shape, SlideLayout
from shapley_core.report.slides.paging import paginate, too_long
from shapley_core.report.slides.shapes import SMALLEST, Area, Colour, TextStyle

_NAME_SHARE = 0.28
_TICK_ROOM = 36
_NAME_GAP = 14


def line_pages(exhibit: SeriesChart, layout: SlideLayout, body: Area) -> list[list[Shape]]:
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

    colours = series_colours(exhibit.series, layout.colours.series, layout.colours.tones)
    scale, pages = line_scale(exhibit), []
    for lines in paginate(len(tall), lambda part: sum(tall[i] for i in part) <= 0.72 * body.height):
        for waves in paginate(len(exhibit.categories), readable):
            part = slice(waves.start, waves.stop)
            series = tuple(_part_of(exhibit.series[number], part) for number in lines)
            page = replace(exhibit, categories=exhibit.categories[part], series=series)
            pages.append(_shapes(page, scale, colours[lines.start : lines.stop], layout, body))
    return pages


def _part_of(series: Series, part: slice) -> Series:
    return replace(
        series,
        values=series.values[part],
        texts=series.texts[part],
        intervals=series.intervals[part],
        marked=series.marked[part],
    )


def _value_label(series: Series, index: int, side: int, style: TextStyle) -> PointLabel:
    text = [clean(series.texts[index])]
    if series.interval(index):
        return PointLabel(text, style, "r", (0, -side * 0.7 * style.font.line), live=True)
    return PointLabel(text, style, "t" if side > 0 else "b", live=True)


def _shapes(
    exhibit: SeriesChart, scale: AxisScale, colours: list[Colour], layout: SlideLayout, body: Area
) -> list[Shape]:
    above, count = caption(exhibit.measure, layout, body), max(len(exhibit.categories), 1)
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
    frame = body._replace(top=above.area.bottom)
    plot = Area(body.left + _TICK_ROOM, frame.top + 18, right, body.bottom - below)

    size = 12 if len(exhibit.series) < 3 and count < 9 else SMALLEST
    sides = line_values(exhibit, scale, layout.style(size).font, plot.width, plot.height)
    ends = {
        number: (1 - scale.fraction(exhibit.series[number].values[last] or 0)) * plot.height
        for number, (last, _) in names.items()
    }
    heights = [len(lines) * named.font.line + 5 for _, lines in names.values()]
    levels = dict(zip(ends, spread(list(ends.values()), heights, plot.height), strict=True))
    traces = []
    for number, (series, colour) in enumerate(zip(exhibit.series, colours, strict=True)):
        ink = layout.colours.inks[colour]
        last, lines = names.get(number, (-1, []))
        labels = {
            i: _value_label(series, i, side, layout.style(size, ink, bold=series.is_marked(i)))
            for i in range(last)
            if (side := sides.get((number, i)))
        }
        if lines:
            shift = (count - 1 - last) * slot + 2, levels[number] - ends[number]
            labels[last] = PointLabel(lines, named._replace(colour=ink), "r", shift)
        whiskers = zip(series.values, line_whiskers(series, scale), strict=False)
        traces.append(
            Trace(
                series.name,
                series.values,
                line=Stroke(colour, 3.25 if series.focus else 2.25),
                marker=Marker(colour, 6),
                markers={
                    i: Marker(colour, 11, "diamond") for i in range(count) if series.is_marked(i)
                },
                labels=labels,
                whiskers={
                    index: (value - pair[0], pair[1] - value)
                    for index, (value, pair) in enumerate(whiskers)
                    if pair and value is not None
                },
                whisker=Stroke(colour._replace(opacity=WHISKER_TINT), 1),
            )
        )
    muted = layout.colours.tones["muted"]
    across_axis = ChartAxis(ticks, colour=muted)
    upright = ChartAxis(layout.style(11, layout.colours.soft_ink), scale, colour=muted)
    waves = exhibit.categories
    return [
        above,
        ChartShape("lines", exhibit.headline, frame, plot, "", waves, traces, across_axis, upright),
    ]
