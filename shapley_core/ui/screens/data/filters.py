"""Keep only some of the respondents."""

import streamlit as st

from shapley_core.ui.widgets import filter_editor


def show() -> None:
    filter_editor.edit("filter")
    st.caption(f"{filter_editor.kept_in_words()} in the analysis.")
