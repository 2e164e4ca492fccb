"""Where bars start and end, and what the axes span: the same on a screen and on a slide."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from typing import TypeVar

from shapley_core.report.exhibit import Bar, Bars, Interval, Series, SeriesChart, Tone, Waterfall
from shapley_core.report.layout.text import Font

Hue = TypeVar("Hue")

SEE_THROUGH = 0.55
"""The opacity of a bar that covers another."""
GAP = 5.0
"""Between a mark and its label."""
_COLUMN_GAP = 12.0
"""Between a column of texts and the nearest whisker."""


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
    in_column: bool = False
    """Whether its text stands at the plot's edge, where it cannot be read as a whisker's end."""

    @property
    def whisker(self) -> Interval | None:
        """Its interval on the axis: a step of −7 (−9 to −5) from 30 gives 21 to 25."""
        if self.bar.interval is None:
            return None
        origin = self.end - self.bar.value
        return origin + self.bar.interval[0], origin + self.bar.interval[1]

    @cached_property
    def extent(self) -> tuple[float, float]:
        ends = (self.start, self.end, *(self.whisker or ()))
        return min(ends), max(ends)

    def text_at(self, scale: "AxisScale") -> float:
        """Where on the axis its text stands: past the bar, or at an end of the axis."""
        return ((scale.low, scale.high) if self.in_column else self.extent)[not self.leftward]


@dataclass(frozen=True)
class Row:
    label: str
    marks: tuple[Mark, ...] = ()
    heading: bool = False
    theme: str | None = None

    @cached_property
    def strong(self) -> bool:
        return self.heading or any(mark.bar.is_level for mark in self.marks)


def spans(steps: Iterable[Bar]) -> list[tuple[float, float]]:
    """The start and end of each step of a waterfall."""
    result, end = [], 0.0
    for step in steps:
        start = 0.0 if step.is_level else end
        end = start + step.value
        result.append((start, end))
    return result


def baseline(exhibit: Bars | Waterfall | SeriesChart) -> float:
    """Where bars start: zero, unless that would leave the steps between two levels too small.

    From a mean of 7.9 to one of 7.6, the two totals start at 7.4.
    """
    if not (isinstance(exhibit, Waterfall) and exhibit.between_levels):
        return 0.0
    steps = zip(exhibit.steps, spans(exhibit.steps), strict=True)
    ends = [at for step, (_, end) in steps for at in Mark(step, end, end).extent]
    near, far = sorted((min(ends), max(ends)), key=abs)
    if near == far or near * far <= 0 or near / far < 0.6:
        return 0.0
    reach = abs(far - near)
    unit = 10.0 ** math.floor(math.log10(reach / 3))
    return math.copysign(math.floor((abs(near) - 0.4 * reach) / unit) * unit, near)


def measure_of(exhibit: Bars | Waterfall | SeriesChart) -> str:
    """The chart's caption, which says so when its bars do not start at zero."""
    start = f"{baseline(exhibit):,.10g}".replace("-", "−")
    return exhibit.measure + f" · the axis starts at {start}" * (start != "0")


def rows_of(exhibit: Bars | Waterfall | SeriesChart) -> list[Row]:
    """The rows of a horizontal bar chart."""
    if isinstance(exhibit, SeriesChart):
        shared = exhibit.form == "diverging" and lanes(exhibit) == 1
        in_column = any(any(series.intervals) for series in exhibit.series)
        return [
            Row(label, _series_marks(exhibit, index, shared, in_column))
            for index, label in enumerate(exhibit.categories)
        ]
    if isinstance(exhibit, Bars):
        bars, places = exhibit.bars, [(0.0, bar.value) for bar in exhibit.bars]
    else:
        bars, start = exhibit.steps, baseline(exhibit)
        places = [
            (start, span[1]) if step.is_level else span
            for step, span in zip(bars, spans(bars), strict=True)
        ]
    in_column = any(bar.interval for bar in bars)
    marks = [
        Mark(bar, *place, leftward=in_column or bar.value < 0, in_column=in_column)
        for bar, place in zip(bars, places, strict=True)
    ]
    return [Row(mark.bar.label, (mark,), theme=mark.bar.theme) for mark in marks]


def series_colours(
    series: Iterable[Series], colours: Sequence[Hue], tones: Mapping[Tone, Hue]
) -> list[Hue]:
    """The focus and faint series take their own colours, and the others take `colours` in turn."""
    turns = cycle(colours)
    return [
        tones["focus"] if one.focus else tones["muted"] if one.faint else next(turns)
        for one in series
    ]


def with_headings(rows: Iterable[Row]) -> list[Row]:
    """The rows with a heading above each theme, and a gap above rows that follow a theme."""
    headed: list[Row] = []
    for row in rows:
        if row.theme != (headed[-1].theme if headed else None):
            headed.append(Row(row.theme or "", heading=True, theme=row.theme))
        headed.append(row)
    return headed


def _series_marks(
    exhibit: SeriesChart, index: int, shared_lane: bool, in_column: bool
) -> tuple[Mark, ...]:
    marks: list[Mark] = []
    values = [series.values[index] or 0.0 for series in exhibit.series]
    # Where the two have changed sides, each text follows its bar, or it would lie on the other.
    own_sides = shared_lane and not values[0] > 0 > values[1]
    for number, (series, value) in enumerate(zip(exhibit.series, values, strict=True)):
        penalty = exhibit.form == "diverging" and number == 0
        tone: Tone = "negative" if penalty else "main"
        bar = Bar(series.name, value, series.texts[index], tone, series.interval(index))
        if in_column:
            leftward = penalty or not shared_lane
        else:
            leftward = penalty if own_sides or value == 0 else value < 0
        covering = shared_lane and number > 0 and value != 0 and 0 < marks[0].end / value <= 1
        blank = series.values[index] is None
        marks.append(Mark(bar, 0, value, number, leftward, blank, covering, in_column))
    return tuple(marks)


def lanes(exhibit: Bars | Waterfall | SeriesChart) -> int:
    """How many bars stand side by side in a row.

    A penalty and a reward share a lane, with each one's text on its own side of zero, unless one
    reaches far onto the other's side, away from its text, or their whiskers would meet.
    """
    if not isinstance(exhibit, SeriesChart):
        return 1
    if exhibit.form == "diverging":
        outward = [
            side * (value or 0.0)
            for side, series in zip((-1, 1), exhibit.series, strict=True)
            for value in series.values
        ]
        pairs = zip(*(series.intervals for series in exhibit.series), strict=False)
        meet = any(penalty and reward and penalty[1] >= reward[0] for penalty, reward in pairs)
        if not meet and -min(outward, default=0) <= 0.3 * max(outward, default=0):
            return 1
    return max(len(exhibit.series), 1)


@dataclass(frozen=True)
class AxisScale:
    low: float
    high: float
    step: float = 1.0

    def fraction(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def value(self, fraction: float) -> float:
        return self.low + fraction * (self.high - self.low)

    def extended(self, below: int, above: int) -> "AxisScale":
        return replace(self, low=self.low - below * self.step, high=self.high + above * self.step)

    def within(self, bounds: Interval | None) -> "AxisScale":
        """Cut back to what the measure cannot pass: 0 to 120 within (0, 100) is 0 to 100."""
        if bounds is None:
            return self
        low, high = max(self.low, bounds[0]), min(self.high, bounds[1])
        return replace(self, low=low, high=high) if low < high else self

    def ticks(self) -> list[float]:
        count = math.floor((self.high - self.low) / self.step + 1e-6)
        return [round(self.low + index * self.step, 12) + 0.0 for index in range(count + 1)]


def bar_scale(rows: Iterable[Row]) -> AxisScale:
    """An axis that holds every bar and whisker, and keeps them well away from a column of texts."""
    marks = [mark for row in rows for mark in row.marks]
    ends = [end for mark in marks for end in mark.extent] or [0.0]
    low, high = min(ends), max(ends)
    clear = {mark.leftward: 0.1 * (high - low) for mark in marks if mark.in_column}
    low, high = low - clear.get(True, 0) * (low < 0), high + clear.get(False, 0)
    return AxisScale(low, high if high > low else low + 1)


def text_rooms(rows: Iterable[Row], font: Font) -> tuple[float, float]:
    """The width that the bars' texts need to the left of that axis, and to its right."""
    marks = [mark for row in rows for mark in row.marks]
    gap = 2 * GAP + _COLUMN_GAP * any(mark.in_column for mark in marks)
    sides = ([mark.bar.text for mark in marks if mark.leftward == left] for left in (True, False))
    left, right = (font.width(*texts) + gap if texts else 0.0 for texts in sides)
    return left, right


def round_scale(values: Sequence[float], margin: float, ticks: int = 8) -> AxisScale:
    """An axis with round ticks, and a margin that never takes it below zero needlessly."""
    low, high = min(values), max(values)
    span = high - low if high - low > 1e-9 * abs(high) else abs(high) or 1.0
    low, high = max(low - margin * span, 0 if low >= 0 else -math.inf), high + margin * span
    power = 10.0 ** math.floor(math.log10((high - low) / ticks))
    step = next(m * power for m in (1, 2, 5, 10) if m * power * ticks >= (high - low) * 0.999)
    return AxisScale(math.floor(low / step) * step, math.ceil(high / step) * step, step)


def score_scale(values: Sequence[float], bounds: Interval | None) -> AxisScale:
    """An axis for lines and dots, which need not start at zero.

    It spans enough for a small move to look small: 71 to 72 of 100 is drawn on 66 to 78.
    """
    low, high = min(values, default=0.0), max(values, default=0.0)
    least = 0.1 * (bounds[1] - bounds[0] if bounds else max(abs(low), abs(high)))
    spare = max(least - (high - low), 0) / 2
    floor = 0.0 if 0 <= low < 0.4 * high else low - spare
    scale = round_scale([floor, high + spare], 0.05, 10)
    return scale.within(bounds and (min(bounds[0], low), max(bounds[1], high)))
