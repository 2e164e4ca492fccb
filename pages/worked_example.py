"""The Worked example screen: from a table of R² values to shares, one step at a time."""

import streamlit as st

from shapley_core.report.story import worked
from shapley_core.ui.screens.worked_example import lesson as lesson
from shapley_core.ui.screens.worked_example.r2_table import edited_example
from shapley_core.ui.widgets.exhibits import show
from shapley_core.ui.widgets.refusals import shown_here


def step(number: int, title: str) -> None:
    st.markdown(f":primary[**Step {number}. {title}**]")


st.header("How the shares are worked out", anchor=False)
st.write(
    "R² is how much of the outcome a model explains, from 0 to 1. Predictors overlap, so what one "
    "adds depends on which are already in. Shapley regression tries every order, and gives each "
    "predictor its average gain."
)

editor, working = st.columns([2, 3], gap="large")
with editor:
    step(1, "Find the R² of every combination. Change any of them.")
    example = edited_example()
charts = None
with working, shown_here():
    step(2, "Average what one predictor adds.")
    chosen = st.segmented_control("Predictor", example.letters, default="A", required=True)
    show(lesson.gains_table(example.table, chosen))
    charts = worked.exhibits(example.worded())
if charts is None:
    st.stop()
shares, waterfall, one_at_a_time = charts

st.divider()
step(3, "Do the same for each, and rebase to 100%.")
left, right = st.columns(2, gap="medium")
with left:
    show(lesson.importance_table(example.worded()))
with right:
    show(waterfall)

st.divider()
step(4, "Compare that with taking one predictor at a time, as correlations do.")
left, right = st.columns(2, gap="medium")
with left:
    show(shares)
with right:
    show(one_at_a_time)
show(lesson.why_they_differ(example.table))
