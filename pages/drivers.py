"""The Drivers screen: the picker, and the results as the choice changes."""

import streamlit as st

from shapley_core.ui.screens.data import files
from shapley_core.ui.screens.drivers import options, results, roles, summary, themes
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.refusals import shown_here

files.open_waiting()
if state.survey() is None:
    files.welcome()
    st.stop()
left, right = st.container(key="picker-and-chart").columns([2, 3], gap="large")
with left:
    roles.choose()
    options.outcome_cut()
    options.method()
result = None
with right, shown_here():
    if shares := analysis.current():
        with st.container(gap="xsmall"):
            with st.container(key="facts", gap="xsmall"):
                with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                    summary.level(shares)
                with st.container(horizontal=True, vertical_alignment="center"):
                    summary.model(shares)
                    summary.brand_switch()
            summary.findings(shares.checks)
            result = results.chart(shares)
        themes.offer(shares)
        results.waterfall(result)
    else:
        results.next_step()
if result:
    results.more(result)
