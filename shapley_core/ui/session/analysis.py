"""The visitor's analysis, computed once per choice and shared by the screens."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.analysis.uncertainty import Uncertainty
from shapley_core.common import progress
from shapley_core.ui.session import state

_PATIENCE = 0.4
"""Seconds of work before its progress is shown."""


@contextmanager
def working(task: str) -> Iterator[None]:
    """Show the progress of long work. Each update lets Streamlit stop it for a newer choice."""
    place, due = st.empty(), time.monotonic() + _PATIENCE

    def show(fraction: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + 0.1
            place.progress(min(fraction, 0.99), task)

    try:
        with progress.watching(show):
            yield
    finally:
        place.empty()


def current() -> Result | None:
    """The shares alone, or None while there is no outcome or no driver."""
    survey, spec = state.survey(), state.spec()
    if survey is None or spec.outcome is None or not spec.drivers:
        return None
    with working("Working out the shares"):
        fit = state.memo("fit", spec.fitted, lambda: Result.of(survey, spec).fit)
    return state.memo("shares", spec, lambda: Result(fit, spec))


def need_result() -> Result:
    """Without an analysis, say what to do next and end the screen."""
    state.need_survey()
    result = current()
    if result is None:
        with st.container(border=True):
            st.subheader("Choose an outcome and its drivers first", anchor=False)
            st.write("Drag them in on the Drivers screen, and then come back here.")
            if st.button("Go to Drivers", type="primary"):
                st.switch_page("pages/drivers.py")
        st.stop()
    return result


def _resampled() -> list[Uncertainty | None]:
    """Empty until the shares have been resampled."""
    return state.memo("resamples", state.spec().fitted, list)


def has_intervals(result: Result) -> bool:
    """Whether `with_intervals` would return at once."""
    return not result.spec.resamples or bool(_resampled())


def with_intervals(result: Result) -> Result:
    found = _resampled()
    with working("Resampling for the intervals"):
        if not found:
            found.append(result.with_intervals().uncertainty)
    return state.memo("intervals", result, lambda: Result(result.fit, result.spec, found[0]))


def comparison(result: Result) -> Comparison | None:
    segments = state.spec().segments
    if segments is None:
        return None
    with working("Comparing the groups"):
        found = state.memo(
            "groups", (state.spec().fitted, segments), lambda: Comparison(result, segments)
        )
    return state.memo("comparison", (found, result), lambda: found.of(result))
