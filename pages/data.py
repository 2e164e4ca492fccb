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
    # The undo buttons and the upload come first in the run, so they work whatever is refused below.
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
        notes.ask_for_order(survey)
        notes.show(survey)
