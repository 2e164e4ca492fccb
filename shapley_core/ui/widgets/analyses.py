"""Name, copy and switch between the analyses of a study. With only one, it is a single button."""

import streamlit as st

from shapley_core.ui.session import state
from shapley_core.ui.widgets.refusals import shown_here
from shapley_core.ui.widgets.spec_inputs import bound


def switcher() -> None:
    """Draws into a horizontal container."""
    study = state.study()
    names, several = study.names, len(study.analyses) > 1
    if not several and not study.spec.drivers:
        return
    # It has a place even when it is empty, or the popover after it would move, and so close.
    place = st.container(width="content")
    if several:
        place.selectbox(
            "Analysis",
            range(len(names)),
            format_func=names.__getitem__,
            label_visibility="collapsed",
            width=220,
            **bound(f"analysis-{hash(tuple(names))}", study.active, _switch),
        )
    with st.popover("Analyses", type="tertiary", icon=":material/library_books:"):
        st.text_input(
            "Name of this analysis",
            max_chars=60,
            placeholder=names[study.active],
            **bound("analysis-name", study.spec.name or "", _rename),
        )
        st.caption("Every analysis goes into the one deck, and the one saved file.")
        with st.container(horizontal=True):
            st.button("Copy this analysis", on_click=_add, args=(True,))
            st.button("Start another", on_click=_add, args=(False,))
            if several:
                st.button("Remove", key="remove-analysis", on_click=_remove)


def _switch(place: int) -> None:
    state.set_study(state.study().with_(active=place))


def _rename(name: str) -> None:
    state.update(name=name.strip() or None)


def _add(copy: bool) -> None:
    with shown_here():
        state.set_study(state.study().added(copy=copy))


def _remove() -> None:
    state.set_study(state.study().removed())
