"""Exhibits as a PowerPoint deck in which every chart and table is native and editable."""

import io
from collections.abc import Iterable
from typing import Any

import pptx

from shapley_core.report.exhibit import (
    Bars,
    Cover,
    Divider,
    Exhibit,
    Quadrants,
    SeriesChart,
    Statements,
    Table,
    Waterfall,
)
from shapley_core.report.layout.text import clean
from shapley_core.report.slides.bars import bar_slides
from shapley_core.report.slides.canvas import SMALLEST, Canvas, Drawing, fit, too_long
from shapley_core.report.slides.design import Area, Layout
from shapley_core.report.slides.grids import statement_slides, table_slides
from shapley_core.report.slides.lines import line_slides
from shapley_core.report.slides.quadrants import map_slides
from shapley_core.report.template import Template

_LARGEST_HEADLINE = 26
_SPACE = 8
_LEAST_BODY = 110


def deck(exhibits: Iterable[Exhibit], template: Template | None = None) -> bytes:
    """A .pptx with a slide for each exhibit, or more where one slide cannot hold it."""
    template = template or Template.default()
    presentation = pptx.Presentation(io.BytesIO(template.data))
    properties = presentation.core_properties
    properties.title, properties.last_modified_by = "", ""
    for exhibit in exhibits:
        if isinstance(exhibit, Cover):
            properties.title = clean(exhibit.headline)[:255]
            _add_cover(presentation, exhibit, template.design.cover)
        elif isinstance(exhibit, Divider):
            _add_cover(presentation, exhibit, template.design.cover)
        else:
            _add_exhibit(presentation, exhibit, template.design.content)
    target = io.BytesIO()
    presentation.save(target)
    return target.getvalue()


def _add_cover(presentation: Any, cover: Cover | Divider, layout: Layout) -> None:
    canvas = Canvas(presentation, layout)
    size, area = fit(layout.title, cover.headline, layout.title.font.size)
    if layout.subtitle and area != layout.title.area:
        raise too_long(cover.headline)
    canvas.write(layout.title, cover.headline, size, area)
    subtitle = " · ".join(filter(None, map(clean, (cover.subtitle, cover.footnote))))
    if layout.subtitle:
        canvas.write(layout.subtitle, subtitle, *fit(layout.subtitle, subtitle, max(size / 2, 18)))
    elif subtitle:
        style = layout.style(16)
        below = area._replace(left=area.left + layout.title.insets.left, top=area.bottom + _SPACE)
        below = below._replace(bottom=below.top + style.font.height(subtitle, below.width))
        canvas.text("Subtitle", below, [style.paragraph(subtitle)])
    canvas.finish(cover.how_to_read)


def _add_exhibit(presentation: Any, exhibit: Exhibit, layout: Layout) -> None:
    note = layout.style(SMALLEST, layout.colours.soft_ink)
    note_height = note.font.height(exhibit.footnote, layout.body.width) if exhibit.footnote else 0
    note_area = layout.body._replace(top=layout.body.bottom - note_height)

    def plan(counter: str) -> tuple[float, Area, list[Drawing]]:
        size, title = fit(layout.title, exhibit.headline + counter, _LARGEST_HEADLINE)
        top = layout.body.top + title.bottom - layout.title.area.bottom
        body = layout.body._replace(top=top, bottom=note_area.top - _SPACE * bool(note_height))
        if body.height < _LEAST_BODY:
            raise too_long(max(exhibit.headline, exhibit.footnote, key=len))
        return size, title, _drawings(exhibit, layout, body) or [lambda _: None]

    size, title, drawings = plan("")
    if len(drawings) > 1:
        size, counted = fit(layout.title, f"{exhibit.headline} (00 of 00)", _LARGEST_HEADLINE)
        if counted != title:
            size, title, drawings = plan(" (00 of 00)")
    for number, draw in enumerate(drawings, 1):
        canvas = Canvas(presentation, layout)
        counter = f" ({number} of {len(drawings)})" if len(drawings) > 1 else ""
        canvas.write(layout.title, exhibit.headline + counter, size, title)
        draw(canvas)
        if exhibit.footnote:
            canvas.text("Footnote", note_area, [note.paragraph(exhibit.footnote)], anchor="b")
        canvas.finish(exhibit.how_to_read)


def _drawings(exhibit: Exhibit, layout: Layout, body: Area) -> list[Drawing]:
    match exhibit:
        case SeriesChart(form="lines"):
            return line_slides(exhibit, layout, body)
        case Bars() | Waterfall() | SeriesChart():
            return bar_slides(exhibit, layout, body)
        case Quadrants():
            return map_slides(exhibit, layout, body)
        case Table():
            return table_slides(exhibit, layout, body)
        case Statements():
            return statement_slides(exhibit, layout, body)
    raise TypeError(f"{type(exhibit).__name__} has no slide")
