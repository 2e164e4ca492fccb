"""The line at the top of a results screen: the filter, the focus and renaming."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shapley_core.analysis.result import Result
from shapley_core.ui.session import analysis, state
from shapley_core.ui.widgets import filter_bar, focus, rename


def begin() -> DeltaGenerator:
    """The filter comes before the result, so that one which is refused can be changed."""
    state.need_survey()
    bar = st.container(horizontal=True, vertical_alignment="center")
    if analysis.is_complete(state.spec()):
        with bar, st.container(width="content"):
            filter_bar.show()
    return bar


def finish(bar: DeltaGenerator, result: Result) -> None:
    with bar:
        focus.selector(result)
        rename.button(result)
