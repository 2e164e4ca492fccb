"""Themes proposed from how the drivers cluster, for the user to name."""

import streamlit as st

from shapley_core.analysis.result import Result
from shapley_core.analysis.themes import propose_themes
from shapley_core.common.words import distinct_names
from shapley_core.ui.session import state
from shapley_core.ui.widgets.text import plain


def offer(result: Result) -> None:
    """Nothing where there are themes already, or the drivers fall into no groups."""
    if result.roles.themes:
        return
    proposed = state.memo("proposed-themes", result, lambda: propose_themes(result))
    if not proposed:
        return
    with (
        st.expander(f"These drivers fall into {len(proposed)} themes. Name them and use them"),
        st.form("proposed-themes", border=False),
    ):
        names = []
        for usual, items in proposed.items():
            name, members = st.columns([2, 3], vertical_alignment="center")
            typed = name.text_input(
                plain(f"Name for the theme “{usual}”"),
                placeholder=usual,
                max_chars=120,
                label_visibility="collapsed",
            )
            members.caption(plain(" · ".join(result.label(item) for item in items)))
            names.append(typed.strip() or usual)
        if st.form_submit_button("Use these themes", type="primary"):
            state.update(themes=dict(zip(distinct_names(names), proposed.values(), strict=True)))
            st.rerun()
