"""The XML of a native chart and the sheet behind it.

python-pptx has no error bars, plot layout or placed labels, and writes `=1+1` into a chart's sheet
as a formula. PowerPoint refuses a chart whose elements are out of the schema's order, so the order
of the arguments here matters.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from lxml import etree
from xlsxwriter.utility import xl_col_to_name

from shapley_core.report.excel.sheets import number_format, open_book, write_cell
from shapley_core.report.layout.geometry import Scale
from shapley_core.report.layout.text import clean
from shapley_core.report.slides.design import Area
from shapley_core.report.slides.markup import (
    C15,
    NAMESPACES,
    A,
    Align,
    C,
    Colour,
    Style,
    Xml,
    fill,
    stroke,
)

_LABEL_EXTENSION = "{CE6537A1-D6FC-4f65-9D91-7224C49458BB}"


def settings(**values: str | float) -> list[Xml]:
    """Elements such as <c:gapWidth val="50"/>, in the order given."""
    return [
        C(tag, val=value if isinstance(value, str) else f"{value:.12g}")
        for tag, value in values.items()
    ]


def paint(inside: Colour | None, edge: Colour | None = None, width: float = 0.75) -> Xml:
    return C.spPr(fill(inside), stroke(edge, width))


def line(colour: Colour | None, width: float = 0.75) -> Xml:
    return C.spPr(stroke(colour, width))


def marker(colour: Colour | None, size: int = 9, symbol: str = "circle") -> Xml:
    if colour is None:
        return C.marker(*settings(symbol="none"))
    return C.marker(*settings(symbol=symbol, size=size), paint(colour))


def _text_style(style: Style, **body: str) -> Xml:
    return C.txPr(A.bodyPr(**body), A.lstStyle(), A.p(A.pPr(style.properties("defRPr"))))


def _rich(lines: Sequence[str], style: Style, align: Align = "ctr", **body: str) -> Xml:
    paragraphs = (A.p(A.pPr(style.properties("defRPr"), algn=align), style.run(t)) for t in lines)
    return C.tx(C.rich(A.bodyPr(**body), A.lstStyle(), *paragraphs))


_UNWRAPPED = {"wrap": "none", "lIns": "0", "tIns": "0", "rIns": "0", "bIns": "0", "anchor": "ctr"}


def _shown(value: bool) -> list[Xml]:
    hidden = dict.fromkeys(("showCatName", "showSerName", "showPercent", "showBubbleSize"), 0)
    return settings(showLegendKey=0, showVal=int(value), **hidden)


def _own_shape() -> Xml:
    """With a shape of its own, a label is one that PowerPoint 2013 and later will not wrap."""
    shape = C15.spPr(A.prstGeom(A.avLst(), prst="rect"), A.noFill(), A.ln(A.noFill()))
    return C.extLst(C.ext(shape, uri=_LABEL_EXTENSION))


class Chart:
    """A chart being built. It has what python-pptx asks of chart data: XML and a workbook."""

    def __init__(self, frame: Area, plot: Area) -> None:
        self.frame, self.plot = frame, plot
        self._columns: list[tuple[str, Sequence[str | float | None]]] = []
        self._series = 0
        self._plot_area: list[Xml] = []

    def column(self, name: str, cells: Sequence[str | float | None], *, text: bool = False) -> Xml:
        """Add a column to the sheet, and return a reference to it."""
        letter = xl_col_to_name(len(self._columns))
        self._columns.append((name, cells))
        return _reference(f"${letter}$2:${letter}${max(len(cells), 1) + 1}", cells, text)

    def series(self, name: str, values: Sequence[float | None]) -> tuple[list[Xml], Xml]:
        """Add a series' column: the elements that open it, and a reference to its values."""
        heading = _reference(f"${xl_col_to_name(len(self._columns))}$1", [name], True)
        opening = [*settings(idx=self._series, order=self._series), C.tx(heading)]
        self._series += 1
        return opening, self.column(name, values)

    def label(
        self,
        index: int,
        lines: Sequence[str],
        style: Style,
        position: str,
        shift: tuple[float, float] = (0, 0),
        value: float | None = None,
    ) -> Xml:
        """A point's label, moved by `shift` from its usual `position`.

        Where a number format can show `value` as this text, the label follows edits to the data.
        """
        live = None if value is None else number_format(" ".join(lines), value)
        moved = settings(x=shift[0] / self.frame.width, y=shift[1] / self.frame.height)
        aligns: dict[str, Align] = {"l": "r", "r": "l"}
        return C.dLbl(
            *settings(idx=index),
            *([C.layout(C.manualLayout(*moved))] if any(shift) else []),
            C.numFmt(formatCode=live, sourceLinked="0")
            if live
            else _rich(lines, style, aligns.get(position, "ctr"), **_UNWRAPPED),
            paint(None),
            _text_style(style, **_UNWRAPPED),
            *settings(dLblPos=position),
            *_shown(True),
            _own_shape(),
        )

    def draw(self, kind: str, content: Sequence[Xml], *axes: Xml) -> None:
        self._plot_area = [C(kind, *content, *settings(axId=1), *settings(axId=2)), *axes]

    def xml_bytes(self, _chart_type: None) -> bytes:
        frame, plot = self.frame, self.plot
        inner = settings(
            layoutTarget="inner",
            xMode="edge",
            yMode="edge",
            x=(plot.left - frame.left) / frame.width,
            y=(plot.top - frame.top) / frame.height,
            w=plot.width / frame.width,
            h=plot.height / frame.height,
        )
        space = C.chartSpace(
            *settings(date1904=0, roundedCorners=0),
            C.chart(
                *settings(autoTitleDeleted=1),
                C.plotArea(C.layout(C.manualLayout(*inner)), *self._plot_area),
                *settings(plotVisOnly=1, dispBlanksAs="gap"),
            ),
            paint(None),
        )
        etree.cleanup_namespaces(space, top_nsmap={key: NAMESPACES[key] for key in "ac"})
        return bytes(etree.tostring(space, encoding="UTF-8"))

    @property
    def xlsx_blob(self) -> bytes:
        target = io.BytesIO()
        with open_book(target) as book:
            sheet = book.add_worksheet("Data")
            sheet.set_column(0, 0, 45)
            sheet.set_column(1, len(self._columns), 18)
            for column, (name, cells) in enumerate(self._columns):
                for row, content in enumerate((name, *cells)):
                    write_cell(sheet, row, column, content)
        return target.getvalue()


def _reference(cells: str, contents: Sequence[str | float | None], text: bool) -> Xml:
    points = [
        C.pt(C.v(clean(content) if isinstance(content, str) else repr(float(content))), idx=str(i))
        for i, content in enumerate(contents)
        if content is not None
    ]
    cache = [*settings(ptCount=len(contents)), *points]
    if text:
        return C.strRef(C.f(f"Data!{cells}"), C.strCache(*cache))
    return C.numRef(C.f(f"Data!{cells}"), C.numCache(C.formatCode("General"), *cache))


def labels(each: Sequence[Xml], style: Style) -> Xml:
    """A series' labels: those given and no others, with no line to one that was moved."""
    lines = C.ext(C15.showLeaderLines(val="0"), uri=_LABEL_EXTENSION)
    look = paint(None), _text_style(style, **_UNWRAPPED)
    return C.dLbls(*each, *look, *_shown(False), C.extLst(lines))


@dataclass(frozen=True)
class Axis:
    """The first axis holds the categories or x values; the second, the values."""

    side: str
    style: Style
    scale: Scale | None = None
    ticks: bool = True
    negative_ticks: bool = True
    colour: Colour | None = None

    title: Sequence[str] = ()
    crosses_other_at: float | None = None

    def xml(self, number: int, between: str = "between") -> Xml:
        """Categories down the left side run from the top."""
        scale = self.scale
        down = scale is None and self.side == "l"
        limits = settings(max=scale.high, min=scale.low) if scale else []
        turned = {"rot": "-5400000" if self.side == "l" else "0", "vert": "horz"}
        title = C.title(_rich(self.title, self.style, "ctr", **turned), *settings(overlay=0))
        at = self.crosses_other_at
        if scale is None:
            ending = settings(auto=0, lblAlgn="ctr", lblOffset=100, tickLblSkip=1, noMultiLvlLbl=1)
        else:
            ending = settings(crossBetween=between, majorUnit=scale.step)
        return C(
            "valAx" if scale else "catAx",
            *settings(axId=number),
            C.scaling(*settings(orientation="maxMin" if down else "minMax"), *limits),
            *settings(delete=0, axPos=self.side),
            *([title] if self.title else []),
            C.numFmt(
                formatCode="General" if self.negative_ticks else "General;;0", sourceLinked="0"
            ),
            *settings(majorTickMark="none", minorTickMark="none"),
            *settings(tickLblPos="low" if self.ticks else "none"),
            line(self.colour),
            _text_style(self.style, rot="0", vert="horz"),
            *settings(crossAx=3 - number),
            *(settings(crosses="autoZero") if at is None else settings(crossesAt=at)),
            *ending,
        )
