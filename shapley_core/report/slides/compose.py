"""An exhibit as one slide or several: headline, caution, chart or table, and footnote."""

from dataclasses import replace

from shapley_core.report.exhibit import (
    Bars,
    Cover,
    Divider,
    Exhibit,
    Quadrants,
    Rivals,
    SeriesChart,
    Statements,
    Table,
    Waterfall,
)
from shapley_core.report.layout.text import clean
from shapley_core.report.slides.bars import bar_pages
from shapley_core.report.slides.design import Shape, Slide, SlideLayout, SlotText, TemplateDesign
from shapley_core.report.slides.lines import line_pages
from shapley_core.report.slides.paging import too_long
from shapley_core.report.slides.quadrants import map_page
from shapley_core.report.slides.rivals import rival_pages
from shapley_core.report.slides.shapes import SMALLEST, Area, TextBox
from shapley_core.report.slides.tables import statement_pages, table_pages

_LARGEST_HEADLINE = 26
_CAUTION = 14
_SPACE = 8
_LEAST_BODY = 110
_COUNTER = " (00 of 00)"


def slides_of(exhibit: Exhibit, design: TemplateDesign) -> list[Slide]:
    if isinstance(exhibit, Cover | Divider):
        return [_opening(exhibit, design.cover if isinstance(exhibit, Cover) else design.divider)]
    layout = design.content
    title = layout.title.fit(exhibit.headline, _LARGEST_HEADLINE)
    pages = _pages(exhibit, layout, title)
    if len(pages) == 1:
        return [Slide(layout, (title,), pages[0], exhibit.how_to_read)]
    counted = layout.title.fit(exhibit.headline + _COUNTER, _LARGEST_HEADLINE)
    if counted.area != title.area:
        pages = _pages(exhibit, layout, counted)
    titles = (f"{exhibit.headline} ({n} of {len(pages)})" for n in range(1, len(pages) + 1))
    return [
        Slide(layout, (replace(counted, text=text),), page, exhibit.how_to_read)
        for text, page in zip(titles, pages, strict=True)
    ]


def _opening(exhibit: Cover | Divider, layout: SlideLayout) -> Slide:
    title = layout.title.fit(exhibit.headline, layout.title.font.size)
    if layout.subtitle and title.area != layout.title.area:
        raise too_long(exhibit.headline)
    parts = (exhibit.subtitle, exhibit.caution, exhibit.footnote)
    subtitle = " · ".join(filter(None, map(clean, parts)))
    if not subtitle:
        return Slide(layout, (title,), (), exhibit.how_to_read)
    if layout.subtitle:
        headings = title, layout.subtitle.fit(subtitle, max(title.size / 2, 18))
        return Slide(layout, headings, (), exhibit.how_to_read)
    style, area = layout.style(16), title.area
    below = area._replace(left=area.left + layout.title.insets.left, top=area.bottom + _SPACE)
    below = below._replace(bottom=below.top + style.font.height(subtitle, below.width))
    box = TextBox("Subtitle", below, [(subtitle, style)])
    return Slide(layout, (title,), (box,), exhibit.how_to_read)


def _pages(exhibit: Exhibit, layout: SlideLayout, title: SlotText) -> list[tuple[Shape, ...]]:
    """All that stands under the title on each slide."""
    body = layout.body._replace(top=layout.body.top + title.area.bottom - layout.title.area.bottom)
    above, below = [], []
    if caution := clean(exhibit.caution):
        style = layout.style(_CAUTION)
        area = body._replace(bottom=body.top + style.font.height(caution, body.width))
        above.append(TextBox("Caution", area, [(caution, style)]))
        body = body._replace(top=area.bottom + 1.5 * _SPACE)
    if footnote := clean(exhibit.footnote):
        style = layout.style(SMALLEST, layout.colours.soft_ink)
        area = body._replace(top=body.bottom - style.font.height(footnote, body.width))
        below.append(TextBox("Footnote", area, [(footnote, style)], anchor="b"))
        body = body._replace(bottom=area.top - _SPACE)
    if body.height < _LEAST_BODY:
        raise too_long(max(exhibit.headline, caution, footnote, key=len))
    return [(*above, *page, *below) for page in _bodies(exhibit, layout, body) or [[]]]


def _bodies(exhibit: Exhibit, layout: SlideLayout, body: Area) -> list[list[Shape]]:
    match exhibit:
        case SeriesChart(form="lines"):
            return line_pages(exhibit, layout, body)
        case Bars() | Waterfall() | SeriesChart():
            return bar_pages(exhibit, layout, body)
        case Quadrants():
            return [map_page(exhibit, layout, body)]
        case Rivals():
            return rival_pages(exhibit, layout, body)
        case Table():
            return table_pages(exhibit, layout, body)
        case Statements():
            return statement_pages(exhibit, layout, body)
    raise TypeError(f"{type(exhibit).__name__} has no slide")
