"""The Drivers screen."""

import streamlit as st

from shapley_core.ui import roles, state

state.need_survey()
left, right = st.columns([2, 3], gap="medium")
with left:
    roles.choose()
