"""The focus against its rivals on slides: labels, a scatter chart with a row each, and figures."""

import math
from collections.abc import Sequence

from shapley_core.report.exhibit import Rivals, Standing, Tone
from shapley_core.report.layout.geometry import AxisScale
from shapley_core.report.layout.rival_layout import (
    GAP_TONES,
    figure_headings,
    figures_of,
    rival_legend,
    rival_scale,
    rival_scores,
)
from shapley_core.report.layout.text import Font
from shapley_core.report.slides.caption import caption
from shapley_core.report.slides.chart import ChartAxis, ChartShape, Marker, Stroke, Trace
from shapley_core.report.slides.design import Shape, SlideLayout
from shapley_core.report.slides.paging import fewest_slides, paginate, too_long
from shapley_core.report.slides.shapes import (
    PADDING,
    SMALLEST,
    Area,
    GridCell,
    GridRow,
    TableShape,
)

_CHOICES = ((14, 0.3), (12, 0.34), (11, 0.36), (SMALLEST, 0.38))
"""The size of the labels and the part of the width that they may take, best first."""
_AROUND = 2 * PADDING + 1
_TICK_ROOM = 24
_MARGIN = 14
_TALLEST_ROW = 46
_LEAST_CHART = 0.33
"""The part of the width that larger text must leave for the dots."""


def rival_pages(exhibit: Rivals, layout: SlideLayout, body: Area) -> list[list[Shape]]:
    if not exhibit.rows:
        return []
    plans = (_RivalPlan(exhibit, layout, body, *choice) for choice in _CHOICES)
    plan = fewest_slides(plans, lambda plan: len(plan.pages) if plan.fits else math.inf)
    if not plan.fits:
        texts = [text for row in exhibit.rows for text in (row.label, *row.texts)]
        raise too_long(max(*texts, exhibit.focus, exhibit.benchmark, key=len))
    return [plan.shapes(page) for page in plan.pages]


class _RivalPlan:
    def __init__(
        self, exhibit: Rivals, layout: SlideLayout, body: Area, size: float, share: float
    ) -> None:
        self.exhibit, self.layout, self.body = exhibit, layout, body
        self.scale = rival_scale(exhibit)
        self.plain, self.bold = layout.style(size), layout.style(size, bold=True)
        self.heading = layout.style(max(size - 2, SMALLEST), layout.colours.soft_ink, bold=True)
        plain, bold, heading = self.plain.font, self.bold.font, self.heading.font
        label_room = min(plain.width(*(row.label for row in exhibit.rows)), share * body.width)
        fonts, columns = (bold, plain, bold), zip(*map(figures_of, exhibit.rows), strict=True)
        rooms = [
            min(max(font.width(*texts), heading.word_room(name)), 0.2 * body.width)
            for font, name, texts in zip(fonts, figure_headings(exhibit), columns, strict=True)
        ]
        rooms[0] = max(rooms[0], min(heading.width(exhibit.focus), 0.1 * body.width))
        self.label_width, self.widths = label_room + _AROUND, [room + _AROUND for room in rooms]
        legend = [(name, layout.colours.tones[tone]) for name, tone in rival_legend(exhibit)]
        left = body._replace(right=body.right - sum(self.widths))
        self.caption = caption(exhibit.measure, layout, left, legend, "●")
        header = max(map(heading.height, figure_headings(exhibit), rooms)) + 4
        self.top = max(self.caption.area.bottom + 4, body.top + header)
        self.height = body.bottom - self.top - _TICK_ROOM
        self.needs = [
            4
            + max(
                plain.height(row.label, label_room),
                *map(Font.height, fonts, figures_of(row), rooms),
            )
            for row in exhibit.rows
        ]
        self.pages = paginate(len(self.needs), self._fits)
        roomy = left.width - self.label_width > _LEAST_CHART * body.width or size == SMALLEST
        self.fits = roomy and all(map(self._fits, self.pages))

    def _fits(self, page: range) -> bool:
        return len(page) * max(self.needs[index] for index in page) <= self.height

    def shapes(self, page: range) -> list[Shape]:
        body, colours = self.body, self.layout.colours
        rows = self.exhibit.rows[page.start : page.stop]
        shared = min(self.height / max(map(len, self.pages)), _TALLEST_ROW)
        pitch = max(shared, *(self.needs[index] for index in page))
        labels = [GridRow(pitch, [GridCell(row.label, self.plain, "r")]) for row in rows]
        names = [GridCell(name, self.heading, "ctr") for name in figure_headings(self.exhibit)]
        figures = [
            GridRow(self.top - body.top, names, colours.rule),
            *(GridRow(pitch, self._figures(row), colours.rule) for row in rows),
        ]
        left, right = body.left + self.label_width, body.right - sum(self.widths)
        plot = Area(left + _MARGIN, self.top, right - _MARGIN, self.top + pitch * len(rows))
        chart = ChartShape(
            "scatter",
            self.exhibit.headline,
            Area(left, plot.top - 3, right, plot.bottom + _TICK_ROOM),
            plot,
            self.exhibit.subject,
            [row.label for row in rows],
            self._traces(rows),
            across=ChartAxis(self.layout.style(SMALLEST, colours.soft_ink), self.scale),
            upright=ChartAxis(self.plain, AxisScale(0, len(rows)), False, grid=colours.rule),
        )
        return [
            self.caption,
            TableShape("Labels", (body.left, self.top), [self.label_width], labels),
            chart,
            TableShape("Figures", (right, body.top), self.widths, figures, header=True),
        ]

    def _figures(self, row: Standing) -> list[GridCell]:
        colours, gap = self.layout.colours, self.plain
        if row.verdict:
            gap = self.bold._replace(colour=colours.inks[colours.tones[GAP_TONES[row.verdict]]])
        styles = zip(figures_of(row), (self.bold, self.plain, gap), strict=True)
        return [GridCell(text, style, "ctr") for text, style in styles]

    def _traces(self, rows: Sequence[Standing]) -> list[Trace]:
        """From the back: the rivals, the line across each gap, the benchmark and the focus."""
        tones = self.layout.colours.tones
        places = [len(rows) - index - 0.5 for index in range(len(rows))]

        def dots(name: str, scores: list[float | None], tone: Tone, size: int) -> Trace:
            ys = [None if x is None else y for x, y in zip(scores, places, strict=True)]
            return Trace(f"{name}, row", ys, name, scores, marker=Marker(tones[tone], size))

        def gaps(verdict: str | None, tone: Tone) -> Trace:
            ends = [
                end
                for row, y in zip(rows, places, strict=True)
                if row.verdict == verdict and row.focus is not None and row.benchmark is not None
                for end in ((row.focus, y), (row.benchmark, y), (None, None))
            ]
            name = f"Gap line, {verdict or 'level'}"
            xs, ys = [x for x, _ in ends], [y for _, y in ends]
            return Trace(f"{name}, row", ys, name, xs, line=Stroke(tones[tone], 2.5))

        lines = (gaps(verdict, tone) for verdict, tone in GAP_TONES.items())
        return [
            *(
                dots(name, rival_scores(rows, number, self.scale), "muted", 6)
                for number, name in enumerate(self.exhibit.rivals)
            ),
            *(line for line in lines if line.values),
            dots(self.exhibit.benchmark, [row.benchmark for row in rows], "total", 9),
            dots(self.exhibit.focus, [row.focus for row in rows], "focus", 11),
        ]
