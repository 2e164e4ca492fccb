"""Dates written as text or as numbers."""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shapley_core.errors import DataError
from shapley_core.survey import language
from shapley_core.survey.cells import Floats, Mask

SERIAL_DAYS = 30_000, 60_000
"""A spreadsheet's count of days, from 1982 to 2064."""
_IN_FIGURES = r"^(\d{1,4})[-/.年] ?(\d{1,2})[-/.月] ?(\d{1,4})(?:$|[ T,日])"
_DAY_FIRST = r"^(?P<day>\d{1,2})\.?[ -](?P<month>[^\W\d]{3,9})[.,]?[ -](?P<year>\d{2,4})"
_MONTH_FIRST = r"^(?P<month>[^\W\d]{3,9})\.? (?P<day>\d{1,2}),? (?P<year>\d{4})"


def _in_figures(text: str) -> str:
    """From "2 Mar 26" or "März 2, 2026", "2026-3-2". Any other text stays as it is."""
    found = re.match(_DAY_FIRST, text) or re.match(_MONTH_FIRST, text)
    if not (found and (month := language.number("month", found["month"]))):
        return text
    return f"{'20' * (len(found['year']) == 2)}{found['year']}-{month}-{found['day']}"


def is_date(text: str) -> bool:
    return bool(re.match(_IN_FIGURES, _in_figures(text)))


def from_serials(days: Floats) -> NDArray[np.datetime64]:
    """Dates from a spreadsheet's count of days."""
    return pd.to_datetime(days, unit="D", origin="1899-12-30").to_numpy()


def read_dates(values: NDArray[Any], missing: Mask, name: str) -> NDArray[np.datetime64]:
    """The day of each value. Whether day or month comes first is settled by the whole column."""
    if values.dtype.kind == "M":
        return np.where(missing, np.datetime64("NaT"), values)
    texts = pd.Series(list(map(_in_figures, values)), dtype="str").mask(missing)
    first, second, third = texts.str.extract(_IN_FIGURES).astype(float).to_numpy().T
    year_first = first > 31
    dotted = texts.str.contains(r"^\d+\.").to_numpy(bool)
    day_first = bool(np.any(~year_first & ((first > 12) | dotted)))
    month_first = bool(np.any(~year_first & (second > 12)))
    unclear = ~year_first & (first != second) & ~np.isnan(first)
    if day_first == month_first and unclear.any():
        raise DataError(
            f"In “{name}” it is not clear whether the day or the month comes first, as in "
            f"“{texts[unclear].iloc[0]}”. Save the dates as year-month-day, such as 2026-03-02."
        )
    day, month = (first, second) if day_first else (second, first)
    year = np.where(year_first, first, np.where(third < 100, third + 2000, third))
    parts = {
        "year": year,
        "month": np.where(year_first, second, month),
        "day": np.where(year_first, third, day),
    }
    return pd.to_datetime(pd.DataFrame(parts), errors="coerce").to_numpy()
