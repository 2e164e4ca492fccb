"""The live results on the Drivers screen."""

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.report.story import details, ranking
from shapley_core.ui import pages
from shapley_core.ui.screens.data import grid, screen
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets import suggestion
from shapley_core.ui.widgets.exhibits import show
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.spec_inputs import folded
from shapley_core.ui.widgets.text import plain

_DETAILS = {
    "Cross-checks": (details.cross_checks,),
    "Dominance": (details.dominance,),
    "Gain by model size": (details.gain_chart, details.gain_by_size),
    "Coefficients": (details.coefficient_by_size,),
    "R² by model size": (details.r2_by_size,),
}


def next_step() -> None:
    survey, spec = state.need_survey(), state.spec()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{plain(survey.name)} · {screen.size(state.prepared())}", width="stretch")
        st.page_link(pages.script("data"), label="See what was read")
    if suggestion.show():
        st.caption("Or drag in an outcome and its drivers. The chart appears here as you go.")
        return
    if spec.stack is None:
        grid.show()
    with st.container(border=True, height=300, vertical_alignment="center"):
        if spec.outcome is None:
            step, how = (
                "Drag in the outcome",
                "It is the score that you want to explain, such as likelihood to recommend.",
            )
        else:
            step, how = (
                "Now drag in the drivers",
                "Sweep down a run of questions and drag them, or drag a battery’s heading.",
            )
        st.subheader(step, anchor=False, text_alignment="center")
        st.caption(f"{how} The chart appears here as you go.", text_alignment="center")


def chart(result: Result) -> Result:
    """The shares at once, and then with their intervals. Where there are themes, they lead."""
    place = st.empty()
    first = ranking.themes if result.roles.themes else ranking.ranking
    if not analysis.has_intervals(result):
        with analysis.working("Drawing the chart"), place:
            show(first(result), "first")
    result = analysis.with_intervals(result)
    with place:
        show(first(result))
    return result


def waterfall(result: Result) -> None:
    place = st.container()
    to_fit = st.toggle(
        "Build to R², with what is not explained", key="to-r2", persist_state="session"
    )
    with place:
        show(ranking.explained(result) if to_fit else ranking.waterfall(result))


def more(result: Result) -> None:
    """What follows the first two charts."""
    if result.roles.themes:
        pair = (ranking.themes_and_items, ranking.ranking)
        for column, draw in zip(st.columns(2, gap="small"), pair, strict=True):
            with column:
                show(draw(result))
    show(ranking.table(result))
    if (section := folded("Who is in the base", "base")).open:
        with section:
            show(details.base(result))
    if (section := folded("Does the ranking hold?", "robustness")).open:
        with section, shown_here(), analysis.working("Trying the other choices"):
            show(details.robustness(result))
    if (section := folded("Details: dominance and cross-checks", "details")).open:
        with section:
            names = list(_DETAILS)
            name = st.segmented_control(
                "Table", names, default=names[0], required=True, label_visibility="collapsed"
            )
            with shown_here(), analysis.working("Fitting the subsets"):
                for make in _DETAILS[name or names[0]]:
                    show(make(result))
