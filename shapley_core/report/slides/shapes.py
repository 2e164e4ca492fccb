"""What can stand on a slide, in points from its top left corner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from shapley_core.report.layout.text import Font

Align = Literal["l", "ctr", "r"]
Anchor = Literal["t", "ctr", "b"]

SMALLEST = 10
"""No text is smaller."""
PADDING = 6
"""On each side of a table cell's text."""
CLEARANCE = 6
"""Between our shapes and a template's own."""


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> float:
        return max(self.width, 0) * max(self.height, 0)

    def within(self, other: "Area") -> "Area":
        return Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def window_on(self, other: "Area") -> "Area":
        """The part of `other` that this covers, as fractions of it."""
        spans = (other.width, other.height) * 2
        edges = zip(self.within(other), other[:2] * 2, spans, strict=True)
        return Area(*((edge - origin) / span for edge, origin, span in edges))

    def covers(self, other: "Area") -> bool:
        return self.within(other).size > 0.8 * other.size

    def clear_of(self, obstacles: Sequence["Area"]) -> "Area":
        """Cut back from each obstacle, but not from a backdrop or a watermark in the middle."""
        area = self
        for obstacle in obstacles:
            if area.within(obstacle).size and not obstacle.covers(area):
                cuts = (
                    area._replace(left=obstacle.right + CLEARANCE),
                    area._replace(top=obstacle.bottom + CLEARANCE),
                    area._replace(right=obstacle.left - CLEARANCE),
                    area._replace(bottom=obstacle.top - CLEARANCE),
                )
                best = max(cuts, key=lambda cut: cut.size)
                area = best if best.size > 0.55 * self.size else area
        return area


class Colour(NamedTuple):
    """A theme's colour, so that a slide pasted elsewhere takes on its new theme."""

    name: str
    """Such as "accent1". A theme with too few distinct colours is eked out with "#7B5EA7"."""
    brightness: float = 0.0
    """Lighter up to 1, darker down to -1."""
    opacity: float = 1.0
    saturation: float = 1.0


class TextStyle(NamedTuple):
    font: Font
    typeface: str
    colour: Colour
    bold: bool = False


Run = tuple[str, TextStyle]


@dataclass(frozen=True)
class TextBox:
    """One paragraph."""

    name: str
    area: Area
    runs: Sequence[Run]
    anchor: Anchor = "t"


class GridCell(NamedTuple):
    text: str
    style: TextStyle
    align: Align = "l"
    shade: Colour | None = None
    indent: float = 0
    """On its left, beyond the padding."""


class GridRow(NamedTuple):
    height: float
    cells: Sequence[GridCell]
    rule: Colour | None = None
    """The line under it."""


@dataclass(frozen=True)
class TableShape:
    name: str
    corner: tuple[float, float]
    widths: Sequence[float]
    rows: Sequence[GridRow]
    header: bool = False

    @property
    def area(self) -> Area:
        left, top = self.corner
        return Area(left, top, left + sum(self.widths), top + sum(row.height for row in self.rows))
