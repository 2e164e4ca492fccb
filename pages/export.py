"""The Export screen: the deck as it will be, the workbook and the saved analysis."""

import streamlit as st

from shapley_core.ui.screens.export import downloads, edits, storyboard
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets import filter_bar, rename

state.need_survey()
left, right = st.columns([7, 2], gap="medium")
with left:
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        filter_bar.show()
    shares = analysis.need_result()
    with bar:
        rename.button(shares)
    with analysis.working("Preparing the slides"):
        editor = edits.deck_editor()
# The buttons come first in the run, so that a download does not wait for the previews.
with right:
    buttons = st.container()
    storyboard.more(editor)
    design = downloads.template()
    with buttons:
        downloads.buttons(editor.board, design)
with left:
    storyboard.show(editor, design)
