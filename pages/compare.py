"""The Compare screen: how each group is doing, who differs, what moved, and why."""

import streamlit as st

from shapley_core.ui.screens.compare import choices, sections
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets import filter_bar, focus, rename
from shapley_core.ui.widgets.refusals import shown_here

state.need_survey()
bar = st.container(horizontal=True, vertical_alignment="center")
if analysis.is_complete(state.spec()):
    with bar, st.container(width="content"):
        filter_bar.show()
with shown_here():
    analysis.need_result()
    left, right = st.columns([2, 5], gap="large")
    with left:
        choices.column()
        choices.grouping()
    # A drop on the picker changes the Spec as it is drawn.
    result, told = analysis.need_result(), None
    with bar:
        focus.selector(result)
        rename.button(result)
    with right, shown_here("levels"):
        found = sections.chapters(result)
        sections.levels(found)
        told = found
    if told:
        if told.comparison:
            with left:
                choices.over_time(told.comparison)
        sections.details(told)
    sections.outcomes(result)
