"""The Compare screen: how each group is doing, who differs, what moved, and why."""

import streamlit as st

from shapley_core.ui.screens.compare import choices, sections
from shapley_core.ui.session import analysis
from shapley_core.ui.widgets import results_bar
from shapley_core.ui.widgets.refusals import shown_here

bar = results_bar.begin()
with shown_here():
    analysis.need_result()
    left, right = st.columns([2, 5], gap="large")
    with left:
        choices.column()
        choices.grouping()
    # A drop on the picker changes the Spec as it is drawn.
    result, told = analysis.need_result(), None
    results_bar.finish(bar, result)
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
