"""Slides as SVG pictures, drawn from the same records that the deck is written from."""

from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

from shapley_core.report.exhibit import Exhibit
from shapley_core.report.layout.text import Font
from shapley_core.report.layout.xml_text import Xml, joined
from shapley_core.report.preview.chart import ChartPicture
from shapley_core.report.preview.parts import (
    BASELINE,
    SVG,
    Pen,
    box,
    families,
    lengths,
    lines_of_text,
)
from shapley_core.report.slides.chart import ChartShape, Stroke
from shapley_core.report.slides.compose import slides_of
from shapley_core.report.slides.design import SLIDE_NUMBER, Artwork, Shape, Slide, SlotText
from shapley_core.report.slides.shapes import PADDING, Area, TableShape, TextBox
from shapley_core.report.template import Template

_PART = {"l": 0.0, "t": 0.0, "ctr": 0.5, "r": 1.0, "b": 1.0}
"""How far across or down its box an alignment or an anchor puts a text."""


def previews(exhibit: Exhibit, template: Template | None = None) -> list[str]:
    """An SVG document for each slide that the exhibit takes. None links to anything."""
    return [
        _picture(slide) for slide in slides_of(exhibit, (template or Template.default()).design)
    ]


def _picture(slide: Slide) -> str:
    layout, pen = slide.layout, Pen(slide.layout)
    footers = [
        SlotText(
            footer.slot,
            footer.text.replace(SLIDE_NUMBER, ""),
            footer.slot.font.size,
            footer.slot.area,
        )
        for footer in layout.footers
    ]
    picture = SVG.svg(
        *map(_artwork, layout.artwork),
        *map(_heading, (*slide.headings, *footers)),
        *(_shape(shape, pen) for shape in slide.shapes),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {layout.page.width:g} {layout.page.height:g}",
        **{"font-family": families(layout.family)},
    )
    return str(picture)


def _artwork(art: Artwork) -> Xml:
    if art.picture:
        return SVG.image(href=art.picture, preserveAspectRatio="none", **box(art.area))
    if art.colour is None:
        return joined()
    corners = lengths(rx=art.area.width / 2, ry=art.area.height / 2) if art.oval else {}
    return SVG.rect(fill=art.colour, opacity=f"{art.opacity:g}", **box(art.area), **corners)


def _heading(heading: SlotText) -> Xml:
    slot, area, size = heading.slot, heading.area, heading.size
    lines, pitch = slot.lines(heading.text, size), Font(size).line * slot.spacing
    top, tall = area.top + slot.insets.top, len(lines) * pitch
    middle = top + tall / 2 + _PART[slot.anchor] * (area.bottom - slot.insets.bottom - top - tall)
    x = area.left + slot.insets.left + _PART[slot.align] * slot.room
    look = {"font-family": families(slot.family), "font-weight": "bold" if slot.bold else "normal"}
    return lines_of_text(lines, x, middle, size, pitch, slot.align, fill=slot.ink, **look)


def _shape(shape: Shape, pen: Pen) -> Xml:
    match shape:
        case TextBox():
            return joined(*_text_box(shape, pen))
        case TableShape():
            return joined(*_table(shape, pen))
        case ChartShape():
            return ChartPicture(shape, pen).svg()


def _text_box(text: TextBox, pen: Pen) -> Iterator[Xml]:
    """The runs are wrapped as one text, in which each letter keeps its own run's style."""
    font, area = text.runs[0][1].font, text.area
    letters = [(letter, style) for words, style in text.runs for letter in words]
    lines = font.wrap("".join(letter for letter, _ in letters), area.width)
    top = area.top + _PART[text.anchor] * (area.height - len(lines) * font.line)
    inked = [index for index, (letter, _) in enumerate(letters) if letter != " "]
    counts = [0, *accumulate(len(line) - line.count(" ") for line in lines)]
    for number, (start, stop) in enumerate(pairwise(counts)):
        own = letters[inked[start] : inked[stop - 1] + 1] if stop > start else []
        spans = (
            SVG.tspan("".join(letter for letter, _ in run), **pen.lettering(style))
            for style, run in groupby(own, lambda pair: pair[1])
        )
        y = top + (number + 0.5) * font.line + BASELINE * font.size
        yield SVG.text(
            *spans,
            **lengths(x=area.left, y=y),
            **{"font-size": f"{font.size:g}", "xml:space": "preserve"},
        )


def _table(table: TableShape, pen: Pen) -> Iterator[Xml]:
    edges, top = list(accumulate(table.widths, initial=table.corner[0])), table.corner[1]
    for row in table.rows:
        bottom = top + row.height
        for cell, left, right in zip(row.cells, edges, edges[1:], strict=False):
            room = right - left - 2 * PADDING - cell.indent
            yield pen.rectangle(Area(left, top, right, bottom), cell.shade)
            x = left + PADDING + cell.indent + _PART[cell.align] * room
            lines = cell.style.font.wrap(cell.text, room)
            yield pen.text(lines, x, (top + bottom) / 2, cell.style, cell.align)
        yield pen.line([(edges[0], bottom), (edges[-1], bottom)], row.rule and Stroke(row.rule))
        top = bottom
