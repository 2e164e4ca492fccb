"""The Priorities screen: what to fix first, what if, and penalty and reward."""

import streamlit as st

from shapley_core.report.story import decisions
from shapley_core.ui import analysis, segments, state, what_if
from shapley_core.ui.exhibits import show

result = analysis.need_result()
measure = state.spec().performance
priorities = decisions.Priorities(result, result.priorities(measure), measure, result.base)
if priorities.table.empty:
    st.info("Priorities need drivers with a score. These are all categories: add a rating.")
    st.stop()

fix, move, effects = st.tabs(
    ["What to fix first", "What if", "Penalty and reward"], key="priorities", on_change="rerun"
)
if fix.open:
    with fix:
        segments.performance()
        left, right = st.columns([3, 2], gap="large")
        with left:
            show(priorities.map())
        with right:
            show(priorities.ranked())
if move.open:
    with move:
        what_if.panel(result)
if effects.open:
    with effects, analysis.working("Fitting the low and high scores"):
        if result.penalty_reward.empty:
            st.info(
                "Penalty and reward need ratings with a middle, and enough people who chose it."
            )
        else:
            left, right = st.columns(2, gap="large")
            with left:
                show(decisions.penalty_reward(result))
            with right:
                show(decisions.penalty_reward_table(result))
