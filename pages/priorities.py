"""The Priorities screen: what to fix first, what if, and penalty and reward."""

import streamlit as st

from shapley_core.ui.screens.priorities import tabs
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets import filter_bar, focus, rename
from shapley_core.ui.widgets.refusals import shown_here

state.need_survey()
bar = st.container(horizontal=True, vertical_alignment="center")
if analysis.is_complete(state.spec()):
    with bar, st.container(width="content"):
        filter_bar.show()
with shown_here():
    result = analysis.need_result()
    with bar:
        focus.selector(result)
        rename.button(result)
    tabs.draw(result)
