"""Where bars start and end, and what the axes span: the same on a screen and on a slide."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from shapley_core.report.exhibit import Bar, Bars, SeriesChart, Waterfall
from shapley_core.report.layout.text import Font

SEE_THROUGH = 0.55
"""The opacity of a bar that covers another."""
GAP = 5.0
"""Between a mark and its label."""


@dataclass(frozen=True)
class Mark:
    """One horizontal bar as it is drawn."""

    bar: Bar
    start: float
    end: float
    series: int = 0
    leftward: bool = False
    """Whether its text stands on its left."""
    blank: bool = False
    """Whether it stands for a figure that is not there."""
    covering: bool = False
    """Whether it lies over the whole of the bar before it, and so must let that show through."""

    @property
    def extent(self) -> tuple[float, float]:
        ends = (self.start, self.end, *(self.bar.interval or ()))
        return min(ends), max(ends)

    @property
    def tip(self) -> float:
        """Where its text begins: past the bar and the whisker."""
        return self.extent[not self.leftward]


@dataclass(frozen=True)
class Row:
    label: str
    marks: tuple[Mark, ...] = ()
    heading: bool = False
    theme: str | None = None

    @property
    def strong(self) -> bool:
        return self.heading or any(mark.bar.tone == "total" for mark in self.marks)


def spans(steps: Iterable[Bar]) -> list[tuple[float, float]]:
    """The start and end of each step of a waterfall."""
    result, end = [], 0.0
    for step in steps:
        start = 0.0 if step.tone == "total" else end
        end = start + step.value
        result.append((start, end))
    return result


def rows_of(exhibit: Bars | Waterfall | SeriesChart) -> list[Row]:
    """The rows of a horizontal bar chart."""
    if isinstance(exhibit, SeriesChart):
        shared = exhibit.form == "diverging" and lanes(exhibit) == 1
        return [
            Row(label, _series_marks(exhibit, index, shared))
            for index, label in enumerate(exhibit.categories)
        ]
    if isinstance(exhibit, Bars):
        marks = [Mark(bar, 0, bar.value, leftward=bar.value < 0) for bar in exhibit.bars]
    else:
        steps = zip(exhibit.steps, spans(exhibit.steps), strict=True)
        marks = [Mark(step, start, end) for step, (start, end) in steps]
    return [Row(mark.bar.label, (mark,), theme=mark.bar.theme) for mark in marks]


def with_headings(rows: Iterable[Row]) -> list[Row]:
    """The rows with a heading above each theme, and a gap above rows that follow a theme."""
    headed: list[Row] = []
    for row in rows:
        if row.theme != (headed[-1].theme if headed else None):
            headed.append(Row(row.theme or "", heading=True, theme=row.theme))
        headed.append(row)
    return headed


def _series_marks(exhibit: SeriesChart, index: int, shared_lane: bool) -> tuple[Mark, ...]:
    marks: list[Mark] = []
    values = [series.values[index] or 0.0 for series in exhibit.series]
    # Where the two have changed sides, each text follows its bar, or it would lie on the other.
    own_sides = shared_lane and not values[0] > 0 > values[1]
    for number, (series, value) in enumerate(zip(exhibit.series, values, strict=True)):
        penalty = exhibit.form == "diverging" and number == 0
        bar = Bar(series.name, value, series.texts[index], "negative" if penalty else "main")
        leftward = penalty if own_sides or value == 0 else value < 0
        covering = shared_lane and number > 0 and value != 0 and 0 < marks[0].end / value <= 1
        marks.append(Mark(bar, 0, value, number, leftward, series.values[index] is None, covering))
    return tuple(marks)


def lanes(exhibit: Bars | Waterfall | SeriesChart) -> int:
    """How many bars stand side by side in a row.

    A penalty and a reward share a lane, with each one's text on its own side of zero, unless one
    reaches far onto the other's side, away from its text.
    """
    if not isinstance(exhibit, SeriesChart):
        return 1
    if exhibit.form == "diverging":
        outward = [
            side * (value or 0.0)
            for side, series in zip((-1, 1), exhibit.series, strict=True)
            for value in series.values
        ]
        if -min(outward, default=0) <= 0.3 * max(outward, default=0):
            return 1
    return max(len(exhibit.series), 1)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    step: float = 1.0

    def fraction(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def value(self, fraction: float) -> float:
        return self.low + fraction * (self.high - self.low)

    def extended(self, below: int, above: int) -> "Scale":
        return replace(self, low=self.low - below * self.step, high=self.high + above * self.step)


def bar_scale(rows: Iterable[Row], font: Font, width: float) -> Scale:
    """An axis of this width that holds zero, every bar and the text beside it."""
    marks = [mark for row in rows for mark in row.marks]
    ends = [0.0, *(end for mark in marks for end in mark.extent)]
    low, high = min(ends), max(ends)

    def room(leftward: bool) -> float:
        texts = [mark.bar.text for mark in marks if mark.leftward == leftward]
        return min((font.width(*texts) + 2 * GAP) / width, 0.45) if texts else 0.0

    span = ((high - low) or 1.0) / (1 - room(True) - room(False))
    low -= span * room(True)
    return Scale(low, low + span)


def round_scale(values: Sequence[float], margin: float, ticks: int = 8) -> Scale:
    """An axis with round ticks, and a margin that never takes it below zero needlessly."""
    low, high = min(values), max(values)
    span = high - low if high - low > 1e-9 * abs(high) else abs(high) or 1.0
    low, high = max(low - margin * span, 0 if low >= 0 else -math.inf), high + margin * span
    power = 10.0 ** math.floor(math.log10((high - low) / ticks))
    step = next(m * power for m in (1, 2, 5, 10) if m * power * ticks >= (high - low) * 0.999)
    return Scale(math.floor(low / step) * step, math.ceil(high / step) * step, step)
