"""The dates of SPSS and Stata, which both store as numbers with a display format."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from shapley_core.survey.cells import Cells, Floats, Period

_DAY = 86_400
_SPSS_ZERO, _STATA_ZERO = np.datetime64("1582-10-14", "s"), np.datetime64("1960-01-01", "s")
_EARLIEST, _LATEST = np.datetime64("1800", "s"), np.datetime64("2200", "s")
"""Beyond these a date is a slip or a code, such as 0 or 31 December 9999."""


@dataclass(frozen=True)
class DateFormat:
    """What a number counts: so many seconds from `zero`, or else a part of a year from 1960."""

    zero: np.datetime64
    seconds: float = 1
    per_year: int | None = None
    period: Period | None = None


_FORMATS = {
    r"[AEJS]?DATE|YMDHMS": DateFormat(_SPSS_ZERO),
    r"QYR": DateFormat(_SPSS_ZERO, period="quarter"),
    r"MOYR": DateFormat(_SPSS_ZERO, period="month"),
    r"WKYR": DateFormat(_SPSS_ZERO, period="week"),
    r"%-?t[cC]": DateFormat(_STATA_ZERO, seconds=0.001),
    r"%-?t?d": DateFormat(_STATA_ZERO, seconds=_DAY),
    r"%-?tw": DateFormat(_STATA_ZERO, per_year=52, period="week"),
    r"%-?tm": DateFormat(_STATA_ZERO, per_year=12, period="month"),
    r"%-?tq": DateFormat(_STATA_ZERO, per_year=4, period="quarter"),
    r"%-?th": DateFormat(_STATA_ZERO, per_year=2, period="quarter"),
}


def date_format(shown_as: str) -> DateFormat | None:
    """The meaning of a display format such as "QYR8" or "%tdCCYY-NN-DD"; None for "F8.2"."""
    return next((form for start, form in _FORMATS.items() if re.match(start, shown_as)), None)


def as_dates(numbers: Floats, form: DateFormat) -> tuple[Cells, int]:
    """The dates, and how many were too far off to be real and are left blank."""
    counts = np.clip(np.nan_to_num(numbers), -1e15, 1e15)
    if form.per_year is None:
        dates = form.zero + np.clip(counts * form.seconds, -1e15, 1e15).round().astype("m8[s]")
    else:
        years, part = np.divmod(np.clip(counts, -1e6, 1e6).astype(np.int64), form.per_year)
        months, days = (0, 7 * part) if form.period == "week" else (12 // form.per_year * part, 0)
        first = form.zero.astype("M8[M]") + (12 * years + months).astype("m8[M]")
        dates = first.astype("M8[s]") + days * np.timedelta64(_DAY, "s")
    given = ~np.isnan(numbers)
    real = given & (dates >= _EARLIEST) & (dates < _LATEST)
    cells = Cells.of(pd.Series(np.where(real, dates, np.datetime64("NaT"))))
    return replace(cells, period=form.period), int(np.sum(given & ~real))
