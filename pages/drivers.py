"""The Drivers screen: the picker, and the results as the choice changes."""

import streamlit as st

from shapley_core.analysis.diagnostics.findings import WEAK
from shapley_core.ui.screens.data import files
from shapley_core.ui.screens.drivers import options, results, roles, summary, themes
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets import filter_bar, rename
from shapley_core.ui.widgets.refusals import shown_here

files.open_waiting()
if state.survey() is None:
    files.welcome()
    st.stop()
left, right = st.container(key="picker-and-chart").columns([2, 3], gap="large")
with left:
    roles.choose()
    # It has a place even when it is empty. Otherwise the panel below would move, and so close.
    with st.container(key="outcome-cut"):
        options.outcome_cut()
    method = options.method()
result = None
with right, st.container(gap="xsmall"):
    level = st.container(key="facts", horizontal=True, vertical_alignment="center", wrap=False)
    base = st.container(key="base-line", horizontal=True, vertical_alignment="center")
    if analysis.is_complete(state.spec()) or state.spec().filters:
        with base:
            filter_bar.show()
            summary.brand_switch()
    with shown_here():
        if shares := analysis.current():
            with level, analysis.working("Working out the level"):
                summary.level(shares)
                rename.button(shares)
            with base:
                summary.model(shares)
            with method:
                options.routed(shares)
            with analysis.working("Checking the analysis"):
                # The chart's own caution says that a model is weak.
                summary.findings([one for one in shares.checks if one.kind is not WEAK])
            result = results.chart(shares)
            themes.offer(shares)
            results.waterfall(result)
        else:
            results.next_step()
if result:
    results.more(result)
