"""Each chart or table, described once. Plotly, PowerPoint and Excel only draw these.

Every string is plain text, which each output escapes for itself. Rows come in the order in which
they are shown. Two rows may have the same label. A `text` is the value as the reader sees it.
"""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["main", "negative", "muted", "total"]


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    key: str
    """Stable, and fit for a file name: "ranking", "waterfall"."""
    name: str
    """What it is, for a tick-box or a sheet's tab: "Ranking"."""
    headline: str
    footnote: str = ""
    how_to_read: str = ""
    """The speaker notes."""
    subject: str = "Driver"
    """What a chart's bars, points or lines stand for. It heads the first column of its data."""


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str
    tone: Tone = "main"
    interval: tuple[float, float] | None = None
    theme: str | None = None
    """Consecutive bars of one theme stand together under this heading, such as "Price: 31%"."""


@dataclass(frozen=True, kw_only=True)
class Bars(Exhibit):
    measure: str
    """What the values are: "Share of importance (%)"."""
    bars: tuple[Bar, ...]


@dataclass(frozen=True, kw_only=True)
class Waterfall(Exhibit):
    """Each step starts where the last one ended; a step of tone "total" starts from zero."""

    measure: str
    steps: tuple[Bar, ...]


@dataclass(frozen=True)
class Point:
    label: str
    x: float
    y: float
    tone: Tone = "main"


@dataclass(frozen=True, kw_only=True)
class Quadrants(Exhibit):
    """Labelled points on a map that two lines cut in four.

    The first have most claim to a label. One without room gets its place as a number.
    """

    x_title: str
    y_title: str
    points: tuple[Point, ...]
    split: tuple[float, float]
    corners: tuple[str, str, str, str]
    """The names of the top left, top right, bottom left and bottom right quadrants."""


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float | None, ...]
    """One per category; None where there is no figure."""
    texts: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class SeriesChart(Exhibit):
    """Several series over the same categories.

    "diverging": two series of horizontal bars from zero, penalty (first) and reward (second).
    "grouped": up to six series of horizontal bars, side by side.
    "lines": up to eight lines across the categories, each named at its end.
    """

    form: Literal["diverging", "grouped", "lines"]
    measure: str
    categories: tuple[str, ...]
    series: tuple[Series, ...]


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """The number behind the text, for the workbook and CSV."""
    heat: float | None = None
    """How strongly to shade it, from 0 to 1."""
    strong: bool = False


@dataclass(frozen=True, kw_only=True)
class Table(Exhibit):
    """The first column names the row, and is repeated when columns continue on another slide."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True, kw_only=True)
class Statements(Exhibit):
    """Sentences, each with a short lead-in: ("Base", "1,200 people ...")."""

    items: tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Cover(Exhibit):
    subtitle: str
