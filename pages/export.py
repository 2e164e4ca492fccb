"""The Export screen: the deck as it will be, the workbook and the saved analysis."""

import streamlit as st

from shapley_core.ui.screens.export import downloads, edits, storyboard
from shapley_core.ui.session import analysis
from shapley_core.ui.widgets import results_bar

left, right = st.columns([7, 2], gap="medium")
with left:
    bar = results_bar.begin()
    results_bar.finish(bar, analysis.need_result())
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
