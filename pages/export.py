"""The Export screen: the deck, the workbook and the saved analysis."""

import streamlit as st

from shapley_core.report.story.catalogue import Story
from shapley_core.ui.screens.drivers import results
from shapley_core.ui.screens.export import export
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.refusals import shown_here

shares = analysis.need_result()
left, right = st.columns([7, 2], gap="medium")
with left:
    st.subheader("Slides and their headlines", anchor=False)
    results.findings([finding for finding in shares.checks if finding.remedy])
    result, comparison = analysis.with_intervals(shares), None
    with shown_here():
        comparison = analysis.comparison(shares)
    story = Story(result, state.spec(), comparison)
    with st.container(gap="xsmall"), analysis.working("Preparing the slides"):
        export.slides(story)
with right:
    buttons = st.container()
    design = export.template()
    with buttons:
        export.downloads(story, design)
    export.labels(result)
