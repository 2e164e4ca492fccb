"""The Data screen: get a survey in, see what was read, and change any of it."""

import streamlit as st

from shapley_core.ui.screens.data import changes, files, grid, notes, saved, screen
from shapley_core.ui.session import state

files.open_waiting()
if state.survey() is None:
    files.welcome()
else:
    screen.heading()
    with st.container():
        files.show_failure()
        saved.match()
        grid.show()
    main, side = st.columns([5, 2], gap="large")
    # The side comes first in the run, so its buttons work whatever is refused in the tabs.
    with side:
        with st.container():
            changes.show()
        done = st.container()
        saved.upload()
        files.another()
    with main:
        survey = screen.scored()
        screen.tabs()
    with done:
        notes.show(survey)
