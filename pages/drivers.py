"""The Drivers screen: the picker, and the results as the choice changes."""

import streamlit as st

from shapley_core.ui.screens.data import files
from shapley_core.ui.screens.drivers import options, results, roles
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.refusals import shown_here

files.open_waiting()
if state.survey() is None:
    files.welcome()
    st.stop()
left, right = st.columns([2, 3], gap="large")
with left:
    roles.choose()
    options.outcome_box()
    options.method()
result = None
with right, shown_here():
    if shares := analysis.current():
        with st.container(gap="xsmall"):
            results.facts(shares)
            results.findings(shares.checks)
            result = results.chart(shares)
        results.waterfall(result)
    else:
        results.next_step()
if result:
    results.more(result)
