"""Which labels a trend chart has room for, on the screen and the slide alike."""

import math
from collections.abc import Sequence

from shapley_core.report.exhibit import Interval, Series, SeriesChart
from shapley_core.report.layout.geometry import GAP, AxisScale, score_scale
from shapley_core.report.layout.text import Font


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
    """Which (series, category) values have room above (1) or below (-1) their point.

    A marked point has first claim. Where a point has a whisker, its value stands to the right of
    that, on the side that the line leaves free.
    """
    sides: dict[tuple[int, int], int] = {}
    reach, slot = font.line + GAP, width / max(len(exhibit.categories), 1)
    for index in range(len(exhibit.categories)):
        levels = {
            number: scale.fraction(value) * height
            for number, series in enumerate(exhibit.series)
            if (value := series.values[index]) is not None
        }
        taken: list[float] = []
        for number in sorted(levels, key=lambda n: not exhibit.series[n].is_marked(index)):
            series, level = exhibit.series[number], levels[number]
            marked, beside = series.is_marked(index), series.interval(index) is not None
            if font.width(series.texts[index]) + 2 * GAP * beside > slot and not marked:
                continue
            near = series.values[index + 1 if beside else max(index - 1, 0) : index + 2]
            around = [scale.fraction(value) * height for value in near if value is not None]
            dips = bool(around) and sum(around) / len(around) > level + 2
            free = [
                side
                for side in ((-1, 1) if dips else (1, -1))
                if 0 < level + side * reach < height + reach
                and all(abs(level + side * reach / 2 - other) > reach for other in taken)
            ]
            rivals = [other - level for rival, other in levels.items() if rival != number]
            clear = [s for s in free if not any(0 <= s * gap < reach + GAP for gap in rivals)]
            if best := clear or free * marked:
                sides[number, index] = best[0]
                taken.append(level + best[0] * reach / 2)
    return sides
