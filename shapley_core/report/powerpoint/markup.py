"""Reading a template's XML, and writing the DrawingML that text boxes, tables and charts share."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from lxml import etree
from pptx.oxml import parse_xml

from shapley_core.report.layout.xml_text import Tags, Xml
from shapley_core.report.slides.shapes import Align, Area, Colour, Run, TextStyle

Element = Any
"""Parsed XML."""

_OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = {
    "a": f"{_OFFICE}/drawingml/2006/main",
    "c": f"{_OFFICE}/drawingml/2006/chart",
    "p": f"{_OFFICE}/presentationml/2006/main",
    "r": f"{_OFFICE}/officeDocument/2006/relationships",
}
A, C, P = Tags("a:"), Tags("c:"), Tags("p:")
EMU = 12700
"""PowerPoint's unit of length, to the point."""
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_DECLARED = "".join(f' xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())


def parse(data: bytes) -> Element:
    return parse_xml(data)


def document(root: Xml) -> bytes:
    """A part of a package, with the namespaces declared on its root."""
    name_end = min(at for at in map(root.find, " />") if at > 0)
    return f"{DECLARATION}{root[:name_end]}{_DECLARED}{root[name_end:]}".encode()


def element_of(markup: Xml) -> Element:
    element = parse(document(markup))
    etree.cleanup_namespaces(element)
    return element


def markup_of(element: Element) -> Xml:
    return Xml(etree.tostring(element, encoding="unicode", with_tail=False))


def find(element: Element, path: str, **variables: str) -> list[Element]:
    found: Any = etree.XPath(path, namespaces=NAMESPACES)(element, **variables)
    return list(found)


def first(elements: Sequence[Element], path: str, default: Any = None) -> Any:
    """The first match, looking through elements in the order in which they inherit."""
    return next((found for element in elements for found in find(element, path)), default)


def emu(points: float) -> str:
    return str(round(points * EMU))


def frame(area: Area, tags: Tags = A) -> Xml:
    corner = A.off(x=emu(area.left), y=emu(area.top))
    return tags.xfrm(corner, A.ext(cx=emu(area.width), cy=emu(area.height)))


@lru_cache(maxsize=512)
def fill(colour: Colour | None) -> Xml:
    if colour is None:
        return A.noFill()
    changes = {
        "satMod": colour.saturation if colour.saturation < 1 else None,
        "lumMod": 1 - abs(colour.brightness) if colour.brightness else None,
        "lumOff": colour.brightness if colour.brightness > 0 else None,
        "alpha": colour.opacity if colour.opacity < 1 else None,
    }
    steps = [A(tag, val=str(round(by * 100_000))) for tag, by in changes.items() if by is not None]
    kind = "srgbClr" if colour.name.startswith("#") else "schemeClr"
    return A.solidFill(A(kind, *steps, val=colour.name.lstrip("#")))


def stroke(colour: Colour | None, width: float = 0.75, tag: str = "ln") -> Xml:
    return A(tag, fill(colour), w=emu(width))


@lru_cache(maxsize=512)
def lettering(style: TextStyle, tag: str) -> Xml:
    size, bold = str(round(style.font.size * 100)), str(int(style.bold))
    return A(tag, fill(style.colour), A.latin(typeface=style.typeface), sz=size, b=bold)


def run(text: str, style: TextStyle) -> Xml:
    return A.r(lettering(style, "rPr"), A.t(text))


def paragraph(runs: Sequence[Run], align: Align = "l") -> Xml:
    style = runs[0][1]
    written = (run(*piece) for piece in runs)
    return A.p(_spacing(style.font.line, align), *written, lettering(style, "endParaRPr"))


@cache
def _spacing(line: float, align: Align) -> Xml:
    """The line spacing is exact, so that a taller script cannot stretch a row."""
    spacing = A.lnSpc(A.spcPts(val=str(round(line * 100))))
    return A.pPr(spacing, algn=align, marL="0", indent="0")
