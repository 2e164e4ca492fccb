"""The choices on the Compare screen, and the performance measure that it shares with Priorities."""

from typing import Any

import pandas as pd
import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.analysis.segments.comparison import Comparison
from shapley_core.report.story.actions.advice import all_ticks
from shapley_core.survey import Column
from shapley_core.ui.session import state
from shapley_core.ui.widgets.picker import GROUPS, Choice, Zone, picker
from shapley_core.ui.widgets.spec_inputs import bound

_ZONE = Zone("by", "Compare by", "Drag in a segment, a brand, a wave or a date")
_MEASURES = {"mean": "Mean score", "top_box": "Top box (percent favourable)"}


def _update(**changes: Any) -> None:
    if segments := state.spec().segments:
        state.update(segments=segments.with_(**changes))


def _period(column: Column) -> str:
    """Fieldwork of under half a year is cut by month."""
    if column.kind != "date":
        return "quarter"
    dates = pd.Series(column.dates())
    return "month" if dates.max() - dates.min() < pd.Timedelta(weeks=26) else "quarter"


def choose() -> None:
    def change(choice: Choice) -> None:
        by, before = choice.one("by"), state.spec().segments
        fresh = by and {"by": by, "waves": None, "period": _period(state.prepared()[by])}
        state.update(segments=fresh and (dict(before or {}) | fresh))

    segments = state.spec().segments
    chosen = Choice({"by": (segments.by,) if segments else ()})
    picker(state.prepared(), [_ZONE], chosen, key="segments", on_change=change, wanted=GROUPS)


def floors() -> None:
    """Shown before the comparison is made, since a floor may be why it is refused."""
    segments = state.spec().segments
    if segments is None:
        return
    if state.prepared()[segments.by].kind == "date":
        st.segmented_control(
            "Cut the dates by",
            ["month", "quarter"],
            format_func=str.capitalize,
            required=True,
            **bound("period", segments.period, lambda period: _update(period=period)),
        )
    with st.expander("Smallest groups"):
        st.number_input(
            "People needed for shares of their own",
            min_value=1,
            value=None,
            placeholder="50, or three a driver",
            help="A smaller group shows the overall shares beside its own scores.",
            **bound("min-to-model", segments.min_to_model, lambda n: _update(min_to_model=n)),
        )
        st.number_input(
            "People needed to be shown at all",
            min_value=1,
            **bound("min-to-show", segments.min_to_show, lambda n: _update(min_to_show=n)),
        )


def waves(comparison: Comparison) -> None:
    st.toggle(
        "These are waves",
        help="Test each against the one before, in place of each against the rest.",
        **bound("waves", comparison.waves, lambda on: _update(waves=on)),
    )


def by_theme(comparison: Comparison) -> bool:
    """Where there are themes, they are compared first."""
    if not comparison.overall.base.roles.themes:
        return False
    level = st.segmented_control(
        "Compare",
        ["Themes", "Drivers"],
        default="Themes",
        required=True,
        key="compare-level",
        persist_state="session",
        label_visibility="collapsed",
    )
    return level == "Themes"


def aim(result: Result) -> None:
    st.toggle(
        "A lower outcome is better",
        help="As for churn or detractors. It decides which end of each driver is the good one.",
        **bound("lower", result.fit.lower_is_better, lambda on: state.update(lower_is_better=on)),
    )


def performance(result: Result) -> None:
    if all_ticks(result.base):
        return
    st.segmented_control(
        "Performance",
        list(_MEASURES),
        format_func=_MEASURES.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound("performance", state.spec().performance, lambda p: state.update(performance=p)),
    )
