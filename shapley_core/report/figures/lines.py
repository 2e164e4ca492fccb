"""Trend lines, each named at its end."""

from shapley_core.report.exhibit import SeriesChart
from shapley_core.report.figures.parts import (
    BARE,
    FONT,
    NARROWEST,
    SMALL,
    Json,
    annotation,
    caption_above,
    hover_text,
    inert,
    interval_text,
    strokes,
    tall,
    ticked_axis,
)
from shapley_core.report.layout.geometry import GAP, series_colours
from shapley_core.report.layout.palette import WHISKER_TINT, Palette, blend
from shapley_core.report.layout.trend_layout import (
    line_names,
    line_scale,
    line_values,
    line_whiskers,
    spread,
)


def line_figure(exhibit: SeriesChart, palette: Palette) -> tuple[list[Json], Json]:
    names = line_names(exhibit, FONT, 190)
    right = 16 + max((FONT.width(*lines) for _, lines in names.values()), default=0)
    heights = [tall(len(lines)) + 5 for _, lines in names.values()]
    width, height = NARROWEST - 48 - right, max(360, sum(heights))
    scale, count = line_scale(exhibit), len(exhibit.categories)
    sides = line_values(exhibit, scale, SMALL, width, height)
    ends = [exhibit.series[number].values[last] or 0.0 for number, (last, _) in names.items()]
    levels = spread([scale.fraction(end) * height for end in ends], heights, height)
    notes, top = caption_above(exhibit.measure, [], 48, palette)
    colours = series_colours(exhibit.series, palette.series, palette.tones)
    top += tall(1, SMALL)
    notes[0]["yshift"] += tall(1, SMALL)
    traces = []
    for (number, (last, lines)), end, level in zip(names.items(), ends, levels, strict=True):
        series, colour = exhibit.series[number], colours[number]
        ink = palette.soft_ink if series.faint else blend(colour, palette.ink, 0.25)
        y = scale.value(level / height)
        leader = strokes([(last, end, count - 0.5, y)], blend(palette.paper, colour, 0.5))
        line = {
            "type": "scatter",
            "mode": "lines+markers+text",
            "x": list(range(count)),
            "y": series.values,
            "line": {"color": colour, "width": 3.5 if series.focus else 2.5},
            "marker": {
                "size": [12 if series.is_marked(i) else 7 for i in range(count)],
                "symbol": ["diamond" if series.is_marked(i) else "circle" for i in range(count)],
                "opacity": 1,
                "line": {"width": 0},
            },
            "text": [
                inert(SMALL.wrap(text, width), bold=series.is_marked(i))
                if (number, i) in sides and i != last
                else ""
                for i, text in enumerate(series.texts)
            ],
            "textposition": [
                ("top " if sides.get((number, i)) == 1 else "bottom ")
                + ("right" if series.interval(i) else "center")
                for i in range(count)
            ],
            "textfont": {"size": SMALL.size, "color": ink},
            "hovertext": [
                hover_text(
                    series.name, f"{wave}: {series.texts[i]}", interval_text(series.interval(i))
                )
                for i, wave in enumerate(exhibit.categories)
            ],
            "hoverinfo": "text",
            "cliponaxis": False,
        }
        whiskers = enumerate(line_whiskers(series, scale))
        segments = [(i, pair[0], i, pair[1]) for i, pair in whiskers if pair]
        if segments:
            traces.append(strokes(segments, blend(palette.paper, colour, WHISKER_TINT), 1.5))
        traces += [leader | {"line": leader["line"] | {"dash": "dot"}}, line]
        notes.append(annotation(inert(lines), 1, y, ink, FONT, xref="paper", xshift=GAP))

    slot = width / max(count, 1) - 6
    level_text = SMALL.width(*" ".join(exhibit.categories).split()) <= slot
    ticks = [SMALL.wrap(name, slot if level_text else 130) for name in exhibit.categories]
    tallest = tall(max(map(len, ticks), default=1), SMALL)
    bottom = 18 + (tallest if level_text else max(SMALL.width(*lines) for lines in ticks))
    every = 1 if level_text else int(tallest * count / width) + 1
    return traces, {
        "height": round(top + height + bottom),
        "margin": {"l": 48, "r": right, "t": top, "b": bottom, "autoexpand": False},
        "annotations": notes,
        "xaxis": BARE
        | {
            "range": [-0.5, count - 0.5],
            "tickvals": list(range(count))[::-every],
            "ticktext": [inert(lines) for lines in ticks][::-every],
            "tickangle": 0 if level_text else -90,
            "tickfont": {"size": SMALL.size, "color": palette.ink},
            "ticklabelstandoff": 5,
        },
        "yaxis": ticked_axis(scale, [scale.low], palette)
        | {"showgrid": True, "gridcolor": palette.rule},
    }
