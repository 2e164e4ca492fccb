"""The visitor's analysis, computed once per choice and shared by the screens."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.analysis.spec import Spec
from shapley_core.analysis.uncertainty import Uncertainty
from shapley_core.ui import pages
from shapley_core.ui.session import state
from shapley_core.ui.session.cache import KEEP
from shapley_core.ui.session.waiting import working

T = TypeVar("T")

__all__ = [
    "comparison",
    "current",
    "has_intervals",
    "is_complete",
    "need_result",
    "result_of",
    "shares_of",
    "with_intervals",
    "working",
]


def _kept(slot: str, key: object, compute: Callable[[], T]) -> T:
    """Room for every analysis of the study, and for a few steps back."""
    return state.memo(slot, key, compute, keep=len(state.study().analyses) + KEEP)


def is_complete(spec: Spec) -> bool:
    return spec.outcome is not None and bool(spec.drivers)


def shares_of(spec: Spec) -> Result:
    """The shares alone, for any complete analysis of the visitor's survey."""
    survey = state.need_survey()
    with working("Working out the shares"):
        fit = _kept("fit", spec.fitted, lambda: Result.of(survey, spec).fit)
    return _kept("shares", (fit, spec), lambda: Result(fit, spec))


def result_of(spec: Spec) -> Result:
    """As `shares_of`, with intervals."""
    return with_intervals(shares_of(spec))


def current() -> Result | None:
    """The shares of the analysis on the screen, or None while it has no outcome or no driver."""
    return shares_of(state.spec()) if state.source() and is_complete(state.spec()) else None


def need_result() -> Result:
    """Without an analysis, say what to do next and end the screen."""
    state.need_survey()
    result = current()
    if result is None:
        with st.container(border=True):
            st.subheader("Choose an outcome and its drivers first", anchor=False)
            st.write("Drag them in on the Drivers screen, and then come back here.")
            if st.button("Go to Drivers", type="primary"):
                st.switch_page(pages.script("drivers"))
        st.stop()
    return result


def _resampled(result: Result) -> list[Uncertainty | None]:
    """Empty until the shares have been resampled."""
    return _kept("resamples", result.spec.fitted, list)


def has_intervals(result: Result) -> bool:
    """Whether `with_intervals` would return at once."""
    return not result.spec.resamples or bool(_resampled(result))


def with_intervals(result: Result) -> Result:
    found = _resampled(result)
    with working("Resampling for the intervals"):
        if not found:
            found.append(result.with_intervals().uncertainty)
    key = (result.fit, result.spec)
    return _kept("intervals", key, lambda: Result(result.fit, result.spec, found[0]))


def comparison(result: Result) -> Comparison | None:
    """The groups of this result's own analysis, if it has any."""
    segments = result.spec.segments
    if segments is None:
        return None
    with working("Comparing the groups"):
        key = (result.fit, result.spec)
        return _kept("comparison", key, lambda: Comparison(result, segments))
