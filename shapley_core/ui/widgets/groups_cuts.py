"""How a date is cut into periods, and a number into bands."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from shapley_core.analysis.spec import Spec
from shapley_core.common.words import distinct_names, tidy
from shapley_core.errors import ChoiceError
from shapley_core.survey import Column, Range
from shapley_core.survey.prepare.groups import bands_of
from shapley_core.survey.prepare.periods import sensible_period
from shapley_core.survey.prepare.ranges import days_of, even_bands, in_words
from shapley_core.ui.session import state
from shapley_core.ui.widgets import filter_range
from shapley_core.ui.widgets.checked import editing
from shapley_core.ui.widgets.groups_edits import GroupEdits

_RANGES = "ranges"
_UNITS = ("day", "week", "month", "quarter", "year")


def dates(edits: GroupEdits, key: str) -> None:
    column, groups, segments = edits.column, edits.groups, state.spec().segments
    usual = column.cells.period or sensible_period(days_of(column))
    titles = {"auto": f"Automatic: by {usual}", **{unit: unit.capitalize() for unit in _UNITS}}
    titles[_RANGES] = "One range against another"
    now: str = _RANGES if groups.ranges else groups.period
    if segments and segments.by == column.name and segments.period != "auto":
        now = segments.period

    def cut(spec: Spec, choice: str) -> Spec:
        if choice == _RANGES:
            return edits.recut(spec, ranges=_halves(column))
        return edits.recut(spec, period=choice)

    def roll(spec: Spec, size: int) -> Spec:
        return edits.recut(spec, period=unit, rolling=size if size > 1 else None)

    with st.container(horizontal=True):
        st.selectbox(
            "Cut the dates by",
            list(titles),
            format_func=titles.__getitem__,
            width=250,
            **editing(f"{key}-period", now, cut),
        )
        unit = usual if now == "auto" else now
        if now != _RANGES:
            st.number_input(
                f"Rolling: {unit}s at a time",
                1,
                366,
                width=190,
                help=f"With 3, the latest three {unit}s are set against the three before them.",
                **editing(f"{key}-rolling", groups.rolling or 1, roll),
            )
    if now == _RANGES:
        _ranges(edits, key)


def _halves(column: Column) -> dict[str, Range]:
    days = days_of(column)
    if len(days := np.unique(days[~np.isnat(days)])) < 2:
        raise ChoiceError("Every interview was on one day, so there are no ranges to compare.")
    first, middle, last = days[0], days[len(days) // 2], days[-1]
    before = Range(low=first.item(), high=(middle - np.timedelta64(1, "D")).item())
    return {in_words(one): one for one in (before, Range(low=middle.item(), high=last.item()))}


def _ranges(edits: GroupEdits, key: str) -> None:
    ranges = edits.groups.ranges

    def rename(old: str, spec: Spec, new: str) -> Spec:
        names = distinct_names(tidy(new) or old if name == old else name for name in ranges)
        return edits.recut(spec, ranges=dict(zip(names, ranges.values(), strict=True)))

    def move(name: str, spec: Spec, new: Range | None) -> Spec:
        return edits.recut(spec, ranges=_making_room(ranges, name, new) if new else ranges)

    for place, (name, one) in enumerate(ranges.items()):
        with st.container(horizontal=True):
            naming = editing(f"{key}-range-{place}", name, partial(rename, name))
            st.text_input("Name of the range", width=260, **naming)
            filter_range.ends(edits.column, one, f"{key}-range-{place}", partial(move, name))


def _making_room(ranges: dict[str, Range], name: str, new: Range) -> dict[str, Range]:
    """A range that is stretched into its neighbour pushes the neighbour's end back."""
    day = np.timedelta64(1, "D")
    low, high = (np.array(end, "datetime64[D]") for end in (new.low, new.high))
    moved = {}
    for other, old in ranges.items():
        start, end = (np.array(one, "datetime64[D]") for one in (old.low, old.high))
        if start < low <= end:
            old = old.with_(high=(low - day).item())
        elif start <= high < end:
            old = old.with_(low=(high + day).item())
        moved[other] = old
    moved[name] = new
    # A range that is still named by its dates is renamed with them.
    return {
        in_words(one) if old == in_words(ranges[old]) else old: one for old, one in moved.items()
    }


def numbers(edits: GroupEdits, key: str) -> None:
    starts = sorted(bands_of(edits.column, edits.groups))

    def band(spec: Spec, new: Sequence[float]) -> Spec:
        return edits.recut(spec, bands=sorted(set(new)))

    def switch(spec: Spec, on: bool) -> Spec:
        return band(spec, even_bands(edits.column.scores()) if on else ())

    def move(place: int, spec: Spec, start: float | None) -> Spec:
        return band(
            spec, [*starts[:place], *([] if start is None else [start]), *starts[place + 1 :]]
        )

    st.toggle("Put the numbers in bands", **editing(f"{key}-banded", bool(starts), switch))
    if not starts:
        return
    st.caption("A new band starts at each of these. Clear one to join two bands.")
    with st.container(horizontal=True, vertical_alignment="center"):
        for place, start in enumerate([*starts, None]):
            st.number_input(
                f"Start of band {place + 2}",
                value=None,
                step=1.0,
                format="%g",
                placeholder="Add",
                label_visibility="collapsed",
                width=100,
                **editing(f"{key}-band-{place}", start, partial(move, place)),
            )
