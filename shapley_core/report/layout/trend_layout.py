"""Which labels a trend chart has room for, on the screen and the slide alike."""

import math
from collections.abc import Sequence

from shapley_core.report.exhibit import Interval, Series, SeriesChart
from shapley_core.report.layout.geometry import GAP, AxisScale, score_scale
from shapley_core.report.layout.text import Font

_FEW_WAVES = 6


def spread(wanted: Sequence[float], heights: Sequence[float], room: float) -> list[float]:
    """Centres near those wanted, in the same order, for a column of labels that do not overlap."""
    runs: list[tuple[float, list[int]]] = []
    for index in sorted(range(len(wanted)), key=wanted.__getitem__):
        run = [index]
        while True:
            tall = sum(heights[member] for member in run)
            middle = sum(wanted[member] for member in run) / len(run)
            top = max(min(middle - tall / 2, room - tall), 0)
            if not runs or runs[-1][0] + sum(heights[member] for member in runs[-1][1]) <= top:
                break
            run = runs.pop()[1] + run
        runs.append((top, run))
    centres = [0.0] * len(wanted)
    for top, run in runs:
        for index in run:
            centres[index] = top + heights[index] / 2
            top += heights[index]
    return centres


def line_scale(exhibit: SeriesChart) -> AxisScale:
    values = [value for series in exhibit.series for value in series.values if value is not None]
    ends = [end for series in exhibit.series for pair in series.intervals for end in pair or ()]
    low, high = exhibit.bounds or (-math.inf, math.inf)
    return score_scale([*values, *(min(max(end, low), high) for end in ends)], exhibit.bounds)


def line_whiskers(series: Series, scale: AxisScale) -> list[Interval | None]:
    """Each point's interval, as far as the axis goes."""
    return [
        (max(ends[0], scale.low), min(ends[1], scale.high)) if ends and value is not None else None
        for value, ends in zip(series.values, series.intervals, strict=False)
    ]


def line_names(exhibit: SeriesChart, font: Font, width: float) -> dict[int, tuple[int, list[str]]]:
    """For each line that has a point: its last category, and its name with that last value."""
    names = {}
    for number, series in enumerate(exhibit.series):
        present = [index for index, value in enumerate(series.values) if value is not None]
        if present:
            name = f"{series.name}: {series.texts[present[-1]]}"
            if present[-1] < len(exhibit.categories) - 1:
                name += f" ({exhibit.categories[present[-1]]})"
            names[number] = present[-1], font.wrap(name, width)
    return names


def line_values(
    exhibit: SeriesChart, scale: AxisScale, font: Font, width: float, height: float
) -> dict[tuple[int, int], int]:
    """Which (series, category) values stand above (1) or below (-1) their point.

    Where a point has a whisker, its value stands to the right of that. Several lines give only
    their first and their marked values, and a faint line gives none: each has its last by its name.
    """
    count = len(exhibit.categories)
    reach, slot = font.line + GAP, width / max(count, 1)
    crowded = len(exhibit.series) > 2 or (len(exhibit.series) == 2 and count > _FEW_WAVES)
    lines = [
        [None if value is None else scale.fraction(value) * height for value in series.values]
        for series in exhibit.series
    ]
    sides: dict[tuple[int, int], int] = {}
    for index in range(count):
        taken: list[float] = []
        claims = [(not one.is_marked(index), not one.focus) for one in exhibit.series]
        for number in sorted(range(len(lines)), key=claims.__getitem__):
            series, level = exhibit.series[number], lines[number][index]
            wide = (font.width(series.texts[index]) + GAP) / slot
            needed = series.is_marked(index) or (index == 0 and (series.focus or len(lines) == 1))
            optional = wide <= 1 and not series.faint and not (crowded and index)
            if level is None or not (needed or optional):
                continue
            span = (0, wide) if series.interval(index) else (-wide / 2, wide / 2)
            passing = [_passes(line, index, span) for line in lines]
            own = passing.pop(number)
            costs = {}
            for side in (1, -1):
                low, high = sorted((level + side * GAP / 2, level + side * reach))
                if (
                    low > 0
                    and high < height + reach
                    and all(abs(low - y) > font.line for y in taken)
                ):
                    crossed = any(ys and min(ys) < high + 2 and low - 2 < max(ys) for ys in passing)
                    rise = max(side * (y - level) for y in own)
                    costs[side] = crossed, rise, low
            if costs and (needed or not min(costs.values())[0]):
                sides[number, index] = side = min(costs, key=lambda side: costs[side][:2])
                taken.append(costs[side][2])
    # Where first values are too close for all to have room, one could be read as another line's.
    firsts = [n for n, one in enumerate(exhibit.series) if not one.faint and any(lines[n][:1])]
    if crowded and not all((number, 0) in sides for number in firsts):
        return {(n, i): side for (n, i), side in sides.items() if i or exhibit.series[n].focus}
    return sides


def _passes(line: Sequence[float | None], index: int, span: tuple[float, float]) -> list[float]:
    """A line's heights at a category, and at these parts of the way to the ones beside it."""
    if (here := line[index]) is None:
        return []
    beside = (
        line[index - 1] if index else None,
        line[index + 1] if index + 1 < len(line) else None,
    )
    pairs = zip(beside, span, strict=True)
    return [here, *(here + abs(part) * (y - here) for y, part in pairs if y is not None)]
