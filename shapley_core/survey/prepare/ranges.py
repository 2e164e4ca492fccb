"""Ranges of numbers and dates: who falls in one, how it is worded, and a number's bands."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shapley_core.errors import ChoiceError
from shapley_core.survey.cells import Floats, Mask, Rows
from shapley_core.survey.column import Column
from shapley_core.survey.prepare.preparation import Range

_BANDS = 4


def days_of(column: Column) -> NDArray[np.datetime64]:
    """Each row's day, without its time."""
    return column.dates().astype("datetime64[D]")


def takes_range(column: Column) -> bool:
    """Whether a column's answers are numbers or dates, as opposed to categories."""
    return column.kind == "date" or column.scoring.scores is not None


def inside(column: Column, wanted: Range) -> Mask:
    """Which rows lie in the range. A missing answer lies in none."""
    if not takes_range(column) or wanted.of_dates != (column.kind == "date"):
        held = "dates" if wanted.of_dates else "numbers"
        raise ChoiceError(
            f"“{column.name}” does not hold {held}, so it cannot be limited to {in_words(wanted)}."
        )
    values: NDArray[Any] = days_of(column) if wanted.of_dates else column.scores()
    low, high = (np.array(end, values.dtype) for end in (wanted.low, wanted.high))
    return np.asarray(~(np.isnan(values) | (values < low) | (values > high)))  # None became NaN


def in_ranges(column: Column, ranges: Mapping[str, Range]) -> Rows:
    """Each row's place among the ranges, -1 for none."""
    names, codes = list(ranges), np.full(len(column.cells), -1)
    for place, (name, one) in enumerate(ranges.items()):
        rows = inside(column, one)
        if (earlier := codes[rows].max(initial=-1)) >= 0:
            raise ChoiceError(
                f"In “{column.name}”, the ranges “{names[earlier]}” and “{name}” overlap. "
                "End one before the other starts."
            )
        codes[rows] = place
    return codes


def in_words(wanted: Range) -> str:
    """
    >>> in_words(Range(low=95, high=399)), in_words(Range(high="2026-03-02"))
    ('95 to 399', 'up to 2 Mar 2026')
    """
    low, high = (None if end is None else _end(end) for end in (wanted.low, wanted.high))
    if low and high:
        return low if low == high else f"{low} to {high}"
    if high:
        return f"up to {high}"
    return f"from {low}" if wanted.of_dates else f"{low} or more"


def _end(end: float | date) -> str:
    if isinstance(end, date):
        return f"{end.day} {end:%b %Y}"
    return f"{end:,.12g}" if abs(end) >= 10_000 else f"{end:.12g}"  # 2026 may be a year


def banded(numbers: Floats, starts: Sequence[float]) -> tuple[Rows, list[str]]:
    """Each number's band, and the bands' names.

    >>> banded(np.array([18.0, 30.0, 70.0]), [30, 45])[1]
    ['Under 30', '30 to 44', '45 or more']
    """
    edges, known = sorted(set(starts)), ~np.isnan(numbers)
    whole = not np.any(np.append(numbers[known], edges) % 1)
    between = [
        in_words(Range(low=low, high=high - 1)) if whole else f"{_end(low)} to under {_end(high)}"
        for low, high in pairwise(edges)
    ]
    names = [f"Under {_end(edges[0])}", *between, in_words(Range(low=edges[-1]))]
    return np.where(known, np.digitize(numbers, edges), -1), names


def even_bands(numbers: Floats) -> tuple[float, ...]:
    """Round starts for about four bands with as many people in each: 30, 45 and 60 for ages."""
    known = numbers[np.isfinite(numbers)]
    if len(points := np.unique(known)) <= _BANDS:
        return tuple(points[1:].tolist())
    cuts = np.unique(np.quantile(known, np.arange(_BANDS + 1) / _BANDS))
    rooms = np.minimum(np.diff(cuts)[:-1], np.diff(cuts)[1:]) / 2
    starts = set()
    for cut, room in zip(cuts[1:-1], rooms, strict=True):
        power = 10.0 ** np.floor(np.log10(room))
        step = max(power * (5 if room >= 5 * power else 1), 0 if np.any(points % 1) else 1)
        starts.add(float(f"{round(cut / step) * step:.12g}"))
    return tuple(sorted(start for start in starts if start > points[0])) or (float(points[1]),)
