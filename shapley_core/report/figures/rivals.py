"""The focus against its rivals: a row of dots for each driver, and its figures on the right."""

from itertools import accumulate, pairwise

from shapley_core.report.exhibit import Rivals, Tone
from shapley_core.report.figures.parts import (
    BARE,
    FONT,
    SMALL,
    Json,
    annotation,
    caption_above,
    hover_text,
    inert,
    strokes,
    tall,
    ticked_axis,
)
from shapley_core.report.layout.palette import Palette
from shapley_core.report.layout.rival_layout import (
    GAP_TONES,
    figure_headings,
    figures_of,
    rival_legend,
    rival_scale,
    rival_scores,
)

_HEADING, _FIGURE, _BETWEEN = 96, 140, 8


def rival_figure(exhibit: Rivals, palette: Palette) -> tuple[list[Json], Json]:
    """The vertical axis counts pixels, so each row is as tall as its own label needs."""
    rows, bold = exhibit.rows, FONT.bold
    labels = [FONT.wrap(row.label, 190) for row in rows]
    figures = [[FONT.wrap(text, _FIGURE) for text in figures_of(row)] for row in rows]
    headings = [SMALL.bold.wrap(name, _HEADING) for name in figure_headings(exhibit)]
    widths = [
        _BETWEEN + max([SMALL.bold.width(*lines), *(bold.width(*own[n]) for own in figures)])
        for n, lines in enumerate(headings)
    ]
    left = 20 + max((FONT.width(*lines) for lines in labels), default=0)
    right = sum(widths) + _BETWEEN
    line_counts = (max(map(len, [lines, *own])) for lines, own in zip(labels, figures, strict=True))
    edges = [0.0, *accumulate(max(32, tall(count) + 8) for count in line_counts)]
    middles = [(a + b) / 2 for a, b in pairwise(edges)]
    scale = rival_scale(exhibit)

    def dots(name: str, scores: list[float | None], tone: Tone, size: int) -> Json:
        return {
            "type": "scatter",
            "mode": "markers",
            "x": scores,
            "y": middles,
            "marker": {"size": size, "color": palette.tones[tone]},
            "hovertext": [
                "" if score is None else hover_text(row.label, f"{name}: {score:.3g}")
                for row, score in zip(rows, scores, strict=True)
            ],
            "hoverinfo": "text",
            "cliponaxis": False,
        }

    gaps = [
        (row.verdict, (row.focus, y, row.benchmark, y))
        for row, y in zip(rows, middles, strict=True)
        if row.focus is not None and row.benchmark is not None
    ]
    traces = [
        strokes([(scale.low, y, scale.high, y) for y in edges], palette.rule),
        *(
            dots(name, rival_scores(rows, number, scale), "muted", 8)
            for number, name in enumerate(exhibit.rivals)
        ),
        *(
            strokes([line for own, line in gaps if own == verdict], palette.tones[tone], 3)
            for verdict, tone in GAP_TONES.items()
        ),
        dots(exhibit.benchmark, [row.benchmark for row in rows], "total", 11),
        dots(exhibit.focus, [row.focus for row in rows], "focus", 14),
    ]
    legend = [(name, palette.tones[tone]) for name, tone in rival_legend(exhibit)]
    notes, top = caption_above(exhibit.measure, legend, left, palette, "●")
    for column, (heading, width) in enumerate(zip(headings, widths, strict=True)):
        shift = _BETWEEN + sum(widths[:column]) + width / 2
        place = {"xref": "paper", "xanchor": "center", "align": "center", "xshift": shift}
        title = inert(heading, bold=True)
        notes.append(annotation(title, 1, 0, palette.soft_ink, SMALL, yanchor="bottom", **place))
        for row, own, y in zip(rows, figures, middles, strict=True):
            real = column == 2 and row.verdict is not None
            ink = palette.tones[GAP_TONES[row.verdict]] if real else palette.ink
            text = inert(own[column], bold=real or column == 0)
            notes.append(annotation(text, 1, y, ink, FONT, **place))
    lift = tall(max(map(len, headings)), SMALL)
    notes[0]["yshift"] += lift
    top += lift
    return traces, {
        "height": round(top + max(edges[-1], 10) + 30),
        "margin": {"l": left, "r": right, "t": top, "b": 30, "autoexpand": False},
        "annotations": notes,
        "xaxis": ticked_axis(scale, [scale.low], palette),
        "yaxis": BARE
        | {
            "range": [edges[-1], 0],
            "tickvals": middles,
            "ticktext": [inert(lines) for lines in labels],
            "ticklabelstandoff": 12,
            "tickfont": {"size": FONT.size, "color": palette.ink},
        },
    }
