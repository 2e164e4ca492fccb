"""The Compare screen: who differs, and what changed."""

import streamlit as st

from shapley_core.report.story.segments.importance import SegmentStory
from shapley_core.ui.screens.compare import segments
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets.exhibits import show
from shapley_core.ui.widgets.refusals import shown_here

result = analysis.need_result()
left, right = st.columns([2, 5], gap="large")
with left:
    segments.choose()
    segments.floors()
story = None
with right, shown_here():
    if comparison := analysis.comparison(result):
        with left:
            segments.waves(comparison)
        story = SegmentStory(comparison, by_theme=segments.by_theme(comparison))
        show(story.chart() if len(story.modelled) > 1 else story.table())
    else:
        st.info(
            "Drag in a column to see the shares for each of its groups, side by side. To compare "
            "with a later wave that is in another file, add that file on the Data screen."
        )
if story:
    if len(story.modelled) > 1:
        show(story.table())
    if result.fit.direction.any():
        segments.performance(result)
        show(story.scores(state.spec().performance))
