"""A native chart, in the terms that PowerPoint uses for one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from shapley_core.report.exhibit import Interval
from shapley_core.report.layout.geometry import AxisScale
from shapley_core.report.slides.shapes import Area, Colour, TextStyle

Position = Literal["l", "r", "t", "b", "ctr", "outEnd", "inBase"]
Symbol = Literal["circle", "diamond"]

LABEL_INSET = 3.0
"""How far from a bar's end or a marker's edge PowerPoint starts a label."""


class Marker(NamedTuple):
    colour: Colour
    size: int = 8
    symbol: Symbol = "circle"


class Stroke(NamedTuple):
    colour: Colour
    width: float = 0.75


class PointLabel(NamedTuple):
    lines: Sequence[str]
    style: TextStyle
    position: Position
    shift: tuple[float, float] = (0, 0)
    """Right and down from that position."""
    live: bool = False
    """Whether to follow edits to the data, where a number format can show the value as this."""


@dataclass(frozen=True)
class Trace:
    """A series of bars, a line or a set of points. Mappings are by the point's index."""

    name: str
    values: Sequence[float | None]
    x_name: str = ""
    xs: Sequence[float | None] = ()
    """Only in a scatter chart."""
    fill: Colour | None = None
    fills: Mapping[int, Colour] = field(default_factory=dict)
    line: Stroke | None = None
    marker: Marker | None = None
    markers: Mapping[int, Marker] = field(default_factory=dict)
    labels: Mapping[int, PointLabel] = field(default_factory=dict)
    whiskers: Mapping[int, Interval] = field(default_factory=dict)
    """How far each reaches below its point, and how far above."""
    whisker: Stroke | None = None


@dataclass(frozen=True)
class ChartAxis:
    style: TextStyle
    scale: AxisScale | None = None
    """None for the categories."""
    ticks: bool = True
    negative_ticks: bool = True
    colour: Colour | None = None
    grid: Colour | None = None
    title: Sequence[str] = ()
    stands_at: float | None = None
    """The value on the other axis at which its line is drawn. None is zero, or the nearer end."""


@dataclass(frozen=True)
class ChartShape:
    kind: Literal["bars", "stacked bars", "lines", "scatter"]
    description: str
    area: Area
    plot: Area
    subject: str
    categories: Sequence[str]
    """Bars' categories run from the top. A scatter chart's only name the rows of its data."""
    traces: Sequence[Trace]
    across: ChartAxis
    upright: ChartAxis
    thickness: float = 0.0
    """Of one bar."""
    lanes: int = 1
    """How many bars stand side by side in a row."""
    backdrop: Colour | None = None
