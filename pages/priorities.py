"""The Priorities screen: what to fix first, what if, and penalty and reward."""

import streamlit as st

from shapley_core.report.story.actions import advice
from shapley_core.ui.screens.compare import segments
from shapley_core.ui.screens.priorities import what_if
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.exhibits import show

result = analysis.need_result()
measure = state.spec().performance
with analysis.working("Working out the priorities"):
    priorities = advice.Priorities(result, result.priorities(measure), measure, result.base)
if priorities.table.empty:
    st.info("Priorities need drivers with a score. These are all categories: add a rating.")
    st.stop()


def fix_first() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        segments.performance(result)
        segments.aim(result)
    left, right = st.columns([5, 4], gap="medium")
    with left:
        show(priorities.map())
    with right:
        show(priorities.ranked())


def move() -> None:
    what_if.panel(result)


def penalty_and_reward() -> None:
    with analysis.working("Fitting the low and high scores"):
        effects = result.penalty_reward
    if effects.empty:
        st.info("Penalty and reward need ratings with a middle, and enough people who chose it.")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        show(advice.penalty_reward(result))
    with right:
        show(advice.penalty_reward_table(result))


parts = {"What to fix first": fix_first, "What if": move}
if not advice.all_ticks(result.base):
    parts["Penalty and reward"] = penalty_and_reward
tabs = st.tabs(list(parts), key="priorities", on_change="rerun")
for tab, draw in zip(tabs, parts.values(), strict=True):
    if tab.open:
        with tab:
            draw()
