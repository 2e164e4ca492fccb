"""Which labels a trend chart has room for, on the screen and the slide alike."""

from collections.abc import Sequence

from shapley_core.report.exhibit import SeriesChart
from shapley_core.report.layout.geometry import GAP, Scale, round_scale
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


def line_scale(exhibit: SeriesChart) -> Scale:
    values = [value for series in exhibit.series for value in series.values if value is not None]
    return round_scale([0.0, *values], 0.07, 8)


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
    exhibit: SeriesChart, scale: Scale, font: Font, width: float, height: float
) -> dict[tuple[int, int], int]:
    """Which (series, category) values have room above (1) or below (-1) their point."""
    sides = {}
    for index in range(len(exhibit.categories)):
        levels = {
            number: scale.fraction(value) * height
            for number, series in enumerate(exhibit.series)
            if (value := series.values[index]) is not None
        }
        reach = font.line + GAP
        for number, level in levels.items():
            if font.width(exhibit.series[number].texts[index]) > width / len(exhibit.categories):
                continue
            rivals = [other - level for rival, other in levels.items() if rival != number]
            values = exhibit.series[number].values
            around = [v for v in values[max(index - 1, 0) : index + 2] if v is not None]
            dips = scale.fraction(sum(around) / len(around)) * height > level + 2
            for side in (-1, 1) if dips else (1, -1):
                # A label below must also leave room for the label above the next line down.
                clear = reach + GAP if side == 1 else 2 * reach
                if level + side * reach > 0 and not any(0 <= side * d < clear for d in rivals):
                    sides[number, index] = side
                    break
    return sides
