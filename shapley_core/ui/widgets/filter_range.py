"""The two ends of a range of numbers or dates, as a pair of inputs."""

from collections.abc import Callable
from datetime import date

import numpy as np
import streamlit as st

from shapley_core.analysis.spec import Spec
from shapley_core.survey import Column, Range
from shapley_core.survey.prepare.ranges import days_of
from shapley_core.ui.widgets.checked import editing

End = float | date | None

_EARLIEST, _LATEST = date(1900, 1, 1), date(2200, 1, 1)


def span(column: Column) -> Range | None:
    """From a column's least value to its greatest; None if it has no answers."""
    values = days_of(column) if column.kind == "date" else column.scores()
    known = values[~np.isnan(values)]
    return Range(low=known.min().item(), high=known.max().item()) if len(known) else None


def ends(
    column: Column, now: Range | None, key: str, edit: Callable[[Spec, Range | None], Spec]
) -> None:
    """Draws From and To. An end that is left empty is open, and with both the range is None."""
    whole = span(column)
    if whole is None:
        return
    given: dict[str, End] = dict(now) if now else {"low": None, "high": None}
    if whole.of_dates:  # A calendar with no day chosen would open on today.
        shown = {side: given[side] or getattr(whole, side) for side in given}
    else:
        shown = given
    for side, label in (("low", "From"), ("high", "To")):

        def changed(spec: Spec, end: End, side: str = side) -> Spec:
            new = given | {side: end}
            return edit(spec, Range.build(**new) if set(new.values()) != {None} else None)

        options = editing(f"{key}-{side}", shown[side], changed)
        if whole.of_dates:
            st.date_input(label, None, _EARLIEST, _LATEST, width=170, **options)
        else:
            hint = f"{getattr(whole, side):g}"
            st.number_input(
                label, value=None, step=1.0, format="%g", placeholder=hint, width=160, **options
            )
