"""Checks of a finished deck, which read it back without the code that wrote it."""

import io
import re
import tempfile
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations
from pathlib import Path

import pptx
from lxml import etree
from openxml_audit import validate_pptx

NAMESPACES = {
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "c": "http://schemas.openxmlformats.org/drawingml/2006/chart",
}
SLACK = 1270  # A tenth of a point, for rounding.

_LABEL = (
    "numFmt spPr txPr dLblPos showLegendKey showVal showCatName showSerName showPercent "
    "showBubbleSize separator"
)
_AXIS = (
    "axId scaling delete axPos majorGridlines minorGridlines title numFmt majorTickMark "
    "minorTickMark tickLblPos spPr txPr crossAx crosses crossesAt"
)
_SERIES = "idx order tx spPr"
# The children of each element, in the order that ISO/IEC 29500 gives them.
ORDER = {
    "chartSpace": "date1904 lang roundedCorners style clrMapOvr chart spPr txPr externalData",
    "chart": "title autoTitleDeleted plotArea legend plotVisOnly dispBlanksAs",
    "plotArea": "layout barChart lineChart scatterChart catAx valAx dTable spPr",
    "manualLayout": "layoutTarget xMode yMode wMode hMode x y w h",
    "barChart": "barDir grouping varyColors ser dLbls gapWidth overlap serLines axId",
    "lineChart": "grouping varyColors ser dLbls dropLines marker smooth axId",
    "scatterChart": "scatterStyle varyColors ser dLbls axId",
    "barChart/ser": f"{_SERIES} invertIfNegative dPt dLbls trendline errBars cat val shape",
    "lineChart/ser": f"{_SERIES} marker dPt dLbls trendline errBars cat val smooth",
    "scatterChart/ser": f"{_SERIES} marker dPt dLbls trendline errBars xVal yVal smooth",
    "dPt": "idx invertIfNegative marker bubble3D explosion spPr",
    "marker": "symbol size spPr",
    "dLbls": f"dLbl {_LABEL} showLeaderLines leaderLines extLst",
    "dLbl": f"idx layout tx {_LABEL} extLst",
    "errBars": "errDir errBarType errValType noEndCap plus minus val spPr",
    "catAx": f"{_AXIS} auto lblAlgn lblOffset tickLblSkip tickMarkSkip noMultiLvlLbl",
    "valAx": f"{_AXIS} crossBetween majorUnit minorUnit dispUnits",
    "scaling": "logBase orientation max min",
    "title": "tx layout overlay spPr txPr",
    "strRef": "f strCache",
    "numRef": "f numCache",
    "strCache": "ptCount pt",
    "numCache": "formatCode ptCount pt",
    "rich": "bodyPr lstStyle p",
    "txPr": "bodyPr lstStyle p",
    "p": "pPr r endParaRPr",
    "r": "rPr t",
    "rPr": "ln solidFill latin ea cs",
    "defRPr": "ln solidFill latin ea cs",
    "spPr": "xfrm prstGeom noFill solidFill ln",
}
# Colour transforms come in any order; extensions have schemas of their own.
_UNORDERED = {"schemeClr", "ext"}


def find(element, path):
    return etree.XPath(path, namespaces=NAMESPACES)(element)


def slides(pptx_bytes):
    return list(pptx.Presentation(io.BytesIO(pptx_bytes)).slides)


def charts(slide):
    return [shape.chart for shape in slide.shapes if shape.has_chart]


def check_valid(pptx_bytes):
    """Assert that openxml-audit finds nothing that PowerPoint would offer to repair."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "deck.pptx"
        path.write_bytes(pptx_bytes)
        errors = validate_pptx(path).errors
    assert not errors, errors


def check_order(element):
    """Assert that a chart's elements are in the order that PowerPoint insists on."""
    for parent in element.iter():
        name = etree.QName(parent).localname
        if name == "ser":
            name = f"{etree.QName(parent.getparent()).localname}/ser"
        children = [etree.QName(child).localname for child in parent]
        if len(children) > 1 and name not in _UNORDERED:
            order = ORDER[name].split()
            assert set(children) <= set(order), f"{name} may not hold {children}"
            assert children == sorted(children, key=order.index), f"{name} holds {children}"


def _box(shape):
    return shape.left, shape.top, shape.left + shape.width, shape.top + shape.height


def _meet(a, b):
    return all(min(a[i + 2], b[i + 2]) - max(a[i], b[i]) > SLACK for i in (0, 1))


def _holds(outer, inner):
    return all(outer[i] - SLACK <= inner[i] <= inner[i + 2] <= outer[i + 2] + SLACK for i in (0, 1))


def _artwork(layout):
    owners = [layout] + [layout.slide_master] * (layout.element.get("showMasterSp") != "0")
    return [shape for owner in owners for shape in owner.shapes if not shape.is_placeholder]


def check_layout(pptx_bytes):
    """Assert that every slide is fit to present, and that its charts are valid.

    It has a headline and no empty placeholder. Its shapes lie on the slide, clear of each other and
    of the template's artwork. No text is under 10 pt, and every colour is the theme's.
    """
    presentation = pptx.Presentation(io.BytesIO(pptx_bytes))
    page = (0, 0, presentation.slide_width, presentation.slide_height)
    assert len(presentation.slides)
    for number, slide in enumerate(presentation.slides, 1):
        where = f"slide {number}"
        assert slide.shapes.title.text, f"{where} has no headline"
        assert all(shape.text_frame.text for shape in slide.placeholders), where
        assert len({shape.shape_id for shape in slide.shapes}) == len(slide.shapes), where
        boxes = [(shape.name, _box(shape)) for shape in slide.shapes]
        for (a, first), (b, second) in combinations(boxes, 2):
            assert not _meet(first, second), f"{where}: {a} overlaps {b}"
        for shape in slide.shapes:
            assert _holds(page, _box(shape)), f"{where}: {shape.name} leaves the slide"
            if shape.is_placeholder and shape != slide.shapes.title:
                continue
            for fixed in _artwork(slide.slide_layout):
                clear = _holds(_box(fixed), _box(shape)) or not _meet(_box(fixed), _box(shape))
                assert clear, f"{where}: {shape.name} runs into {fixed.name}"
        for xml in (slide.element, *(chart.element for chart in charts(slide))):
            assert all(int(size) >= 1000 for size in find(xml, ".//a:*/@sz")), where
            assert not find(xml, ".//a:srgbClr"), f"{where} has a colour from outside the theme"
        for chart in charts(slide):
            check_order(chart.element)


@dataclass
class ChartValues:
    slide: int
    headline: str
    categories: list[str]
    """Theme headings are categories too, with no value. A scatter chart has none."""
    series: list[tuple[str, list[float | None]]]
    """Names and values. A waterfall's first series is unseen; a map's first holds its points."""
    texts: list[str]
    """The labels as the reader sees them, series by series."""
    x: list[float]
    """The x values of a scatter chart's points."""


def formatted(value, code):
    """What Office shows for a number under a format made of quoted text and one numeral."""
    sections = re.findall(r'(?:"[^"]*"|[^;"])+', code)
    section = sections[-1] if value < 0 else sections[0]
    shown = "-" if value < 0 and len(sections) == 1 else ""
    for quoted, numeral in re.findall(r'"([^"]*)"|([^"]+)', section):
        if numeral:
            number = abs(Decimal(f"{value:.15g}")) * (100 if "%" in numeral else 1)
            places = Decimal(1).scaleb(-numeral.partition(".")[2].count("0"))
            rounded = number.quantize(places, ROUND_HALF_UP)
            shown += format(rounded, ",f" if "," in numeral else "f") + "%" * ("%" in numeral)
        shown += quoted
    return shown


def cached(series, path, kind=float):
    """The values that a chart keeps of a range of its sheet."""
    count = find(series, f"{path}//c:ptCount/@val")
    points = {int(pt.get("idx")): kind(pt[0].text or "") for pt in find(series, f"{path}//c:pt")}
    return [points.get(index) for index in range(int(count[0]) if count else 0)]


def _label_text(label, values):
    if code := find(label, "c:numFmt/@formatCode"):
        return formatted(values[int(find(label, "c:idx/@val")[0])], code[0])
    return " ".join(find(label, "c:tx//a:t/text()"))


def chart_values(pptx_bytes):
    """What each chart in the deck holds and shows."""
    found = []
    for number, slide in enumerate(slides(pptx_bytes), 1):
        for chart in charts(slide):
            each = find(chart.element, ".//c:ser")
            values = [cached(series, "(c:val | c:yVal)") for series in each]
            names = [cached(series, "c:tx", str)[0] for series in each]
            texts = [
                _label_text(label, numbers)
                for series, numbers in zip(each, values, strict=True)
                for label in find(series, ".//c:dLbl")
            ]
            categories, x = cached(each[0], "c:cat", str), cached(each[0], "c:xVal")
            if x:
                x = [value for value in x if value is not None]
                values[0] = values[0][: len(x)]
            series = list(zip(names, values, strict=True))
            found.append(ChartValues(number, slide.shapes.title.text, categories, series, texts, x))
    return found


def table_texts(pptx_bytes):
    """Each table in the deck, as rows of text. A chart's labels may be a table of one column."""
    return [
        [[cell.text for cell in row.cells] for row in shape.table.rows]
        for slide in slides(pptx_bytes)
        for shape in slide.shapes
        if shape.has_table
    ]
