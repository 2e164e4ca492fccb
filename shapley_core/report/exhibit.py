"""Each chart or table, described once. Plotly, PowerPoint and Excel only draw these.

Every string is plain text, which each output escapes for itself. Rows come in the order in which
they are shown. Two rows may have the same label. A `text` is the value as the reader sees it.
"""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["main", "negative", "muted", "total", "focus"]
"""The tone "focus" is the client's own brand or group, which has one colour throughout."""
Interval = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    key: str
    """Stable, and fit for a file name: "ranking", "waterfall"."""
    name: str
    """What it is, for a tick-box or a sheet's tab: "Ranking"."""
    headline: str
    caution: str = ""
    """What qualifies the headline, in a line beneath it."""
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
    interval: Interval | None = None
    """Around `value`, in the same unit. For a waterfall's step, around the step's own size."""
    theme: str | None = None
    """Consecutive bars of one theme stand together under this heading, such as "Price: 31%"."""

    @property
    def is_level(self) -> bool:
        """Whether, as a waterfall's step, it starts from zero."""
        return self.tone in ("total", "focus")


@dataclass(frozen=True, kw_only=True)
class Bars(Exhibit):
    """Bars from zero, in any unit and of either sign.

    Where any has an interval, the texts stand in a column of their own, clear of the whiskers.
    """

    measure: str
    """What the values are: "Share of importance (%)"."""
    bars: tuple[Bar, ...]


@dataclass(frozen=True, kw_only=True)
class Waterfall(Exhibit):
    """Each step starts where the last one ended; a "total" or "focus" step starts from zero.

    From one level to another: a total, signed steps, and a total. Any of them may be negative.
    """

    measure: str
    steps: tuple[Bar, ...]

    @property
    def between_levels(self) -> bool:
        """Whether it opens and closes on a total, as from last wave's NPS to this wave's."""
        return len(self.steps) > 1 and self.steps[0].is_level and self.steps[-1].is_level


@dataclass(frozen=True)
class Point:
    label: str
    x: float
    y: float
    tone: Tone = "main"
    named: bool = True
    """False for a point that matters too little to be labelled."""


@dataclass(frozen=True, kw_only=True)
class Quadrants(Exhibit):
    """Points on a map that two lines cut in four, each at its true place, on one slide.

    The first have most claim to a label. One without room goes unlabelled.
    """

    x_title: str
    y_title: str
    points: tuple[Point, ...]
    split: tuple[float, float]
    corners: tuple[str, str, str, str]
    """The names of the top left, top right, bottom left and bottom right quadrants, or ""."""


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float | None, ...]
    """One per category; None where there is no figure."""
    texts: tuple[str, ...]
    intervals: tuple[Interval | None, ...] = ()
    """One per category, or none at all."""
    marked: tuple[bool, ...] = ()
    """One per category, or none: a line's points that moved by more than chance."""
    focus: bool = False
    faint: bool = False
    """In grey, as the background to the others."""

    def interval(self, index: int) -> Interval | None:
        return self.intervals[index] if self.intervals else None

    def is_marked(self, index: int) -> bool:
        return bool(self.marked) and self.marked[index]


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
    bounds: Interval | None = None
    """What the measure cannot pass, such as (0, 100) for a percent. Nor does the lines' axis."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    """How the focus stands on one driver. A score is None where there is no figure."""

    label: str
    focus: float | None
    benchmark: float | None
    rivals: tuple[float | None, ...] = ()
    """One for each of the chart's `rivals`."""
    texts: tuple[str, str, str]
    """The focus's score, the benchmark's and the gap: ("42", "73 Wendy's", "−31")."""
    verdict: Literal["lead", "lag"] | None = None
    """Only for a gap beyond chance. It is drawn in colour, with ▲ or ▼."""


@dataclass(frozen=True, kw_only=True)
class Rivals(Exhibit):
    """A row for each driver: the focus and the benchmark as dots, and the other rivals faint."""

    measure: str
    focus: str
    benchmark: str
    """What it is called: "Best rival", "The rest" or a brand."""
    rivals: tuple[str, ...] = ()
    rows: tuple[Standing, ...]
    bounds: Interval | None = None


@dataclass(frozen=True)
class Cell:
    text: str
    value: float | None = None
    """The number behind the text, for the workbook and CSV."""
    heat: float | None = None
    """How strongly to shade it, from 0 to 1."""
    strong: bool = False
    faint: bool = False
    """In softer ink, as for a low base."""


@dataclass(frozen=True, kw_only=True)
class Table(Exhibit):
    """The first column names the row. A table too large for a slide continues on the next."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    base_rows: int = 0
    """How many of the last rows give bases. They are repeated on every slide."""
    lead_columns: int = 1
    """How many of the first columns are repeated on every slide: 2 for a name and its base."""
    together: tuple[tuple[int, ...], ...] = ()
    """Neighbouring columns that share a slide: ((2, 3),) for an interval's two ends."""
    focus: str | None = None
    """The heading of the focus's column, or the first cell of its row."""


@dataclass(frozen=True, kw_only=True)
class Statements(Exhibit):
    """Sentences, each with a short lead-in: ("Base", "1,200 people ...")."""

    items: tuple[tuple[str, str], ...]


@dataclass(frozen=True, kw_only=True)
class Cover(Exhibit):
    subtitle: str


@dataclass(frozen=True, kw_only=True)
class Divider(Exhibit):
    """A slide that opens a part of the deck, such as the appendix."""

    subtitle: str = ""
