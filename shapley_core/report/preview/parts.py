"""What the previews' shapes share: colours, boxes, lines and text in SVG."""

from collections.abc import Sequence

from shapley_core.report.layout.xml_text import Tags, Xml, joined
from shapley_core.report.slides.chart import Stroke
from shapley_core.report.slides.colours import resolve
from shapley_core.report.slides.design import SlideLayout
from shapley_core.report.slides.shapes import Align, Area, Colour, TextStyle

SVG = Tags()
BASELINE = 0.35
"""How far below the middle of its line a text's baseline lies, in font sizes."""
_ANCHORS = {"l": "start", "ctr": "middle", "r": "end"}


def lengths(**points: float) -> dict[str, str]:
    return {name: f"{length:.1f}" for name, length in points.items()}


def box(area: Area) -> dict[str, str]:
    return lengths(x=area.left, y=area.top, width=max(area.width, 0), height=max(area.height, 0))


def families(family: str) -> str:
    """A typeface, and stand-ins for a browser that lacks it."""
    name = "".join(letter for letter in family if letter.isalnum() or letter in " -")
    return f"'{name}', Arial, 'Liberation Sans', sans-serif"


def lines_of_text(
    lines: Sequence[str],
    x: float,
    middle: float,
    size: float,
    pitch: float,
    align: Align,
    **look: str,
) -> Xml:
    top = middle - (len(lines) - 1) * pitch / 2 + BASELINE * size
    look |= {"text-anchor": _ANCHORS[align], "font-size": f"{size:g}"}
    spans = (SVG.tspan(line, **lengths(x=x, y=top + n * pitch)) for n, line in enumerate(lines))
    return SVG.text(*spans, **look)


class Pen:
    """Draws in one layout's colours."""

    def __init__(self, layout: SlideLayout) -> None:
        self._scheme = layout.colours.scheme
        self._shown: dict[Colour, str] = {}

    def paint(self, colour: Colour, what: str = "fill") -> dict[str, str]:
        if colour not in self._shown:
            self._shown[colour] = resolve(colour, self._scheme)
        see_through = {f"{what}-opacity": f"{colour.opacity:.2f}"} if colour.opacity < 1 else {}
        return {what: self._shown[colour]} | see_through

    def lettering(self, style: TextStyle) -> dict[str, str]:
        return self.paint(style.colour) | ({"font-weight": "bold"} if style.bold else {})

    def rectangle(self, area: Area, colour: Colour | None) -> Xml:
        return SVG.rect(**box(area), **self.paint(colour)) if colour else joined()

    def line(self, points: Sequence[tuple[float, float]], stroke: Stroke | None) -> Xml:
        if stroke is None or len(points) < 2:
            return joined()
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        look = self.paint(stroke.colour, "stroke") | {"stroke-width": f"{stroke.width:g}"}
        return SVG.polyline(points=path, fill="none", **look)

    def text(
        self, lines: Sequence[str], x: float, middle: float, style: TextStyle, align: Align = "ctr"
    ) -> Xml:
        font = style.font
        return lines_of_text(lines, x, middle, font.size, font.line, align, **self.lettering(style))
