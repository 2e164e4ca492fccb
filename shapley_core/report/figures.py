"""Exhibits as Plotly figures, without their headline and footnote.

A figure takes the width of its page. It is laid out for the narrowest, in pixels, and in such a way
that more width only moves things apart.
"""

import html
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import Any

import plotly.graph_objects as go

from shapley_core.report.exhibit import Bars, Exhibit, Quadrants, SeriesChart, Waterfall
from shapley_core.report.geometry import (
    GAP,
    SEE_THROUGH,
    Mark,
    Scale,
    bar_scale,
    lanes,
    rows_of,
    with_headings,
)
from shapley_core.report.palette import DARK, LIGHT, Palette, blend
from shapley_core.report.placement import (
    Label,
    Map,
    lay_out_map,
    line_names,
    line_scale,
    line_values,
    spread,
)
from shapley_core.report.text import Font

Json = dict[str, Any]

NARROWEST = 640
_FONT, _SMALL = Font(13, 1.02), Font(12, 1.02)
_PLOTLY_LINE = 1.3
_BARE = {"showgrid": False, "zeroline": False, "fixedrange": True}


def figure(exhibit: Exhibit, *, dark: bool = False) -> go.Figure:
    """Draw a Bars, Waterfall, Quadrants or SeriesChart exhibit."""
    palette = DARK if dark else LIGHT
    match exhibit:
        case Quadrants():
            traces, layout = _map(exhibit, palette)
        case SeriesChart(form="lines"):
            traces, layout = _lines(exhibit, palette)
        case Bars() | Waterfall() | SeriesChart():
            traces, layout = _bars(exhibit, palette)
        case _:
            raise TypeError(f"{type(exhibit).__name__} is not a chart")
    font = {"family": "Arial, Helvetica, sans-serif", "size": _FONT.size, "color": palette.ink}
    common = {
        "template": {"layout": {}},
        "font": font,
        "paper_bgcolor": palette.paper,
        "plot_bgcolor": palette.paper,
        "showlegend": False,
        "dragmode": False,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": palette.paper, "font": font, "align": "left"},
    }
    return go.Figure(traces, common | layout)


def _inert(lines: Iterable[str], *, bold: bool = False) -> str:
    """Lines that Plotly shows as they are: no tags, links, TeX or template fields."""
    text = "<br>".join(html.escape(line, quote=False) for line in lines)
    text = text.replace("$", "&#36;").replace("%{", "%&#123;")
    return f"<b>{text}</b>" if bold else text


def _hover(*paragraphs: str) -> str:
    return _inert(line for text in paragraphs if text for line in _FONT.wrap(text, 320))


def _tall(lines: int, font: Font = _FONT) -> float:
    return lines * font.size * _PLOTLY_LINE


def _note(text: str, x: float, y: float, colour: str, font: Font, **options: Any) -> Json:
    style = {"size": font.size, "color": colour}
    note = {"text": text, "x": x, "y": y, "showarrow": False, "borderpad": 0, "borderwidth": 0}
    return note | {"font": style, "xanchor": "left", "yanchor": "middle", "align": "left"} | options


def _strokes(segments: Iterable[tuple[float, ...]], colour: str, width: float = 1) -> Json:
    """One trace of separate lines, each given as x0, y0, x1, y1."""
    ends = list(segments)
    return {
        "type": "scatter",
        "mode": "lines",
        "x": [x for x0, _, x1, _ in ends for x in (x0, x1, None)],
        "y": [y for _, y0, _, y1 in ends for y in (y0, y1, None)],
        "line": {"color": colour, "width": width},
        "hoverinfo": "skip",
    }


def _title(text: str, room: float, palette: Palette) -> tuple[Json, float]:
    """An axis title, and the margin that it takes."""
    lines = _SMALL.wrap(text, room)
    font = {"size": _SMALL.size, "color": palette.soft_ink}
    return {"text": _inert(lines), "font": font, "standoff": 8}, _tall(len(lines), _SMALL) + 12


def _ticks(scale: Scale, values: Iterable[float], palette: Palette) -> Json:
    count = round((scale.high - scale.low) / scale.step)
    ticks = [round(scale.low + index * scale.step, 12) for index in range(count + 1)]
    signed = min(values, default=0) < 0
    return _BARE | {
        "range": [scale.low, scale.high],
        "tickvals": [tick for tick in ticks if signed or tick >= 0],
        "tickfont": {"size": _SMALL.size, "color": palette.soft_ink},
        "ticklabelstandoff": 5,
    }


def _bars(exhibit: Bars | Waterfall | SeriesChart, palette: Palette) -> tuple[list[Json], Json]:
    """The vertical axis counts pixels, so each row is as tall as its own label needs."""
    rows = with_headings(rows_of(exhibit))
    count = lanes(exhibit)
    fonts = [_FONT.bold if row.strong else _FONT for row in rows]
    labels = [font.wrap(row.label, 270) for font, row in zip(fonts, rows, strict=True)]
    left = 14 + max((f.width(*lines) for f, lines in zip(fonts, labels, strict=True)), default=0)
    thick = 15 if count > 1 else 28 if len(rows) < 7 else 20 if len(rows) < 25 else 16
    least = count * thick + (14 if count > 1 else thick / 2)
    heights = [
        _tall(len(lines)) + 16 if row.heading else max(least, _tall(len(lines)) + 7)
        for row, lines in zip(rows, labels, strict=True)
    ]
    edges = [0.0, *accumulate(heights)]
    middles = [
        (a + b) / 2 + 5 * row.heading for row, (a, b) in zip(rows, pairwise(edges), strict=True)
    ]
    room = NARROWEST - left - 4
    value_font = _SMALL if count > 1 else _FONT
    scale = bar_scale(rows, value_font.bold, room)
    drawn = [
        (row.label, mark, middle + (mark.series - (count - 1) / 2) * thick * (count > 1))
        for row, middle in zip(rows, middles, strict=True)
        for mark in row.marks
    ]
    series = exhibit.series if isinstance(exhibit, SeriesChart) else ()
    grouped = isinstance(exhibit, SeriesChart) and exhibit.form == "grouped"

    def colour(mark: Mark) -> str:
        cycled = palette.series[mark.series % len(palette.series)]
        return cycled if grouped else palette.tones[mark.bar.tone]

    def hover(label: str, mark: Mark) -> str:
        ends = mark.bar.interval
        interval = f"Interval: {ends[0]:.3g} to {ends[1]:.3g}" if ends else ""
        return _hover(label, mark.bar.label if series else "", mark.bar.text, interval)

    traces: list[Json] = []
    for number in range(len(series) or 1):
        own = [(label, mark, y) for label, mark, y in drawn if mark.series == number]
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "base": [mark.start for _, mark, _ in own],
                "x": [mark.bar.value for _, mark, _ in own],
                "y": [y for _, _, y in own],
                "width": thick - (count > 1),
                "marker": {
                    "color": [colour(mark) for _, mark, _ in own],
                    "opacity": [SEE_THROUGH if mark.covering else 1 for _, mark, _ in own],
                    "line": {"width": 0},
                },
                "hovertext": [hover(label, mark) for label, mark, _ in own],
                "hoverinfo": "text",
            }
        )
    whiskers = [
        segment
        for _, mark, y in drawn
        if (ends := mark.bar.interval)
        for segment in ((ends[0], y, ends[1], y), *((end, y - 4, end, y + 4) for end in ends))
    ]
    guides: list[tuple[float, ...]] = [(0, 0, 0, edges[-1])]
    if isinstance(exhibit, Waterfall):
        guides += [
            (mark.end, y + thick / 2, mark.end, below - thick / 2)
            for (_, mark, y), (_, _, below) in pairwise(drawn)
        ]
    traces += [_strokes(guides, palette.tones["muted"]), _strokes(whiskers, palette.ink, 1.2)]
    traces.append(
        {
            "type": "scatter",
            "mode": "markers+text",
            "marker": {"size": 6, "opacity": 0},
            "x": [mark.tip for _, mark, _ in drawn],
            "y": [y for _, _, y in drawn],
            "text": [
                _inert(value_font.wrap(mark.bar.text, room), bold=count == 1)
                for _, mark, _ in drawn
            ],
            "textposition": ["middle left" if m.leftward else "middle right" for _, m, _ in drawn],
            "textfont": {"size": value_font.size, "color": palette.ink},
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
    )

    keyed = [(mark.bar.label, colour(mark)) for mark in rows[0].marks] if series and rows else []
    caption, top = _caption(exhibit.measure, keyed, room, palette)
    return traces, {
        "height": round(top + edges[-1] + 10),
        "margin": {"l": left, "r": 4, "t": top, "b": 10, "pad": 8, "autoexpand": False},
        "barmode": "overlay",
        "annotations": caption,
        "xaxis": _BARE | {"visible": False, "range": [scale.low, scale.high]},
        "yaxis": _BARE
        | {
            "range": [edges[-1], 0],
            "tickvals": middles,
            "ticktext": [
                _inert(lines, bold=row.strong) for row, lines in zip(rows, labels, strict=True)
            ],
            "tickfont": {"size": _FONT.size, "color": palette.ink},
        },
    }


def _caption(
    measure: str, legend: list[tuple[str, str]], room: float, palette: Palette
) -> tuple[list[Json], float]:
    """The measure and the series' colours above the plot, and the margin that they take."""
    lines, used = [_inert([line]) for line in _SMALL.wrap(measure, room)], room
    for name, colour in legend:
        first, *rest = _SMALL.wrap(name, room - 30)
        entry = f'<span style="color:{colour}">■</span> {_inert([first])}' + "\u00a0" * 4
        wide = _SMALL.width(first) + 30
        if used + wide > room or rest:
            lines.append("")
            used = 0
        lines[-1] += entry
        lines += [_inert([line]) for line in rest]
        used += room if rest else wide
    where = {"xref": "paper", "yref": "paper", "yanchor": "bottom", "yshift": 6}
    note = _note("<br>".join(lines), 0, 1, palette.soft_ink, _SMALL, **where)
    return [note], _tall(len(lines), _SMALL) + 14


def _lines(exhibit: SeriesChart, palette: Palette) -> tuple[list[Json], Json]:
    names = line_names(exhibit, _FONT, 190)
    right = 16 + max((_FONT.width(*lines) for _, lines in names.values()), default=0)
    heights = [_tall(len(lines)) + 5 for _, lines in names.values()]
    width, height = NARROWEST - 48 - right, max(360, sum(heights))
    scale, count = line_scale(exhibit), len(exhibit.categories)
    sides = line_values(exhibit, scale, _SMALL, width, height)
    ends = [exhibit.series[number].values[last] or 0.0 for number, (last, _) in names.items()]
    levels = spread([scale.fraction(end) * height for end in ends], heights, height)
    notes, top = _caption(exhibit.measure, [], width, palette)
    traces = []
    for (number, (last, lines)), end, level in zip(names.items(), ends, levels, strict=True):
        series, colour = exhibit.series[number], palette.series[number % len(palette.series)]
        ink, y = blend(colour, palette.ink, 0.25), scale.value(level / height)
        leader = _strokes([(last, end, count - 0.5, y)], blend(palette.paper, colour, 0.5))
        line = {
            "type": "scatter",
            "mode": "lines+markers+text",
            "x": list(range(count)),
            "y": series.values,
            "line": {"color": colour, "width": 2.5},
            "marker": {"size": 7},
            "text": [
                _inert(_SMALL.wrap(text, width)) if (number, i) in sides and i != last else ""
                for i, text in enumerate(series.texts)
            ],
            "textposition": [
                "top center" if sides.get((number, i)) == 1 else "bottom center"
                for i in range(count)
            ],
            "textfont": {"size": _SMALL.size, "color": ink},
            "hovertext": [
                _hover(series.name, f"{category}: {text}")
                for category, text in zip(exhibit.categories, series.texts, strict=True)
            ],
            "hoverinfo": "text",
            "cliponaxis": False,
        }
        traces += [leader | {"line": leader["line"] | {"dash": "dot"}}, line]
        notes.append(_note(_inert(lines), 1, y, ink, _FONT, xref="paper", xshift=GAP))

    slot = width / max(count, 1) - 6
    level_text = _SMALL.width(*" ".join(exhibit.categories).split()) <= slot
    ticks = [_SMALL.wrap(name, slot if level_text else 130) for name in exhibit.categories]
    tallest = _tall(max(map(len, ticks), default=1), _SMALL)
    bottom = 18 + (tallest if level_text else max(_SMALL.width(*lines) for lines in ticks))
    every = 1 if level_text else int(tallest * count / width) + 1
    values = [value for series in exhibit.series for value in series.values if value]
    return traces, {
        "height": round(top + height + bottom),
        "margin": {"l": 48, "r": right, "t": top, "b": bottom, "autoexpand": False},
        "annotations": notes,
        "xaxis": _BARE
        | {
            "range": [-0.5, count - 0.5],
            "tickvals": list(range(count))[::-every],
            "ticktext": [_inert(lines) for lines in ticks][::-every],
            "tickangle": 0 if level_text else -90,
            "tickfont": {"size": _SMALL.size, "color": palette.ink},
            "ticklabelstandoff": 5,
        },
        "yaxis": _ticks(scale, values, palette) | {"showgrid": True, "gridcolor": palette.rule},
    }


def _map(exhibit: Quadrants, palette: Palette) -> tuple[list[Json], Json]:
    points = exhibit.points
    height = min(max(380, 300 + 9 * len(points)), 560)
    y_title, left = _title(exhibit.y_title, height, palette)
    width = NARROWEST - (left := left + 42) - 16
    x_title, bottom = _title(exhibit.x_title, width, palette)
    # Plotly sets lines a little further apart than a slide does.
    plan = lay_out_map(exhibit, Font(_SMALL.size * 1.07, _SMALL.stretch / 1.07), width, height)

    def note(label: Label, colour: str, *, bold: bool = False) -> Json:
        side = ("center", "left", "right")[label.side]
        lift = label.anchor[1] - (label.box[1] + label.box[3]) / 2
        text = _inert(label.lines, bold=bold)
        return _note(
            text,
            *plan.values_at(label.anchor),
            colour,
            _SMALL,
            xanchor=side,
            align=side,
            yshift=lift,
        )

    key, key_height = _key(plan, width, bottom + 36, palette)
    x, y = exhibit.split
    cross = [(x, plan.y.low, x, plan.y.high), (plan.x.low, y, plan.x.high, y)]
    leaders = [
        (point.x, point.y, *plan.values_at(label.anchor))
        for point, label in zip(points, plan.labels, strict=True)
        if label.leader
    ]
    markers = {
        "type": "scatter",
        "mode": "markers",
        "x": [point.x for point in points],
        "y": [point.y for point in points],
        "marker": {
            "size": 11,
            "color": [palette.tones[point.tone] for point in points],
            "symbol": ["diamond" if point.tone == "negative" else "circle" for point in points],
            "line": {"color": palette.paper, "width": 1},
        },
        "hovertext": [
            _hover(point.label, f"{exhibit.y_title}: {point.y:.3g}")
            + f"<br>{_hover(f'{exhibit.x_title}: {point.x:.3g}')}"
            for point in points
        ],
        "hoverinfo": "text",
        "cliponaxis": False,
    }
    traces = [_strokes(cross, palette.tones["muted"]), _strokes(leaders, palette.soft_ink, 0.7)]
    bottom += 30 + key_height
    return [*traces, markers], {
        "height": round(8 + height + bottom),
        "margin": {"l": left, "r": 16, "t": 8, "b": bottom, "autoexpand": False},
        "plot_bgcolor": blend(palette.paper, palette.tones["main"], 0.05),
        "annotations": [
            *(note(corner, palette.tones["main"], bold=True) for corner in plan.corners),
            *(note(label, palette.ink) for label in plan.labels),
            *key,
        ],
        "xaxis": _ticks(plan.x, (point.x for point in points), palette) | {"title": x_title},
        "yaxis": _ticks(plan.y, (point.y for point in points), palette) | {"title": y_title},
    }


def _key(plan: Map, width: float, below: float, palette: Palette) -> tuple[list[Json], float]:
    """The numbered points' names, in two columns under the plot, and the height that they take."""
    half = (len(plan.key) + 1) // 2
    notes, height = [], 0.0
    for x, entries in ((0.0, plan.key[:half]), (0.5, plan.key[half:])):
        numbers, names = [], []
        for number, name in entries:
            lines = _SMALL.wrap(name, width / 2 - 36)
            numbers += [str(number), *["\u00a0"] * (len(lines) - 1)]
            names += lines
        if entries:
            where = {"xref": "paper", "yref": "paper", "yanchor": "top", "yshift": -below}
            notes.append(_note(_inert(numbers, bold=True), x, 0, palette.ink, _SMALL, **where))
            notes.append(_note(_inert(names), x, 0, palette.ink, _SMALL, xshift=24, **where))
            height = max(height, _tall(len(names), _SMALL) + 14)
    return notes, height
