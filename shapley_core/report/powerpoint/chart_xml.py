"""The XML of a native chart and the sheet behind it.

python-pptx has no error bars, plot layout or placed labels, and writes `=1+1` into a chart's sheet
as a formula. PowerPoint refuses a chart whose elements are out of the schema's order, so the order
of the arguments here matters.
"""

import io
from collections.abc import Sequence
from functools import lru_cache

from xlsxwriter.utility import xl_col_to_name

from shapley_core.report.excel.number_formats import number_format
from shapley_core.report.excel.sheets import open_book, write_cell
from shapley_core.report.layout.text import clean
from shapley_core.report.layout.xml_text import Tags, Xml, joined
from shapley_core.report.powerpoint.markup import A, C, document, fill, lettering, run, stroke
from shapley_core.report.slides.chart import (
    ChartAxis,
    ChartShape,
    Marker,
    PointLabel,
    Stroke,
    Trace,
)
from shapley_core.report.slides.shapes import Area, Colour, TextStyle

Column = Sequence[str | float | None]

_C15 = Tags("c15:")
_EXTENSION = {
    "uri": "{CE6537A1-D6FC-4f65-9D91-7224C49458BB}",
    "xmlns:c15": "http://schemas.microsoft.com/office/drawing/2012/chart",
}
_UNWRAPPED = A.bodyPr(wrap="none", lIns="0", tIns="0", rIns="0", bIns="0", anchor="ctr")
_LEVEL, _TURNED = A.bodyPr(rot="0", vert="horz"), A.bodyPr(rot="-5400000", vert="horz")


def _settings(**values: str | float) -> Xml:
    """Elements such as <c:gapWidth val="50"/>, in the order given. No value is a user's text."""
    spelled = (v if isinstance(v, str) else f"{v:.12g}" for v in values.values())
    return Xml("".join([f'<c:{tag} val="{v}"/>' for tag, v in zip(values, spelled, strict=True)]))


def _paint(inside: Colour | None) -> Xml:
    return C.spPr(fill(inside), stroke(None))


def _line(line: Stroke | None) -> Xml:
    return C.spPr(stroke(*line) if line else stroke(None))


def _marker(marker: Marker | None) -> Xml:
    if marker is None:
        return C.marker(_settings(symbol="none"))
    return C.marker(_settings(symbol=marker.symbol, size=marker.size), _paint(marker.colour))


def _text_style(style: TextStyle, body: Xml) -> Xml:
    return C.txPr(body, A.lstStyle(), A.p(A.pPr(lettering(style, "defRPr"))))


def _rich(lines: Sequence[str], style: TextStyle, align: str, body: Xml) -> Xml:
    look = A.pPr(lettering(style, "defRPr"), algn=align)
    return C.tx(C.rich(body, A.lstStyle(), *(A.p(look, run(line, style)) for line in lines)))


def _shown(value: bool) -> Xml:
    hidden = dict.fromkeys(("showCatName", "showSerName", "showPercent", "showBubbleSize"), 0)
    return _settings(showLegendKey=0, showVal=int(value), **hidden)


@lru_cache(maxsize=256)
def _label_look(style: TextStyle, position: str) -> Xml:
    """With a shape of its own, a label is one that PowerPoint 2013 and later will not wrap."""
    shape = _C15.spPr(A.prstGeom(A.avLst(), prst="rect"), A.noFill(), A.ln(A.noFill()))
    look = _paint(None), _text_style(style, _UNWRAPPED), _settings(dLblPos=position)
    return joined(*look, _shown(True), C.extLst(C.ext(shape, **_EXTENSION)))


def _label(index: int, label: PointLabel, value: float | None, area: Area) -> Xml:
    text = " ".join(label.lines)
    live = number_format(text, value) if label.live and value is not None else None
    moved = _settings(x=label.shift[0] / area.width, y=label.shift[1] / area.height)
    align = {"l": "r", "r": "l"}.get(label.position, "ctr")
    return C.dLbl(
        _settings(idx=index),
        C.layout(C.manualLayout(moved)) if any(label.shift) else "",
        C.numFmt(formatCode=live, sourceLinked="0")
        if live
        else _rich(label.lines, label.style, align, _UNWRAPPED),
        _label_look(label.style, label.position),
    )


def _labels(trace: Trace, area: Area) -> str:
    """A series' labels: those given and no others, with no line to one that was moved."""
    if not trace.labels:
        return ""
    labels = sorted(trace.labels.items())
    each = (_label(index, label, trace.values[index], area) for index, label in labels)
    look = _paint(None), _text_style(labels[0][1].style, _UNWRAPPED)
    lines = C.ext(_C15.showLeaderLines(val="0"), **_EXTENSION)
    return C.dLbls(*each, *look, _shown(False), C.extLst(lines))


class _DataSheet:
    def __init__(self) -> None:
        self.columns: list[tuple[str, Column]] = []

    def add(self, name: str, cells: Column, *, text: bool = False) -> Xml:
        """Add a column, and return a reference to its cells."""
        letter = xl_col_to_name(len(self.columns))
        self.columns.append((name, cells))
        return _reference(f"${letter}$2:${letter}${max(len(cells), 1) + 1}", cells, text)

    def last_heading(self) -> Xml:
        letter = xl_col_to_name(len(self.columns) - 1)
        return _reference(f"${letter}$1", [self.columns[-1][0]], True)

    def workbook(self) -> bytes:
        target = io.BytesIO()
        with open_book(target) as book:
            sheet = book.add_worksheet("Data")
            sheet.set_column(0, 0, 45)
            sheet.set_column(1, len(self.columns), 18)
            for column, (name, cells) in enumerate(self.columns):
                for row, content in enumerate((name, *cells)):
                    if content is not None:
                        write_cell(sheet, row, column, content)
        return target.getvalue()


def _reference(cells: str, contents: Column, text: bool) -> Xml:
    points = [
        C.pt(C.v(clean(content) if isinstance(content, str) else repr(float(content))), idx=str(i))
        for i, content in enumerate(contents)
        if content is not None
    ]
    cache = [_settings(ptCount=len(contents)), *points]
    if text:
        return C.strRef(C.f(f"Data!{cells}"), C.strCache(*cache))
    return C.numRef(C.f(f"Data!{cells}"), C.numCache(C.formatCode("General"), *cache))


def _whiskers(trace: Trace, sheet: _DataSheet, upright: bool) -> str:
    if not trace.whiskers:
        return ""
    reaches = [trace.whiskers.get(index) for index in range(len(trace.values))]
    minus, plus = (
        sheet.add(name, [reach[side] if reach else None for reach in reaches])
        for side, name in enumerate(("Interval, below", "Interval, above"))
    )
    kind = _settings(errBarType="both", errValType="cust", noEndCap=0)
    direction = _settings(errDir="y") if upright else ""
    return C.errBars(direction, kind, C.plus(plus), C.minus(minus), _line(trace.whisker))


def _series(chart: ChartShape, number: int, sheet: _DataSheet, categories: Xml) -> Xml:
    trace, bars = chart.traces[number], chart.kind.endswith("bars")
    if chart.kind == "scatter":
        # LibreOffice drops the first series if a later one is longer.
        longest = max(len(other.values) for other in chart.traces)
        blanks = [None] * (0 if number else longest - len(trace.values))
        xs = sheet.add(trace.x_name, [*trace.xs, *blanks])
        data = C.xVal(xs), C.yVal(sheet.add(trace.name, [*trace.values, *blanks]))
    else:
        data = C.cat(categories), C.val(sheet.add(trace.name, trace.values))
    if bars:
        look = _paint(trace.fill), _settings(invertIfNegative=0)
        points = {i: (_settings(invertIfNegative=0), _paint(c)) for i, c in trace.fills.items()}
    else:
        look = _line(trace.line), _marker(trace.marker)
        points = {i: (_marker(m), _line(trace.line)) for i, m in trace.markers.items()}
    return C.ser(
        _settings(idx=number, order=number),
        C.tx(sheet.last_heading()),
        *look,
        *(C.dPt(_settings(idx=index), *own) for index, own in sorted(points.items())),
        _labels(trace, chart.area),
        _whiskers(trace, sheet, upright=not bars),
        *data,
        "" if bars else _settings(smooth=0),
    )


def _axis(number: int, side: str, axis: ChartAxis, between: str) -> Xml:
    scale = axis.scale
    limits = _settings(max=scale.high, min=scale.low) if scale else ""
    # With "General", six steps of 0.2 from −1.2 would be written as 0.00000000000000022204.
    decimals = len(f"{scale.step:.8f}".rstrip("0").partition(".")[2]) if scale else 0
    tick = "0" + f".{'0' * decimals}" * bool(decimals)
    turned = _TURNED if side == "l" else _LEVEL
    title = C.title(_rich(axis.title, axis.style, "ctr", turned), _settings(overlay=0))
    return joined(
        _settings(axId=number),
        C.scaling(
            _settings(orientation="maxMin" if side == "l" and not scale else "minMax"), limits
        ),
        _settings(delete=0, axPos=side),
        *([C.majorGridlines(_line(Stroke(axis.grid)))] if axis.grid else []),
        *([title] if axis.title else []),
        C.numFmt(
            formatCode=f'{tick};"−"{tick};0' if axis.negative_ticks else f"{tick};;0",
            sourceLinked="0",
        ),
        _settings(majorTickMark="none", minorTickMark="none"),
        _settings(tickLblPos="low" if axis.ticks else "none"),
        _line(axis.colour and Stroke(axis.colour)),
        _text_style(axis.style, _LEVEL),
        _settings(crossAx=3 - number),
        _settings(crosses="autoZero")
        if axis.stands_at is None
        else _settings(crossesAt=axis.stands_at),
        _settings(crossBetween=between, majorUnit=scale.step)
        if scale
        else _settings(auto=0, lblAlgn="ctr", lblOffset=100, tickLblSkip=1, noMultiLvlLbl=1),
    )


def _plot(chart: ChartShape, series: list[Xml]) -> Xml:
    axes = [("b", chart.across), ("l", chart.upright)]
    ids = _settings(axId=1), _settings(axId=2)
    if chart.kind == "scatter":
        drawn = C.scatterChart(_settings(scatterStyle="lineMarker", varyColors=0), *series, *ids)
    elif chart.kind == "lines":
        style = _settings(grouping="standard", varyColors=0)
        drawn = C.lineChart(style, *series, _settings(marker=1), *ids)
    else:
        axes = [("l", chart.upright), ("t", chart.across)]
        grouping = "clustered" if chart.kind == "bars" else "stacked"
        pitch = chart.plot.height / max(len(chart.categories), 1)
        gap = min(round(100 * (pitch / chart.thickness - chart.lanes)), 500)
        drawn = C.barChart(
            _settings(barDir="bar", grouping=grouping, varyColors=0),
            *series,
            _settings(gapWidth=gap, overlap=100 if chart.lanes == 1 else 0),
            *ids,
        )
    between = "midCat" if chart.kind == "scatter" else "between"
    written = (
        C("valAx" if axis.scale else "catAx", _axis(number, side, axis, between))
        for number, (side, axis) in enumerate(axes, 1)
    )
    return joined(drawn, *written, _paint(chart.backdrop))


def chart_parts(chart: ChartShape) -> tuple[bytes, bytes]:
    """The chart's XML, and the workbook that it links to as "rId1"."""
    sheet, area, plot = _DataSheet(), chart.area, chart.plot
    categories = sheet.add(chart.subject, chart.categories, text=True)
    series = [_series(chart, number, sheet, categories) for number in range(len(chart.traces))]
    inner = _settings(
        layoutTarget="inner",
        xMode="edge",
        yMode="edge",
        x=(plot.left - area.left) / area.width,
        y=(plot.top - area.top) / area.height,
        w=plot.width / area.width,
        h=plot.height / area.height,
    )
    space = C.chartSpace(
        _settings(date1904=0, roundedCorners=0),
        C.chart(
            _settings(autoTitleDeleted=1),
            C.plotArea(C.layout(C.manualLayout(inner)), _plot(chart, series)),
            _settings(plotVisOnly=1, dispBlanksAs="gap"),
        ),
        _paint(None),
        C.externalData(_settings(autoUpdate=0), **{"r:id": "rId1"}),
    )
    return document(space), sheet.workbook()
