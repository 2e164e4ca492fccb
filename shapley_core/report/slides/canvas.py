"""One slide, and the few things that can be put on it."""

import copy
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pptx.util import Emu, Pt

from shapley_core.errors import LimitError
from shapley_core.report.layout.text import clean
from shapley_core.report.slides.design import Area, Layout, Slot, kind_of
from shapley_core.report.slides.markup import (
    EMU,
    A,
    Align,
    Colour,
    P,
    Style,
    Xml,
    emu,
    fill,
    find,
    stroke,
)

Plan = TypeVar("Plan")

SMALLEST = 10
PADDING = 6
"""On each side of a table cell's text."""
_PROMPT = re.compile(r"^\s*$|footer|presentation title|fußzeile|pied de page", re.IGNORECASE)
"""A footer that is blank, or still holds the words that ask for one."""
_NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


@dataclass(frozen=True)
class TableCell:
    text: str
    style: Style
    align: Align = "l"
    shade: Colour | None = None


@dataclass(frozen=True)
class TableRow:
    height: float
    cells: Sequence[TableCell]
    rule: Colour | None = None
    """The line under it."""


def _position(area: Area) -> tuple[Emu, ...]:
    return tuple(Emu(round(length * EMU)) for length in (*area[:2], area.width, area.height))


def text_height(slot: Slot, text: str, size: float) -> float:
    """The height that a placeholder needs for this text."""
    width = slot.area.width - slot.insets.left - slot.insets.right
    height = replace(slot.font, size=size).height(text.upper() if slot.capitals else text, width)
    return height * slot.spacing + slot.insets.top + slot.insets.bottom


def fit(slot: Slot, text: str, largest: float) -> tuple[float, Area]:
    """The largest size at which the text fits, and its area, which grows as a last resort."""
    size = max(min(slot.font.size, largest), SMALLEST)
    while size >= 13 and text_height(slot, text, size) > slot.area.height:
        size -= 1 if size <= 20 else 2
    bottom = max(slot.area.bottom, slot.area.top + text_height(slot, text, size))
    return size, slot.area._replace(bottom=bottom)


def too_long(text: str) -> LimitError:
    return LimitError(f"“{clean(text)[:60]}…” is too long to fit on a slide. Shorten it.")


def paginate(count: int, fits: Callable[[range], bool]) -> list[range]:
    """Split items over the fewest slides, as evenly as can be. Each slide takes at least one."""

    def split(most: int) -> list[range]:
        pages, start = [], 0
        for stop in range(1, count):
            if stop - start == most or not fits(range(start, stop + 1)):
                pages.append(range(start, stop))
                start = stop
        return [*pages, range(start, count)]

    fewest = len(split(count))
    evenly = (split(most) for most in range(-(-count // fewest), count + 1))
    return next(pages for pages in evenly if len(pages) <= fewest)


def fewest_slides(plans: Iterable[Plan], slides: Callable[[Plan], float]) -> Plan:
    """The first plan that needs no more slides than any other. None can beat a single slide."""
    tried = []
    for plan in plans:
        tried.append(plan)
        if slides(plan) == 1:
            break
    return min(tried, key=slides)


class Canvas:
    def __init__(self, presentation: Any, layout: Layout) -> None:
        master, number = layout.position
        self._source = presentation.slide_masters[master].slide_layouts[number]
        self._slide = presentation.slides.add_slide(self._source)
        self._number = len(presentation.slides)

    def write(self, slot: Slot, text: str, size: float, area: Area) -> None:
        """Fill a placeholder, overriding only what must differ from its layout."""
        shape = self._slide.shapes[slot.index]
        run = shape.text_frame.paragraphs[0].add_run()
        run.text = clean(text)
        shape.text_frame.word_wrap = True
        if size != slot.font.size:
            run.font.size = Pt(size)
        if (shape.left, shape.top, shape.width, shape.height) != _position(area):
            shape.left, shape.top, shape.width, shape.height = _position(area)

    def text(self, name: str, area: Area, paragraphs: Sequence[Xml], anchor: str = "t") -> None:
        shape = self._slide.shapes.add_textbox(*_position(area))
        shape.name = name
        insets = {f"{side}Ins": "0" for side in "ltrb"}
        settings = A.bodyPr(A.noAutofit(), wrap="square", anchor=anchor, **insets)
        shape.element.txBody[:] = [settings, A.lstStyle(), *paragraphs]

    def table(
        self,
        name: str,
        corner: tuple[float, float],
        widths: Sequence[float],
        rows: Sequence[TableRow],
        *,
        header: bool = False,
    ) -> None:
        left, top = corner
        area = Area(left, top, left + sum(widths), top + sum(row.height for row in rows))
        shape = self._slide.shapes.add_table(1, 1, *_position(area))
        shape.name = name
        above = [None, *(row.rule for row in rows)]
        find(shape.element, ".//a:tbl")[0][:] = [
            A.tblPr(A.tableStyleId(_NO_TABLE_STYLE), firstRow=str(int(header))),
            A.tblGrid(*(A.gridCol(w=emu(width)) for width in widths)),
            *(
                A.tr(*(_cell(cell, over, row.rule) for cell in row.cells), h=emu(row.height))
                for row, over in zip(rows, above, strict=False)
            ),
        ]

    def chart(self, description: str, area: Area, chart: Any) -> None:
        shape = self._slide.shapes.add_chart(None, *_position(area), chart)
        shape.name = "Chart"
        find(shape.element, "*/p:cNvPr")[0].set("descr", clean(description))

    def finish(self, notes: str) -> None:
        """Drop the placeholders left empty, and add the layout's footer and the speaker notes."""
        tree = self._slide.shapes.element
        for shape in list(self._slide.placeholders):
            if not (shape.has_text_frame and shape.text_frame.text):
                tree.remove(shape.element)
        for shape in self._source.placeholders:
            kind = kind_of(shape)
            if kind == "sldNum" or (kind == "ftr" and not _PROMPT.search(shape.text_frame.text)):
                tree.append(self._footer(shape))
        for mapping in find(self._source.element, "p:clrMapOvr/a:overrideClrMapping"):
            find(self._slide.element, "p:clrMapOvr")[0][:] = [copy.deepcopy(mapping)]
        if notes:
            page = self._slide.notes_slide
            if page.notes_text_frame is None:
                page.shapes.element.add_placeholder(99, "Notes", 2, "horz", "full", 1)
            page.notes_text_frame.text = "\n".join(map(clean, notes.splitlines()))

    def _footer(self, shape: Any) -> Xml:
        paragraphs = copy.deepcopy(find(shape.element, "p:txBody/a:p")) or [A.p()]
        for paragraph in paragraphs:
            for link in find(paragraph, ".//*[@r:id]"):
                link.getparent().remove(link)
            for number in find(paragraph, "a:fld[@type='slidenum']/a:t"):
                number.text = str(self._number)
        identity = max(map(int, find(self._slide.element, ".//p:cNvPr/@id"))) + 1
        holder = P.nvPr(copy.deepcopy(find(shape.element, ".//p:ph")[0]))
        names = P.nvSpPr(P.cNvPr(id=str(identity), name=shape.name), P.cNvSpPr(), holder)
        return P.sp(names, P.spPr(), P.txBody(A.bodyPr(), A.lstStyle(), *paragraphs))


def _cell(cell: TableCell, above: Colour | None, below: Colour | None) -> Xml:
    edges = {"lnL": None, "lnR": None, "lnT": above, "lnB": below}
    margins = {"marL": emu(PADDING), "marR": emu(PADDING), "marT": "0", "marB": "0"}
    borders = (stroke(colour, tag=edge) for edge, colour in edges.items())
    return A.tc(
        A.txBody(A.bodyPr(), A.lstStyle(), cell.style.paragraph(cell.text, cell.align)),
        A.tcPr(*borders, fill(cell.shade), anchor="ctr", **margins),
    )


Drawing = Callable[[Canvas], None]
"""What goes in the body of one slide."""
