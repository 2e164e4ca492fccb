"""Who the results are about, on one line, with the means to change that."""

import streamlit as st

from shapley_core.errors import ShapleyError
from shapley_core.ui.session import state
from shapley_core.ui.widgets import filter_editor
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.text import plain

_EDITOR_WIDTH = 400


def show() -> None:
    """Call it outside the part of the screen that a refusal ends: it is the way out of one."""
    spec = state.spec()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="filter-bar"):
        panel = st.popover(
            "Filter", icon=":material/filter_list:", key="filter-panel", on_change="rerun"
        )
        if panel.open:
            with panel, st.container(width=_EDITOR_WIDTH), shown_here("filter"):
                filter_editor.edit("filter-bar")
        st.markdown(_words(), width="content")
        if spec.filters:
            st.button("Show everyone", type="tertiary", on_click=lambda: state.update(filters={}))


def _words() -> str:
    if not state.spec().filters:
        return ":gray[Everyone]"
    try:
        terms = "; ".join(state.prepared().filter_words().values())
        return f"**{plain(terms)}** :gray[· {filter_editor.kept_in_words()}]"
    except ShapleyError:
        return "**The filter does not fit this survey.**"
