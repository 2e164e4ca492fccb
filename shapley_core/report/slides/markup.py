"""Small builders for the DrawingML that text boxes, tables and charts share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from lxml import etree
from lxml.builder import ElementMaker

from shapley_core.report.layout.text import Font, clean

Xml = Any
Align = Literal["l", "ctr", "r"]

_OFFICE = "http://schemas.openxmlformats.org"
NAMESPACES = {
    "a": f"{_OFFICE}/drawingml/2006/main",
    "c": f"{_OFFICE}/drawingml/2006/chart",
    "p": f"{_OFFICE}/presentationml/2006/main",
    "r": f"{_OFFICE}/officeDocument/2006/relationships",
    "c15": "http://schemas.microsoft.com/office/drawing/2012/chart",
}
A, C, P, C15 = (
    ElementMaker(namespace=NAMESPACES[prefix], nsmap={prefix: NAMESPACES[prefix]})
    for prefix in ("a", "c", "p", "c15")
)
EMU = 12700
"""PowerPoint's unit of length, to the point."""


def emu(points: float) -> str:
    return str(round(points * EMU))


def find(element: Xml, path: str, **variables: str) -> list[Xml]:
    found: Any = etree.XPath(path, namespaces=NAMESPACES)(element, **variables)
    return list(found)


def first(elements: Sequence[Xml], path: str, default: Any = None) -> Any:
    """The first match, looking through elements in the order in which they inherit."""
    return next((found for element in elements for found in find(element, path)), default)


@dataclass(frozen=True)
class Colour:
    """A reference to a theme colour, so that a slide pasted elsewhere takes on its new theme."""

    name: str
    brightness: float = 0.0
    """Lighter up to 1, darker down to -1."""
    opacity: float = 1.0
    saturation: float = 1.0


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
    return A.solidFill(A.schemeClr(*steps, val=colour.name))


def stroke(colour: Colour | None, width: float = 0.75, tag: str = "ln") -> Xml:
    return A(tag, fill(colour), w=emu(width))


@dataclass(frozen=True)
class Style:
    font: Font
    typeface: str
    colour: Colour
    bold: bool = False

    def properties(self, tag: str) -> Xml:
        size, bold = str(round(self.font.size * 100)), str(int(self.bold))
        return A(tag, fill(self.colour), A.latin(typeface=self.typeface), sz=size, b=bold)

    def run(self, text: str) -> Xml:
        return A.r(self.properties("rPr"), A.t(text))

    def paragraph(self, content: str | Sequence[Xml], align: Align = "l", hang: float = 0) -> Xml:
        """Text, or runs of it. The line spacing is exact: a taller script cannot stretch a row."""
        runs = [self.run(clean(content))] if isinstance(content, str) else content
        spacing = A.lnSpc(A.spcPts(val=str(round(self.font.line * 100))))
        settings = A.pPr(spacing, algn=align, marL=emu(hang), indent=emu(-hang))
        return A.p(settings, *runs, self.properties("endParaRPr"))
