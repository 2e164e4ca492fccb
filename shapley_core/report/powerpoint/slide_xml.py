"""The XML of a slide and of its speaker notes."""

from dataclasses import dataclass
from functools import lru_cache

from shapley_core.report.layout.text import clean
from shapley_core.report.layout.xml_text import Xml, joined
from shapley_core.report.powerpoint.chart_xml import chart_parts
from shapley_core.report.powerpoint.markup import (
    NAMESPACES,
    A,
    C,
    P,
    document,
    emu,
    fill,
    frame,
    paragraph,
    stroke,
)
from shapley_core.report.slides.chart import ChartShape
from shapley_core.report.slides.design import SLIDE_NUMBER, Shape, Slide, SlideLayout, SlotText
from shapley_core.report.slides.shapes import PADDING, Area, Colour, GridCell, TableShape, TextBox

CHART_LINK = "rId3"
_TABLE = "http://schemas.openxmlformats.org/drawingml/2006/table"
_NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
_PLAIN_BODY = joined(A.bodyPr(), A.lstStyle())
_FIRST_FOOTER = 100
"""The ID of a slide's first footer, above those of all its other shapes."""


@dataclass(frozen=True)
class WrittenSlide:
    """All of a slide that does not depend on its place in a deck."""

    layout: SlideLayout
    shapes: Xml
    chart: tuple[bytes, bytes] | None
    """Its chart's XML and workbook."""
    notes: bytes | None

    @classmethod
    def of(cls, slide: Slide) -> "WrittenSlide":
        shapes: list[SlotText | Shape] = [*slide.headings, *slide.shapes]
        chart = next((shape for shape in shapes if isinstance(shape, ChartShape)), None)
        return cls(
            slide.layout,
            joined(*(_shape(identity, shape) for identity, shape in enumerate(shapes, 2))),
            chart_parts(chart) if chart else None,
            _notes(slide.notes) if slide.notes else None,
        )

    def xml(self, number: int) -> bytes:
        footers = (
            _placeholder(
                identity,
                footer.name,
                P.ph(**footer.slot.identity),
                P.txBody(_PLAIN_BODY, Xml(footer.markup.replace(SLIDE_NUMBER, str(number)))),
            )
            for identity, footer in enumerate(self.layout.footers, _FIRST_FOOTER)
        )
        swapped = self.layout.colour_map
        colours = A.overrideClrMapping(**swapped) if swapped else A.masterClrMapping()
        return document(P.sld(_tree(self.shapes, *footers), P.clrMapOvr(colours)))


def _tree(*shapes: Xml) -> Xml:
    names = P.nvGrpSpPr(P.cNvPr(id="1", name=""), P.cNvGrpSpPr(), P.nvPr())
    return P.cSld(P.spTree(names, P.grpSpPr(), *shapes))


def _placeholder(identity: int, name: str, holder: Xml, text: str, place: str = "") -> Xml:
    locks = P.cNvSpPr(A.spLocks(noGrp="1"))
    names = P.nvSpPr(P.cNvPr(id=str(identity), name=name), locks, P.nvPr(holder))
    return P.sp(names, P.spPr(place), text)


def _notes(text: str) -> bytes:
    lines = (A.p(A.r(A.t(clean(line)))) for line in text.splitlines())
    picture = _placeholder(2, "Slide Image", P.ph(type="sldImg"), "")
    body = _placeholder(3, "Notes", P.ph(type="body", idx="1"), P.txBody(_PLAIN_BODY, *lines))
    return document(P.notes(_tree(picture, body), P.clrMapOvr(A.masterClrMapping())))


def _shape(identity: int, shape: SlotText | Shape) -> Xml:
    match shape:
        case SlotText():
            return _heading(identity, shape)
        case TextBox():
            return _text_box(identity, shape)
        case TableShape():
            names = P.cNvPr(id=str(identity), name=clean(shape.name))
            return _framed(names, shape.area, _TABLE, _table(shape))
        case ChartShape():
            names = P.cNvPr(id=str(identity), name="Chart", descr=clean(shape.description))
            return _framed(names, shape.area, NAMESPACES["c"], C.chart(**{"r:id": CHART_LINK}))


def _heading(identity: int, heading: SlotText) -> Xml:
    """It overrides only what must differ from its layout."""
    slot = heading.slot
    size = A.rPr(sz=str(round(heading.size * 100))) if heading.size != slot.font.size else ""
    words = A.p(A.r(size, A.t(clean(heading.text))))
    text = P.txBody(A.bodyPr(wrap="square"), A.lstStyle(), words)
    place = frame(heading.area) if heading.area != slot.inherited else ""
    name = "Title" if identity == 2 else "Subtitle"
    return _placeholder(identity, name, P.ph(**slot.identity), text, place)


def _text_box(identity: int, box: TextBox) -> Xml:
    names = P.nvSpPr(P.cNvPr(id=str(identity), name=box.name), P.cNvSpPr(txBox="1"), P.nvPr())
    look = P.spPr(frame(box.area), A.prstGeom(A.avLst(), prst="rect"), A.noFill())
    insets = {f"{side}Ins": "0" for side in "ltrb"}
    body = A.bodyPr(A.noAutofit(), wrap="square", anchor=box.anchor, **insets)
    return P.sp(names, look, P.txBody(body, A.lstStyle(), paragraph(box.runs)))


def _framed(names: Xml, area: Area, kind: str, content: Xml) -> Xml:
    locks = P.cNvGraphicFramePr(A.graphicFrameLocks(noGrp="1"))
    graphic = A.graphic(A.graphicData(content, uri=kind))
    return P.graphicFrame(P.nvGraphicFramePr(names, locks, P.nvPr()), frame(area, P), graphic)


def _table(table: TableShape) -> Xml:
    above = [None, *(row.rule for row in table.rows)]
    return A.tbl(
        A.tblPr(A.tableStyleId(_NO_TABLE_STYLE), firstRow=str(int(table.header))),
        A.tblGrid(*(A.gridCol(w=emu(width)) for width in table.widths)),
        *(
            A.tr(*(_cell(cell, over, row.rule) for cell in row.cells), h=emu(row.height))
            for row, over in zip(table.rows, above, strict=False)
        ),
    )


def _cell(cell: GridCell, above: Colour | None, below: Colour | None) -> Xml:
    text = A.txBody(_PLAIN_BODY, paragraph([(clean(cell.text), cell.style)], cell.align))
    return A.tc(text, _cell_look(above, below, cell.shade, cell.indent))


@lru_cache(maxsize=256)
def _cell_look(
    above: Colour | None, below: Colour | None, shade: Colour | None, indent: float
) -> Xml:
    margins = {"marL": emu(PADDING + indent), "marR": emu(PADDING), "marT": "0", "marB": "0"}
    return A.tcPr(_borders(above, below), fill(shade), anchor="ctr", **margins)


@lru_cache(maxsize=64)
def _borders(above: Colour | None, below: Colour | None) -> Xml:
    edges = {"lnL": None, "lnR": None, "lnT": above, "lnB": below}
    return joined(*(stroke(colour, tag=edge) for edge, colour in edges.items()))
