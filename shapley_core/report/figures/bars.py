"""Horizontal bars: rankings, waterfalls, penalty and reward, segments."""

from itertools import accumulate, pairwise

from shapley_core.report.exhibit import Bars, SeriesChart, Waterfall
from shapley_core.report.figures.parts import (
    BARE,
    FONT,
    SMALL,
    Json,
    caption_above,
    hover_text,
    inert,
    interval_text,
    strokes,
    tall,
)
from shapley_core.report.layout.geometry import (
    SEE_THROUGH,
    Mark,
    bar_scale,
    baseline,
    lanes,
    measure_of,
    rows_of,
    series_colours,
    text_rooms,
    with_headings,
)
from shapley_core.report.layout.palette import Palette

_WIDEST_TEXT = 170


def bar_figure(
    exhibit: Bars | Waterfall | SeriesChart, palette: Palette
) -> tuple[list[Json], Json]:
    """The vertical axis counts pixels, so each row is as tall as its own label needs."""
    rows = with_headings(rows_of(exhibit))
    count = lanes(exhibit)
    fonts = [FONT.bold if row.strong else FONT for row in rows]
    labels = [font.wrap(row.label, 250) for font, row in zip(fonts, rows, strict=True)]
    left = 14 + max((f.width(*lines) for f, lines in zip(fonts, labels, strict=True)), default=0)
    thick = 15 if count > 1 else 28 if len(rows) < 7 else 20 if len(rows) < 25 else 16
    least = count * thick + (14 if count > 1 else thick / 2)
    heights = [
        tall(len(lines)) + 16 if row.heading else max(least, tall(len(lines)) + 7)
        for row, lines in zip(rows, labels, strict=True)
    ]
    edges = [0.0, *accumulate(heights)]
    middles = [
        (a + b) / 2 + 5 * row.heading for row, (a, b) in zip(rows, pairwise(edges), strict=True)
    ]
    value_font = SMALL if count > 1 else FONT
    # The texts' room is in the margins, which keep their width on a narrow screen.
    scale = bar_scale(rows)
    before, after = (min(room, _WIDEST_TEXT) for room in text_rooms(rows, value_font.bold))
    drawn = [
        (row.label, mark, middle + (mark.series - (count - 1) / 2) * thick * (count > 1))
        for row, middle in zip(rows, middles, strict=True)
        for mark in row.marks
    ]
    series = exhibit.series if isinstance(exhibit, SeriesChart) else ()
    grouped = isinstance(exhibit, SeriesChart) and exhibit.form == "grouped"
    fills = series_colours(series, palette.series, palette.tones)

    def colour(mark: Mark) -> str:
        return fills[mark.series] if grouped else palette.tones[mark.bar.tone]

    def hover(label: str, mark: Mark) -> str:
        interval = interval_text(mark.bar.interval)
        return hover_text(label, mark.bar.label if series else "", mark.bar.text, interval)

    traces: list[Json] = []
    for number in range(len(series) or 1):
        own = [(label, mark, y) for label, mark, y in drawn if mark.series == number]
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "base": [mark.start for _, mark, _ in own],
                "x": [mark.end - mark.start for _, mark, _ in own],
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
        if (ends := mark.whisker)
        for segment in ((ends[0], y, ends[1], y), *((end, y - 4, end, y + 4) for end in ends))
    ]
    start = baseline(exhibit)
    guides: list[tuple[float, ...]] = [(start, 0, start, edges[-1])]
    if isinstance(exhibit, Waterfall):
        guides += [
            (mark.end, y + thick / 2, mark.end, below - thick / 2)
            for (_, mark, y), (_, _, below) in pairwise(drawn)
        ]
    traces += [strokes(guides, palette.tones["muted"]), strokes(whiskers, palette.ink, 1.2)]
    traces.append(
        {
            "type": "scatter",
            "mode": "markers+text",
            "marker": {
                "size": 20 if any(mark.in_column for _, mark, _ in drawn) else 6,
                "opacity": 0,
            },
            "x": [mark.text_at(scale) for _, mark, _ in drawn],
            "y": [y for _, _, y in drawn],
            "text": [
                inert(value_font.wrap(mark.bar.text, _WIDEST_TEXT - 20), bold=count == 1)
                for _, mark, _ in drawn
            ],
            "textposition": ["middle left" if m.leftward else "middle right" for _, m, _ in drawn],
            "textfont": {"size": value_font.size, "color": palette.ink},
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
    )

    spare = 0.005 * (scale.high - scale.low)
    keyed = [(mark.bar.label, colour(mark)) for mark in rows[0].marks] if series and rows else []
    caption, top = caption_above(measure_of(exhibit), keyed, left + before, palette)
    return traces, {
        "height": round(top + edges[-1] + 10),
        "margin": {
            "l": left + before,
            "r": after + 4,
            "t": top,
            "b": 10,
            "pad": 8,
            "autoexpand": False,
        },
        "barmode": "overlay",
        "annotations": caption,
        "xaxis": BARE | {"visible": False, "range": [scale.low - spare, scale.high + spare]},
        "yaxis": BARE
        | {
            "range": [edges[-1], 0],
            "tickvals": middles,
            "ticklabelstandoff": round(before),
            "ticktext": [
                inert(lines, bold=row.strong) for row, lines in zip(rows, labels, strict=True)
            ],
            "tickfont": {"size": FONT.size, "color": palette.ink},
        },
    }
