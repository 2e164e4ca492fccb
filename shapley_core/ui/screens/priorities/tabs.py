"""The three parts of the Priorities screen."""

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.report.story.actions import level, penalty_reward
from shapley_core.report.story.actions.priorities import MAX_ROWS, PriorityStory
from shapley_core.ui.screens.priorities import options, what_if
from shapley_core.ui.session import analysis
from shapley_core.ui.widgets.exhibits import show
from shapley_core.ui.widgets.spec_inputs import folded
from shapley_core.ui.widgets.text import plain


def draw(shares: Result) -> None:
    result = analysis.with_intervals(shares)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":gray[{plain(level.sentence(result))}]", width="stretch")
        options.performance(result)
        options.adjust(result)
    if not result.advice.means:
        st.info("Priorities need drivers with a score to show. Add a rating or a yes/no question.")
        return
    parts = {"What to fix first": _fix_first, "What if": what_if.panel}
    if result.has_penalty_reward:
        parts["Penalty and reward"] = _penalty_and_reward
    tabs = st.tabs(list(parts), key="priorities", on_change="rerun")
    for tab, part in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab:
                part(result)


def _fix_first(result: Result) -> None:
    story, scored = PriorityStory(result), len(result.advice.means)
    with analysis.working("Working out the priorities"):
        ranked = story.ranked()
    show(ranked)
    if scored > MAX_ROWS and (every := folded(f"All {scored} drivers", "all-priorities")).open:
        with every:
            show(story.ranked(whole=True))
    if result.is_noise:
        return
    left, right = st.columns(2, gap="large")
    with left:
        show(story.prize())
    if scored > 1:
        with right:
            show(story.map())


def _penalty_and_reward(result: Result) -> None:
    with analysis.working("Fitting the low and high scores"):
        chart = penalty_reward.chart(result)
    # Bars under a null finding would be read as must-haves and delighters all the same.
    found = bool(result.advice.bends)
    if found:
        show(chart)
    else:
        st.subheader(plain(chart.headline), anchor=False)
        st.caption("A low score hurts about as much as a high one helps, as far as can be told.")
    if (figures := folded("The figures", "penalty-figures")).open:
        with figures:
            if not found:
                show(chart)
            show(penalty_reward.table(result))
