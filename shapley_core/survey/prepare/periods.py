"""Dates cut into days, weeks, months, quarters or years, singly or several at a time."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shapley_core.survey.cells import Rows
from shapley_core.survey.prepare.preparation import Period

Days = NDArray[np.datetime64]

_FREQUENCY = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_LONGEST_SPAN: dict[Period, int] = {"day": 10, "week": 75, "month": 240, "quarter": 4 * 365}
"""In days. A longer stretch of fieldwork is cut by the next unit up."""


def sensible_period(days: Days) -> Period:
    """The unit that gives a handful of periods: weeks for a month, quarters for two years."""
    known = np.sort(days[~np.isnat(days)])
    if not len(known):
        return "quarter"
    stray = len(known) // 100
    known = known[stray : len(known) - stray]
    span = int((known[-1] - known[0]) / np.timedelta64(1, "D"))
    unit: Period = next(
        (unit for unit, longest in _LONGEST_SPAN.items() if span <= longest), "year"
    )
    # Waves in Jan-Feb and Apr-May leave March empty, and are two quarters rather than four months.
    coarser: Period = "month" if unit == "week" else "quarter"
    if unit in ("week", "month"):
        used = np.unique(_numbered(known, unit))
        waves = 1 + np.count_nonzero(np.diff(used) > 1)
        if 1 < waves < len(used) and len(np.unique(_numbered(known, coarser))) == waves:
            return coarser
    return unit


def in_periods(days: Days, period: Period, rolling: int | None) -> tuple[Rows, dict[str, float]]:
    """Each row's period (-1 for none), and each period's name and steps since the first.

    With `rolling` 3 and months up to August: Jun to Aug, Mar to May, and so on back. No row is in
    two periods, so one can be tested against another.
    """
    known, codes = ~np.isnat(days), np.full(len(days), -1)
    if not known.any():
        return codes, {}
    numbers, size = _numbered(days[known], period), rolling or 1
    first, last = int(numbers.min()), int(numbers.max())
    ends, codes[known] = np.unique(last - (last - numbers) // size * size, return_inverse=True)
    names = [_name(max(end - size + 1, first), end, period) for end in ends.tolist()]
    return codes, dict(zip(names, ((ends - ends[0]) / size).tolist(), strict=True))


def _numbered(days: Days, period: Period) -> NDArray[np.int64]:
    return np.asarray(pd.DatetimeIndex(days).to_period(_FREQUENCY[period]).astype("int64"))


def _name(first: int, last: int, period: Period) -> str:
    start, end = (pd.Period(ordinal=n, freq=_FREQUENCY[period]) for n in (first, last))
    if period in ("day", "week"):
        opening, closing = (f"{day.day} {day:%b %Y}" for day in (start.start_time, end.end_time))
        if period == "week" and first == last:
            return f"Week of {opening}"
    else:
        form = {"month": "%b %Y", "quarter": "Q%q %Y", "year": "%Y"}[period]
        opening, closing = start.strftime(form), end.strftime(form)
    if first == last:
        return closing
    return f"{opening.removesuffix(closing[-5:])} to {closing}"  # "Jan to Mar 2026"
